import pytest

from ctx_lsp.analysis.keys.completion import MOST_TERMS, Sort, offers_at
from ctx_lsp.analysis.keys.descriptions import describe
from ctx_lsp.analysis.keys.slots import slot_at
from ctx_lsp.extract.formats import describe_file
from ctx_lsp.workspace import Workspace
from tests.support import Project

FILES = """
//- app/settings.py
import os

OARS = int(os.getenv("FERRY_OARS", "4"))
DOCK = os.environ["FERRY_DOCK"]
LIT = os.getenv("FERRY_LIGHTS", "true")
size = config["hull"]["deck_size"]
knots = tunable("sail.knots", 3)
//- app/schema.py
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RAFT_")
    pace: Literal["slow", "brisk"] = "slow"
    logs: int = Field(3, ge=1, le=9)
//- .env
FERRY_DOCK=north
//- README.md
| Variable | Default | Meaning |
|---|---|---|
| `FERRY_OARS` | 4 | How many oars a ferry has |
//- config.toml
[hull]
length = 12
//- bus/application.yml
route:
  stop-count: 3
  depot:
    name: east
//- bus/Route.java
@ConfigurationProperties(prefix = "route")
class Route {
  enum Side { LEFT, RIGHT }
  private int waitTime = 30;
  private Side doorSide;
}
//- bus/Fares.java
class Fares { @Value("${route.fare-cents:250}") int fare; }
//- tram/Tram.cs
class Tram { int n = Configuration.GetValue<int>("Tram:CarCount", 2); }
//- firmware/Kconfig
config HORN_VOLUME
\tint "Volume"
\trange 1 11
\tdefault 5
config HORN_MUTED
\tbool "Muted"
//- chart/Chart.yaml
name: ferry
//- chart/values.yaml
image:
  pullPolicy: Always
//- chart/templates/app.yaml
tag: {{ .Values.image.tagName }}
"""
FERRY = ["FERRY_DOCK", "FERRY_LIGHTS", "FERRY_OARS"]
ROUTE = ["route.depot.name", "route.doorSide", "route.fare-cents", "route.stop-count", "route.waitTime"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with Workspace(Project(tmp_path_factory.mktemp("keys")).write(FILES).root) as indexed:
            indexed.refresh()
            yield indexed


def offers(workspace, path, typed, with_cut=False):
    """`|` is the cursor, and otherwise that is at the end."""
    before, _, after = typed.partition("|")
    with workspace.snapshot({path: (before + after).encode()}) as snapshot:
        lines, line = (before + after).split("\n"), before.count("\n") + 1
        file = snapshot.file(path)
        slot = slot_at(file, lines, line, len(before.rpartition("\n")[2]) + 1, ())
        found, is_cut = offers_at(snapshot, file, line, slot) if slot else ([], False)
    return (found, is_cut) if with_cut else found


@pytest.mark.parametrize(
    ("path", "typed", "labels"),
    [
        ("app/job.py", 'os.getenv("FER|")', FERRY),
        ("app/job.py", "os.environ['ferry_d", ["FERRY_DOCK"]),
        ("app/job.py", 'os.environ.get(\n    "FER', FERRY),
        ("app/job.py", 'os.getenv("RAFT|")', ["RAFT_LOGS", "RAFT_PACE"]),
        ("app/job.py", 'config["hull"]["|"]', ["deck_size", "length"]),
        ("app/job.py", 'config["hu|"]', ["hull"]),
        ("app/job.py", 'config.get("hull", "le', ["length"]),
        ("app/job.py", 'config.get("hull.l', ["hull.length"]),
        ("app/job.ts", "const a = process.env.FERRY_O", ["FERRY_OARS"]),
        ("app/job.go", 'a, ok := os.LookupEnv("FERRY_O', ["FERRY_OARS"]),
        ("app/job.rs", 'let a = std::env::var("FERRY_O', ["FERRY_OARS"]),
        ("app/job.rb", 'a = ENV.fetch("FERRY_O', ["FERRY_OARS"]),
        ("app/job.php", "<?php $a = env('FERRY_O", ["FERRY_OARS"]),
        ("app/job.c", 'char *a = getenv("FERRY_O', ["FERRY_OARS"]),
        ("app/job.ex", 'a = System.get_env("FERRY_O', ["FERRY_OARS"]),
        ("app/job.sh", 'echo "${FERRY_O', ["FERRY_OARS"]),
        ("bus/Stop.java", 'class Stop { @Value("${route.|}") int n; }', ROUTE),
        ("bus/Stop.kt", 'val n = environment.getProperty("route.st', ["route.stop-count"]),
        ("tram/Stop.cs", 'var n = configuration["Tram:', ["Tram:CarCount"]),
        ("firmware/main.c", "#if CONFIG_HORN_V", ["CONFIG_HORN_VOLUME"]),
        ("firmware/Kconfig.horn", "config A\n\tdepends on HORN_M", ["HORN_MUTED"]),
        ("chart/templates/job.yaml", "a: {{ .Values.image.", ["pullPolicy", "tagName"]),
        (".env", "FERRY_DOCK=north\nFERRY_", ["FERRY_LIGHTS", "FERRY_OARS"]),
        (".env.example", "export FERRY_O|=3", ["FERRY_OARS"]),
        (".env", "ROUTE_F", ["ROUTE_FARE_CENTS"]),
        ("Dockerfile", "FROM scratch\nENV FERRY_O", ["FERRY_OARS"]),
        ("compose.yaml", "services:\n  a:\n    environment:\n    - FERRY_O", ["FERRY_OARS"]),
        ("compose.yaml", "services:\n  a:\n    environment:\n      Tram", ["Tram__CarCount"]),
        ("compose.yaml", "services:\n  a:\n    image: ${FERRY_O", ["FERRY_OARS"]),
        ("k8s/app.yaml", "spec:\n  env:\n    - name: FERRY_O", ["FERRY_OARS"]),
        ("bus/application-prod.yml", "route:\n  stop-count: 4\n  ", ["depot", "door-side", "fare-cents", "wait-time"]),
        ("bus/application-prod.yml", "route:\n  depot:\n    na|\nother: 1\n", ["name"]),
        ("bus/application-prod.yml", "ro", ["route"]),
        ("bus/application.properties", "route.wa", ["route.wait-time"]),
        ("config.toml", "[hull]\nlength = 12\nde", ["deck_size"]),
        ("config.ini", "[hull]\nde", ["deck_size"]),
        ("tram/appsettings.json", '{\n  "Tram": {\n    "Ca|"\n  }\n}', ["CarCount"]),
        ("tram/appsettings.json", '{"Tram": {"Ca', ["CarCount"]),
        ("bus/site.xml", "<configuration>\n  <property>\n    <name>route.fa", ["route.fare-cents"]),
        ("firmware/prj.conf", "CONFIG_HORN_MUTED=y\nCONFIG_H", ["CONFIG_HORN_VOLUME"]),
        ("chart/values.yaml", "image:\n  pullPolicy: Always\n  ta", ["tagName"]),
        (".env", "RAFT_PACE=", ["brisk", "slow"]),
        (".env", "FERRY_LIGHTS=", ["false", "true"]),
        ("compose.yaml", 'services:\n  a:\n    environment:\n      RAFT_PACE: "b', ["brisk", "slow"]),
        ("bus/application.yml", "route:\n  door-side: ", ["LEFT", "RIGHT"]),
        ("firmware/prj.conf", "CONFIG_HORN_MUTED=", ["n", "y"]),
        ("app/job.py", 'tunable("sa', ["sail.knots"]),
        ("docker/config.toml", "[hull]\nde", ["deck_size"]),
        ("app/job.py", 'shout("sa', []),
        ("app/job.py", 'print(os.getenv("FERRY_DOCK"))\nprint("FER', []),
        ("app/job.py", 'greeting = "FER', []),
        ("app/job.py", 'print("FER', []),
        ("app/job.py", 'labels["FER', []),
        ("app/job.py", 'os.getenv("A", "FER', []),
        ("app/job.py", 'os.getenv("A"|)', []),
        ("app/job.py", "FER", []),
        (".env", "FERRY_DOCK=FER", []),
        (".env", "# FER", []),
        ("README.md", "FER", []),
        ("compose.yaml", "services:\n  a:\n    ro", []),
        ("package.json", '{"ro', []),
    ],
)
def test_what_is_offered(workspace, path, typed, labels):
    assert sorted(offer.label for offer in offers(workspace, path, typed)) == labels


def test_a_key_comes_with_its_default_type_and_documentation(workspace):
    (offer,) = offers(workspace, ".env", "FERRY_O")
    type, default, note, place = offer.description
    assert (offer.sort, type, default, place) == (Sort.KEY, "integer", "4", "app/settings.py:3")
    assert "How many oars a ferry has" in note


def test_a_value_that_one_file_sets_is_no_default(workspace):
    assert [offer.description.default for offer in offers(workspace, "app/job.py", 'os.getenv("FERRY_D')] == [""]


@pytest.mark.parametrize(
    ("key", "type"),
    [("RAFT_LOGS", "integer, at least 1, at most 9"), ("RAFT_PACE", "one of slow, brisk"), ("FERRY_DOCK", "")],
)
def test_the_declared_type(workspace, key, type):
    with workspace.snapshot() as snapshot:
        assert describe(snapshot, describe_file(".env", ""), key)[0].type == type


def test_a_default_that_is_a_constant_is_worked_out_for_the_chosen_key(workspace):
    source = b'LAPS = 2 * 3\nlaps = os.getenv("TRAM_LAPS", LAPS)\n'
    with workspace.snapshot({"tram/job.py": source}) as snapshot:
        assert describe(snapshot, snapshot.file(".env"), "TRAM_LAPS")[0].default == "6"


def test_a_cut_list_says_so_and_keeps_the_nearest(project):
    for folder in ("first", "second"):
        reads = (f'os.getenv("{folder.upper()}_{number}")\n' for number in range(MOST_TERMS + 1))
        project.write_file(f"{folder}/app.py", "".join(reads))
    found, is_cut = offers(project.workspace(), "second/.env", "", with_cut=True)
    assert is_cut and {offer.label.partition("_")[0] for offer in found} == {"SECOND"}
