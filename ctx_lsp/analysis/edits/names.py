"""Which of the names near a literal are a setting's, what else they stand for, and what is around them."""

import re
from itertools import islice

from ctx_lsp.analysis.edits.owners import names_on, parents_of
from ctx_lsp.analysis.name_places import NAME
from ctx_lsp.analysis.settings.constants import constant_named, is_code
from ctx_lsp.model.facts import Claim, ContextType, Form, Region
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words, setting_name

_FRAME_LINES = 4
"""A name on this many lines, each time beside another, is part of a table's frame, as `TYPE_INT` is."""
_VALUES_OF_A_LABEL = 5
"""A word that one file gives this many values, as it does `className` or `name`, names no setting."""
NESTING_FORMATS = ("yaml", "toml", "json", "ini")
MOST_USES = 4


def telling_names(
    snapshot: Snapshot, file: FileInfo, line: int, names: tuple[str, ...], claim: Claim | None, is_prose: bool
) -> tuple[str, ...]:
    is_key = claim and claim.qualifiers and file.format in NESTING_FORMATS
    is_markup = is_prose and not claim  # There a word of two letters is a tag or an entity.
    kept = tuple(
        name for name in names if (len(name) > 2 or not is_markup) and (is_key or not _is_a_label(snapshot, file, name))
    )
    return kept if is_prose else _with_aliases(snapshot, file, line, _without_frame(snapshot, file, kept))


@remembered
def _is_a_label(snapshot: Snapshot, file: FileInfo, name: str) -> bool:
    text = snapshot.text(file.path)
    if text.count(name) < _VALUES_OF_A_LABEL or file.type == ContextType.DOCUMENTATION:
        return False
    return (
        len(set(re.findall(rf"""{re.escape(name)}["']?\s*[=:>]\s*(["'][^"'\n]*|\d\w*)""", text))) >= _VALUES_OF_A_LABEL
    )


def _without_frame(snapshot: Snapshot, file: FileInfo, names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) < 2:
        return names
    text = snapshot.text(file.path)
    counts = {name: text.count(name) for name in names}
    return tuple(name for name in names if name == names[0] or counts[name] < _FRAME_LINES * max(counts[names[0]], 1))


def _with_aliases(snapshot: Snapshot, file: FileInfo, line: int, names: tuple[str, ...]) -> tuple[str, ...]:
    """One step through a constant, each way: to the key that it holds, and to the keys that take it as their value."""
    found = list(names)
    for name in names if file.type == ContextType.SOURCE_CODE else ():
        if not (name.isupper() or setting_name(name).says_default):
            continue
        written = re.search(rf"(\w+\.)?{re.escape(name)}\b", snapshot.lines(file.path)[line - 1])
        holder = constant_named(snapshot, file, written[0]) if written and is_code(file) else None
        if (
            holder
            and holder.claim.name_span.line != line
            and (key := re.search(rf'"\.?({NAME})"$', holder.claim.value or ""))
        ):
            found.insert(0, key[1])
        elif name == names[0]:
            uses = (text for at, text in enumerate(snapshot.lines(file.path), 1) if name in text and at != line)
            passed = (
                re.search(rf"(.*[,=?|:]\s*){re.escape(name)}\s*(?:[,;)]|$)", text) for text in islice(uses, MOST_USES)
            )
            found += [taker for use in passed if use for taker in names_on(use[1])[:1]]
    return tuple(dict.fromkeys(found))


def names_around(
    lines: list[str], index: int, region: Region, claim: Claim | None, names: tuple[str, ...]
) -> list[str]:
    """The keys, types and headings around a place, the nearest first."""
    if claim and claim.form in (Form.ENTRY, Form.DECLARED, Form.COMMENTED) and claim.qualifiers:
        return list(claim.qualifiers[::-1])
    outer: list[str] = []
    for at in islice(parents_of(lines, index), 2):
        outer += (
            [lines[at]]
            if lines[at].rstrip().endswith("]")
            else re.findall(rf"^\W*({NAME})\W*:$", lines[at]) or names_on(lines[at])[:1]
        )
    outer += re.split(r"[./>]", region.qualified_name)[::-1]
    own = {word for name in names[:1] for word in context_words(name)}
    return [name for name in outer if context_words(name) - own]
