"""`left-behind` as the user types, commits, stashes and checks out."""

import pytest

from tests.lsp.client import document
from tests.lsp.uart import range_of, wait_until_clean, warning_in

ROWS = "ROW(spool_segment_limit, 1, 480)\n"
DOC = "## spool_segment_limit\n\nA new spool has 480.\n"


@pytest.fixture
def rows(project):
    project.write_file("spool.def", ROWS)
    project.write_file("README.md", DOC)
    project.write_file("spool.conf", "# spool_segment_limit = 480\n")
    return project.root / "spool.def"


@pytest.mark.parametrize("git", ["commit", "init", None])
def test_a_keystroke_warns_at_both_ends_and_one_action_updates_all(connect, project, rows, git):
    if git:
        project.commit() if git == "commit" else project.git("init")
    client = connect()
    client.open(rows)
    client.change(rows, "640", range_of(ROWS, "480"))
    warning = warning_in(client, rows, "changed from 480 to 640")
    assert warning_in(client, project.root / "README.md", "still 480")["range"] == range_of(DOC, "480")

    asked = {"textDocument": document(rows), "range": warning["range"], "context": {"diagnostics": []}}
    action = client.request("textDocument/codeAction", asked)[0]
    assert action["title"] == "Update spool_segment_limit in the 2 places that have the old value"
    changes = action["edit"]["changes"]
    assert [(uri.rpartition("/")[2], edit["newText"]) for uri, (edit,) in changes.items()] == [
        ("README.md", "640"),
        ("spool.conf", "640"),
    ]
    client.change(rows, ROWS)
    wait_until_clean(client, rows)


def test_a_stash_a_commit_and_a_checkout_need_no_restart(connect, project, rows):
    project.write_file(".ctx-lsp.toml", "max_commits = 0\n")  # So that a commit changes nothing in the index.
    project.commit()
    client, doc = connect(), project.root / "README.md"
    client.open(doc)
    project.write_file("spool.def", ROWS.replace("480", "640"))
    warning_in(client, doc, "changed it to 640")
    project.git("stash")
    wait_until_clean(client, doc)
    project.git("stash", "pop")
    warning_in(client, doc, "changed it to 640")
    project.commit()
    wait_until_clean(client, doc)
    project.git("checkout", "HEAD~", "--", "spool.def")
    project.write_file("spool.def", ROWS.replace("480", "640"))
    project.git("reset", "--soft", "HEAD~")
    warning_in(client, doc, "changed it to 640")
