"""The links that start or end in one file, each with its reason."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.graph.naming import docs_naming, meant_by
from ctx_lsp.analysis.graph.pointers import Pointer, is_used, pointers_from, pointers_to
from ctx_lsp.analysis.graph.runs import RECENT_RUNS, recent_logs
from ctx_lsp.extract.links.keys import Way
from ctx_lsp.model.contexts import LinkType
from ctx_lsp.model.facts import ContextType, Facts, Kind
from ctx_lsp.model.files import FileInfo, FileRecord
from ctx_lsp.store.link_lookup import Mention, Place, declared_at, place_of
from ctx_lsp.store.links import mention_rows
from ctx_lsp.store.snapshot import Snapshot


class Edge(NamedTuple):
    source: Place
    target: Place
    type: LinkType
    reason: str
    """It continues the source's name, as in "includes uart.h"."""
    line: int
    """Where the source says so."""
    conflicting: bool = False


def place_at(snapshot: Snapshot, file: FileInfo, line: int) -> Place:
    """The innermost context around the line; the file where it has no such line."""
    return Place(file, snapshot.region_at(file.path, line))


def places_in(snapshot: Snapshot, file: FileInfo) -> list[Place]:
    return [Place(file, region) for region in snapshot.regions(file.path)]


def edges_from(snapshot: Snapshot, place: Place) -> Iterator[Edge]:
    """What the lines of a context import, test and name."""
    file, lines = place.file, range(place.region.line, place.region.end_line + 1)
    for pointer in pointers_from(snapshot, file):
        if pointer.seek.line in lines and is_used(snapshot, pointer):
            yield _pointer_edge(snapshot, pointer)
    if file.type == ContextType.DOCUMENTATION:
        regions = snapshot.regions(file.path)
        references = tuple(each for each in snapshot.references(file.path) if each.line in lines)
        for ordinal, name, qualifier, line in mention_rows(FileRecord(file, "", Facts(regions, (), references))):
            mention = Mention(Place(file, regions[ordinal]), line, qualifier)
            yield from (_mention_edge(meant, mention) for meant in meant_by(snapshot, name, mention))


def pointing_edges(snapshot: Snapshot, file: FileInfo, type: ContextType) -> Iterator[Edge]:
    """From files of one type that import, test or name this file; of logs, only the last runs'."""

    def wanted(source: FileInfo) -> bool:
        is_log = source.type == ContextType.BUILD_LOG
        return source.type == type and (not is_log or source.path in recent_logs(snapshot, RECENT_RUNS))

    return (_pointer_edge(snapshot, pointer) for pointer in pointers_to(snapshot, file, wanted))


def naming_edges(snapshot: Snapshot, places: Iterable[Place]) -> Iterator[Edge]:
    return (_mention_edge(place, mention) for place, mention in docs_naming(snapshot, places))


def edges_to(snapshot: Snapshot, place: Place, limit: int) -> Iterator[Edge]:
    """Those that end at a context or inside it: every doc that names it, and `limit` from each type of file."""
    is_pointed_at = place.region.kind in (Kind.FILE, Kind.DEPENDENCY, Kind.DESCRIBED)
    for type in ContextType if is_pointed_at else (ContextType.BUILD_LOG,):
        yield from islice(
            (edge for edge in pointing_edges(snapshot, place.file, type) if place.holds(edge.target)), limit
        )
    yield from naming_edges(snapshot, filter(place.holds, places_in(snapshot, place.file)))


def declared_edges(snapshot: Snapshot, path: str) -> Iterator[Edge]:
    """The links of descriptors that have an end in this file. One whose other end does not exist is left out."""
    for descriptor, line, link in declared_at(snapshot, path):
        source = place_named(snapshot, link.source_path, link.source_name)
        target = place_named(snapshot, link.target_path, link.target_name)
        if source and target:
            reason = link.reason or f"is linked to it in {descriptor}:{line}"
            yield Edge(source, target, LinkType(link.type), reason, source.region.name_line)


def place_named(snapshot: Snapshot, path: str, qualified_name: str) -> Place | None:
    file = snapshot.file(path)
    region = next((each for each in snapshot.regions(path) if each.qualified_name == qualified_name), None)
    return Place(file, region) if file and region else None


def _mention_edge(place: Place, mention: Mention) -> Edge:
    name = f"{mention.qualifier}.{place.region.name}".lstrip(".")
    return Edge(mention.section, place, LinkType.DOCUMENTS, f"names {name}", mention.line)


def _pointer_edge(snapshot: Snapshot, pointer: Pointer) -> Edge:
    file, seek = pointer.source, pointer.seek
    target = place_of(snapshot, pointer.target, pointer.ordinal)
    if seek.way == Way.TEST_NAME:
        return Edge(place_of(snapshot, file), target, LinkType.TESTS, f"is named after {seek.written}", seek.line)
    if seek.way == Way.IMPORT:
        is_test = file.type == ContextType.TEST and target.type == ContextType.SOURCE_CODE
        verb = "includes" if file.format in ("c", "cpp") else "imports"
        type = LinkType.TESTS if is_test else LinkType.DEPENDS_ON
        return Edge(place_of(snapshot, file), target, type, f"{verb} {seek.written}", seek.line)
    source = place_at(snapshot, file, seek.line)
    if file.type == ContextType.COMMIT and seek.way == Way.PATH:
        return Edge(source, target, LinkType.MENTIONS, f"changed {seek.written}", 1)
    if file.type == ContextType.BUILD_LOG and re.fullmatch(r"\d{1,9}", seek.detail):
        target = place_at(snapshot, pointer.target, int(seek.detail))
        return Edge(source, target, LinkType.MENTIONS, f"failed at {target.path}:{seek.detail}", seek.line)
    is_doc = file.type == ContextType.DOCUMENTATION and target.type != ContextType.DOCUMENTATION
    return Edge(source, target, LinkType.DOCUMENTS if is_doc else LinkType.MENTIONS, f"names {seek.written}", seek.line)
