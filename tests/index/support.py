"""What the tests of the index share."""

import os
import textwrap
import threading
import time
from pathlib import Path

import psutil

from ctx_lsp.indexing import workers
from ctx_lsp.workspace import Workspace

PATIENCE = 30

# It runs in each worker, so that the tests need no text that happens to break today's parsers.
_FAULTY_PARSER = """
import os, signal
from ctx_lsp.indexing import reading
from ctx_lsp.model import limits
limits.MAX_CPU_SECONDS_PER_FILE = {cpu_seconds}
def extract(format, text, real=reading.extract):
    with open({log!r}, "a") as log:
        print(text.partition("\\n")[0], file=log)
    if "CRASH" in text:
        os.kill(os.getpid(), signal.SIGSEGV)
    if "HOARD" in text:
        bytearray(limits.MAX_WORKER_BYTES)
    while "SPIN" in text:
        pass
    return real(format, text)
reading.extract = extract
"""


class Parses:
    """Notes the first line of each text that is parsed. CRASH, SPIN and HOARD in a text make the parser do that."""

    def __init__(self, monkeypatch, log, cpu_seconds=20):
        self._log = log
        run_in_workers(monkeypatch, _FAULTY_PARSER.format(log=str(log), cpu_seconds=cpu_seconds))

    def take(self):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        self._log.unlink(missing_ok=True)
        return sorted(lines)


def run_in_workers(monkeypatch, code):
    setup, _, start = workers._BOOTSTRAP.rstrip().rpartition("\n")
    monkeypatch.setattr(workers, "_BOOTSTRAP", f"{setup}\n{textwrap.dedent(code)}\n{start}\n")


class Heard:
    """A listener that notes all it is told."""

    def __init__(self):
        self.calls = []
        self.is_ready = threading.Event()

    def progress(self, done, total):
        self.calls.append(("progress", done, total))

    def ready(self):
        self.calls.append(("ready",))
        self.is_ready.set()

    def changed(self):
        self.calls.append(("changed",))

    def notice(self, message):
        self.calls.append(("notice", message))

    @property
    def notices(self):
        return [call[1] for call in self.calls if call[0] == "notice"]


def started(project):
    workspace, heard = project.enter_context(Workspace(project.root)), Heard()
    workspace.start(heard)
    workspace.wait_until_idle()
    return workspace, heard


def texts(workspace):
    with workspace.snapshot() as snapshot:
        return {file.path: snapshot.text(file.path) for file in snapshot.files()}


def skipped(workspace):
    return dict(workspace.status().skipped)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.01)


def cached_bytes():
    folders = os.walk(os.environ["CTX_LSP_CACHE_DIR"])
    return b"".join(Path(folder, name).read_bytes() for folder, _, names in folders for name in names)


def word_counts(index):
    index.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.counted USING fts5vocab(main, contexts_fts, row)")
    return index.execute("SELECT * FROM counted").fetchall()


def fingerprint(workspace):
    """The files, the words and the size of each table. Rows that were left behind show here before any answer."""
    with workspace.snapshot() as snapshot:
        index = snapshot.connection
        ordinary = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE %' AND sql NOT LIKE 'CREATE TABLE ''%'"
        tables = {name for (name,) in index.execute(ordinary)} - {"retired"}
        return (
            index.execute("SELECT path, format, scope, hash FROM files ORDER BY path").fetchall(),
            word_counts(index),
            {table: index.execute(f"SELECT count(*) FROM {table}").fetchone() for table in tables},
        )


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
