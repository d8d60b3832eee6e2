"""The tests that use a definition."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ctx_lsp.analysis.graph.definitions import CALLABLES
from ctx_lsp.analysis.graph.edges import Edge, place_at, pointing_edges
from ctx_lsp.analysis.graph.naming import is_telling, owner_name
from ctx_lsp.model.contexts import LinkType
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot

MAX_TEST_FILES = 8
_WORD = re.compile(r"[^\W\d]\w+")


def testing_edges(snapshot: Snapshot, file: FileInfo, places: Sequence[Place]) -> Iterator[Edge]:
    """For each of the file's definitions, its first use in each of the file's tests."""
    if file.type != ContextType.SOURCE_CODE:
        return
    edges = islice(pointing_edges(snapshot, file, ContextType.TEST), 2 * MAX_TEST_FILES)
    for test in list(dict.fromkeys(edge.source.file for edge in edges))[:MAX_TEST_FILES]:
        uses = _first_lines(snapshot.text(test.path), first_test_line(snapshot, test.path))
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
def _first_lines(text: str, start: int) -> dict[str, int]:
    """The first line of each word from line `start` on. It is kept by content, and so outlives a keystroke."""
    lines = list(enumerate(text.split("\n")[start - 1 :], start))
    return {word: number for number, line in reversed(lines) for word in _WORD.findall(line)}
