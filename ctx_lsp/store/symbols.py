"""Definitions, config keys and headings by name, in the saved files and the unsaved buffers.

No order here depends on a file's id, so a lookup that is cut short gives the same symbols after any history of edits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from ctx_lsp.model.facts import Kind
from ctx_lsp.model.files import FileRecord, Purpose
from ctx_lsp.store.derived import ORDINAL_BITS, DerivedTable
from ctx_lsp.text import tokens
from ctx_lsp.text.words import split_identifier

if TYPE_CHECKING:
    from ctx_lsp.model.contexts import Context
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
    """The rowid of a saved symbol, or the ordinal of one in a buffer."""
    buffer: str = ""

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


def contexts_of(snapshot: Snapshot, symbols: Sequence[Symbol]) -> list[Context]:
    saved = iter(snapshot.contexts_by_rowids([symbol.id for symbol in symbols if not symbol.buffer]))
    return [
        snapshot.context(buffer, snapshot.regions(buffer)[id]) if buffer else next(saved)
        for _, _, id, buffer in symbols
    ]


def named(snapshot: Snapshot, name: Name, limit: int) -> list[Symbol]:
    if not name.key:
        return []
    found: list[Symbol] = []
    in_buffers = [(symbol, other.spelling) for symbol, other, _ in _buffered(snapshot) if other.key == name.key]
    for is_exact in (True, False):
        if room := limit - len(found):
            saved = _saved(snapshot, "key = ? AND (spelling = ?) = ?", (name.key, name.spelling, is_exact), room)
            unsaved = [symbol for symbol, spelling in in_buffers if (spelling == name.spelling) == is_exact]
            found += sorted(saved + unsaved)[:room]
    return found


def starting_with(snapshot: Snapshot, key: str, limit: int) -> list[Symbol]:
    """The first in alphabetical order of those whose key goes on after `key`."""
    saved = _saved(snapshot, "key > ? AND key < ?", (key, key + _AFTER_ALL), limit)
    unsaved = [symbol for symbol, name, _ in _buffered(snapshot) if name.key.startswith(key) and name.key != key]
    return sorted(saved + unsaved)[:limit]


def inside(snapshot: Snapshot, outer_words: Sequence[str], key: str, among: int) -> list[Symbol]:
    """Those whose key starts with `key`, and whose qualified name holds `outer_words` before it."""
    rows = snapshot.connection.execute(
        f"SELECT key, rank, id FROM (SELECT * FROM symbols WHERE key >= ? AND key < ?{_unmasked(snapshot, 'id')}"
        " ORDER BY key, rank, id LIMIT ?) JOIN regions USING (id) WHERE qualified_name LIKE ? || name || '%'",
        (key, key + _AFTER_ALL, among, f"%{'%'.join(outer_words)}%"),
    )
    unsaved = [
        symbol
        for symbol, name, outer in _buffered(snapshot)
        if name.key.startswith(key) and all(word in outer for word in outer_words)
    ]
    return sorted([Symbol(*row) for row in rows] + unsaved)


def with_words(snapshot: Snapshot, whole: Sequence[str], prefixes: Sequence[str], limit: int) -> list[Symbol]:
    """The shortest names that have the `whole` words, and for each of `prefixes` a word that starts so."""
    match = " ".join([f'"{word}"' for word in whole] + [f'"{prefix}"*' for prefix in prefixes])
    rows = snapshot.connection.execute(
        "SELECT regions.id, name, kind, path, purpose FROM symbol_words"
        " CROSS JOIN regions ON regions.id = symbol_words.rowid"
        f" CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" WHERE symbol_words MATCH ?{_unmasked(snapshot, 'regions.id')}"
        " ORDER BY length(regions.name), path, regions.id LIMIT ?",
        (match, limit),
    )
    found = [
        (len(name), path, Symbol(name_of(name).key, _rank(_file_rank(path, purpose), kind), id))
        for id, name, kind, path, purpose in rows
    ]
    starts = [f" {word} " for word in whole] + [f" {prefix}" for prefix in prefixes]
    found += [
        (len(snapshot.regions(symbol.buffer)[symbol.id].name), symbol.buffer, symbol)
        for symbol, name, _ in _buffered(snapshot)
        if starts[0] in name.words and all(start in name.words for start in starts)
    ]
    return [symbol for *_, symbol in sorted(found, key=lambda each: (each[0], each[1], each[2].id))[:limit]]


def with_initials(snapshot: Snapshot, initials: str, limit: int) -> list[Symbol]:
    return with_words(snapshot, [], [_INITIALS_MARK + initials], limit)


def _saved(snapshot: Snapshot, condition: str, arguments: tuple[object, ...], limit: int) -> list[Symbol]:
    query = f"SELECT key, rank, id FROM symbols WHERE {condition}{_unmasked(snapshot, 'id')} ORDER BY 1, 2, 3 LIMIT ?"
    return [Symbol(*row) for row in snapshot.connection.execute(query, (*arguments, limit))]


def _unmasked(snapshot: Snapshot, column: str) -> str:
    ids = [str(id) for path in snapshot.buffers if (id := snapshot.file_id(path)) is not None]
    return f" AND {column} >> {ORDINAL_BITS} NOT IN ({','.join(ids)})" if ids else ""


def _buffered(snapshot: Snapshot) -> list[tuple[Symbol, Name, str]]:
    """Each symbol of the buffers, with its name and the lower-case qualifiers before it."""
    if (found := snapshot.memo.get(_buffered)) is None:
        found = snapshot.memo[_buffered] = [
            (Symbol(name.key, rank, ordinal, path), name, region.qualified_name.rpartition(region.name)[0].lower())
            for path, record in snapshot.buffers.items()
            if record
            for ordinal, name, rank in _symbols(record)
            for region in [record.facts.regions[ordinal]]
        ]
    return found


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
