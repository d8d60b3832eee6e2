"""Takes text that has left the index out of the database's bytes. The caller holds its lock."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from enum import IntEnum
from pathlib import Path

from ctx_lsp.model.files import FileRecord
from ctx_lsp.store.connection import connect, is_interrupt

_WAIT_FOR_READERS_MS = 500
_STEPS_BETWEEN_CHECKS = 20_000
NOTE_REMAINS = "UPDATE state SET remains = ?"
_LONG_WORD = re.compile(r"[^\W_]{8,}+")
_LETTERS_AND_DIGITS = re.compile(r"(?!0[xXb]|\d++[a-zA-Z]{1,3}$)(?=.*\d)(?=.*[a-zA-Z])")


class Remains(IntEnum):
    """Where deleted text may still be. It is stored, so that any process can finish the work."""

    NONE = 0
    IN_LOG = 1
    IN_PAGES = 2


def remains(connection: sqlite3.Connection) -> Remains:
    return Remains(connection.execute("SELECT remains FROM state").fetchone()[0])


def note_remains(connection: sqlite3.Connection, where: Remains) -> None:
    connection.execute(NOTE_REMAINS, (where,))


def may_cut_a_secret(old: FileRecord, new: FileRecord) -> bool:
    """Whether an edit takes out a long word that was a value, or that mixes letters and digits. Few edits do."""
    cut = set(_LONG_WORD.findall("\n".join(set(old.text.split("\n")).difference(new.text.split("\n")))))
    if not (cut := cut and cut.difference(_LONG_WORD.findall(new.text))):
        return False
    values = {claim.value.strip("\"'") for claim in old.facts.claims if claim.value}
    return any(_LETTERS_AND_DIGITS.match(word) or (word in values and not word.isdigit()) for word in cut)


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
