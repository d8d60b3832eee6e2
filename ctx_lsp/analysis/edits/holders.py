"""The places near an edit's name that hold its old value or its new one, before any is judged."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from ctx_lsp.analysis.edits.literals import MAX_LINE_LENGTH, Literal, copies_of, flags_in, numbers_in
from ctx_lsp.analysis.edits.owners import REACH
from ctx_lsp.analysis.edits.rarity import needs_no_name
from ctx_lsp.analysis.edits.sightings import Sighting, is_spared, sighting_of
from ctx_lsp.analysis.edits.value_edits import ValueEdit
from ctx_lsp.analysis.name_places import files_naming, lines_with_last_word, places_in
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.analysis.settings.matches import candidates
from ctx_lsp.model.facts import ContextType, Span
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.tokens import words
from ctx_lsp.text.values.amounts import decimal_digits
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.kinds import Flag, Member, Number, Text, Value
from ctx_lsp.text.values.units import shared_meanings

_LINES_ABOVE = 20
"""How far a comment may stand above the name that it describes."""
_LINES_BELOW_IN_CODE = 10
_DIGIT = re.compile(r"\d")
_FEW_FILES = 20
_NEAREST_CODE_FILES = 8
_MOST_CODE_FILES = 60
"""Past this a name is too common for its other uses in code to be the same setting. Config and docs have no limit."""
_SCALES = (1, 60, 1000, 1024, 3600, 60_000, 86400, 10**6, 2**20, 2**30)


def may_concern(snapshot: Snapshot, edit: ValueEdit, path: str) -> bool:
    """A quick test, which errs towards yes."""
    return (
        edit.place.file.path == path
        or edit.old is None
        or (needs_no_name(edit) and edit.old_written.lower() in snapshot.text(path).lower())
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


def files_to_search(snapshot: Snapshot, edit: ValueEdit) -> list[FileInfo]:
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
    if needs_no_name(edit) and (phrase := " ".join(words(edit.old_written))):
        paths |= files_matching(snapshot, f'"{phrase}"')
    files = [file for file in snapshot.files_at(sorted(paths)) if not is_spared(file)]
    code = [file for file in files if file.type == ContextType.SOURCE_CODE]
    code.sort(key=lambda file: (file != place.file, -shared_folders(file.path, place.file.path)))
    # Of code that is neither a constant nor a read, only the comments nearby can speak.
    is_local = place.is_code and not (place.is_a_constant or place.is_a_read or needs_no_name(edit))
    return code[: _NEAREST_CODE_FILES if is_local else _MOST_CODE_FILES] + [
        file for file in files if file.type != ContextType.SOURCE_CODE
    ]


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


def may_apply(snapshot: Snapshot, edit: ValueEdit, file: FileInfo) -> bool:
    """A name of one common word, such as `timeout`, means nothing in another component."""
    own = edit.place.file
    if needs_no_name(edit) or not all(setting_name(name).is_generic for name in edit.place.names):
        return True
    return file.path.startswith(home_of(snapshot, own)) or own.path.startswith(home_of(snapshot, file))


def may_hold_old(snapshot: Snapshot, edit: ValueEdit, file: FileInfo) -> bool:
    """Kept while the file stays the same, since each keystroke and save makes another edit of the same old value."""
    key = may_hold_old, edit.place.names, edit.old, needs_no_name(edit) and edit.old_written, is_code(file)
    return snapshot.verdict(file.path, key, lambda: any(_literals_near(snapshot, edit, file, [edit.old])))


def _literals_near(
    snapshot: Snapshot, edit: ValueEdit, file: FileInfo, values: list[Value | None]
) -> Iterator[tuple[int, Literal]]:
    """Those that may be one of the values, each with its line."""
    lines, below = snapshot.lines(file.path), _LINES_BELOW_IN_CODE if is_code(file) else REACH
    find = _finder([value for value in values if value], edit.place.names)
    near = {
        number
        for name in edit.place.names
        for named in _lines_naming(snapshot, file.path, name)
        for number in range(max(named - _LINES_ABOVE, 1), min(named + below, len(lines)) + 1)
    }
    if needs_no_name(edit):
        near.update(number for number, line in enumerate(lines, 1) if edit.old_written.lower() in line.lower())
    for number in sorted(near):
        if len(line := lines[number - 1]) <= MAX_LINE_LENGTH:
            for literal in find(line):
                yield number, literal


def holders_in(snapshot: Snapshot, edit: ValueEdit, file: FileInfo) -> Iterator[tuple[Sighting, bool]]:
    """The places near the name that have the old value or the new, each with whether it is the old."""
    own = edit.place
    for number, literal in _literals_near(snapshot, edit, file, [edit.old, own.value]):
        is_own = file == own.file and number == own.span.line and _overlap(literal, own.span)
        if not is_own and (place := sighting_of(snapshot, file, number, literal)):
            holds_new = _says(place.value, own.value, own.names)
            holds_old = edit.old is not None and _says(place.value, edit.old, own.names)
            if holds_old != holds_new or (holds_old and _says_exactly(place.value, edit.old)):
                yield place, holds_old


def _overlap(literal: Literal, span: Span) -> bool:
    return literal.start < span.end_column - 1 and literal.end >= span.column


def _finder(values: list[Value], names: tuple[str, ...]) -> Callable[[str], list[Literal]]:
    """For the literals of a line that may be one of the values."""
    takes_numbers = any(isinstance(value, Flag | Number) for value in values)
    takes_flags = any(isinstance(value, Flag) or value in (Number(0), Number(1)) for value in values)
    texts = [(text, re.split(r"[\W_]", text.text.lower())[0]) for text in filter(None, map(_as_text, values))]

    def find(line: str) -> list[Literal]:
        scalars = numbers_in(line) if takes_numbers and _DIGIT.search(line) else []
        scalars = scalars + flags_in(line) if takes_flags else scalars
        found = [each for each in scalars if any(_says(each.value, value, names) for value in values)]
        return found + [each for text, start in texts if start in line.lower() for each in copies_of(text, line)]

    return find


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
