"""Text that is not saved: an editor's buffers, and contents that one snapshot lays over the files."""

import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ctx_lsp.config import DEFAULT_ENCODING, Config
from ctx_lsp.indexing.changes import is_storable, way_of_reading
from ctx_lsp.indexing.pool import Pool
from ctx_lsp.indexing.tasks import Access, Parsed
from ctx_lsp.indexing.workers import Closed
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.database import Database
from ctx_lsp.store.writer import hash_if_same, stored_hash

HIDDEN = Parsed(None)


class _Buffer(NamedTuple):
    text: str
    access: Access | None
    format: str
    parsed: Parsed | None
    """None while the text is that of the indexed file, which has `saved_hash`."""
    saved_hash: str | None = None


class Buffers:
    def __init__(
        self, database: Database, pool: Pool, access_to: Callable[[str], Access | None], format_of: Callable[[str], str]
    ) -> None:
        self._database = database
        self._pool = pool
        self._access_to = access_to
        self._format_of = format_of
        self._open: dict[str, _Buffer] = {}
        """Replaced, never changed, so that readers need no lock."""
        self._writing = threading.Lock()
        self._warming = threading.Thread(target=self._warm_up, daemon=True)

    def paths(self) -> list[str]:
        return list(self._open)

    def parsed(self, index: sqlite3.Connection) -> dict[str, Parsed]:
        """A buffer that was only opened is parsed here, once its file in `index` has become another."""
        found = {}
        for path, buffer in self._open.items():
            if buffer.access and (buffer.parsed or stored_hash(index, path) != buffer.saved_hash):
                found[path] = buffer.parsed or self._parse_late(path, buffer, buffer.access)
        return found

    def _parse_late(self, path: str, buffer: _Buffer, access: Access) -> Parsed:
        parsed = self._parse(path, buffer.text, access)
        with self._writing:
            if self._open.get(path) is buffer:
                self._open = self._open | {path: buffer._replace(parsed=parsed)}
        return parsed

    def set(self, path: str, text: str) -> None:
        with self._writing:
            old = self._open.get(path)
            if old is None or old.text != text:
                self._put(path, text, old.access if old else self._access(path))

    def close(self, path: str) -> None:
        with self._writing:
            self._open = {other: buffer for other, buffer in self._open.items() if other != path}

    def review(self) -> bool:
        """Follows a change of the ignore rules or the formats. Returns whether that concerned a buffer."""
        changed = False
        for path in self.paths():
            access, format = self._access(path), self._format_of(path)
            with self._writing:
                if (buffer := self._open.get(path)) and (buffer.access, buffer.format) != (access, format):
                    self._put(path, buffer.text, access)
                    changed = True
        return changed

    def _access(self, path: str) -> Access | None:
        access = self._access_to(path) if is_storable(path) else None
        # A log is indexed as a digest of the saved file.
        return None if access is Access.LOG else access

    def _put(self, path: str, text: str, access: Access | None) -> None:
        format = self._format_of(path)
        if access and (saved_hash := self._hash_if_saved(path, text, access)):
            buffer = _Buffer(text, access, format, None, saved_hash)
            if self._warming.ident is None:  # The first keystroke should not wait for the worker's start.
                self._warming.start()
        else:
            buffer = _Buffer(text, access, format, self._parse(path, text, access) if access else HIDDEN)
        self._open = self._open | {path: buffer}

    def _hash_if_saved(self, path: str, text: str, access: Access) -> str | None:
        checksum = zlib.crc32(text.encode("utf-8", "replace"))
        # A pass or a query will meet the same fault, and report it.
        with suppress(sqlite3.Error, UserError), self._database.reading() as index:
            return hash_if_same(index, path, way_of_reading(access, DEFAULT_ENCODING, self._format_of(path)), checksum)
        return None

    def _warm_up(self) -> None:
        with suppress(UserError):
            self._parse("", "", Access.FULL)

    def parse_contents(self, contents: Mapping[str, bytes | None], config: Config) -> dict[str, Parsed]:
        return {
            path: HIDDEN if content is None else self._parse(path, content, access, config.encoding_of(path))
            for path, content in contents.items()
            if (access := self._access(path))
        }

    def _parse(self, path: str, content: str | bytes, access: Access, encoding: str = "") -> Parsed:
        try:
            return self._pool.parse(self._pool.resident, path, content, access, encoding, self._format_of(path))
        except Closed:
            return HIDDEN
