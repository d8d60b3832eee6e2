"""Timing, scratch workspaces and the lines of the report."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import psutil

from ctx_lsp.config import load_config
from ctx_lsp.indexing.discovery import list_work_tree
from tests.support import COMMAND, Project


class Figure(NamedTuple):
    name: str
    value: float
    bound: float | None = None
    source: str = ""

    @property
    def holds(self):
        return self.bound is None or self.value <= self.bound

    def __str__(self):
        bound = "" if self.bound is None else f"{self.bound:g}{'' if self.holds else ' (missed)'}"
        return f"| {self.name} | {self.value:.{0 if self.value >= 100 else 2}f} | {bound} | {self.source} |"


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"


def ratio(name, seconds, baseline, bound=None):
    return Figure(name, seconds / baseline, bound, f"{duration(seconds)} / {duration(baseline)}")


def timed(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def typical(action, *arguments, runs=3):
    return median(timed(action, *arguments) for _ in range(runs))


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]


def ctx_lsp(root, *arguments):
    done = subprocess.run([*COMMAND, *arguments], cwd=root, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stdout


@contextmanager
def scratch():
    """An empty workspace, with an empty cache beside it."""
    with tempfile.TemporaryDirectory(prefix="ctx-lsp-benchmark-") as folder:
        os.environ["CTX_LSP_CACHE_DIR"] = str(Path(folder, "cache"))
        yield Project(Path(folder, "workspace").resolve()).root


def empty_the_cache():
    shutil.rmtree(os.environ["CTX_LSP_CACHE_DIR"], ignore_errors=True)


def copy_of(folder, root):
    folder = folder.resolve()
    for path in list_work_tree(folder, load_config(folder)).files:
        if (folder / path).is_file() and not (folder / path).is_symlink():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, root / path)
    return root


def commit_all(root, message):
    git = Project(root).git
    if not (root / ".git").exists():
        git("init", "-b", "main")
    git("-c", "core.compression=0", "add", "--all", "--force")
    git("-c", "gc.auto=0", "commit", "--allow-empty", "-m", message)


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(pid):
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


class PeakMemory(threading.Thread):
    """The most resident megabytes of a process, and of it with its children."""

    def __init__(self, pid):
        super().__init__()
        self.own = self.total = 0
        self._pid = pid
        self._done = threading.Event()

    def run(self):
        while not self._done.wait(0.1):
            with suppress(psutil.Error):
                sizes = [process.memory_info().rss / 1e6 for process in family(self._pid)]
                self.own, self.total = max(self.own, sizes[0]), max(self.total, sum(sizes))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self.join()
