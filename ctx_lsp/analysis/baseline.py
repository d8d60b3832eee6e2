"""Tells new findings from known ones.

A finding is known by what its places say, never by line, so it survives moved code and expires
when a value changes.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Finding, Statement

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
    """A finding that lost a place is still known; one that gained a place is new, and starts at that place.

    A later release may read more docs, samples and profiles, or choose another rule. So the rule does not count, nor
    does a further place that is no code and only repeats a value.
    """
    by_statement: defaultdict[tuple[str, str], set[Entry]] = defaultdict(set)
    for entry in known:
        for place in entry.places:
            by_statement[place.name, place.value].add(entry)
    new, used, known_places = [], set(), {place for entry in known for place in entry.places}
    for finding in findings:
        places = entry_of(finding).places
        candidates = set().union(*(by_statement[place.name, place.value] for place in places))
        covering = {entry for entry in candidates if _covers(entry, _telling_places(finding, entry), exists)}
        used |= covering
        if not covering:
            new.append(reordered(finding, lambda statement: _place_of(statement) in known_places))
    return Comparison(new, len(set(known) - used))


def _telling_places(finding: Finding, entry: Entry) -> list[KnownPlace]:
    places = [(at.type, _place_of(at)) for at in finding.locations]
    values = {place.value for place in entry.places}
    is_same_conflict = len({place for _, place in places} & set(entry.places)) > 1
    return [
        place
        for type, place in places
        if not (is_same_conflict and type != ContextType.SOURCE_CODE and place.value in values)
    ]


def _covers(entry: Entry, places: Iterable[KnownPlace], exists: Callable[[str], bool]) -> bool:
    """A place whose file is gone stands for the same statement anywhere, since the file may have been renamed."""
    before, now = Counter(entry.places), Counter(places)
    moved = Counter((place.name, place.value) for place in (before - now).elements() if not exists(place.path))
    return Counter((place.name, place.value) for place in (now - before).elements()) <= moved
