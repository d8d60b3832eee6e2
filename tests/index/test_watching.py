"""A running workspace follows the disk, with no help from the editor."""

import errno
import os
import shutil

import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers import Observer

from ctx_lsp.config import Config
from ctx_lsp.indexing import background, order, pool, reconcile, watch_plan
from ctx_lsp.indexing.discovery import list_work_tree
from ctx_lsp.indexing.watch import Watcher
from ctx_lsp.model import limits
from tests.index.support import eventually, started, texts

FILES = "//- a.txt\none\n//- docs/b.txt\ntwo\n"


def expect(workspace, files):
    eventually(lambda: texts(workspace) == files)
    workspace.wait_until_idle()


def test_ready_comes_also_when_nothing_changed(project):
    assert started(project.write(FILES))[1].calls == [("progress", 0, 2), ("progress", 2, 2), ("changed",), ("ready",)]
    assert started(project)[1].calls == [("ready",)]


def test_saves_moves_and_deletions(project):
    workspace, heard = started(project.write(FILES))
    heard.calls.clear()
    root = project.root
    project.write_file("docs/b.tmp", "three\n")
    (root / "docs/b.tmp").replace(root / "docs/b.txt")
    expect(workspace, {"a.txt": "one\n", "docs/b.txt": "three\n"})
    (root / "docs").rename(root / "manual")
    project.write_file("new/deep/c.txt", "four\n")
    expect(workspace, {"a.txt": "one\n", "manual/b.txt": "three\n", "new/deep/c.txt": "four\n"})
    shutil.rmtree(root / "new")
    project.write_file("new/d.txt", "five\n")
    (root / "manual").rename(root.parent / "away")
    expect(workspace, {"a.txt": "one\n", "new/d.txt": "five\n"})
    project.write_file("new/d.txt", "six\n")
    (root / "a.txt").unlink()
    expect(workspace, {"new/d.txt": "six\n"})
    assert set(heard.calls) == {("changed",)}


def test_a_worker_compares_a_large_work_tree(project, monkeypatch):
    project.write(FILES).commit()
    project.workspace()
    monkeypatch.setattr(reconcile, "_MANY_FILES", 1)
    monkeypatch.setattr(reconcile, "survey", None)  # This process cannot do it.
    project.write_file("docs/c.txt", "three\n")
    (project.root / "a.txt").unlink()
    workspace, heard = started(project)
    assert texts(workspace) == {"docs/b.txt": "two\n", "docs/c.txt": "three\n"}
    assert ("changed",) in heard.calls and not workspace.troubles()
    project.write_file("docs/c.txt", "four\n")
    expect(workspace, {"docs/b.txt": "two\n", "docs/c.txt": "four\n"})


def test_commits_and_branch_switches(project, monkeypatch):
    monkeypatch.setattr(pool, "_WEIGHT_PER_WORKER", 40_000)
    monkeypatch.setattr(order, "_CHUNK_WEIGHT", 10_000)
    project.write(FILES).commit()
    project.git("checkout", "-b", "other")
    many = {f"many/{number}.txt": f"{number}\n" for number in range(30)}
    for path, text in many.items():
        project.write_file(path, text)
    project.commit()
    project.git("checkout", "main")
    workspace, heard = started(project)
    on_main = texts(workspace)
    project.git("checkout", "other")
    seen = set()
    eventually(lambda: seen.add(len(found := texts(workspace))) or found == on_main | many)
    workspace.wait_until_idle()
    assert seen <= {2, 32} and heard.calls.count(("ready",)) == 2
    project.git("commit", "--allow-empty", "-m", "Nothing")
    eventually(lambda: workspace.status().contexts["commit"] == 3)


