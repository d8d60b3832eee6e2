"""Definitions, config keys and headings by name."""

from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from ctx_lsp.model.facts import Kind, Region
from ctx_lsp.model.files import FileRecord, Purpose
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.text.tokens import fold
from ctx_lsp.text.words import split_identifier

_NAMELESS = frozenset({Kind.FILE, Kind.CHUNK, Kind.COMMIT, Kind.FAILURE})
_MAX_KEY_LENGTH = 64
_INITIALS_MARK = "0"


@lru_cache(maxsize=16384)
def _lookup_forms(name: str) -> tuple[str, int, str]:
    words = split_identifier(fold(name))
    initials = _INITIALS_MARK + "".join([word[0] for word in words])
    return (
        "".join(words)[:_MAX_KEY_LENGTH],
        crc32(name.encode("utf-8", "replace")) & 0x7F,
        " ".join([*words, initials]) if len(words) > 1 else "",
    )


def _symbols(record: FileRecord) -> Iterator[tuple[int, Region]]:
    return ((ordinal, region) for ordinal, region in enumerate(record.facts.regions) if region.kind not in _NAMELESS)


def _key_rows(record: FileRecord) -> Iterator[tuple[int, str, int, int]]:
    rank = (record.info.purpose != Purpose.MAIN) << 27 | crc32(record.info.path.encode("utf-8", "replace")) >> 5
    for ordinal, region in _symbols(record):
        key, spelling, _ = _lookup_forms(region.name)
        yield ordinal, key, rank, spelling


def _word_rows(record: FileRecord) -> Iterator[tuple[int, str]]:
    for ordinal, region in _symbols(record):
        if words := _lookup_forms(region.name)[2]:
            yield ordinal, words


TABLES = (
    DerivedTable(
        "INSERT INTO symbols (id, key, rank, spelling) VALUES (?, ?, ?, ?)",
        "DELETE FROM symbols WHERE id = ? AND key = ? AND rank = ? AND spelling = ?",
        _key_rows,
    ),
    DerivedTable(
        "INSERT INTO symbol_words (rowid, words) VALUES (?, ?)",
        "INSERT INTO symbol_words (symbol_words, rowid, words) VALUES ('delete', ?, ?)",
        _word_rows,
    ),
)
