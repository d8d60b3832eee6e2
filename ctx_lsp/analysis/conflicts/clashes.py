"""The clashes that count, and those that are joined to a place through shared ends."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.conflicts.bypasses import bypassed_by, bypassing
from ctx_lsp.analysis.conflicts.certainty import can_be_subject
from ctx_lsp.analysis.conflicts.columns import has_a_table
from ctx_lsp.analysis.conflicts.drift import default_cells, drifted_from, drifted_in, is_beside_the_default
from ctx_lsp.analysis.conflicts.readers import may_be_read_otherwise
from ctx_lsp.analysis.conflicts.rules import COMPARING_RULES
from ctx_lsp.analysis.conflicts.suppression import is_silenced
from ctx_lsp.analysis.conflicts.verdicts import MANY_PLACES, agrees, holds_a_name
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, users, value_of
from ctx_lsp.analysis.settings.calls import arguments_for
from ctx_lsp.analysis.settings.components import nearness
from ctx_lsp.analysis.settings.evidence import are_parted, evidence_for
from ctx_lsp.analysis.settings.matches import matches_on, namesakes
from ctx_lsp.extract.code.claims.vocabulary import QUANTITY
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule
from ctx_lsp.store.claim_terms import Shelf, shelf_of
from ctx_lsp.store.remembered import is_remembered, remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import UNMISTAKABLE, setting_name

_LISTS_OF_CODES = {
    (word,) for word in ("code", "status", "error", "errno", "event", "opcode", "reg", "register", "enum")
}


class Clash(NamedTuple):
    rule: Rule
    subject: Assertion
    other: Assertion
    reason: str
    is_firm: bool


@remembered
def clashes_from(snapshot: Snapshot, subject: Assertion) -> list[Clash]:
    """Without those that the settings or a comment silence."""
    if not can_be_subject(subject):
        return []
    is_named = subject.claim.form != Form.ROW or subject in default_cells(snapshot, subject.file)
    valued = [each for each in namesakes(snapshot, subject, Shelf.STATED) if each.claim.value] if is_named else []
    if not _has_other_end(snapshot, subject, valued) or not _gives_a_value(snapshot, subject):
        return []
    stated = matches_on(snapshot, subject, Shelf.STATED) if valued else []
    clashes = [
        Clash(name, subject, other, evidence.reason, evidence.is_firm)
        for name, rule in COMPARING_RULES.items()
        if rule.severity_under(snapshot.config)
        for other, evidence in islice(rule.contradictions(snapshot, subject, stated), MANY_PLACES)
        if site_of(snapshot, other) != site_of(snapshot, subject)
        and not are_parted(snapshot, subject, other)
        and not any(
            is_silenced(snapshot, each, name)
            for end in (subject, other)
            for each in (end.placed, site_of(snapshot, end))
        )
    ]
    return [] if clashes and is_beside_the_default(snapshot, subject) else clashes


def _has_other_end(snapshot: Snapshot, subject: Assertion, valued: list[Assertion]) -> bool:
    """Every rule needs a place that differs. Weighing all namesakes costs far more than looking for one."""
    return (
        any(_differ(snapshot, subject, other) for other in valued)
        or may_be_read_otherwise(snapshot, subject)
        or bool(bypassed_by(snapshot, subject))
        or subject in drifted_in(snapshot, subject.file)
    )


def _differ(snapshot: Snapshot, subject: Assertion, stated: Assertion) -> bool:
    return evidence_for(snapshot, subject, stated) is not None and agrees(snapshot, subject, stated) is False


def _gives_a_value(snapshot: Snapshot, subject: Assertion) -> bool:
    if value_of(snapshot, subject) is None:
        return False
    role = role_of(snapshot, subject)
    if subject.is_stated or subject.claim.form == Form.READ:
        return role is Role.DEFAULT
    if (
        subject.claim.form == Form.CONSTANT
        and not subject.key.says_default
        and _is_in_a_list_of_codes(snapshot, subject)
    ):
        return False
    # A constant that a read falls back on is compared under the read's key.
    is_read = any(user.claim.form == Form.READ for user in users(snapshot, subject))
    return role in (Role.DEFAULT, Role.FIXED, Role.CONFIGURED) and not is_read and not holds_a_name(snapshot, subject)


def _is_in_a_list_of_codes(snapshot: Snapshot, constant: Assertion) -> bool:
    """`FLUSH_TIMEOUT = 10` in `ResponseCode` is a code, not a time."""
    owner = constant.claim.qualifiers[-1] if constant.claim.qualifiers else constant.file.path.rpartition(".")[0]
    return setting_name(owner).words[-1:] in _LISTS_OF_CODES and _has_codes_beside(snapshot, constant)


def _has_codes_beside(snapshot: Snapshot, constant: Assertion) -> bool:
    """A type says so by its name. A file's name may be about anything, so there it takes consecutive numbers."""
    values = {claim.value for claim in snapshot.claims(constant.file.path) if claim.form == Form.CONSTANT}
    numbers = {int(value) for value in values if value and value.isdecimal() and len(value) < 10}
    return bool(constant.claim.qualifiers) or any(number + 1 in numbers for number in numbers)


