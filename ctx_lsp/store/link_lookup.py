"""Reads the rows of `store.links`. Results are ordered by path."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from ctx_lsp.extract.links.declared import DeclaredLink
from ctx_lsp.extract.links.keys import Reach
from ctx_lsp.model.facts import Kind, Region
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store import symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.links import key_hash
from ctx_lsp.store.records import AMONG, FILE_COLUMNS, FILE_SHOWN, REGION_COLUMNS, region_from_row
from ctx_lsp.store.snapshot import Snapshot

_FILE_FIELDS = len(FileInfo._fields)


class Place(NamedTuple):
    """A context that has not been given its id and version yet."""

    file: FileInfo
    region: Region

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def type(self) -> str:
        return self.region.type or self.file.type

    def holds(self, other: "Place") -> bool:
        outer, inner = self.region, other.region
        is_within = outer.line <= inner.line and inner.end_line <= outer.end_line
        return self.path == other.path and is_within and (inner.kind != Kind.FILE or outer.kind == Kind.FILE)


class Offered(NamedTuple):
    file: FileInfo
    ordinal: int
    reach: Reach
    cut: int


class Mention(NamedTuple):
    section: Place
    line: int
    qualifier: str


def place_of(snapshot: Snapshot, file: FileInfo, ordinal: int = 0) -> Place:
    """It reads one row, and not all the regions of the file."""
    id = (snapshot.file_id(file.path) or 0) << ORDINAL_BITS | ordinal
    return Place(file, region_from_row(snapshot.select_facts(REGION_COLUMNS, "regions", [id])[0]))


def places_named(snapshot: Snapshot, name: str, limit: int) -> list[Place]:
    """Those spelled exactly so, the likelier definitions first."""
    ids = [symbol.id for symbol in symbols.named(snapshot, symbols.name_of(name), limit)]
    query = (
        f"SELECT regions.id, {FILE_COLUMNS}, {REGION_COLUMNS} FROM regions {_file_of('regions')}"
        f" WHERE regions.id {AMONG} AND name = ? AND {FILE_SHOWN}"
    )
    places = {row[0]: _place(snapshot, row[1:]) for row in snapshot.select(query, str(ids), name)} if ids else {}
    return [places[id] for id in ids if id in places]


def offered(snapshot: Snapshot, keys: Collection[str]) -> dict[str, list[Offered]]:
    by_hash = {key_hash(key): key for key in keys}
    rows = snapshot.select(
        f"SELECT key, link_offers.id, reach, cut, {FILE_COLUMNS} FROM link_offers {_file_of('link_offers')}"
        f" WHERE key {AMONG} AND {FILE_SHOWN}",
        json.dumps(list(by_hash)),
    )
    found: dict[str, set[Offered]] = {}
    for key, id, reach, cut, *file in rows:
        offer = Offered(snapshot.file_from_row(file), id % (1 << ORDINAL_BITS), reach, cut)
        found.setdefault(by_hash[key], set()).add(offer)
    return {key: sorted(offers) for key, offers in found.items()}


def seekers(snapshot: Snapshot, keys: Collection[str]) -> list[FileInfo]:
    """The files that seek one of the keys. Another key or a nearer file may still decide where they point."""
    rows = snapshot.select(
        f"SELECT {FILE_COLUMNS} FROM files WHERE {FILE_SHOWN} AND id IN"
        f" (SELECT id >> {ORDINAL_BITS} FROM link_seeks WHERE key {AMONG})",
        json.dumps([key_hash(key) for key in keys]),
    )
    return sorted(map(snapshot.file_from_row, rows))


def mentions_named(snapshot: Snapshot, names: Collection[str]) -> dict[str, list[Mention]]:
    rows = snapshot.select(
        f"SELECT link_mentions.name, link_mentions.line, link_mentions.qualifier, {FILE_COLUMNS}, {REGION_COLUMNS}"
        " FROM link_mentions"
        f" {_file_of('link_mentions')} CROSS JOIN regions ON regions.id = link_mentions.id"
        f" WHERE link_mentions.name {AMONG} AND {FILE_SHOWN}",
        json.dumps(list(names)),
    )
    found: dict[str, list[Mention]] = {}
    for row in rows:
        found.setdefault(row[0], []).append(Mention(_place(snapshot, row[3:]), row[1], row[2]))
    for mentions in found.values():
        mentions.sort(key=lambda mention: (mention.section.path, mention.line, mention.qualifier))
    return found


def declared_at(snapshot: Snapshot, path: str) -> list[tuple[str, int, DeclaredLink]]:
    """The links with an end in this file, each with its descriptor's path and its line there."""
    rows = snapshot.select(
        "SELECT path, line, source_path, source_name, target_path, target_name, declared_links.type, reason"
        f" FROM declared_links {_file_of('declared_links')}"
        f" WHERE (source_path = ?1 OR target_path = ?1) AND {FILE_SHOWN}",
        path,
    )
    return sorted((row[0], row[1], DeclaredLink(*row[2:])) for row in rows)


def files_of_format(snapshot: Snapshot, format: str) -> list[FileInfo]:
    rows = snapshot.select(f"SELECT {FILE_COLUMNS} FROM files WHERE format = ? AND {FILE_SHOWN}", format)
    return sorted(map(snapshot.file_from_row, rows))


def _file_of(table: str) -> str:
    return f"CROSS JOIN files ON files.id = {table}.id >> {ORDINAL_BITS}"


def _place(snapshot: Snapshot, row: tuple[Any, ...]) -> Place:
    return Place(snapshot.file_from_row(row[:_FILE_FIELDS]), region_from_row(row[_FILE_FIELDS:]))
