"""The versions of a context as text, each as its change from the one before."""

import difflib
from collections.abc import Iterator
from itertools import zip_longest

from rich.text import Text

from ctx_lsp.cli.views.terminal import FAINT, NAME, counted, line
from ctx_lsp.wire.shapes import HistoryJson

_MAX_CHANGED_LINES = 20
_STYLES = {"+": "green", "-": "red", "@": FAINT}


def history_lines(history: HistoryJson) -> Iterator[Text]:
    versions = history["versions"]
    for version, older in zip_longest(versions, versions[1:]):
        if commit := version["commit"]:
            by = f"  {commit['date'][:10]}  {commit['author']}  "
            yield line((commit["hash"][:7], "yellow"), by, (commit["subject"], NAME))
        else:
            yield line(("not committed", "yellow"))
        replaced = f", supersedes {older['version']}" if older else ""
        yield line((f"  version {version['version']}{replaced}", FAINT))
        before = older["text"].split("\n") if older else []
        changes = list(difflib.unified_diff(before, version["text"].split("\n"), n=1, lineterm=""))[3:]
        for change in changes[:_MAX_CHANGED_LINES]:
            yield line("    ", ("..." if change.startswith("@") else change, _STYLES.get(change[0], "")))
        if left_out := len(changes[_MAX_CHANGED_LINES:]):
            yield line((f"    and {counted(left_out, 'more line')}", FAINT))
        if older:
            yield line()