def clashes_around(snapshot: Snapshot, start: Assertion) -> set[Clash]:
    """It stops at `MANY_PLACES`, so that a key that is in conflict everywhere costs an editor no more than another."""
    found: set[Clash] = set()
    seen, waiting = {start}, deque([start])
    while waiting and len(seen) <= MANY_PLACES:
        for clash in _clashes_at(snapshot, waiting.popleft()):
            found.add(clash)
            for end in (clash.subject, clash.other):
                if end not in seen:
                    seen.add(end)
                    waiting.append(end)
    return found


@remembered
def _clashes_at(snapshot: Snapshot, assertion: Assertion) -> list[Clash]:
    if assertion.claim.value is None:
        return []
    incoming = islice(_clashes_against(snapshot, assertion), MANY_PLACES)
    return [*clashes_from(snapshot, assertion), *incoming]


def _clashes_against(snapshot: Snapshot, place: Assertion) -> Iterator[Clash]:
    for subject in _possible_subjects(snapshot, place):
        yield from (clash for clash in clashes_from(snapshot, subject) if clash.other == place)


def _possible_subjects(snapshot: Snapshot, place: Assertion) -> Iterator[Assertion]:
    shelf = shelf_of(place.file, place.claim)
    yield from drifted_from(snapshot, place.file).get(place, ())
    if shelf is Shelf.STATED:
        for theirs in (Shelf.READ, Shelf.CODE, Shelf.STATED):
            subjects = sorted(filter(can_be_subject, namesakes(snapshot, place, theirs)), key=lambda each: each.order)
            yield from (subject for subject in subjects if _may_clash(snapshot, subject, place))
        yield from _cells_named_like(snapshot, place)
        yield from passed_against(snapshot, place)
    elif shelf is Shelf.READ:
        yield from bypassing(snapshot, place)


def _cells_named_like(snapshot: Snapshot, line: Assertion) -> Iterator[Assertion]:
    if line.claim.form != Form.ENTRY or line.file.purpose == Purpose.DEFAULTS:
        named = (row for each in (Shelf.ROW, Shelf.READ) for row in namesakes(snapshot, line, each))
        rows = {row.order[:2]: row.file for row in named if _has_a_table_near(snapshot, row, line)}
        for file in sorted(set(rows.values())):
            yield from (cell for cell in default_cells(snapshot, file) if cell.order[:2] in rows)


def _has_a_table_near(snapshot: Snapshot, row: Assertion, line: Assertion) -> bool:
    """Two cheap tests, before the row's file is set against every doc that shares its keys."""
    is_near = nearness(snapshot, line, row) is not None or row.key.weight >= UNMISTAKABLE
    return is_near and has_a_table(snapshot, row.file)


def passed_against(snapshot: Snapshot, place: Assertion) -> Iterable[Assertion]:
    """The positional arguments that may contradict a configured number."""
    is_number = (place.claim.value or "")[:1].isdigit() and QUANTITY.search(place.claim.name)
    is_live = is_number and place.claim.form != Form.DOCUMENTED and shelf_of(place.file, place.claim) is Shelf.STATED
    return arguments_for(snapshot, place) if is_live else ()


def _may_clash(snapshot: Snapshot, subject: Assertion, stated: Assertion) -> bool:
    """The rules run once for a subject. Where they have not yet, two cheaper tests may spare that."""
    return is_remembered(snapshot, clashes_from, subject) or _differ(snapshot, subject, stated)


def in_groups(clashes: Iterable[Clash]) -> Iterator[frozenset[Clash]]:
    """Two clashes with a common end are in one group."""
    at_end: dict[Assertion, list[Clash]] = {}
    for clash in clashes:
        at_end.setdefault(clash.subject, []).append(clash)
        at_end.setdefault(clash.other, []).append(clash)
    while at_end:
        group = at_end.popitem()[1]
        for clash in group:  # It grows meanwhile.
            group += at_end.pop(clash.subject, []) + at_end.pop(clash.other, [])
        yield frozenset(group)
