"""Kills the indexer or the server at random moments. The next start must be right, and no child may live on."""

import argparse
import random
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress

import psutil

from benchmarks.generated import component, write_components
from benchmarks.harness import ctx_lsp, empty_the_cache, scratch, timed
from ctx_lsp.workspace import Workspace
from tests.index.support import fingerprint, is_alive
from tests.lsp.client import Client
from tests.support import COMMAND

COMPONENTS = 40
GRACE_SECONDS = 5
KILLS_PER_TIMING = 10
"""The moments are spread over a build's duration, which changes with the machine's load."""


def kill_after(process, seconds):
    """Returns its children. It is stopped first, so that it starts none between the count and the kill."""
    time.sleep(seconds)
    children = []
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            psutil.Process(process.pid).suspend()
            children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    return children


def write_version(root, version):
    for number in range(COMPONENTS):
        for path, text in component(number).items():
            (root / path).write_text("\n" * version + text)


def state_after_a_start(root):
    """The fingerprint, and whether the pass had work left."""
    with Workspace(root) as workspace:
        had_work = workspace.refresh()
        with closing(sqlite3.connect(workspace.status().database)) as index:
            assert index.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return fingerprint(workspace), had_work


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--times", type=int, default=100)
    times = parser.parse_args().times
    draw, counts = random.Random(5), Counter(dict.fromkeys(["wrong starts", "children that lived on"], 0))
    with scratch() as root:
        write_components(root, COMPONENTS)
        expected = []
        for version in (0, 1):
            write_version(root, version)
            empty_the_cache()
            expected.append(state_after_a_start(root)[0])
        for number in range(times):
            if number % KILLS_PER_TIMING == 0:
                empty_the_cache()
                build_seconds = timed(ctx_lsp, root, "index")
            write_version(root, number % 2)
            if draw.random() < 0.5:
                empty_the_cache()
            moment = draw.uniform(0, build_seconds * 1.1)
            if draw.random() < 0.5:
                with subprocess.Popen([*COMMAND, "index"], cwd=root, stderr=subprocess.DEVNULL) as indexer:
                    children = kill_after(indexer, moment)
                counts["indexers killed" if indexer.returncode else "indexers that had finished"] += 1
            else:
                with Client() as editor:
                    editor.send_request("initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": {}})
                    children = kill_after(editor.process, moment)
                counts["servers killed"] += 1
            deadline = time.monotonic() + GRACE_SECONDS
            state, had_work = state_after_a_start(root)
            while any(map(is_alive, children)) and time.monotonic() < deadline:
                time.sleep(0.05)
            counts["kills that left work undone"] += had_work
            counts["children at the kills"] += len(children)
            counts["children that lived on"] += sum(map(is_alive, children))
            counts["wrong starts"] += state != expected[number % 2]
    print("\n".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    return 1 if counts["wrong starts"] or counts["children that lived on"] else 0


if __name__ == "__main__":
    sys.exit(main())
