"""Several workspaces on one index. benchmarks/sharing.py does the same for longer, with real editors' servers."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from ctx_lsp.store import writer
from tests.index.support import texts

READER = """
import sqlite3, sys, select
index = sqlite3.connect(sys.argv[1], timeout=30)
print(flush=True)
seen = set()
while not select.select([sys.stdin], [], [], 0.005)[0]:
    contents = {text for (text,) in index.execute("SELECT text FROM texts")}
    assert len(contents) == 1, contents
    seen |= contents
print(len(seen))
"""


def write_pair(project, number):
    for path in ("a.txt", "b.txt"):
        project.write_file(path, f"edit{number}\n")


def test_twelve_reading_processes_beside_a_writer(project, monkeypatch):
    monkeypatch.setattr(writer, "_KEPT_WAL_BYTES", 200_000)
    write_pair(project, 0)
    workspace = project.workspace()
    file = workspace.status().database
    command = [sys.executable, "-S", "-c", READER, file]
    readers = [
        project.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        for _ in range(12)
    ]
    for reader in readers:
        reader.stdout.readline()
    largest_log = 0
    for number in range(1, 40):
        write_pair(project, number)
        workspace.refresh()
        largest_log = max(largest_log, os.path.getsize(f"{file}-wal"))
    assert all(int(reader.communicate()[0]) > 1 for reader in readers)
    assert largest_log < 1_000_000


def test_several_writers_and_readers_agree(project):
    write_pair(project, 0)
    workspaces = [project.workspace() for _ in range(3)]
    stop = threading.Event()

    def read():
        while not stop.wait(0.001):
            assert len(set(texts(workspaces[0]).values())) == 1

    with ThreadPoolExecutor(7) as threads:
        reading = [threads.submit(read) for _ in range(4)]
        try:
            for number in range(1, 15):
                write_pair(project, number)
                assert all(list(threads.map(lambda workspace: workspace.refresh(), workspaces)))
                assert all(texts(workspace)["b.txt"] == f"edit{number}\n" for workspace in workspaces)
        finally:
            stop.set()
        for reader in reading:
            reader.result()


def test_readers_beside_a_rebuild_see_all_or_nothing(project):
    write_pair(project, 0)
    workspace = project.workspace()
    with ThreadPoolExecutor(1) as threads:
        rebuilding = threads.submit(lambda: [workspace.rebuild() for _ in range(10)])
        while not rebuilding.done():
            assert len(texts(workspace)) in (0, 2)
        rebuilding.result()
