"""Arranges the statements of a setting, however many, in a few rows that keep their order."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.text.words import split_identifier

MOST_LISTED = 7
MOST_LISTED_OF_THIS_FILE = 3
MOST_SAMPLES = 2
"""Lines of sample config files, which are often all the documentation that a key has."""
MOST_NOTES = 2
PLACES_IN_A_ROW = 2
TESTS = "test"
_COLLAPSED = {Role.READ: "read", Role.EXAMPLE: "example", Role.HISTORY: "release note", Role.TEST: TESTS}
_OVERFLOW = "other place"
_EMPTY_WORDS = frozenset({"default", "defaults", "value", "is", "to", "the", "默认", "默认值", "默认为"})


@dataclass(slots=True)
class Row:
    """Places that say the same in the same role."""

    role: Role
    value: str
    statements: list[Statement]
    note: str


def arrange(statements: Sequence[Statement], path: str, line: int) -> tuple[list[Row], dict[str, list[Statement]]]:
    """The rows, and the statements that are only counted, by the noun for them."""
    listed: list[Statement] = []
    collapsed: dict[str, list[Statement]] = {}
    for each in statements:
        is_crowding = each.path == path and sum(other.path == path for other in listed) >= MOST_LISTED_OF_THIS_FILE
        is_sample = each.role is Role.EXAMPLE and each.type == ContextType.CONFIG
        has_own_row = is_sample and sum(other.role is Role.EXAMPLE for other in listed) < MOST_SAMPLES
        if (each.role in _COLLAPSED and not has_own_row) or len(listed) >= MOST_LISTED or is_crowding:
            collapsed.setdefault(_COLLAPSED.get(each.role, _OVERFLOW), []).append(each)
        else:
            listed.append(each)
    notes = _notes([each for each in listed if not stands_on(each, path, line)])
    rows: list[Row] = []
    for each in listed:
        row = Row(each.role, each.meaning or each.value or "", [each], notes.get(each, ""))
        if rows and _can_join(rows[-1], row):
            rows[-1].statements.append(each)
        else:
            rows.append(row)
    return rows, collapsed


def adds_words(text: str, *known: str) -> bool:
    """Whether a sentence says more than the names and values beside it, unlike "Default: 16"."""
    return bool(set(split_identifier(text[:400])).difference(_EMPTY_WORDS, *map(split_identifier, known)))


def _notes(statements: Sequence[Statement]) -> dict[Statement, str]:
    """The docs' own sentences come before comments."""
    notes: dict[Statement, str] = {}
    for each in sorted(statements, key=lambda each: (each.value is None, each.type != ContextType.DOCUMENTATION)):
        is_new = each.note not in notes.values() and adds_words(each.note, each.name, each.value or "")
        if is_new and len(notes) < MOST_NOTES:
            notes[each] = each.note
    return notes


def _can_join(row: Row, next: Row) -> bool:
    has_room = len(row.statements) < PLACES_IN_A_ROW and not row.note and not next.note
    return has_room and (row.role, row.value) == (next.role, next.value)
