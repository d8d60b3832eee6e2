"""The clashes that count, and those that are joined to a place through shared ends."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from ctx_lsp.analysis.conflicts.rules import Clash, clashes_of
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.conflicts.suppression import is_suppressed
from ctx_lsp.analysis.conflicts.verdicts import MANY_PLACES, agrees
from ctx_lsp.analysis.settings.assertions import Assertion, site_of
from ctx_lsp.analysis.settings.evidence import evidence_for
from ctx_lsp.analysis.settings.matches import namesakes
from ctx_lsp.config import RULE_OFF, matches
from ctx_lsp.model.settings import Rule
from ctx_lsp.store.claim_terms import Shelf, shelf_of
from ctx_lsp.store.remembered import is_remembered, remembered
from ctx_lsp.store.snapshot import Snapshot


@remembered
def clashes_from(snapshot: Snapshot, subject: Assertion) -> list[Clash]:
    """Without those that the settings or a comment silence."""
    return [
        clash
        for clash in clashes_of(snapshot, subject)
        if not _is_silenced(snapshot, subject, clash.rule) and not _is_silenced(snapshot, clash.other, clash.rule)
    ]


@remembered
def _is_silenced(snapshot: Snapshot, end: Assertion, rule: Rule) -> bool:
    conflicts = snapshot.config.conflicts
    return conflicts.severity.get(rule) == RULE_OFF or any(
        matches(conflicts.exclude, placed.file.path) or is_suppressed(snapshot, placed, rule)
        for placed in {end.placed, site_of(snapshot, end)}
    )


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
    shelf = shelf_of(assertion.file, assertion.claim)
    if assertion.claim.value is None or shelf is Shelf.ASIDE:
        return []
    incoming = islice(_clashes_against(snapshot, assertion), MANY_PLACES) if shelf is Shelf.STATED else ()
    return [*clashes_from(snapshot, assertion), *incoming]


def _clashes_against(snapshot: Snapshot, stated: Assertion) -> Iterator[Clash]:
    for shelf in (Shelf.READ, Shelf.CODE, Shelf.STATED):
        subjects = filter(can_be_subject, namesakes(snapshot, stated, shelf))
        for subject in sorted(subjects, key=lambda each: each.order):
            if _may_clash(snapshot, subject, stated):
                yield from (clash for clash in clashes_from(snapshot, subject) if clash.other == stated)


def _may_clash(snapshot: Snapshot, subject: Assertion, stated: Assertion) -> bool:
    """The rules run once for a subject. Where they have not yet, two cheaper tests may spare that."""
    return is_remembered(snapshot, clashes_from, subject) or (
        agrees(snapshot, subject, stated) is False and evidence_for(snapshot, subject, stated) is not None
    )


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
