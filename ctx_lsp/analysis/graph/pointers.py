"""Resolves imports, paths, tickets and the names of tests to what they point at.

The view `context_links` in schema/graph.sql applies the same rules.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctx_lsp.extract.links.keys import Reach, Seek, Way
from ctx_lsp.extract.links.matching import offers_of, seeks_of
from ctx_lsp.model.facts import Facts
from ctx_lsp.model.files import FileInfo, FileRecord
from ctx_lsp.store.link_lookup import Offered, offered, seekers
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders

MAX_TIES = 2
"""A name that more files than this answer equally well points at none."""
_PUBLIC_NAME = re.compile(r"[A-Z](?<!\w.)\w+")
"""With the letter before the boundary, the search skips ahead, and is several times as fast."""


class Pointer(NamedTuple):
    source: FileInfo
    seek: Seek
    target: FileInfo
    ordinal: int
    """The target's region."""
    is_package: bool
    """The target is one of the files of an imported package or namespace."""


@remembered
def pointers_from(snapshot: Snapshot, file: FileInfo) -> list[Pointer]:
    return _resolve(snapshot, file, _seeks(snapshot, file))


def pointers_to(snapshot: Snapshot, file: FileInfo, wanted: Callable[[FileInfo], bool]) -> Iterator[Pointer]:
    """From the `wanted` files, the nearest first. Each is resolved only when it is asked for."""
    keys, sources = _keys_and_seekers(snapshot, file)
    for source in filter(wanted, sources):
        seeks = [seek for seek in _seeks(snapshot, source) if not keys.isdisjoint(seek.keys)]
        found = (pointer for pointer in _resolve(snapshot, source, seeks) if pointer.target.path == file.path)
        yield from (pointer for pointer in found if is_used(snapshot, pointer))


def is_used(snapshot: Snapshot, pointer: Pointer) -> bool:
    """Of an imported package, only the files that define a name which the importer uses count."""
    if not pointer.is_package:
        return True
    used = _public_names(snapshot, pointer.source.path)
    regions = snapshot.regions(pointer.target.path)
    if pointer.target.format == "go":
        return any(region.qualified_name in used for region in regions)
    return any(region.kind == "type" and region.name in used for region in regions)


@remembered
def _seeks(snapshot: Snapshot, file: FileInfo) -> list[Seek]:
    return seeks_of(file, snapshot.references(file.path))


@remembered
def _public_names(snapshot: Snapshot, path: str) -> frozenset[str]:
    return frozenset(_PUBLIC_NAME.findall(snapshot.text(path)))


@remembered
def _keys_and_seekers(snapshot: Snapshot, file: FileInfo) -> tuple[frozenset[str], list[FileInfo]]:
    record = FileRecord(file, snapshot.text(file.path), Facts(snapshot.regions(file.path)))
    keys = frozenset(offer.key for offer in offers_of(record))
    stem = file.path.rpartition("/")[2].partition(".")[0].lower()

    def farness(source: FileInfo) -> tuple[bool, int]:
        return stem not in source.path.rpartition("/")[2].lower(), -shared_folders(source.path, file.path)

    return keys, sorted(seekers(snapshot, keys), key=farness)


def _resolve(snapshot: Snapshot, source: FileInfo, seeks: list[Seek]) -> list[Pointer]:
    offers = offered(snapshot, {key for seek in seeks for key in seek.keys}) if seeks else {}
    pointers = []
    for seek in seeks:
        for key in seek.keys:
            if candidates := [offer for offer in offers.get(key, ()) if _reaches(snapshot, source, seek, offer)]:
                pointers += [
                    Pointer(source, seek, offer.file, offer.ordinal, offer.reach >= Reach.GO_MODULE)
                    for offer in _nearest(source, seek, candidates)
                    if offer.file.path != source.path
                ]
                break
    return pointers


def _reaches(snapshot: Snapshot, source: FileInfo, seek: Seek, offer: Offered) -> bool:
    if seek.way == Way.TEST_NAME:  # The tests of `Shop` may be a component of their own, such as `Shop.Tests`.
        return not source.scope or offer.file.scope.rpartition("/")[2] in source.scope
    folder = offer.file.path[: offer.cut]
    if offer.reach in (Reach.ANY, Reach.PACKAGE) or not folder:
        return True
    if offer.reach == Reach.GO_MODULE:
        return snapshot.file(f"{folder}go.mod") is not None
    if offer.reach != Reach.IMPORT_ROOT and not source.path.startswith(folder):
        return False
    return offer.reach == Reach.MANIFEST or snapshot.file(f"{folder}__init__.py") is None


def _nearest(source: FileInfo, seek: Seek, candidates: list[Offered]) -> list[Offered]:
    if len(candidates) == 1 or candidates[0].reach == Reach.PACKAGE:
        return candidates
    nearness = [shared_folders(source.path, offer.file.path) for offer in candidates]
    best = max(nearness)
    ties = [offer for offer, shared in zip(candidates, nearness, strict=True) if shared == best]
    if ties[0].reach == Reach.MANIFEST:
        return ties[:1]
    return ties if ties[0].reach == Reach.GO_MODULE or len(ties) <= (MAX_TIES if seek.way == Way.IMPORT else 1) else []
