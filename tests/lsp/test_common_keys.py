"""Answers stay small for a key that one file gets wrong many times."""

from ctx_lsp.lsp.requests.code_action import MOST_FIXES
from tests.lsp.client import document

USES = 40


def test_each_use_gets_a_warning_and_its_own_fixes_first(project, connect):
    reads = "".join(f'wait{number} = os.getenv("REQUEST_TIMEOUT_MS", "500")\n' for number in range(USES))
    project.write_file("app.py", reads)
    project.write_file("README.md", "# Requests\n\n`REQUEST_TIMEOUT_MS` defaults to 300.\n")
    client, file = connect(), {"textDocument": document(project.root / "app.py")}

    diagnostics = client.request("textDocument/diagnostic", file)["items"]
    assert len(diagnostics) == USES
    last = diagnostics[-1]
    assert len(last["relatedInformation"]) == 10
    assert any(each["location"]["uri"].endswith("README.md") for each in last["relatedInformation"])

    context = {"diagnostics": [], "only": ["quickfix"]}
    actions = client.request("textDocument/codeAction", file | {"range": last["range"], "context": context})
    assert len(actions) == MOST_FIXES
    assert [action["title"] for action in actions[:3]] == [
        f'Change REQUEST_TIMEOUT_MS to "300" in app.py:{USES}',
        f"Ignore default-mismatch in app.py:{USES}",
        "Change REQUEST_TIMEOUT_MS to 500 in README.md:3",
    ]
    assert actions[0]["diagnostics"] == [last]
