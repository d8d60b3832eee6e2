"""Reads the rows of `store.links`, with unsaved buffers in place of their files. Results are ordered by path."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple, TypeVar, cast

from ctx_lsp.extract.links.declared import DeclaredLink, declared_links
from ctx_lsp.extract.links.keys import Reach
from ctx_lsp.extract.links.matching import offers_of, seeks_of
from ctx_lsp.model.facts import Kind, Region
from ctx_lsp.model.files import FileInfo, FileRecord
from ctx_lsp.store import symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.links import key_hash, mention_rows
from ctx_lsp.store.records import FILE_COLUMNS, REGION_COLUMNS, region_from_row
from ctx_lsp.store.snapshot import Snapshot

T = TypeVar("T")
_FILE_FIELDS = len(FileInfo._fields)
_AMONG = "IN (SELECT value FROM json_each(?))"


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
    if record := snapshot.buffers.get(file.path):
        return Place(file, record.facts.regions[ordinal])
    id = (snapshot.file_id(file.path) or 0) << ORDINAL_BITS | ordinal
    row = snapshot.connection.execute(f"SELECT {REGION_COLUMNS} FROM regions WHERE id = ?", (id,)).fetchone()
    return Place(file, region_from_row(row))


def places_named(snapshot: Snapshot, name: str, limit: int) -> list[Place]:
    """Those spelled exactly so, the likelier definitions first."""
    found = symbols.named(snapshot, symbols.name_of(name), limit)
    rows = snapshot.connection.execute(
        f"SELECT regions.id, {FILE_COLUMNS}, {REGION_COLUMNS} FROM regions {_file_of('regions')}"
        f" WHERE regions.id {_AMONG} AND name = ?",
        (json.dumps([symbol.id for symbol in found if not symbol.buffer]), name),
    )
    saved = {row[0]: _place(snapshot, row[1:]) for row in rows}
    places = [
        Place(record.info, record.facts.regions[symbol.id])
        if (record := snapshot.buffers.get(symbol.buffer))
        else saved.get(symbol.id)
        for symbol in found
    ]
    return [place for place in places if place and place.region.name == name]


def offered(snapshot: Snapshot, keys: Collection[str]) -> dict[str, list[Offered]]:
    by_hash = {key_hash(key): key for key in keys}
    rows = snapshot.connection.execute(
        f"SELECT key, link_offers.id, reach, cut, {FILE_COLUMNS} FROM link_offers {_file_of('link_offers')}"
        f" WHERE key {_AMONG}",
        (json.dumps(list(by_hash)),),
    )
    found: dict[str, list[Offered]] = {}
    for key, id, reach, cut, *file in rows:
        if file[0] not in snapshot.buffers:
            found.setdefault(by_hash[key], []).append(
                Offered(snapshot.file_from_row(file), id % (1 << ORDINAL_BITS), reach, cut)
            )
    for record in _open_records(snapshot):
        for key, ordinal, reach, cut in _once(snapshot, offers_of, record):
            if key in keys:
                found.setdefault(key, []).append(Offered(record.info, ordinal, reach, cut))
    return {key: sorted(set(offers)) for key, offers in found.items()}


def seekers(snapshot: Snapshot, keys: Collection[str]) -> list[FileInfo]:
    """The files that seek one of the keys. Another key or a nearer file may still decide where they point."""
    rows = snapshot.connection.execute(
        f"SELECT {FILE_COLUMNS} FROM files WHERE id IN"
        f" (SELECT id >> {ORDINAL_BITS} FROM link_seeks WHERE key {_AMONG})",
        (json.dumps([key_hash(key) for key in keys]),),
    )
    files = [snapshot.file_from_row(row) for row in rows if row[0] not in snapshot.buffers]
    files += [record.info for record in _open_records(snapshot) if _once(snapshot, _sought, record) & set(keys)]
    return sorted(files)


def mentions_named(snapshot: Snapshot, names: Collection[str]) -> dict[str, list[Mention]]:
    rows = snapshot.connection.execute(
        f"SELECT link_mentions.name, link_mentions.line, link_mentions.qualifier, {FILE_COLUMNS}, {REGION_COLUMNS}"
        " FROM link_mentions"
        f" {_file_of('link_mentions')} CROSS JOIN regions ON regions.id = link_mentions.id"
        f" WHERE link_mentions.name {_AMONG}",
        (json.dumps(list(names)),),
    )
    found: dict[str, list[Mention]] = {}
    for row in rows:
        if row[3] not in snapshot.buffers:
            found.setdefault(row[0], []).append(Mention(_place(snapshot, row[3:]), row[1], row[2]))
    for record in _open_records(snapshot):
        for ordinal, name, qualifier, line in _once(snapshot, mention_rows, record):
            if name in names:
                section = Place(record.info, record.facts.regions[ordinal])
                found.setdefault(name, []).append(Mention(section, line, qualifier))
    for mentions in found.values():
        mentions.sort(key=lambda mention: (mention.section.path, mention.line, mention.qualifier))
    return found


def declared_at(snapshot: Snapshot, path: str) -> list[tuple[str, int, DeclaredLink]]:
    """The links with an end in this file, each with its descriptor's path and its line there."""
    rows = snapshot.connection.execute(
        f"SELECT path, line, source_path, source_name, target_path, target_name, declared_links.type, reason"
        f" FROM declared_links {_file_of('declared_links')} WHERE source_path = ?1 OR target_path = ?1",
        (path,),
    )
    found = [(row[0], row[1], DeclaredLink(*row[2:])) for row in rows if row[0] not in snapshot.buffers]
    for record in _open_records(snapshot):
        if record.info.format == "descriptor":
            links = declared_links(record.info.path, record.facts.references)
            found += [(record.info.path, *each) for each in links if path in (each[1].source_path, each[1].target_path)]
    return sorted(found)


def files_of_format(snapshot: Snapshot, format: str) -> list[FileInfo]:
    rows = snapshot.connection.execute(f"SELECT {FILE_COLUMNS} FROM files WHERE format = ?", (format,))
    saved = [snapshot.file_from_row(row) for row in rows if row[0] not in snapshot.buffers]
    return sorted(saved + [record.info for record in _open_records(snapshot) if record.info.format == format])


def _file_of(table: str) -> str:
    return f"CROSS JOIN files ON files.id = {table}.id >> {ORDINAL_BITS}"


def _place(snapshot: Snapshot, row: tuple[Any, ...]) -> Place:
    return Place(snapshot.file_from_row(row[:_FILE_FIELDS]), region_from_row(row[_FILE_FIELDS:]))


def _open_records(snapshot: Snapshot) -> Iterator[FileRecord]:
    return (record for record in snapshot.buffers.values() if record)


def _sought(record: FileRecord) -> set[str]:
    return {key for seek in seeks_of(record.info, record.facts.references) for key in seek.keys}


def _once(snapshot: Snapshot, derive: Callable[[FileRecord], T], record: FileRecord) -> T:
    key = (derive, record.info.path)
    if key not in snapshot.memo:
        snapshot.memo[key] = derive(record)
    return cast(T, snapshot.memo[key])
