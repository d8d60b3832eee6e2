"""`ctx-lsp: ignore[RULE]` comments: reading them, and writing one."""

import re

from ctx_lsp.model.facts import Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Fix, Rule
from ctx_lsp.store.snapshot import Snapshot

_MARK = r"ctx-lsp\s*:\s*ignore(?:\s*\[([^\]]*)\]|(?![\w\[-]))"
_ANYWHERE = re.compile(_MARK, re.IGNORECASE)
_ON_ITS_OWN_LINE = re.compile(r"\W*" + _MARK, re.IGNORECASE)
_COMMENT_STYLES = {
    "// {}": "c cpp java go javascript typescript tsx rust csharp",
    "# {}": "python shell yaml toml ini properties dotenv kconfig dockerfile",
    "-- {}": "sql",
}
_COMMENT_OF = {format: style for style, formats in _COMMENT_STYLES.items() for format in formats.split()}


def is_suppressed(snapshot: Snapshot, placed: PlacedClaim, rule: Rule) -> bool:
    """By a comment on the line of the name or the value, or alone on the line above either."""
    lines = snapshot.lines(placed.file.path)
    for line in {placed.claim.name_span.line, (placed.claim.value_span or placed.claim.name_span).line}:
        above = _ON_ITS_OWN_LINE.match(lines[line - 2]) if line > 1 else None
        for mark in filter(None, (_ANYWHERE.search(lines[line - 1]), above)):
            if mark[1] is None or rule in re.split(r"[\s,]+", mark[1].lower().replace("_", "-")):
                return True
    return False


def ignore_fix(snapshot: Snapshot, placed: PlacedClaim, rule: Rule) -> Fix | None:
    """A comment on a line of its own, which is safe wherever the line above is not continued."""
    style, line = _COMMENT_OF.get(placed.file.format), placed.claim.name_span.line
    lines = snapshot.lines(placed.file.path)
    if style is None or (line > 1 and lines[line - 2].endswith("\\")):
        return None
    indent = lines[line - 1][: len(lines[line - 1]) - len(lines[line - 1].lstrip())]
    comment = style.format(f"ctx-lsp: ignore[{rule}]")
    return Fix(
        f"Ignore {rule} in {placed.file.path}:{line}", placed.file.path, Span(line, 1, line, 1), f"{indent}{comment}\n"
    )
