"""Unsaved text as a second index in memory, so that one query serves saved and unsaved files alike."""

import re
import sqlite3
import threading
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from ctx_lsp.model.files import FileRecord
from ctx_lsp.store.database import schema_script
from ctx_lsp.store.records import Row

FIRST_UNSAVED_ID = 1 << 32
"""Above the id of every saved file."""
_MADE_FROM = {
    "word_places": ("contexts_fts",),
    "context_tags": ("files", "regions", "value_tags"),
}
"""The views that queries read, with their tables."""
_COPYING = threading.Lock()


class Unsaved:
    """A table is filled when a query first reads it, so that a keystroke pays only for what its check needs."""

    def __init__(self, records: Mapping[str, FileRecord | None], hashes: Mapping[str, str]) -> None:
        present = [record for record in records.values() if record]
        self.records = dict(enumerate(present, FIRST_UNSAVED_ID))
        self.ids = {record.info.path: id for id, record in self.records.items()}
        self.hashes = hashes
        self._connection: sqlite3.Connection | None = None
        self._filled: set[str] = set()
        self._turn = threading.Lock()

    def select(self, query: str, arguments: Sequence[object]) -> list[Row]:
        with self._turn:
            connection = self._connection = self._connection or _empty_index()
            for table in _tables_in(query) - self._filled:
                self._fill(connection, table)
            return connection.execute(query, arguments).fetchall()

    def _fill(self, connection: sqlite3.Connection, table: str) -> None:
        from ctx_lsp.store.batch import ADDITIONS

        insert, rows_of = ADDITIONS[table]
        with connection:
            for id, record in self.records.items():
                connection.executemany(insert, rows_of(id, record, self.hashes[record.info.path]))
        self._filled.add(table)

    def __del__(self) -> None:
        if self._connection:
            self._connection.close()


@lru_cache(maxsize=256)
def _tables_in(query: str) -> frozenset[str]:
    from ctx_lsp.store.batch import ADDITIONS  # Slow to import, and of no use until a file is edited.

    names = re.findall(r"\b(?:FROM|JOIN) (\w+)", query)
    return frozenset(table for name in names for table in _MADE_FROM.get(name, (name,)) if table in ADDITIONS)


def _empty_index() -> sqlite3.Connection:
    connection = _in_memory()
    with _COPYING:
        _template().backup(connection)
    return connection


@cache
def _template() -> sqlite3.Connection:
    connection = _in_memory()
    connection.executescript(schema_script())
    return connection


def _in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.execute("PRAGMA temp_store = MEMORY")  # Not even a sort may put unsaved text on the disk.
    return connection
