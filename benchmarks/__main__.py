"""Runs the benchmarks and prints a Markdown table. Exits with 1 when a figure is past its bound."""

import argparse
import os
import platform
import sqlite3
import sys
from pathlib import Path

from benchmarks import changing, completing, growing, searching, serving
from benchmarks.generated import write_components
from benchmarks.harness import copy_of, scratch

ON_ONE_WORKSPACE = {
    "first": serving.first_hover,
    "start": serving.start,
    "check": changing.full_check,
    "queries": serving.queries,
    "completion": completing.completion,
    "busy": serving.during_a_build,
    "keystroke": changing.keystroke,
    "left-behind": changing.left_behind,
    "diff": changing.large_diff,
    "branches": changing.branches,
    "staged": changing.staged,
}
ON_THEIR_OWN = {"search": searching.beside_plain_fts, "files": growing.more_files, "uses": growing.more_uses}
COMPONENTS = 1000


def figures(names, folder):
    if chosen := [name for name in names if name in ON_ONE_WORKSPACE]:
        with scratch() as root:
            bench = serving.Bench(copy_of(folder, root) if folder else write_components(root, COMPONENTS))
            for name in chosen:
                yield from ON_ONE_WORKSPACE[name](bench)
    for name in names:
        if name in ON_THEIR_OWN:
            yield from ON_THEIR_OWN[name]()


def main():
    everything = [*ON_ONE_WORKSPACE, *ON_THEIR_OWN]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="it is copied first (default: a generated workspace)")
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    arguments = parser.parse_args()
    if arguments.folder and not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, ", end="")
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n")
    print("| Measure | Result | Bound | From |\n|---|---|---|---|")
    holds = True
    for figure in figures(arguments.only, arguments.folder):
        print(figure, flush=True)
        holds &= figure.holds
    return 0 if holds else 1


sys.exit(main())
