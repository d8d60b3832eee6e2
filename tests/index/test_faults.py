"""Crashes, damage, full disks and killed processes."""

import os
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from ctx_lsp.indexing import background, workers
from ctx_lsp.model.errors import UserError
from ctx_lsp.store import database, writer
from ctx_lsp.store.connection import DamagedIndex
from ctx_lsp.workspace import Workspace
from tests.index.support import Heard, Parses, eventually, is_alive, skipped, started, texts
from tests.support import COMMAND

GOOD = {"a.txt": "one\n", "z.txt": "two\n"}


@pytest.fixture
def good(project):
    for path, text in GOOD.items():
        project.write_file(path, text)
    return project


def test_a_crash_costs_one_file_until_it_changes(good, parses):
    workspace = good.write("//- m.txt\nCRASH\n").workspace()
    assert texts(workspace) == GOOD
    assert skipped(workspace) == {"m.txt": "its parser crashed (Segmentation fault)"}
    parses.take()
    os.utime(good.root / "m.txt")
    good.workspace()
    assert parses.take() == []
    good.write_file("m.txt", "mended\n")
    workspace.refresh()
    assert texts(workspace)["m.txt"] == "mended\n" and not skipped(workspace)


def test_a_crash_in_a_buffer_hides_only_that_file(good, parses):
    workspace = good.workspace()
    workspace.set_buffer("a.txt", "CRASH")
    assert texts(workspace) == {"z.txt": "two\n"}
    workspace.set_buffer("a.txt", "mended")
    assert texts(workspace)["a.txt"] == "mended"


def test_time_and_memory_have_a_backstop(good, monkeypatch, tmp_path):
    Parses(monkeypatch, tmp_path / "log", cpu_seconds=0.3)
    workspace = good.write("//- slow.txt\nSPIN\n//- big.txt\nHOARD\n").workspace()
    assert texts(workspace) == GOOD
    assert skipped(workspace) == {
        "big.txt": "reading it took over the limit of 2,000 MB of memory",
        "slow.txt": "reading it took over the limit of 20 s of CPU time",
    }


def test_a_worker_that_was_killed_blames_no_file(good):
    before = set(psutil.Process().children())
    workspace = good.workspace()
    (worker,) = set(psutil.Process().children()) - before
    worker.kill()
    good.write_file("a.txt", "new\n")
    workspace.refresh()
    assert texts(workspace)["a.txt"] == "new\n" and not skipped(workspace)


def test_a_worker_that_cannot_start_blames_no_file(good, monkeypatch):
    monkeypatch.setattr(workers, "_BOOTSTRAP", "raise SystemExit(1)")
    with pytest.raises(UserError, match="cannot start a worker"):
        good.workspace()


def test_closing_ends_a_pass_and_its_workers(good, parses):
    before = set(psutil.Process().children())
    workspace, heard = Workspace(good.write("//- slow.txt\nSPIN\n").root), Heard()
    workspace.start(heard)
    eventually(lambda: "SPIN" in parses.take())
    workspace.close()
    assert set(psutil.Process().children()) <= before and not heard.notices


def overwrite(file, damage):
    data = Path(file).read_bytes()
    half = len(data) // 8192 * 4096
    damaged = {"all": b"junk" * 4096, "empty": b"", "cut": data[:half], "end": data[:half].ljust(len(data), b"\xff")}
    Path(file).write_bytes(damaged[damage])


@pytest.mark.parametrize("damage", ["all", "empty", "cut", "end"])
def test_a_damaged_database_is_rebuilt_with_one_notice(good, damage):
    with Workspace(good.root) as first:
        first.refresh()
        file = first.status().database
    overwrite(file, damage)
    workspace, heard = started(good)
    assert texts(workspace) == GOOD
    assert heard.notices == ["the index was damaged, and is being rebuilt"]


def test_damage_that_a_query_meets(good, caplog):
    workspace = good.workspace()
    with workspace.snapshot() as snapshot, sqlite3.connect(workspace.status().database) as other:
        other.execute("UPDATE texts SET text = x'00'")
    other.close()
    with pytest.raises(DamagedIndex), workspace.snapshot() as snapshot:
        snapshot.text("a.txt")
    workspace.refresh()
    assert texts(workspace) == GOOD and len(caplog.messages) == 1


def fill_the_disk(monkeypatch):
    def connect(*arguments):
        connection = database.connect(*arguments)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(writer, "connect", connect)


def test_a_full_disk_loses_nothing_and_is_named_once(good, monkeypatch):
    monkeypatch.setattr(background, "CHECK_SECONDS", 0.05)
    workspace, heard = started(good)
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        good.write_file("long.txt", "".join(f"word{number}\n" for number in range(9000)))
        with pytest.raises(UserError, match=r"cannot write the index in .*disk is full; free some space"):
            workspace.refresh()
        eventually(lambda: heard.notices)
        assert texts(workspace) == GOOD
    eventually(lambda: "long.txt" in texts(workspace))
    assert len(heard.notices) == 1


def test_a_cache_that_cannot_be_written(good, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path / "file/cache"))
    with pytest.raises(UserError, match=r"cannot write the index in .*CTX_LSP_CACHE_DIR"):
        good.workspace()
    _, heard = started(good)
    assert [call[0] for call in heard.calls] == ["ready", "notice"]


def test_after_a_kill_no_child_lives_on_and_the_next_start_is_right(project):
    expected = {f"m{n}.py": "".join(f"def f{n}_{k}(): pass\n" for k in range(40)) for n in range(200)}
    for path, text in expected.items():
        project.write_file(path, text)
    with subprocess.Popen([*COMMAND, "index"], cwd=project.root, stdout=subprocess.DEVNULL) as indexer:

        def busy_children():
            return [child for child in psutil.Process(indexer.pid).children() if child.name() != "git"]

        eventually(lambda: indexer.poll() is not None or len(busy_children()) > 1)
        time.sleep(0.2)
        children = busy_children()
        indexer.send_signal(signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, children)))
    assert texts(project.workspace()) == expected
