"""A pass reads what has changed, and nothing else."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ctx_lsp.indexing import changes, order, pool
from ctx_lsp.indexing.tasks import Access, Task
from ctx_lsp.model.errors import UserError
from ctx_lsp.store import known_facts
from ctx_lsp.store.location import index_folder
from ctx_lsp.store.writer import Source
from ctx_lsp.workspace import Workspace, find_root
from tests.index.support import texts

TWO_FILES = "//- a.py\nA = 1\n//- sub/b.yaml\nb: 2\n"


def test_a_restart_parses_only_what_changed(project, parses):
    project.write(TWO_FILES).workspace()
    assert parses.take() == ["A = 1", "b: 2"]
    os.utime(project.root / "sub/b.yaml")
    project.write_file("a.py", "A = 3\n")
    workspace = project.workspace()
    assert parses.take() == ["A = 3"]
    assert not workspace.refresh()


def test_settled_files_are_not_even_read(project, monkeypatch):
    monkeypatch.setattr(changes, "_SETTLED_NANOSECONDS", 0)
    workspace = project.write(TWO_FILES).workspace()
    with monkeypatch.context() as patch:
        patch.setattr(changes, "_has_checksum", pytest.fail)
        assert not workspace.refresh()


def test_an_edit_that_keeps_size_and_time_is_seen(project):
    workspace = project.write(TWO_FILES).workspace()
    before = os.stat(project.root / "a.py")
    project.write_file("a.py", "A = 9\n")
    os.utime(project.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert workspace.refresh()
    assert texts(workspace)["a.py"] == "A = 9\n"


def test_a_rename_and_the_way_back_to_a_branch_parse_nothing(project, parses):
    project.write("//- .ctx-lsp.toml\nmax_commits = 0\n" + TWO_FILES).commit()
    workspace = project.workspace()
    with workspace.snapshot() as snapshot:
        on_main = [(snapshot.regions(path), snapshot.claims(path)) for path in ("a.py", "sub/b.yaml")]
    project.git("checkout", "-b", "other")
    project.git("mv", "sub", "moved")
    project.write("//- a.py\nA = 5\n").commit()
    parses.take()
    workspace.refresh()
    assert parses.take() == ["A = 5"]
    project.git("checkout", "main")
    restarted = project.workspace()
    assert parses.take() == []
    with restarted.snapshot() as snapshot:
        assert [(snapshot.regions(path), snapshot.claims(path)) for path in ("a.py", "sub/b.yaml")] == on_main


def test_retired_facts_stay_within_their_budget(project, monkeypatch):
    monkeypatch.setattr(known_facts, "MAX_RETIRED_FACT_BYTES", 1000)
    workspace = project.workspace()
    for value in range(30):
        project.write_file("a.py", f"A = {value}\n")
        workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert 0 < snapshot.connection.execute("SELECT sum(length(facts)) FROM retired").fetchone()[0] <= 1000


def test_only_the_named_paths_are_updated(project):
    workspace = project.write(TWO_FILES).workspace()
    project.write("//- a.py\nA = 2\n//- sub/c.md\n# C\n//- subway.md\n# S\n//- new.md\n# N\n")
    (project.root / "sub/b.yaml").unlink()
    workspace.refresh(["sub", project.root / "new.md", "../outside"])
    assert texts(workspace) == {"a.py": "A = 1\n", "sub/c.md": "# C\n", "new.md": "# N\n"}


def test_a_file_and_a_folder_trade_places(project):
    workspace = project.write("//- a\nfile\n").workspace()
    (project.root / "a").unlink()
    project.write_file("a/b", "inner\n")
    workspace.refresh(["a"])
    assert texts(workspace) == {"a/b": "inner\n"}


def test_scopes_follow_a_new_marker(project):
    workspace = project.write(TWO_FILES).workspace()
    project.write_file("sub/go.mod", "module sub\n")
    workspace.refresh(["sub/go.mod"])
    workspace.set_buffer("sub/new.go", "package sub\n")
    with workspace.snapshot() as snapshot:
        assert [snapshot.file(path).scope for path in ("a.py", "sub/b.yaml", "sub/new.go")] == ["", "sub", "sub"]


def test_new_settings_apply_on_the_next_pass(project):
    project.write_file("a.txt", "串口\n".encode("gbk"))
    workspace = project.workspace()
    assert "not utf-8" in dict(workspace.status().damaged)["a.txt"]
    project.write_file(".ctx-lsp.toml", 'namespace = "plc"\n[encodings]\n"*.txt" = "gbk"\n')
    assert workspace.refresh([".ctx-lsp.toml"])
    assert texts(workspace)["a.txt"] == "串口\n" and not workspace.status().damaged
    with workspace.snapshot() as snapshot:
        assert snapshot.context_at("a.txt", 1).id == "mcp://plc/a.txt"
    project.write_file(".ctx-lsp.toml", "exclud = []\n")
    with pytest.raises(UserError, match=r"\.ctx-lsp\.toml: unknown key exclud"):
        workspace.refresh()


def test_the_last_commits_are_indexed(project):
    project.write("//- .ctx-lsp.toml\nmax_commits = 2\n")
    hashes = [project.commit("First")]
    workspace = project.workspace()
    hashes += [project.commit("Second"), project.commit("Third")]
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        contexts = [snapshot.context_at(f"/commit/{hash}", 1) for hash in hashes]
    assert [each and (each.name, each.path, each.type) for each in contexts] == [
        None,
        ("Second", None, "commit"),
        ("Third", None, "commit"),
    ]


def test_a_revision_is_indexed_apart_and_leaves_nothing(project):
    project.write(TWO_FILES + "//- sub/node_modules/a.js\n").commit()
    project.write("//- sub/b.yaml\nb: 3\n//- sub/later.md\n").commit()
    with Workspace(project.root / "sub", revision="HEAD~1") as workspace:
        workspace.refresh()
        assert texts(workspace) == {"b.yaml": "b: 2\n"}
    assert os.listdir(os.environ["CTX_LSP_CACHE_DIR"]) == []
    with pytest.raises(UserError, match="no revision '--help'"):
        Workspace(project.root, revision="--help")


def test_a_large_pass_uses_several_workers_and_reports_progress(project, monkeypatch):
    monkeypatch.setattr(pool, "_WEIGHT_PER_WORKER", 10_000)
    monkeypatch.setattr(order, "_CHUNK_WEIGHT", 10_000)
    expected = {f"n{number:02}.txt": f"word{number}\n" for number in range(30)}
    for path, text in expected.items():
        project.write_file(path, text)
    steps = []
    with Workspace(project.root) as workspace:
        workspace.refresh(progress=lambda done, total: steps.append((done, total)))
        assert texts(workspace) == expected
    assert steps == [(done, 30) for done in range(0, 31, 5)]


def test_open_files_and_their_neighbours_go_first_also_when_opened_late(monkeypatch):
    monkeypatch.setattr(order, "_CHUNK_WEIGHT", 1)
    paths = ["/commit/1", "a/1", "a/2", "z/far", "z/y/near", "z/y/open"]
    open_paths = []
    chunks = order.in_chunks([Task(Source(path, "", ""), Access.FULL) for path in paths], {}, 0, open_paths.copy)
    tasks = next(chunks)
    open_paths.append("z/y/open")
    tasks += [task for chunk in chunks for task in chunk]
    assert [task.source.path for task in tasks] == ["a/1", "z/y/open", "z/y/near", "z/far", "a/2", "/commit/1"]
    assert [task.file_id for task in tasks] == [1, 2, 3, 4, 5, 6]


def test_status_counts_and_names_the_database(project):
    status = project.write(TWO_FILES).workspace().status()
    assert (status.files, status.contexts["source_code"], status.contexts["config_schema"]) == (2, 2, 2)
    assert status.size >= os.path.getsize(status.database) > 0
    with closing(sqlite3.connect(status.database)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert sorted(os.listdir(project.root)) == ["a.py", "sub"]


def test_unused_indexes_are_pruned_and_other_folders_are_not(project):
    own = index_folder(project.root)
    days = {"other-0123456789ab-0123456789ab": 31, "recent-0123456789ab-0123456789ab": 29, "photos": 400}
    days[own.name[:-12] + "0" * 12] = 2
    for name, age in days.items():
        (folder := own.with_name(name)).mkdir()
        (folder / "context.db").touch()
        os.utime(folder, (0, folder.stat().st_mtime - age * 86400))
    project.workspace()
    assert set(os.listdir(own.parent)) == {own.name, "recent-0123456789ab-0123456789ab", "photos"}


def test_the_root_is_the_enclosing_work_tree(project):
    project.write(TWO_FILES)
    assert find_root(project.root / "sub") == project.root / "sub"
    project.commit()
    assert find_root(project.root / "sub") == project.root


def test_workers_import_nothing_from_the_workspace_or_the_callers_script(project, tmp_path):
    ran = tmp_path / "ran"
    for module in ("yaml.py", "pickle.py", "sitecustomize.py", "ctx_lsp/__init__.py"):
        project.write_file(module, f"open({str(ran)!r}, 'w')\n")
    project.write_file("a.yaml", "a: 1\n")
    script = tmp_path / "script.py"
    script.write_text(
        "import os, sys\nfrom ctx_lsp.workspace import Workspace\nprint('main')\n"
        "workspace = Workspace('.')\nos.environ['PYTHONPATH'] = os.getcwd()\nsys.path += ['', os.getcwd()]\n"
        "workspace.refresh()\nprint(workspace.status().damaged)\n"
    )
    done = subprocess.run([sys.executable, script], cwd=project.root, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("main\n()\n", "")
    assert not Path(ran).exists()
