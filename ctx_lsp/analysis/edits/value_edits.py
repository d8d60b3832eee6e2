"""The values that differ between the workspace and its past."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.edits.line_pairs import replaced_lines
from ctx_lsp.analysis.edits.literals import MAX_LINE_LENGTH, Literal, changed_stretches, literals_at
from ctx_lsp.analysis.edits.sightings import Sighting, claim_at, is_spared, sighting_of
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, PlacedClaim, Problem
from ctx_lsp.model.past import Past
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.kinds import Number, Text, Unset, Value

MAX_CHANGED_VALUES, MAX_CHANGED_VALUES_IN_A_FILE = 5_000, 300
_LEAST_SHARE_OF_A_RENAME = 0.5
_MOST_STRETCHES = 6
"""A line that differs in more places was written anew."""
_NOT_FOLLOWED = "changed values are not followed"
_ROW_OF_DATA = re.compile(r"(?<![\w.])(?:-?\d[\w.]*+,\s*+){6}")
_IMPORT = re.compile(r"""\s*(?:import|from|#\s*include|use|using|require|package)\b|.*\b(?:require\(|from ["'])""")


class ValueEdit(NamedTuple):
    place: Sighting
    """With the new value."""
    old: Value | None
    """None where the literal took the place of something that is computed."""
    old_written: str


class Edits(NamedTuple):
    values: list[ValueEdit]
    problems: list[Problem]
    """Why some are not known."""


@remembered
def edits_of(snapshot: Snapshot) -> Edits:
    if (past := snapshot.past) is None:
        return Edits([], [])
    try:
        return _edits_since(snapshot, past)
    except UserError as error:
        past.complain(problem := Problem(".", f"{_NOT_FOLLOWED}: {error}"))
        return Edits([], [problem])


def _edits_since(snapshot: Snapshot, past: Past) -> Edits:
    paths = {*past.changed_paths(), *snapshot.buffers}
    files = [file for path in sorted(paths) if (file := snapshot.file(path)) and not is_spared(file)]
    unknown = [file for file in files if file.path in snapshot.buffers or file not in past.memo]
    texts = _earlier_texts(snapshot, past, [file.path for file in unknown], paths)
    fresh = {
        file: list(islice(_edits_in(snapshot, file, texts[file.path]), MAX_CHANGED_VALUES_IN_A_FILE + 1))
        if file.path in texts
        else None
        for file in unknown
    }
    past.memo.update((file, edits) for file, edits in fresh.items() if file.path not in snapshot.buffers)
    by_file = {file: fresh[file] if file in fresh else past.memo[file] for file in files}
    values: list[ValueEdit] = []
    problems = []
    for file, edits in by_file.items():
        if edits is None and past.existed(file.path):
            problems.append(Problem(file.path, f"{_NOT_FOLLOWED}: its earlier version is binary or too large"))
        elif edits and len(edits) > MAX_CHANGED_VALUES_IN_A_FILE:
            problems.append(Problem(file.path, f"{_NOT_FOLLOWED}: it has more than {MAX_CHANGED_VALUES_IN_A_FILE}"))
        else:
            values += edits or ()
    if len(values) > MAX_CHANGED_VALUES:
        raise UserError(f"{len(values):,} of them are over the limit of {MAX_CHANGED_VALUES:,}")
    return Edits(values, problems)


def _earlier_texts(snapshot: Snapshot, past: Past, paths: list[str], changed: Collection[str]) -> Mapping[str, str]:
    """A new file that has most lines of a deleted one is that file, renamed."""
    texts = dict(past.texts(paths))
    added = [path for path in paths if not past.existed(path)]
    deleted = past.texts([path for path in changed if not snapshot.file(path)]) if added else {}
    holders = defaultdict(list)
    for path, text in sorted(deleted.items()):
        for line in _lines_without_digits(text):
            holders[line].append(path)
    for path in added if deleted else ():
        lines = _lines_without_digits(snapshot.text(path))
        votes = Counter(holder for line in sorted(lines) for holder in holders.get(line, ())[:20])
        name = path.rpartition("/")[2]
        best = max(votes, key=lambda holder: (votes[holder], holder.endswith(name)), default=None)
        if best and votes[best] >= _LEAST_SHARE_OF_A_RENAME * len(lines):
            texts[path] = deleted[best]
    return texts


def _lines_without_digits(text: str) -> set[str]:
    return {line.strip() for line in re.sub(r"\d+", "", text).split("\n")} - {""}


def _edits_in(snapshot: Snapshot, file: FileInfo, earlier: str) -> Iterator[ValueEdit]:
    if earlier == snapshot.text(file.path):
        return
    old_lines, lines = earlier.split("\n"), snapshot.lines(file.path)
    for before, index in replaced_lines(old_lines, lines):
        old_line, line = old_lines[before], lines[index]
        if max(len(old_line), len(line)) > MAX_LINE_LENGTH or _IMPORT.match(line) or _ROW_OF_DATA.search(line):
            continue
        stretches = list(changed_stretches(old_line, line))
        found: dict[Literal, tuple[Value | None, str]] = {}
        for old, new in stretches if len(stretches) <= _MOST_STRETCHES else ():
            found |= _changed_literals(snapshot, file, index + 1, old_line, old, new)
        for literal, (old_value, written) in found.items():
            is_changed = _differ(old_value, literal.value)
            if is_changed and (place := sighting_of(snapshot, file, index + 1, literal)):
                yield ValueEdit(place, _in_unit_of(place, literal, old_value), written)


def _differ(old: Value | None, new: Value) -> bool:
    """Stricter than `agree`, which lets 30 stand for 30 s and for 30 ms, and `a-b` for `a_b`."""
    if isinstance(old, Number) and isinstance(new, Number):
        return old.amount != new.to(old.unit).amount
    if isinstance(old, Text) and isinstance(new, Text):
        return old.text.lower().rstrip(".") != new.text.lower().rstrip(".")
    return agree(old, new) is not True


def _in_unit_of(place: Sighting, literal: Literal, old: Value | None) -> Value | None:
    is_named = isinstance(literal.value, Number) and literal.value.unit is None
    if isinstance(old, Number) and old.unit is None and is_named and isinstance(place.value, Number):
        return replace(old, unit=place.value.unit)
    return old


def _changed_literals(
    snapshot: Snapshot, file: FileInfo, number: int, old_line: str, old: range, new: range
) -> dict[Literal, tuple[Value | None, str]]:
    """Each new literal with the value that it replaces, and how that was written."""
    line = snapshot.lines(file.path)[number - 1]
    before, after = literals_at(old_line, old), literals_at(line, new)
    found: dict[Literal, tuple[Value | None, str]] = {
        now: (then.value, old_line[then.start : then.end])
        for then, now in zip(before, after, strict=False)
        if not isinstance(then.value, Unset) and _are_values(file, then, now, old_line, line)
    }
    claim = None if found else claim_at(snapshot, file.path, number, new.start, new.stop)
    if claim and (span := claim.value_span) and claim.value:
        start, end = span.column - 1, span.end_column - 1
        if old_line.startswith(line[:start]) and old_line.endswith(line[end:]):
            written = old_line[start : len(old_line) - len(line[end:])]
            then, now = (evaluate(snapshot, PlacedClaim(file, claim), text) for text in (written, claim.value))
            if then and now and not isinstance(then, Unset):
                return {Literal(start, end, now): (then, written)}
    if not found and after and not after[0].is_bare_word and file.type == ContextType.SOURCE_CODE:
        is_whole = line[new.start : new.stop].strip("\"'") == line[after[0].start : after[0].end]
        return {after[0]: (None, old_line[old.start : old.stop])} if is_whole and old else {}
    return found


def _are_values(file: FileInfo, then: Literal, now: Literal, old_line: str, line: str) -> bool:
    """A bare word is a value after a key in config, or where it starts with a digit, as an IP address does."""
    is_after_a_key = file.type == ContextType.CONFIG and re.search(r"[:=]\s*$", line[: now.start])
    return (
        bool(is_after_a_key)
        or not (then.is_bare_word or now.is_bare_word)
        or (old_line[then.start] + line[now.start]).isdigit()
    )
