"""The places where the old value of an edit still stands, under the same name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import NamedTuple

from ctx_lsp.analysis.edits.evidence import Link, link_between, may_be_copied, stands_alone
from ctx_lsp.analysis.edits.literals import MAX_LINE_LENGTH, Literal, copies_of, flags_in, numbers_in
from ctx_lsp.analysis.edits.owners import REACH, Tie
from ctx_lsp.analysis.edits.sightings import Sighting, is_spared, sighting_of
from ctx_lsp.analysis.edits.value_edits import ValueEdit
from ctx_lsp.analysis.name_places import files_matching, files_naming, lines_with_last_word, places_in
from ctx_lsp.analysis.settings.matches import candidates
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import UNMISTAKABLE, setting_name
from ctx_lsp.text.tokens import words
from ctx_lsp.text.values.amounts import decimal_digits
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.kinds import Flag, Member, Number, Text, Value
from ctx_lsp.text.values.units import shared_meanings

_LINES_ABOVE = 20
"""How far a comment may stand above the name that it describes."""
_TIE = 0.25
_MOST_RIVALS = 30
_FEW_FILES = 20
_MOST_CODE_FILES = 60
"""Past this a name is too common for its other uses in code to be the same setting. Config and docs have no limit."""
_SCALES = (1, 60, 1000, 1024, 3600, 60_000, 86400, 10**6, 2**20, 2**30)


class Remnant(NamedTuple):
    place: Sighting
    link: Link


@remembered
def remnants_of(snapshot: Snapshot, edit: ValueEdit) -> list[Remnant]:
    """The places that seem to be the same setting, and have the old value."""
    own, rivals = edit.place, []
    remnants: list[Remnant] = []
    updated: list[Remnant] = []
    for file in _files(snapshot, edit):
        linked = []
        for place, holds_old in _in_file(snapshot, edit, file):
            if link := link_between(snapshot, edit, place):
                linked.append((Remnant(place, link), holds_old))
            is_of_its_kind = file == own.file or (place.is_code and own.is_code and not link)
            if holds_old and is_of_its_kind and place.is_declared and place.role not in (Role.DOCUMENTED, Role.EXAMPLE):
                rivals.append(ValueEdit(place, edit.old, edit.old_written))
        for remnant, holds_old in _best_in_file(snapshot, edit, linked):
            (remnants if holds_old else updated).append(remnant)
    # A doc is about the code that fits it best. If that has the new value, its namesakes are other settings.
    least = max((link.fit - _TIE for place, link in updated if place.is_code and not own.is_code), default=-inf)
    return [
        remnant
        for remnant in remnants
        if not remnant.place.is_code or not remnant.link.name or remnant.link.fit >= least
        if remnant.place.file == own.file or not _fits_another_better(snapshot, remnant, rivals[:_MOST_RIVALS])
    ]


def _fits_another_better(snapshot: Snapshot, remnant: Remnant, rivals: list[ValueEdit]) -> bool:
    """The rivals are other settings of a like name, which still have the value."""
    weight = min(setting_name(name).weight for name in (remnant.link.name, remnant.link.own_name))
    if weight >= UNMISTAKABLE or remnant.link.fit > weight:
        return False  # The name, or what stands around it, leaves no doubt.
    links = (link_between(snapshot, rival, remnant.place) for rival in rivals if rival.place.file != remnant.place.file)
    return any(link and link.fit > remnant.link.fit + _TIE for link in links)


def may_concern(snapshot: Snapshot, edit: ValueEdit, path: str) -> bool:
    """A quick test, which errs towards yes."""
    return (
        edit.place.file.path == path
        or edit.old is None
        or ((stands_alone(edit) or may_be_copied(edit)) and edit.old_written.lower() in snapshot.text(path).lower())
        or any(_lines_naming(snapshot, path, name) for name in edit.place.names)
    )


@remembered
def _lines_naming(snapshot: Snapshot, path: str, name: str) -> set[int]:
    """In any spelling, or as words of a sentence."""
    lines, before_last = snapshot.lines(path), setting_name(name).words[-2:-1]
    spoken = lines_with_last_word(snapshot, path, name) if before_last else []
    return {place.line for place in places_in(snapshot, path, name)}.union(
        number for number in spoken if re.search(rf"{re.escape(before_last[0])}\w* ", lines[number - 1].lower())
    )


def _files(snapshot: Snapshot, edit: ValueEdit) -> list[FileInfo]:
    place, paths = edit.place, {edit.place.file.path}
    for name in place.names:
        named = files_naming(snapshot, name)
        if len(named) > _FEW_FILES and (expression := _expression_for(edit.old)):
            named &= files_matching(snapshot, expression)
        # `timeout` under `uart:` is no phrase of the text, but the readers of config know it.
        qualifiers = place.claim.qualifiers if place.claim else ()
        for shelf in (Shelf.STATED, Shelf.READ, Shelf.CODE):
            named |= {
                each.file.path
                for each in candidates(snapshot, setting_name(name), shelf, place.file, qualifiers, False)
            }
        paths |= named
    if (stands_alone(edit) or may_be_copied(edit)) and (phrase := " ".join(words(edit.old_written))):
        paths |= files_matching(snapshot, f'"{phrase}"')
    files = [file for path in sorted(paths) if (file := snapshot.file(path)) and not is_spared(file)]
    code = [file for file in files if file.type == ContextType.SOURCE_CODE]
    code.sort(key=lambda file: (file != place.file, -shared_folders(file.path, place.file.path)))
    return code[:_MOST_CODE_FILES] + [file for file in files if file.type != ContextType.SOURCE_CODE]


def _expression_for(value: Value | None) -> str:
    """What the full-text index holds of a value, in any usual unit. Empty where that says little."""
    if isinstance(value, Text):
        return f'"{phrase}"' if (phrase := " ".join(words(value.text))) else ""
    if not isinstance(value, Number) or value.amount in (0, 1):
        return ""
    amounts = {amount for scale in _SCALES for amount in (value.amount * scale, Fraction(value.amount, scale))}
    numerals = {digits.lstrip("-") for amount in amounts if (digits := decimal_digits(amount))}
    firsts = {numeral.partition(".")[0] for numeral in numerals}
    return " OR ".join(
        f'"{first}"' + "*" * (len(first) > 1) for first in sorted(firsts) if first != "0" or value.amount < 1
    )


def _in_file(snapshot: Snapshot, edit: ValueEdit, file: FileInfo) -> Iterator[tuple[Sighting, bool]]:
    """The places near the name that have the old value or the new, each with whether it is the old."""
    lines, own = snapshot.lines(file.path), edit.place
    near = {
        number
        for name in own.names
        for named in _lines_naming(snapshot, file.path, name)
        for number in range(max(named - _LINES_ABOVE, 1), min(named + REACH, len(lines)) + 1)
    }
    if stands_alone(edit) or may_be_copied(edit):
        near.update(number for number, line in enumerate(lines, 1) if edit.old_written.lower() in line.lower())
    for number in sorted(near):
        line = lines[number - 1]
        for literal in _literals_like(line, edit) if len(line) <= MAX_LINE_LENGTH else ():
            is_own = (
                file == own.file
                and number == own.span.line
                and literal.start < own.span.end_column - 1
                and literal.end >= own.span.column
            )
            place = None if is_own else sighting_of(snapshot, file, number, literal)
            if place:
                holds_new = _says(place.value, own.value, own.names)
                holds_old = edit.old is not None and _says(place.value, edit.old, own.names)
                if holds_old != holds_new or (holds_old and _says_exactly(place.value, edit.old)):
                    yield place, holds_old


def _literals_like(line: str, edit: ValueEdit) -> list[Literal]:
    """Those that may be the old value or the new."""
    values = [value for value in (edit.old, edit.place.value) if value]
    found: list[Literal] = []
    if any(isinstance(value, Flag | Number) for value in values) and re.search(r"\d", line):
        found += numbers_in(line)
    if any(isinstance(value, Flag) or value in (Number(0), Number(1)) for value in values):
        found += flags_in(line)
    found = [each for each in found if any(_says(each.value, value, edit.place.names) for value in values)]
    for text in filter(None, map(_as_text, values)):
        found += copies_of(text, line)
    return found


def _as_text(value: Value) -> Text | None:
    if isinstance(value, Member):
        return value.value if isinstance(value.value, Text) else Text(value.name.rpartition(".")[2])
    return value if isinstance(value, Text) and value.text else None


@lru_cache(maxsize=4096)
def _says(said: Value, value: Value, names: tuple[str, ...]) -> bool:
    if isinstance(said, Text):
        return (text := _as_text(value)) is not None and text.text.lower() == said.text.lower()
    if isinstance(said, Flag) != isinstance(value, Flag):
        is_padded = any(isinstance(each, Number) and each.is_padded for each in (said, value))
        return not is_padded and {said, value} in ({Flag(True), Number(1)}, {Flag(False), Number(0)})
    if isinstance(said, Number) and isinstance(value, Number) and said.unit and value.unit:
        return bool(shared_meanings(said.unit, value.unit) and agree(said, value))
    dimension = next((each for name in names if (each := setting_name(name).dimension)), None)
    return agree(said, value, dimension) is True


def _says_exactly(said: Value, value: Value | None) -> bool:
    """Where a change of 60 to 1 leaves both in agreement with a doc's 60, since one may be in minutes."""
    return isinstance(said, Number) and isinstance(value, Number) and said.to(value.unit).amount == value.amount


