import json

import pytest

from ctx_lsp import open_workspace
from ctx_lsp.analysis.keys.inventory import inventory
from ctx_lsp.model.settings import Lack
from tests.mcp.agent import agent_at
from tests.support import Project
from tests.wire.schemas import validated

MILL = """
    //- .env
    MILL_SAILS=4
    OLD_GRANARY=east
    TZ=UTC
    //- mill.py
    import os

    SAILS = int(os.getenv("MILL_SAILS", "2"))
    STONE = os.environ["MILL_STONE"]
    SACKS = os.getenv("MILL_SACKS", "9")
    //- README.md
    Set `MILL_SAILS` and `MILL_STONE`.
"""


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("lists")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        workspace = project.workspace()

        def names(files, lack):
            with workspace.snapshot({path: text.encode() for path, text in files.items()}) as snapshot:
                return [setting.name for setting in inventory(snapshot, frozenset([lack]))]

        yield names


CHART = {"c/Chart.yaml": "name: mill\n"}
SPRING = 'class M { @Value("${mill.sails}") int sails; boolean enabled; }'


@pytest.mark.parametrize(
    ("files", "unread"),
    [
        ({".env": "GEAR_TOP_TEETH=1\nOLD_AXLE=1\n", "m.py": 'os.getenv(f"GEAR_{name}_TEETH")'}, ["OLD_AXLE"]),
        ({".env": "GEAR_TOP=1\nOLD_AXLE=1\n", "m.js": 'process.env["GEAR_" + name]'}, ["OLD_AXLE"]),
        ({".env": "GEAR_TOP=1\nOLD_AXLE=1\n", "m.js": "process.env[`GEAR_${name}`]"}, ["OLD_AXLE"]),
        ({".env": "GEAR_TOP=1\nOLD_AXLE=1\n", "m.go": 'var a = os.Getenv(fmt.Sprintf("GEAR_%s", n))'}, ["OLD_AXLE"]),
        (
            {".env": "GEAR_TOP=1\nOLD_AXLE=1\n", "m.py": '[k for k in os.environ if k.startswith("GEAR_")]'},
            ["OLD_AXLE"],
        ),
        (
            {
                "appsettings.json": '{"Mill": {"Sails": 1, "Sacks": {"Rye": 2}, "Stone": 3, "OldAxle": 4}}',
                "Mill.cs": "class Mill {\npublic int Sails { get; set; }\npublic Map<int> Sacks { get; set; }\n}",
                "Program.cs": 'Configure<Mill>(config.GetSection("Mill")); Use(section["Stone"]);',
            },
            ["Mill.OldAxle"],
        ),
        ({".env": "TOP_TEETH=1\nOLD_AXLE=1\n", "m.py": 'os.getenv(name + "_TEETH")'}, ["OLD_AXLE"]),
        ({".env": "SAIL_COUNT=1\nOLD_AXLE=1\n", "m.js": "const { SAIL_COUNT } = process.env; // x"}, ["OLD_AXLE"]),
        ({".env": "SAIL_COUNT=1\nOLD_AXLE=1\n", "run.sh": "mill $SAIL_COUNT\n# $OLD_AXLE\n"}, ["OLD_AXLE"]),
        (
            {".env": "SAIL_TAG=1\nOLD_AXLE=1\n", "compose.yaml": "services:\n  a:\n    image: a:${SAIL_TAG}\n"},
            ["OLD_AXLE"],
        ),
        ({".env": "NODE_ENV=a\nJAVA_OPTS=b\nSPRING_PROFILES_ACTIVE=c\nOLD_AXLE=1\n"}, ["OLD_AXLE"]),
        (
            {"application.yml": "server:\n  port: 1\nmill:\n  sails: 4\n  enabled: true\n", "M.java": SPRING},
            ["mill.enabled"],
        ),
        (
            {
                "config.yaml": "mill:\n  sail_count: 4\n  old_axle: 1\n  labels:\n    owner_village: a\n",
                "m.rs": "struct Mill { sail_count: u32, labels: HashMap<String, String> }",
            },
            ["mill.old_axle"],
        ),
        (
            {
                "compose.yaml": "services:\n  own:\n    build: .\n    environment: [OLD_AXLE=1]\n"
                "  other:\n    image: other\n    environment: [THEIR_KNOB=1]\n"
            },
            ["OLD_AXLE"],
        ),
        (
            CHART
            | {
                "c/values.yaml": "sails: 4\noldAxle: 1\nresources:\n  cpu: 1\n",
                "c/templates/a.yaml": "a: {{ .Values.sails }}\nb: {{ toYaml .Values.resources }}\n",
            },
            ["oldAxle"],
        ),
        (
            {
                "Kconfig": "config SAILS\n\tint\n\tdepends on WIND\nconfig WIND\n\tbool\nconfig OLD_AXLE\n\tbool\n",
                "prj.conf": "CONFIG_GPIO=y\n",
                "m.c": "int a = CONFIG_SAILS;",
            },
            ["CONFIG_OLD_AXLE"],
        ),
    ],
)
def test_what_is_unread(listed, files, unread):
    assert listed(files, Lack.UNREAD) == unread


