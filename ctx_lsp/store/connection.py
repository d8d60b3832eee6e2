"""Opens the database, and says what SQLite's failures mean for the user."""

import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

from ctx_lsp.model.errors import UserError

_BUSY_SECONDS = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
)


class DamagedIndex(UserError):
    """A query met a damaged database, which has been discarded. After a refresh the same query works."""


def connect(database: Path, *settings: str) -> sqlite3.Connection:
    """Never makes the file, so that a deleted index cannot come back without its tables."""
    connection = sqlite3.connect(
        # SQLite refuses the host that `as_uri` gives to a folder on a Windows share.
        f"file:{quote(os.fsencode(database), safe='')}?mode=rw",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
    )
    try:
        for setting in settings:
            connection.execute(setting)
    except BaseException:
        connection.close()  # While it is open, Windows lets nobody delete a damaged file.
        raise
    return connection


def _primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def damage_error() -> sqlite3.DatabaseError:
    """For damage that SQLite does not raise by itself."""
    error = sqlite3.DatabaseError("database disk image is malformed")
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def is_damage(error: BaseException) -> bool:
    is_emptied = isinstance(error, sqlite3.OperationalError) and str(error) == "no such table: state"
    return is_emptied or _primary_code(error) in _DAMAGE


def is_interrupt(error: BaseException) -> bool:
    return _primary_code(error) == sqlite3.SQLITE_INTERRUPT


def is_unwritable(error: BaseException) -> bool:
    return _primary_code(error) in _UNWRITABLE


def unwritable(folder: Path, error: BaseException) -> UserError:
    cause = getattr(error, "strerror", None) or error
    return UserError(
        f"cannot write the index in {folder}: {cause}; free some space, or set CTX_LSP_CACHE_DIR to a writable folder"
    )
