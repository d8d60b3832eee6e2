"""The tests that use a definition."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ctx_lsp.analysis.graph.definitions import CALLABLES
from ctx_lsp.analysis.graph.edges import Edge, place_at, pointing_edges
from ctx_lsp.analysis.graph.naming import is_telling, is_widespread, owner_name
from ctx_lsp.analysis.name_places import files_spelling, nearest_paths, places_in
from ctx_lsp.model.contexts import LinkType
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot

MAX_TEST_FILES = 8
_LINES_READ = 10
_WORD = re.compile(r"[^\W\d]\w+")


def tests_of(snapshot: Snapshot, place: Place, most: int) -> list[Edge]:
    """The first use in its nearest tests. A name of its own finds them; for any other, they must import its file."""
    name, kind = place.region.name, place.region.kind
    if place.type != ContextType.SOURCE_CODE or kind not in (*CALLABLES, Kind.TYPE):
        return []
    if not is_telling(name, kind) or is_widespread(snapshot, name):
        return list(testing_edges(snapshot, place.file, [place], most))
    groups = [paths for kind, paths in files_spelling(snapshot, name).items() if kind.type == ContextType.TEST]
    stem = place.path.rpartition("/")[2].partition(".")[0].lower()
    own = [path for paths in groups for path in paths if stem in path.rpartition("/")[2].lower()]
    edges = []
    for path in list(dict.fromkeys(own + nearest_paths(groups, place.path, most)))[:most]:
        uses = [
            each.line for each in places_in(snapshot, path, name, 0, _LINES_READ) if name in each.written.split(".")
        ]
        start = first_test_line(snapshot, path) if uses else 0
        if (test := snapshot.file(path)) and (line := next((line for line in uses if line >= start), None)):
            edges.append(Edge(place_at(snapshot, test, line), place, LinkType.TESTS, f"uses {name}", line))
    return edges


def testing_edges(
    snapshot: Snapshot, file: FileInfo, places: Sequence[Place], most: int = MAX_TEST_FILES
) -> Iterator[Edge]:
    """For each of the file's definitions, its first use in each of the file's tests."""
    if file.type != ContextType.SOURCE_CODE:
        return
    only = (places[0].region.name, owner_name(places[0]) or places[0].region.name) if len(places) == 1 else ("", "")
    edges = islice(pointing_edges(snapshot, file, ContextType.TEST), 2 * most)
    for test in list(dict.fromkeys(edge.source.file for edge in edges))[:most]:
        uses = _first_lines(snapshot.text(test.path), first_test_line(snapshot, test.path), only)
        for place in places:
            if (line := uses.get(place.region.name)) and _is_meant(place, test, uses):
                yield Edge(place_at(snapshot, test, line), place, LinkType.TESTS, f"uses {place.region.name}", line)


def first_test_line(snapshot: Snapshot, path: str) -> int:
    """Where the imports of a test file end."""
    return next((region.name_line for region in snapshot.regions(path) if region.kind in (*CALLABLES, Kind.TYPE)), 1)


def _is_meant(place: Place, test: FileInfo, uses: dict[str, int]) -> bool:
    region, owner = place.region, owner_name(place)
    if region.kind in (Kind.FIELD, Kind.VARIABLE, Kind.MODULE) or region.name.endswith("__") or region.name == owner:
        return region.kind == Kind.TYPE
    is_owners_test = owner in uses or owner.lower() in test.path.rpartition("/")[2].lower()
    return is_owners_test or (region.kind != Kind.METHOD and is_telling(region.name, region.kind))


@lru_cache(maxsize=2 * MAX_TEST_FILES)
def _first_lines(text: str, start: int, only: tuple[str, str]) -> dict[str, int]:
    """The first line of each word in the lines from `start` on that have one of `only`. It outlives a keystroke."""
    numbered = enumerate(text.split("\n")[start - 1 :], start)
    lines = [(number, line) for number, line in numbered if only[0] in line or only[1] in line]
    return {word: number for number, line in reversed(lines) for word in _WORD.findall(line)}
