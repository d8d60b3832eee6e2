"""The one way to change the index. The caller holds the database's lock."""

import json
import os
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store.connection import connect
from ctx_lsp.store.erasing import Remains, note_remains
from ctx_lsp.store.known_facts import trim_retired

PUT_SOURCE = "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)"
_KEPT_WAL_BYTES = 4_000_000
_KEPT_FREE_PAGES = 256
_WAIT_FOR_READERS_MS = 500


class Source(NamedTuple):
    """A file as it was when it was last read."""

    path: str
    reading: str
    """How it was read. Another way of reading gives other facts."""
    stamp: str
    """Changes whenever the content does. Empty where that could not be relied on."""
    checksum: int | None = None
    problem: str = ""


def stored_file_sources(connection: sqlite3.Connection) -> dict[str, Source]:
    """All but those of commits."""
    rows = connection.execute("SELECT * FROM sources WHERE path NOT GLOB ?", (f"{COMMIT_PREFIX}*",))
    return {row[0]: Source._make(row) for row in rows}


def stored_sources(connection: sqlite3.Connection, paths: Iterable[str]) -> dict[str, Source]:
    """Those at and below `paths`."""
    query = "SELECT * FROM sources WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')"
    return {row[0]: Source._make(row) for path in paths for row in connection.execute(query, (path,))}


def stored_files(connection: sqlite3.Connection, paths: Iterable[str]) -> dict[str, tuple[int, str]]:
    """The id and the scope of those that are in the index."""
    query = "SELECT id, scope FROM files WHERE path = ?"
    return {path: row for path in paths for row in connection.execute(query, (path,))}


def stored_readings(connection: sqlite3.Connection, paths: Iterable[str]) -> dict[str, str]:
    """How each was read, of those that are in the index."""
    query = "SELECT reading FROM sources JOIN files USING (path) WHERE path = ?"
    return {path: reading for path in paths for (reading,) in connection.execute(query, (path,))}


def stored_hash(connection: sqlite3.Connection, path: str) -> str | None:
    row = connection.execute("SELECT hash FROM files WHERE path = ?", (path,)).fetchone()
    return row[0] if row else None


def hash_if_same(connection: sqlite3.Connection, path: str, reading: str, checksum: int) -> str | None:
    """The indexed file's hash, if it was read this way from bytes with this checksum."""
    query = "SELECT hash FROM sources JOIN files USING (path) WHERE path = ? AND reading = ? AND checksum = ?"
    row = connection.execute(query, (path, reading, checksum)).fetchone()
    return row[0] if row else None


def stored_scopes(connection: sqlite3.Connection) -> dict[str, str]:
    """In one row, since each would wait for the interpreter in a busy server."""
    query = "SELECT json_group_object(path, scope) FROM files WHERE format != 'commit'"
    return dict(json.loads(connection.execute(query).fetchone()[0]))


def is_complete(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT complete FROM state").fetchone()[0])


def last_file_id(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0])


def generation(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT generation FROM state").fetchone()[0])


class Writer:
    """Readers see nothing of a change until `commit`."""

    def __init__(self, database: Path) -> None:
        self.connection = connect(
            database,
            "PRAGMA synchronous = NORMAL",
            f"PRAGMA journal_size_limit = {_KEPT_WAL_BYTES}",
            "PRAGMA cache_size = -32000",
        )
        self._database = database
        self._answers_change = False
        self._paths_change = False

    def wait_for_turn(self) -> None:
        """The writing worker of a process that was killed may still be committing."""
        self._begin().rollback()

    def _begin(self) -> sqlite3.Connection:
        if not self.connection.in_transaction:
            self.connection.execute("BEGIN IMMEDIATE")
        return self.connection

    def apply(self, batch: bytes) -> None:
        statements, paths_change = pickle.loads(batch)
        for statement, rows in statements:
            self._begin().executemany(statement, rows)
        self._answers_change = True
        self._paths_change |= paths_change

    def paths_changed(self) -> bool:
        """Whether a file was added or removed."""
        return self._paths_change

    def restamp(self, sources: list[Source]) -> None:
        """Notes files that were touched but have the same content."""
        if sources:
            self._begin().executemany(PUT_SOURCE, sources)

    def forget_departed(self, before: Mapping[str, str]) -> None:
        """Drops the earlier texts of files that are gone, or are no longer read as `before` says: perhaps privately."""
        now = stored_readings(self.connection, before)
        if departed := [(path,) for path, reading in before.items() if now.get(path) != reading]:
            self._begin().executemany("DELETE FROM retired WHERE path = ?", departed)
            note_remains(self.connection, Remains.IN_PAGES)

    def set_scopes(self, settings: str, assign: Callable[[list[str]], Mapping[str, str]]) -> None:
        """`assign` is called only when the paths or the settings that it depends on have changed."""
        stored = stored_scopes(self.connection)
        basis = blake2b("\0".join([settings, *stored]).encode(), digest_size=16).hexdigest()
        if self.connection.execute("SELECT scopes_for FROM state").fetchone() == (basis,):
            return
        changed = [(scope, path) for path, scope in assign(list(stored)).items() if stored[path] != scope]
        self._begin().executemany("UPDATE files SET scope = ? WHERE path = ?", changed)
        self.connection.execute("UPDATE state SET scopes_for = ?", (basis,))
        self._answers_change |= bool(changed)

    def set_namespace(self, namespace: str) -> None:
        if self.connection.execute("SELECT value FROM meta WHERE key = 'namespace'").fetchone() != (namespace,):
            self._begin().execute("UPDATE meta SET value = ? WHERE key = 'namespace'", (namespace,))

    def mark_complete(self) -> None:
        self._begin().execute("UPDATE state SET complete = 1")

    def commit(self) -> None:
        if self._answers_change:
            trim_retired(self._begin())
            self.connection.execute("UPDATE state SET generation = random()")
        self._answers_change = False
        self.connection.commit()

    def tidy(self) -> None:
        """Gives back the space of replaced rows, and keeps the write-ahead log short though readers never pause."""
        pages, free = (self.connection.execute(f"PRAGMA {name}_count").fetchone()[0] for name in ("page", "freelist"))
        if free > max(_KEPT_FREE_PAGES, pages // 100):
            self.connection.executescript("PRAGMA incremental_vacuum")
        with suppress(OSError):
            if os.path.getsize(f"{self._database}-wal") > _KEPT_WAL_BYTES:
                self.connection.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
                self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.connection.close()