def test_settings_and_ignore_rules_apply_live(project):
    workspace, heard = started(project.write(FILES + "//- .gitignore\n.*\n"))
    project.write_file(".ctx-lsp.toml", 'exclude = ["docs/"]\n')
    expect(workspace, {"a.txt": "one\n"})
    project.write_file(".ctx-lsp.toml", "exclude = [")
    eventually(lambda: heard.notices)
    project.write_file("a.txt", "still working\n")
    expect(workspace, {"a.txt": "still working\n"})
    (project.root / ".ctx-lsp.toml").unlink()
    project.write_file(".gitignore", ".*\na.txt\n")
    expect(workspace, {"docs/b.txt": "two\n"})
    assert len(heard.notices) == 1 and heard.notices[0].startswith(".ctx-lsp.toml: ")


def test_what_another_process_indexed_counts_as_a_change(project):
    first, second = project.write(FILES).workspace(), project.workspace()
    project.write_file("a.txt", "new\n")
    assert (first.refresh(), second.refresh(), second.refresh()) == (True, True, False)


def test_rebuild_and_a_deleted_cache(project):
    workspace, _ = started(project.write(FILES))
    files = texts(workspace)
    workspace.rebuild()
    expect(workspace, files)
    shutil.rmtree(os.environ["CTX_LSP_CACHE_DIR"])
    expect(workspace, files)


def test_ignored_files_cause_no_pass(project):
    project.write("//- .gitignore\nout/\n*.o\n//- out/a.txt\n//- src/a.o\n//- src/a.c\n")
    hints = []
    watcher = Watcher(project.root, hints.append)
    project.callback(watcher.stop)
    watcher.follow(list_work_tree(project.root, Config()))
    for path in ("out/a.txt", "out/new/b.txt", "src/a.o", "src/a.c"):
        project.write_file(path, "changed")
    eventually(lambda: hints)
    assert {path for paths in hints for path in paths} == {"src/a.c"}


def test_watches_go_around_large_ignored_trees(project, monkeypatch):
    monkeypatch.setattr(watch_plan, "_FEW_FOLDERS", 2)
    project.write("//- web/node_modules/a/b/c.js\n//- web/src/a.js\n//- py/__pycache__/a\n//- py/a.py\n")
    watches = watch_plan.plan_watches(project.root, list_work_tree(project.root, Config()))
    planned = {folder.relative_to(project.root).as_posix(): is_recursive for folder, is_recursive in watches}
    assert planned == {".": False, "web": False, "web/src": True, "py": True}


@pytest.mark.parametrize("cause", ["inotify watch limit reached", "more than 1 folders"])
def test_without_watches_changes_are_polled(project, monkeypatch, cause):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, cause)

    monkeypatch.setattr(background, "POLL_SECONDS", 0.05)
    if "inotify" in cause:
        monkeypatch.setattr(Observer, "schedule", refuse)
    else:
        monkeypatch.setattr(limits, "MAX_WATCHED_FOLDERS", 1)
    workspace, heard = started(project.write(FILES))
    project.write_file("a.txt", "polled\n")
    eventually(lambda: texts(workspace)["a.txt"] == "polled\n")
    assert len(heard.notices) == 1 and cause in heard.notices[0] and "polling" in heard.notices[0]


def test_lost_events_cause_a_scan(project, monkeypatch):
    workspace, _ = started(project.write(FILES))
    watcher = workspace._background._watcher
    monkeypatch.setattr(watcher, "dispatch", lambda event: None)
    project.write_file("docs/b.txt", "unheard\n")
    watcher.on_any_event(EventsLostEvent(str(project.root)))
    expect(workspace, {"a.txt": "one\n", "docs/b.txt": "unheard\n"})


def test_a_watcher_that_died_is_replaced(project, monkeypatch):
    monkeypatch.setattr(background, "CHECK_SECONDS", 0.05)
    workspace, _ = started(project.write(FILES))
    dead = workspace._background._watcher
    dead.stop()
    project.write_file("a.txt", "unheard\n")
    expect(workspace, {"a.txt": "unheard\n", "docs/b.txt": "two\n"})
    assert workspace._background._watcher not in (None, dead)
