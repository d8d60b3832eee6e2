"""What links say of a subject: the docs that name it, what descriptors tie to it, and the tests that use it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from ctx_lsp.analysis.graph.edges import declared_edges, place_at, pointing_edges
from ctx_lsp.analysis.graph.naming import docs_naming, is_telling, owner_name
from ctx_lsp.analysis.related.leads import TESTED, Lead, Subject, declared_lead, doc_lead
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import Place, mentions_named
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.snapshot import Snapshot

MAX_TEST_FILES = 8
_WORD = re.compile(r"[^\W\d]\w+")
_CALLABLES = (Kind.FUNCTION, Kind.METHOD)


def written_leads(snapshot: Snapshot, origin: FileInfo, subjects: Sequence[Subject]) -> list[list[Lead]]:
    """For each subject, from docs and descriptors. All subjects together cost a few queries."""
    by_place: dict[Place, list[Lead]] = {subject.place: [] for subject in subjects if subject.place}
    for place, mention in docs_naming(snapshot, by_place):
        by_place[place].append(doc_lead(origin, place.region.name, mention.section, mention.line))
    for path in sorted({place.path for place in by_place}):
        for edge in declared_edges(snapshot, path):
            for end, other in (edge[:2], edge[1::-1]):
                if end in by_place:
                    by_place[end].append(declared_lead(edge.reason, other))

    keys = {each.name: split_mention(each.name) for each in subjects if each.setting and is_telling(each.name)}
    mentions = mentions_named(snapshot, {name for _, name in keys.values()}) if keys else {}

    def of_key(subject: Subject) -> list[Lead]:
        if subject.name not in keys or (subject.place and subject.place.region.kind != Kind.KEY):
            return []
        qualifier, name = keys[subject.name]
        same = (mention for mention in mentions.get(name, ()) if mention.qualifier == qualifier)
        return [doc_lead(origin, subject.name, mention.section, mention.line) for mention in same]

    return [(by_place[subject.place] if subject.place else []) + of_key(subject) for subject in subjects]


def leads_to_tests(snapshot: Snapshot, file: FileInfo, subjects: Sequence[Subject]) -> list[list[Lead]]:
    """For each subject, its first use in each of the file's tests."""
    leads: list[list[Lead]] = [[] for _ in subjects]
    if file.type != ContextType.SOURCE_CODE:
        return leads
    edges = islice(pointing_edges(snapshot, file, ContextType.TEST), 2 * MAX_TEST_FILES)
    for test in list(dict.fromkeys(edge.source.file for edge in edges))[:MAX_TEST_FILES]:
        uses = _first_lines(snapshot.text(test.path), first_test_line(snapshot, test.path))
        for subject, found in zip(subjects, leads, strict=True):
            place = subject.place
            if place and subject.name in uses and _is_meant(place, test, uses):
                line = uses[subject.name]
                found.append(Lead(place_at(snapshot, test, line), line, TESTED, f"uses {subject.name}"))
    return leads


def first_test_line(snapshot: Snapshot, path: str) -> int:
    """Where the imports of a test file end."""
    return next((region.name_line for region in snapshot.regions(path) if region.kind in (*_CALLABLES, Kind.TYPE)), 1)


def _is_meant(place: Place, test: FileInfo, uses: dict[str, int]) -> bool:
    region, owner = place.region, owner_name(place)
    if region.kind in (Kind.FIELD, Kind.VARIABLE, Kind.MODULE) or region.name.endswith("__") or region.name == owner:
        return region.kind == Kind.TYPE
    is_owners_test = owner in uses or owner.lower() in test.path.rpartition("/")[2].lower()
    return is_owners_test or (region.kind != Kind.METHOD and is_telling(region.name, region.kind))


@lru_cache(maxsize=2 * MAX_TEST_FILES)
def _first_lines(text: str, start: int) -> dict[str, int]:
    """The first line of each word from line `start` on. It is kept by content, and so outlives a keystroke."""
    lines = list(enumerate(text.split("\n")[start - 1 :], start))
    return {word: number for number, line in reversed(lines) for word in _WORD.findall(line)}
