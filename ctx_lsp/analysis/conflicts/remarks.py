"""Keeps the words around a value true when a fix changes it."""

import re
from collections import defaultdict

from ctx_lsp.analysis.conflicts.suppression import COMMENT_MARK_OF
from ctx_lsp.analysis.conflicts.trials import Edit
from ctx_lsp.analysis.settings.constants import notation_of
from ctx_lsp.model.facts import Form, Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import agree, is_sentinel
from ctx_lsp.text.values.glosses import gloss_in, reglossed, restates, would_be_stale
from ctx_lsp.text.values.kinds import Number, Text, Value
from ctx_lsp.text.values.strings import PROSE
from ctx_lsp.text.values.units import unit_named

_REACH = 200
_OTHER_VALUE = "\0"
_IN_PROSE = re.compile(r"[^\d|(（.。,，;；\0]{0,12}?(?:[(（]|[,，]?\s*(?:=|即|i\.e\.,?))[\s=`*]*+([^()（）`*|,，;；]*)")
_COMMENT_LINE = re.compile(r"\s*(?:#(?!\s*[a-z]+ +[A-Z_<\"])|//|/?\*|;|--|<!--)")
_MARKS = {"//": r"//+!?<?|/\*+!?<?", "#": "#+", "--": "--"}
_MARKS_OF_FORMAT = {"xml": "<!--", "json": _MARKS["//"], "ini": r"#+|(?<=\s);+|//"}


def remark_edits(snapshot: Snapshot, site: PlacedClaim, span: Span, old: Value, new: Value) -> list[Edit] | None:
    """The edit of the gloss after a value, if it has one. None where a remark would be left saying the old value."""
    path, is_prose = site.file.path, notation_of(site) == PROSE and site.claim.form not in (Form.READ, Form.ENTRY)
    before = _words(snapshot, path, span.line, span.column - 1 - _REACH, span.column - 1)
    after = _words(snapshot, path, span.line, span.end_column - 1, span.end_column - 1 + _REACH)
    if is_prose:  # The sentence may go on in the next line.
        after += "" if after.strip(" `*") else " " + _words(snapshot, path, span.line + 1, 0, _REACH)
    elif _COMMENT_LINE.match(above := _words(snapshot, path, site.claim.name_span.line - 1, 0, _REACH)):
        before = f"{above}\n{before}"
    edits = []
    if found := _IN_PROSE.match(after) if is_prose else _comment_in(after, site.file.format):
        remark = found[1].rstrip()
        gloss = gloss_in(remark)
        if gloss and isinstance(gloss[1], Number) and isinstance(old, Number) and isinstance(new, Number):
            start = span.end_column + found.start(1)
            if text := None if agree(gloss[1], new) else reglossed(gloss[0], gloss[1], old, new):
                edits = [Edit(Span(span.line, start, span.line, start + len(gloss[0])), text)]
                after = after[found.end(1) :]
            if start > len(snapshot.lines(path)[span.line - 1]) and edits:
                return None
        if not edits and (would_be_stale(remark, old, new) or _names_a_special_value(remark, old)):
            return None
    return None if restates(f"{before}\n{after}", old, new) else edits


def _names_a_special_value(remark: str, old: Value) -> bool:
    """As in `0 (unlimited)` and `-1  # no limit`."""
    gloss = gloss_in(remark)
    is_label = gloss and isinstance(gloss[1], Text) and re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", gloss[0])
    return bool(is_label) and is_sentinel(old) and not any(map(unit_named, remark.split()))


def _comment_in(text: str, format: str) -> re.Match[str] | None:
    marks = _MARKS_OF_FORMAT.get(format) or _MARKS.get(COMMENT_MARK_OF.get(format, ""))
    return re.match(rf"[^\d\0]*?(?:{marks})[\s=]*+(.*?)(?:\*/|-->|$)", text) if marks else None


def _words(snapshot: Snapshot, path: str, line: int, start: int, end: int) -> str:
    """A part of a line, without the values of claims: the rules watch over those."""
    lines, start = snapshot.lines(path), max(start, 0)
    text = lines[line - 1][start:end] if 0 < line <= len(lines) else ""
    hidden = _columns_of_values(snapshot, path).get(line, ())
    return (
        "".join(_OTHER_VALUE if at in hidden else each for at, each in enumerate(text, start + 1)) if hidden else text
    )


@remembered
def _columns_of_values(snapshot: Snapshot, path: str) -> dict[int, set[int]]:
    columns: dict[int, set[int]] = defaultdict(set)
    for claim in snapshot.claims(path):
        if (span := claim.value_span) and span.line == span.end_line:
            columns[span.line].update(range(span.column, span.end_column))
    return columns
