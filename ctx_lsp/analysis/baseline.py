"""Tells new findings from known ones.

A finding is known by its rule and by what its places say, never by line, so it survives moved code and expires
when a value changes.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ctx_lsp.model.settings import Finding, Rule, Statement

_STYLE = re.compile(r"""[\s"'`]""")


class KnownPlace(NamedTuple):
    path: str
    name: str
    value: str


class Entry(NamedTuple):
    rule: str
    setting: str
    places: tuple[KnownPlace, ...]


class Comparison(NamedTuple):
    new: list[Finding]
    expired: int
    """The number of entries that cover no finding any more."""


def entry_of(finding: Finding) -> Entry:
    return Entry(str(finding.rule), finding.setting, tuple(sorted(map(_place_of, finding.locations))))


def _place_of(statement: Statement) -> KnownPlace:
    """A formatter may change spaces and quotes, so they are no part of a value."""
    return KnownPlace(statement.path, statement.name, _STYLE.sub("", statement.value or ""))


def reordered(finding: Finding, key: Callable[[Statement], Any]) -> Finding:
    """Each place keeps its message."""
    pairs = sorted(zip(finding.locations, finding.messages, strict=True), key=lambda pair: key(pair[0]))
    return replace(finding, locations=tuple(place for place, _ in pairs), messages=tuple(text for _, text in pairs))


def compare(findings: Iterable[Finding], known: Sequence[Entry], exists: Callable[[str], bool]) -> Comparison:
    """A finding that lost a place is still known; one that gained a place is new, and starts at that place."""
    by_statement: defaultdict[tuple[str, str], set[Entry]] = defaultdict(set)
    for entry in known:
        for place in entry.places:
            by_statement[place.name, place.value].add(entry)
    new, used, known_places = [], set(), {place for entry in known for place in entry.places}
    for finding in findings:
        rule, _, places = entry_of(finding)
        # A commit turns what an edit left behind into another rule's finding, and what was accepted stays so.
        stating = by_statement[places[0].name, places[0].value]
        candidates = [entry for entry in stating if entry.rule == rule or Rule.LEFT_BEHIND in (entry.rule, rule)]
        covering = {entry for entry in candidates if _covers(entry, places, exists)}
        used |= covering
        if not covering:
            new.append(reordered(finding, lambda statement: _place_of(statement) in known_places))
    return Comparison(new, len(set(known) - used))


def _covers(entry: Entry, places: Iterable[KnownPlace], exists: Callable[[str], bool]) -> bool:
    """A place whose file is gone stands for the same statement anywhere, since the file may have been renamed."""
    before, now = Counter(entry.places), Counter(places)
    moved = Counter((place.name, place.value) for place in (before - now).elements() if not exists(place.path))
    return Counter((place.name, place.value) for place in (now - before).elements()) <= moved
