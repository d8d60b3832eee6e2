"""The index's file, which any number of processes share and which may vanish or be damaged at any time."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ctx_lsp.model.errors import UserError
from ctx_lsp.model.resources import schema_text
from ctx_lsp.store.connection import connect, damage_error, unwritable

_SCHEMAS = ("index.sql", "search.sql", "graph.sql")
_SUFFIXES = ("", "-wal", "-shm")
_MASKED = "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE masked (id INTEGER PRIMARY KEY)"
_IDLE_READERS = 4
_CHECKED_BYTES = 4_000_000


def schema_script() -> str:
    return "\n".join(["BEGIN;", *map(schema_text, _SCHEMAS), "COMMIT;"])


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "context.db"
        self._idle: list[tuple[int, sqlite3.Connection]] = []
        self._guard = threading.Lock()
        self._writer: int | None = None
        """The thread that holds the lock for writing."""

    def identity(self) -> int | None:
        """Changes when the file is replaced. None while there is none."""
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return None

    def size(self) -> int:
        total = 0
        for suffix in _SUFFIXES[:2]:
            with suppress(OSError):
                total += os.stat(f"{self.path}{suffix}").st_size
        return total

    @contextmanager
    def locked(self, while_waiting: Callable[[], None] = lambda: None, name: str = "write") -> Iterator[None]:
        """Only the holder writes. The system frees the lock of a process that dies."""
        lock = FileLock(self.path.with_name(f"{name}.lock"))
        while not lock.is_locked:
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock.acquire(timeout=0.2, poll_interval=0.005)
            except Timeout:
                while_waiting()
            except OSError as error:
                raise unwritable(self.path.parent, error) from error
        if name == "write":
            self._writer = threading.get_ident()
        try:
            yield
        finally:
            if name == "write":
                self._writer = None
            lock.release()

    def create_if_missing(self) -> None:
        """The file appears with all its tables at once."""
        if self.identity() is not None:
            return
        with self.locked(name="create"):
            if self.identity() is not None:
                return
            try:
                _delete(self.path)
                self._empty_draft().replace(self.path)
            except (OSError, sqlite3.OperationalError) as error:
                raise unwritable(self.path.parent, error) from error

    def _empty_draft(self) -> Path:
        draft = self.path.with_name("draft")
        _delete(draft)
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            # Compressed texts leave an eighth of the default pages empty.
            connection.execute("PRAGMA page_size = 8192")
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA auto_vacuum = INCREMENTAL")
            connection.executescript(schema_script())
            connection.execute("PRAGMA journal_mode = WAL")
        return draft

    def check_if_small(self) -> None:
        """Raises SQLite's own error for damage anywhere in the file. In a large one, it is found where it is met."""
        if self.size() <= _CHECKED_BYTES:
            with self.reading() as connection:
                # Only this report is about pages. SQLite 3.40 makes others, wrongly, for tables without a rowid.
                if connection.execute("PRAGMA quick_check(1)").fetchone()[0].startswith("*** in database"):
                    raise damage_error()

    def discard(self, identity: int | None) -> bool:
        """Deletes the file, unless another process has replaced it since it had this identity."""
        self.close()
        with self.locked(name="create"):
            if identity is None or self.identity() != identity:
                return False
            try:
                _delete(self.path)
                return True
            except PermissionError:
                pass
            except OSError as error:
                raise unwritable(self.path.parent, error) from error
        self._empty_in_place()
        return True

    def _empty_in_place(self) -> None:
        """Windows deletes no file that a reader has open. The file keeps its identity, so no pass may be running."""
        is_writer = self._writer == threading.get_ident()
        with nullcontext() if is_writer else self.locked(), self.locked(name="create"):
            try:
                draft = self._empty_draft()
                # With this setting, SQLite also opens a file that was cut short.
                with (
                    closing(connect(draft)) as empty,
                    closing(connect(self.path, "PRAGMA writable_schema = ON")) as old,
                ):
                    empty.backup(old)
                _delete(draft)
            except (OSError, sqlite3.Error) as error:
                raise UserError(
                    f"cannot replace the index in {self.path.parent}: {error}; "
                    "end the other editors and servers that use it, and try again"
                ) from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection in a read transaction. Its table `masked` is empty, and the caller's to fill."""
        identity, connection = self._take_reader()
        try:
            connection.execute("BEGIN")
            yield connection
        finally:
            connection.set_progress_handler(None, 0)
            connection.rollback()
            with self._guard:
                self._idle.append((identity, connection))
                surplus = self._idle.pop(0) if len(self._idle) > _IDLE_READERS else None
            if surplus:
                surplus[1].close()

    def _take_reader(self) -> tuple[int, sqlite3.Connection]:
        identity = self.identity()
        with self._guard:
            while self._idle:
                reader = self._idle.pop()
                if reader[0] == identity:
                    return reader
                reader[1].close()
        while True:
            self.create_if_missing()
            # SQLite finds the log by name at the first read, so the file must not be replaced before that.
            with self.locked(name="create"):
                if (identity := self.identity()) is not None:
                    connection = connect(self.path, "PRAGMA schema_version")
                    connection.executescript(_MASKED)
                    return identity, connection

    def close(self) -> None:
        with self._guard:
            while self._idle:
                self._idle.pop()[1].close()


def _delete(database: Path) -> None:
    for suffix in _SUFFIXES:
        Path(f"{database}{suffix}").unlink(missing_ok=True)
