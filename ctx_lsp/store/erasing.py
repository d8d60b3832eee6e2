"""Takes the text of files that have left the index out of the database's bytes. The caller holds its lock."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from enum import IntEnum
from pathlib import Path

from ctx_lsp.store.connection import connect, is_interrupt

_WAIT_FOR_READERS_MS = 500
_STEPS_BETWEEN_CHECKS = 20_000


class Remains(IntEnum):
    """Where deleted text may still be. It is stored, so that any process can finish the work."""

    NONE = 0
    IN_LOG = 1
    IN_PAGES = 2


def remains(connection: sqlite3.Connection) -> Remains:
    return Remains(connection.execute("SELECT remains FROM state").fetchone()[0])


def note_remains(connection: sqlite3.Connection, where: Remains) -> None:
    connection.execute("UPDATE state SET remains = ?", (where,))


def erase_remains(database: Path, gives_way: Callable[[], bool]) -> bool:
    """Returns False if `gives_way` or a reader of an older state kept it from finishing."""
    with closing(connect(database)) as connection:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.set_progress_handler(gives_way, _STEPS_BETWEEN_CHECKS)
        try:
            if remains(connection) is Remains.IN_PAGES:
                _rewrite(connection)
                note_remains(connection, Remains.IN_LOG)
            connection.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            is_blocked = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            if not is_blocked:
                note_remains(connection, Remains.NONE)
        except sqlite3.OperationalError as error:
            if not is_interrupt(error):
                raise
            return False
        return not is_blocked


def _rewrite(connection: sqlite3.Connection) -> None:
    # FTS5 keeps deleted words until it merges their segments.
    for table in ("contexts_fts", "symbol_words"):
        connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    # `secure_delete` is not enough: a row that once moved to another page has left a copy behind.
    connection.execute("VACUUM")