@pytest.mark.parametrize(
    ("path", "required", "optional"),
    [
        ("m.py", 'a = os.environ["MILL_STONE"]', 'a = os.environ.get("MILL_STONE")'),
        ("m.py", 'a = os.environ["MILL_STONE"]', 'os.environ["MILL_STONE"] = "a"\n\na = os.environ["MILL_STONE"]'),
        ("m.py", 'a = int(os.getenv("MILL_STONE"))', 'a = int(os.getenv("MILL_STONE") or 1)'),
        ("m.py", 'a = env("MILL_STONE")', 'a = env("MILL_STONE", default=None)'),
        ("m.py", "class S(BaseSettings):\n    mill_stone: str", 'class S(BaseSettings):\n    mill_stone: str = "a"'),
        ("m.rb", 'a = ENV.fetch("MILL_STONE")', 'a = ENV.fetch("MILL_STONE") { other }'),
        ("m.rs", 'fn f() { env::var("MILL_STONE").expect("a"); }', 'fn f() { env::var("MILL_STONE").ok(); }'),
        ("m.ts", "const a = process.env.MILL_STONE!;", "const a = process.env.MILL_STONE?.trim();"),
        ("m.js", 'if (!process.env.MILL_STONE) throw Error("a");', "if (!process.env.MILL_STONE) rest();"),
        ("env.ts", "z.object({ MILL_STONE: z.string() })", "z.object({ MILL_STONE: z.string().optional() })"),
        ("M.java", 'class M { @Value("${MILL_STONE}") int a; }', 'class M { @Value("${MILL_STONE:}") int a; }'),
        ("application.yml", "a: ${MILL_STONE}", "a: ${MILL_STONE:1}"),
        ("compose.yaml", "services:\n  a:\n    image: ${MILL_STONE:?}", "services:\n  a:\n    image: ${MILL_STONE}"),
        (
            "m.go",
            'package m\ntype C struct {\n\tA int `env:"MILL_STONE,required"`\n}',
            'package m\ntype C struct {\n\tA int `env:"MILL_STONE"`\n}',
        ),
    ],
)
def test_what_is_unset(listed, path, required, optional):
    assert listed({path: required + "\n"}, Lack.UNSET) == ["MILL_STONE"]
    assert listed({path: required + "\n", ".env": "MILL_STONE=\n"}, Lack.UNSET) == ["MILL_STONE"]
    assert listed({path: required + "\n", ".env": "MILL_STONE=1\n"}, Lack.UNSET) == []
    assert listed({path: optional + "\n"}, Lack.UNSET) == []


@pytest.mark.parametrize(
    ("path", "text", "is_documented"),
    [
        ("docs/use.md", "先设置MILL_SACKS再启动。", True),
        (".env.example", "MILL_SACKS=9", True),
        (".env", "# How many sacks fit\nMILL_SACKS=9", True),
        (".env", "MILL_SACKS=9", False),
        ("CHANGELOG.md", "Add `MILL_SACKS`.", False),
        ("README.md", "The mill sacks are full. See `MILL_SACKS_MAX`.", False),
    ],
)
def test_what_is_undocumented(listed, path, text, is_documented):
    files = {"m.py": 'a = os.getenv("MILL_SACKS")\nb = row.get("colour_name", "")\n', path: text + "\n"}
    assert listed(files, Lack.UNDOCUMENTED) == ([] if is_documented else ["MILL_SACKS"])


def test_the_command_the_api_and_the_agent_give_one_list(project):
    project.write(MILL)
    done = project.run("settings", "--unread")
    assert (done.returncode, done.stdout) == (0, "OLD_GRANARY  .env:2\n1 unread setting.\n")
    assert project.run("settings", "--unset", "--undocumented").stdout == "No undocumented and unset settings.\n"
    everything = validated("settings", json.loads(project.run("settings", "--format", "json").stdout))
    names = [each["name"] for each in everything["settings"]]
    assert names == ["MILL_SACKS", "MILL_SAILS", "MILL_STONE", "OLD_GRANARY", "TZ"]
    assert [(at["path"], at["value"]) for at in everything["settings"][1]["locations"]] == [
        (".env", "4"),
        ("mill.py", '"2"'),
    ]
    with open_workspace(project.root) as workspace, agent_at(project.root) as agent:
        assert workspace.settings() == everything
        unset = workspace.settings(unset=True)
        assert [each["name"] for each in unset["settings"]] == ["MILL_STONE"]
        assert agent.call("settings", only="unset").structured_content == unset | {"total": 1, "truncated": False}
        assert agent.call("settings", offset=4).structured_content["settings"] == everything["settings"][4:]
