"""Changes documented defaults in memory, and counts the changes that `check` reports.

    python -m benchmarks.changed_defaults FOLDER...

The lines are picked by a plain pattern and a fixed seed, not by the doc readers, so a default that those miss, or
that no code in the folder implements, counts as not caught.
"""

import argparse
import random
import re
from pathlib import Path

from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.workspace import Workspace

CHANGES = 20
_STATED = re.compile(
    r"""(?i)(?:\bdefaults?(?: value)?\W{0,3}(?: to| is|:)|默认值?[为是：:])[\s*`'"]*([1-9]\d*)(?![.,]\d)"""
)


def stated_numbers(snapshot: Snapshot) -> list[tuple[str, int, re.Match[str]]]:
    docs = [file for file in snapshot.files() if (file.type, file.purpose) == ("documentation", "main")]
    return [
        (file.path, number, match)
        for file in docs
        if file.format != "text"
        for number, line in enumerate(snapshot.lines(file.path), 1)
        if (match := _STATED.search(line))
    ]


def missed_changes(folder: Path) -> tuple[int, list[str]]:
    """How many defaults were changed, and those that no finding cites."""
    with Workspace(folder) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            stated = stated_numbers(snapshot)
            chosen = random.Random(1).sample(stated, min(CHANGES, len(stated)))
            lines = {path: list(snapshot.lines(path)) for path, _, _ in chosen}
        for path, number, match in chosen:
            lines[path][number - 1] = (
                f"{match.string[: match.start(1)]}{int(match[1]) * 2 + 7}{match.string[match.end(1) :]}"
            )
        with workspace.snapshot({path: "\n".join(text).encode() for path, text in lines.items()}) as snapshot:
            cited = {(at.path, at.span.line) for finding in all_findings(snapshot) for at in finding.locations}
    return len(chosen), [f"{path}:{number}" for path, number, _ in chosen if (path, number) not in cited]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        changed, missed = missed_changes(folder.resolve())
        print(f"{folder.name}: {changed - len(missed)} of {changed} caught", *missed, sep="\n  missed ")


if __name__ == "__main__":
    main()
