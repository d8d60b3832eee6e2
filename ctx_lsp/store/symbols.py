"""Definitions, config keys and headings by name.

No order here depends on a file's id, so a lookup that is cut short gives the same symbols after any history of edits.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from ctx_lsp.model.facts import Kind
from ctx_lsp.model.files import FileRecord, Purpose
from ctx_lsp.store.derived import ORDINAL_BITS, DerivedTable
from ctx_lsp.store.records import AMONG
from ctx_lsp.text import tokens
from ctx_lsp.text.words import split_identifier

if TYPE_CHECKING:
    from ctx_lsp.store.snapshot import Snapshot

_NAMELESS = frozenset({Kind.FILE, Kind.CHUNK, Kind.COMMIT, Kind.FAILURE})
_KIND_PRIORITY: dict[str, int] = {Kind.TYPE: 0, Kind.FIELD: 2, Kind.VARIABLE: 2, Kind.SECTION: 3, Kind.MODULE: 3}
_PURPOSE_PRIORITY: dict[str, int] = {
    Purpose.TOOLING: 4,
    Purpose.EXAMPLE: 4,
    Purpose.TEST: 8,
    Purpose.HISTORY: 8,
    Purpose.VENDORED: 12,
    Purpose.DATA: 12,
}
_PATH_HASH_BITS = 27
_MAX_KEY_LENGTH = 64
_INITIALS_MARK = "0_"
_AFTER_ALL = "\U0010ffff"


class Name(NamedTuple):
    key: str
    """Without case, accents and separators."""
    spelling: int
    words: str
    """Its words and its initials, each after a space. Empty for a name of one word."""


class Symbol(NamedTuple):
    """Symbols sort as the table does."""

    key: str
    rank: int
    id: int
    """The rowid of its context."""

    @property
    def priority(self) -> int:
        """Lower for the likelier kind of file and definition."""
        return self.rank >> _PATH_HASH_BITS


@lru_cache(maxsize=16384)
def name_of(written: str) -> Name:
    parts = split_identifier(tokens.fold(written))
    words = name_words(written)
    listed = f" {' '.join(words)} {_INITIALS_MARK}{''.join([part[0] for part in parts])}" if len(words) > 1 else ""
    return Name("".join(parts)[:_MAX_KEY_LENGTH], crc32(written.encode("utf-8", "replace")) & 0x7F, listed)


def name_words(written: str) -> Sequence[str]:
    return split_identifier(written) if written.isascii() else split_identifier(tokens.searchable(written))


def named(snapshot: Snapshot, name: Name, limit: int) -> list[Symbol]:
    found: list[Symbol] = []
    for is_exact in (True, False) if name.key else ():
        if room := limit - len(found):
            found += _first(snapshot, "key = ? AND (spelling = ?) = ?", (name.key, name.spelling, is_exact), room)
    return found


def starting_with(snapshot: Snapshot, key: str, limit: int) -> list[Symbol]:
    """The first in alphabetical order of those whose key goes on after `key`."""
    return _first(snapshot, "key > ? AND key < ?", (key, key + _AFTER_ALL), limit)


def inside(snapshot: Snapshot, outer_words: Sequence[str], key: str, among: int) -> list[Symbol]:
    """Those whose key starts with `key`, and whose qualified name holds `outer_words` before it."""
    scanned = {symbol.id: symbol for symbol in _first(snapshot, "key >= ? AND key < ?", (key, key + _AFTER_ALL), among)}
    query = (
        f"SELECT json_group_array(id) FROM regions WHERE id {AMONG} AND shown(id)"
        " AND qualified_name LIKE ? || name || '%'"
    )
    return sorted(scanned[id] for id in snapshot.select_lists(query, str(list(scanned)), f"%{'%'.join(outer_words)}%"))


def with_words(snapshot: Snapshot, whole: Sequence[str], prefixes: Sequence[str], limit: int) -> list[Symbol]:
    """The shortest names that have the `whole` words, and for each of `prefixes` a word that starts so."""
    match = " ".join([f'"{word}"' for word in whole] + [f'"{prefix}"*' for prefix in prefixes])
    rows = snapshot.select(
        "SELECT length(name), path, regions.id, name, kind, purpose FROM symbol_words"
        " CROSS JOIN regions ON regions.id = symbol_words.rowid"
        f" CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        " WHERE symbol_words MATCH ? AND shown(regions.id) ORDER BY 1, 2, 3 LIMIT ?",
        match,
        limit,
    )
    return [
        Symbol(name_of(name).key, _rank(_file_rank(path, purpose), kind), id)
        for _, path, id, name, kind, purpose in sorted(rows)[:limit]
    ]


def with_initials(snapshot: Snapshot, initials: str, limit: int) -> list[Symbol]:
    return with_words(snapshot, [], [_INITIALS_MARK + initials], limit)


def holding(snapshot: Snapshot, expression: str, limit: int) -> list[int]:
    """The rowids of the keys and definitions whose own lines match a full-text expression, keys first."""
    rows = snapshot.select(
        f"SELECT kind != '{Kind.KEY}', files.path, regions.id FROM contexts_fts"
        " CROSS JOIN regions ON regions.id = contexts_fts.rowid"
        f" CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" WHERE contexts_fts MATCH ? AND shown(regions.id) AND kind {AMONG} ORDER BY 1, 2, 3 LIMIT ?",
        expression,
        json.dumps(sorted(set(Kind) - _NAMELESS - {Kind.SECTION})),
        limit,
    )
    return [id for _, _, id in sorted(rows)[:limit]]


def _first(snapshot: Snapshot, condition: str, arguments: tuple[object, ...], limit: int) -> list[Symbol]:
    query = f"SELECT key, rank, id FROM symbols WHERE {condition} AND shown(id) ORDER BY 1, 2, 3 LIMIT ?"
    return list(map(Symbol._make, sorted(snapshot.select(query, *arguments, limit))[:limit]))


def _file_rank(path: str, purpose: str) -> int:
    path_hash = crc32(path.encode("utf-8", "replace")) >> (32 - _PATH_HASH_BITS)
    return _PURPOSE_PRIORITY.get(purpose, 0) << _PATH_HASH_BITS | path_hash


def _rank(file_rank: int, kind: str) -> int:
    return file_rank + (_KIND_PRIORITY.get(kind, 1) << _PATH_HASH_BITS)


def _symbols(record: FileRecord) -> Iterator[tuple[int, Name, int]]:
    file_rank = _file_rank(record.info.path, record.info.purpose)
    for ordinal, region in enumerate(record.facts.regions):
        if region.kind not in _NAMELESS and (name := name_of(region.name)).key:
            yield ordinal, name, _rank(file_rank, region.kind)


TABLES = (
    DerivedTable(
        "INSERT INTO symbols (id, key, rank, spelling) VALUES (?, ?, ?, ?)",
        "DELETE FROM symbols WHERE id = ? AND key = ? AND rank = ? AND spelling = ?",
        lambda record: [(ordinal, name.key, rank, name.spelling) for ordinal, name, rank in _symbols(record)],
    ),
    DerivedTable(
        "INSERT INTO symbol_words (rowid, words) VALUES (?, ?)",
        "INSERT INTO symbol_words (symbol_words, rowid, words) VALUES ('delete', ?, ?)",
        lambda record: [(ordinal, name.words) for ordinal, name, _ in _symbols(record) if name.words],
    ),
)