def _best_in_file(
    snapshot: Snapshot, edit: ValueEdit, found: list[tuple[Remnant, bool]]
) -> Iterable[tuple[Remnant, bool]]:
    """A file's other entries of a like name are other settings, and what an entry states outweighs its remarks."""
    if not found:
        return []
    own, path = edit.place, found[0][0].place.file.path
    is_named_whole = (
        any(not place.likeness.leading for name in edit.place.names[:1] for place in places_in(snapshot, path, name))
        and path != edit.place.file.path
    )
    named = [each for each in found if each[0].link.name and not (is_named_whole and each[0].link.is_partial)]
    entries = [
        remnant
        for remnant, _ in named
        if remnant.place.tie is not Tie.PASSING and remnant.place.role is not Role.EXAMPLE
    ]
    best = max((remnant.link.fit for remnant in entries or [remnant for remnant, _ in named]), default=0)
    by_entry = defaultdict(list)
    for remnant, holds_old in named:
        if remnant.link.fit >= best - _TIE:
            by_entry[remnant.place.name_line].append((remnant, holds_old))
    kept = [each for each in found if not each[0].link.name]
    for entry in by_entry.values():
        stated = [each for each in entry if each[0].place.tie is not Tie.PASSING]
        is_edited = own.role is Role.DOCUMENTED and (path, entry[0][0].place.name_line) == (
            own.file.path,
            own.name_line,
        )
        is_updated = is_edited or any(not holds_old for _, holds_old in stated or entry)
        remarks = [each for each in entry if each[0].place.tie is Tie.PASSING and not is_updated]
        kept += stated + [each for each in remarks if not stated or each[0].link.is_value_telling]
    has_new = {remnant.place.span.line for remnant, holds_old in kept if not holds_old and remnant.place.sentence}
    # Of a row's equal numbers, the last is the value and the others are flags or bounds.
    last_in_row = {remnant.place.span.line: remnant for remnant, holds_old in kept if holds_old}
    return [
        (remnant, holds_old)
        for remnant, holds_old in kept
        if not holds_old
        or (
            (remnant.place.tie is Tie.DIRECT or remnant.place.span.line not in has_new)
            and (remnant.place.sentence or not remnant.link.name or last_in_row[remnant.place.span.line] is remnant)
        )
    ]
