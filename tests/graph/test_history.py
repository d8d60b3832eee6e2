import pytest

from ctx_lsp.analysis.history import versions
from ctx_lsp.analysis.related.queries import file_overview
from ctx_lsp.indexing.commits import commit_texts, recent_commits
from ctx_lsp.model.facts import Span
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.workspace import Workspace
from tests.index.support import Parses

ID = "mcp://local/app.py#TIMEOUT"


def commit(project, message, text, path="app.py"):
    project.write_file(path, text)
    return project.commit(message)


def subjects(found):
    return [version.commit and version.commit.subject for version in found]


def statement(value, line=1, path="app.py"):
    spans = Span(line, 1, line, 8), Span(line, 11, line, 11 + len(value))
    return Statement(path, "source_code", "TIMEOUT", spans[0], Role.FIXED, value, spans[1], "", "", "")


def test_history_across_a_branch_switch(project):
    commit(project, "Start", "TIMEOUT = 1\n")
    commit(project, "Add another", "TIMEOUT = 1\nOTHER = 2\n")
    project.git("switch", "-c", "slow")
    commit(project, "Wait longer", "TIMEOUT = 9\nOTHER = 2\n")
    workspace = project.workspace()
    with workspace.snapshot() as snapshot:
        newer, older = versions(workspace.snapshot, ID)
        assert (newer.text, newer.supersedes, older.text, older.supersedes) == (
            "TIMEOUT = 9",
            older.id,
            "TIMEOUT = 1",
            None,
        )
        assert newer.version == snapshot.context_by_id(ID).version
        assert "Wait longer" in [hit.context.name for hit in file_overview(snapshot, "app.py").commits]

    project.git("switch", "main")
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert subjects(versions(workspace.snapshot, ID)) == ["Start"]
        assert {hit.context.name for hit in file_overview(snapshot, "app.py").commits} == {"Start", "Add another"}

    with Workspace(project.root, revision="slow") as other:
        other.refresh()
        assert subjects(versions(other.snapshot, ID, "slow")) == ["Wait longer", "Start"]


def test_versions_follow_a_rename_a_revert_and_an_uncommitted_change(project):
    body = "".join(f"LIMIT_{number} = 0\n" for number in range(20))
    commit(project, "Start", f"TIMEOUT = 1\n{body}", "old.py")
    project.git("mv", "old.py", "app.py")
    commit(project, "Raise", f"TIMEOUT = 2\n{body}")
    commit(project, "Revert", f"TIMEOUT = 1\n{body}")
    project.write_file("app.py", "TIMEOUT = 3\n")
    found = versions(project.workspace().snapshot, ID)
    assert subjects(found) == [None, "Revert", "Raise", "Start"]
    assert len({version.id for version in found}) == 4


def test_a_deleted_context_keeps_its_history_and_its_secrets(project):
    commit(project, "Start", 'PASSWORD = "hunter2-is-long"\n')
    commit(project, "Remove", "")
    workspace = project.workspace()
    (only,) = versions(workspace.snapshot, "mcp://local/app.py#PASSWORD")
    assert only.text.startswith("PASSWORD") and "hunter2" not in only.text
    assert versions(workspace.snapshot, "mcp://local/app.py#NEVER") == []


def test_a_version_that_crashes_its_parser_costs_only_itself(project, monkeypatch, tmp_path, caplog):
    Parses(monkeypatch, tmp_path / "log")
    commit(project, "Start", "TIMEOUT = 1\n")
    crashing = commit(project, "Break", "TIMEOUT = 2  # CRASH\n")
    commit(project, "Mend", "TIMEOUT = 3\n")
    assert subjects(versions(project.workspace().snapshot, ID)) == ["Mend", "Start"]
    assert crashing[:12] in caplog.text


def test_an_excluded_file_has_no_history(project):
    project.write_file(".ctx-lsp.toml", 'exclude = ["app.py"]\n')
    commit(project, "Start", "TIMEOUT = 1\n")
    assert versions(project.workspace().snapshot, ID) == []


def test_without_git(project):
    project.write_file("app.py", "TIMEOUT = 1\n")
    assert subjects(versions(project.workspace().snapshot, ID)) == [None]
    assert Workspace(project.root).history.last_change(statement("1")) is None
    assert recent_commits(project.root, 10) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_last_change_is_that_of_the_value(project, line_end):
    commit(project, "Start", f"TIMEOUT = 300{line_end}")
    commit(project, "缩短超时", f"TIMEOUT = 30{line_end}")
    commit(project, "Explain", f"TIMEOUT = 30  # 秒{line_end}")
    assert Workspace(project.root).history.last_change(statement("30", line=5)).subject == "缩短超时"
    assert Workspace(project.root).history.last_change(statement("45")) is None


def test_a_shallow_clone_does_not_blame_its_oldest_commit(project, tmp_path):
    commit(project, "Start", "TIMEOUT = 1\n")
    commit(project, "Unrelated", "", "other.py")
    project.git("clone", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    assert Workspace(project.root).history.last_change(statement("1")).subject == "Start"
    assert Workspace(tmp_path / "clone").history.last_change(statement("1")) is None


def test_a_root_inside_a_repository(project):
    first = commit(project, "Start\n\nBy hand\nwith care", "TIMEOUT = 1\n", "服务 a/app.py")
    commit(project, "Elsewhere", "", "other.py")
    root = project.root / "服务 a"
    assert recent_commits(root, 10) == [first]
    assert Workspace(root).history.last_change(statement("1")).hash == first
    with Workspace(root) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            assert subjects(versions(workspace.snapshot, ID)) == ["Start"]
            assert [hit.context.name for hit in file_overview(snapshot, "app.py").commits] == ["Start"]


def test_commits_without_files_or_message_are_read(project):
    hashes = [commit(project, "Start", ""), project.commit("Empty")]
    project.git("commit", "--allow-empty", "--allow-empty-message", "-m", "")
    hashes += [project.git("rev-parse", "HEAD"), commit(project, "Last", "x = 1\n")]
    texts = commit_texts(project.root, hashes)
    assert [texts[hash].partition("\n")[0] for hash in hashes] == ["Start", "Empty", "(no message)", "Last"]
    assert recent_commits(project.root, 2) == hashes[:1:-1]
