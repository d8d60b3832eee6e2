"""`ctx-lsp: ignore[RULE]` comments: reading them, and writing one."""

import re

from ctx_lsp.config import matches
from ctx_lsp.model.facts import Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.model.settings import Fix, Rule
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MARK = r"ctx-lsp\s*:\s*ignore(?:\s*\[([^\]]*)\]|(?![\w\[-]))"
_ANYWHERE = re.compile(_MARK, re.IGNORECASE)
_ON_ITS_OWN_LINE = re.compile(r"\W*" + _MARK, re.IGNORECASE)
COMMENT_MARK_OF = {name: language.comment for name, language in LANGUAGES.items()} | {"sql": "--"}
COMMENT_MARK_OF |= dict.fromkeys(("yaml", "toml", "ini", "properties", "dotenv", "kconfig", "dockerfile"), "#")
COMMENT_MARK_OF |= {"hcl": "#", "make": "#", "cmake": "#", "devicetree": "//"}


def is_silenced(snapshot: Snapshot, placed: PlacedClaim, rule: Rule) -> bool:
    return matches(snapshot.config.conflicts.exclude, placed.file.path) or is_suppressed(snapshot, placed, rule)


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
    """A comment on a line of its own. Whether that line is inside a string shows when the fix is tried."""
    file, line = placed.file, placed.claim.name_span.line
    lines = snapshot.lines(file.path)
    above = lines[line - 2].rstrip() if line > 1 else ""
    if file.format not in COMMENT_MARK_OF or above.endswith(("\\", "`") if file.format == "dockerfile" else "\\"):
        return None
    title = f"Ignore {rule} in {file.path}:{line}"
    # A second comment would part the first from its line.
    if (present := _ON_ITS_OWN_LINE.match(above)) and present[1] is not None:
        span = Span(line - 1, present.start(1) + 1, line - 1, present.end(1) + 1)
        return Fix(title, file.path, span, ", ".join(filter(None, (present[1].strip(), rule))))
    indent = lines[line - 1][: len(lines[line - 1]) - len(lines[line - 1].lstrip())]
    mark = (
        ";" if file.format == "ini" and _comments_with_semicolons(snapshot, file.path) else COMMENT_MARK_OF[file.format]
    )
    return Fix(title, file.path, Span(line, 1, line, 1), f"{indent}{mark} ctx-lsp: ignore[{rule}]\n")


@remembered
def _comments_with_semicolons(snapshot: Snapshot, path: str) -> bool:
    """Some readers of INI files, such as PHP's, know no other comment."""
    return any(line.startswith(";") for line in snapshot.lines(path))
