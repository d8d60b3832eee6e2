import pytest

from ctx_lsp.analysis.environments.places import values_everywhere
from ctx_lsp.analysis.environments.setups import Setup
from ctx_lsp.analysis.environments.summaries import summary
from ctx_lsp.lsp.environments import prepare
from ctx_lsp.model.environments import InForce, Source
from ctx_lsp.store.remembered import is_remembered
from tests.lsp.client import Client, document

BASE, CODE = "src/main/resources/application.yml", "src/main/java/Press.java"
EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
PRESS = f"""
    //- {BASE}
    press:
      sheet-rate: 30
      ink-grams: 5
    //- src/main/resources/application-night.yml
    press:
      sheet-rate: 80
    //- src/main/resources/application-proof.yml
    press.sheet-rate: 2
    //- {CODE}
    class Press {{
        @Value("${{press.sheet-rate}}") int rate;
        @Value("${{press.ink-grams}}") int ink;
    }}
"""


@pytest.fixture
def start(project):
    def started(**options):
        client = project.write(PRESS).enter_context(Client())
        return client.initialize(project.root, options=options).wait_until_indexed()

    return started


def labels(client, root):
    hints = client.request("textDocument/inlayHint", {"textDocument": document(root / CODE), "range": EVERYTHING})
    return [hint["label"] for hint in hints]


def faded(client):
    published = client.params_of("textDocument/publishDiagnostics")
    last = published[-1]["diagnostics"] if published else []
    return [(each["range"]["start"]["line"], each["tags"], each["message"]) for each in last]


def test_hover_and_hints_group_the_values_until_an_environment_is_chosen(start, project):
    client, root = start(), project.root
    for path, line, column in ((CODE, 1, 22), (BASE, 1, 4)):
        assert "80 in night · 2 in proof · 30 elsewhere" in str(client.hover(root / path, line, column)).replace(
            "`", ""
        )
    assert "elsewhere" not in str(client.hover(root / CODE, 2, 22))
    assert labels(client, root) == ["= 80 in night · 2 in proof · 30 elsewhere", "= 5"]
    listed = client.request("ctxLsp/environments", {})["environments"]
    assert [each["name"] for each in listed] == ["night", "proof", "default"]

    client.open(root / BASE)
    client.notify("workspace/didChangeConfiguration", {"settings": {"ctxLsp": {"environment": "Proof"}}})
    assert labels(client, root) == ["= 2 in proof", "= 5 in proof"]
    client.wait_for(lambda: faded(client))
    assert faded(client) == [(1, [1], "Overridden in proof: 2 at src/main/resources/application-proof.yml:1")]

    client.open(root / "src/main/resources/application-proof.yml", "press.sheet-rate: 3\n")
    assert labels(client, root)[0] == "= 3 in proof"


def test_an_environment_that_does_not_exist_is_told_with_those_that_do(start, project):
    client = start(environment="noon")
    client.open(project.root / BASE)
    client.wait_for(lambda: "choose from night, proof, default" in str(client.params_of("window/showMessage")))


def test_with_many_boards_the_commonest_value_comes_first():
    values = {"default": 40} | {f"b{n}": 40 if n > 30 else 5 if n > 6 else 100 + n for n in range(200)}
    in_force = [InForce(name, "", Source("X", str(value), "p", 1), ()) for name, value in values.items()]
    assert (
        summary(in_force) == "40 in default and 169 more · 5 in b7 and 23 more · 100 in b0 · 101 in b1 · 5 more values"
    )
    assert summary(in_force, "b3").startswith("103 in b3 · 40 in default")


def test_a_gap_alone_is_no_difference():
    base, gap = InForce("default", "", Source("X", "1", "p", 1), ()), Source("", None, "p", 2, "a file is missing")
    assert summary([InForce("night", "", gap, ()), base]) == ""
    assert summary([InForce("night", "", gap._replace(name="X"), ()), base]) == "unknown in night · 1 elsewhere"


def test_a_pause_lays_out_what_a_hover_will_ask_for_and_nothing_else(project):
    snapshot = project.write(PRESS).write("//- tool.py\nlimit = os.getenv('TOOL_LIMIT', '3')\n").snapshot()
    prepare(snapshot, "tool.py")
    assert Setup not in snapshot.memo
    prepare(snapshot, CODE)
    assert is_remembered(snapshot, values_everywhere, "press.sheet-rate", CODE)
