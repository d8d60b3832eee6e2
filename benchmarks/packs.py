"""How often a pack holds a relevant file, beside the same budget spent on ripgrep's matches.

Usage: python -m benchmarks.packs FOLDER JUDGED_QUERIES [--budget TOKENS]
"""

import argparse
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from ctx_lsp.analysis.pack import pack
from ctx_lsp.analysis.passages import estimate_tokens
from ctx_lsp.analysis.search.vocabulary import STOP_WORDS
from ctx_lsp.api.judged_file import load_judged_queries
from ctx_lsp.text.ids import parse_context_id
from ctx_lsp.workspace import Workspace


def ripgrep_lines(root, folder, question):
    """Each matching line with its path and the number of the question's words that it holds, in order of path."""
    words = {word for word in re.findall(r"\w+", question.lower()) if word not in STOP_WORDS} or {question}
    patterns = [part for word in sorted(words) for part in ("-e", word)]
    command = ["rg", "-inF", "--null", "--sort=path", "--max-columns=200", *patterns, "--", folder or "."]
    output = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", errors="replace").stdout
    found = (line.removeprefix("./").partition("\0") for line in output.split("\n") if line)
    return [(path, f"{path}:{rest}\n", sum(word in rest.lower() for word in words)) for path, _, rest in found]


def files_within(budget, lines):
    files = set()
    for path, line, _ in lines:
        budget -= estimate_tokens(line)
        if budget < 0:
            break
        files.add(path)
    return files


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("judged", type=Path)
    parser.add_argument("--budget", type=int, default=2000)
    arguments = parser.parse_args()
    root, budget = arguments.folder.resolve(), arguments.budget
    queries = load_judged_queries(arguments.judged)
    searched = queries[0].folder
    found = defaultdict(list)
    with Workspace(root / searched) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            for judged in queries:
                relevant = {(parse_context_id(place) or place.partition("#"))[0] for place in judged.relevant}
                passages = pack(snapshot, judged.query, budget).passages
                lines = ripgrep_lines(root, searched, judged.query)
                for method, files in {
                    "pack": {Path(searched, each.context.path).as_posix() for each in passages if each.context.path},
                    "ripgrep, in order of path": files_within(budget, lines),
                    "ripgrep, most words first": files_within(budget, sorted(lines, key=lambda line: -line[2])),
                }.items():
                    found[method].append((bool(files & relevant), len(files)))
    for method, rows in found.items():
        hits, sizes = zip(*rows, strict=True)
        print(f"{method}: {sum(hits)} of {len(hits)} hold a relevant file, among {fmean(sizes):.1f} files")


if __name__ == "__main__":
    main()
