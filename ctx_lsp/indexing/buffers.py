"""Text that is not saved: an editor's buffers, and contents that one snapshot lays over the files."""

import sqlite3
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import is_storable
from ctx_lsp.indexing.pool import cause_of
from ctx_lsp.indexing.scopes import assign_scopes
from ctx_lsp.indexing.tasks import Access, Parsed
from ctx_lsp.indexing.workers import Closed, Worker
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.snapshot import View

HIDDEN = Parsed(None)


class _Buffer(NamedTuple):
    text: str
    access: Access | None
    parsed: Parsed


class Buffers:
    def __init__(self, database: Path, worker: Worker, access_to: Callable[[str], Access | None]) -> None:
        self._database = database
        self._worker = worker
        self._access_to = access_to
        self._open: dict[str, _Buffer] = {}
        """Replaced, never changed, so that readers need no lock."""
        self._writing = threading.Lock()

    def paths(self) -> list[str]:
        return list(self._open)

    def parsed(self) -> dict[str, Parsed]:
        return {path: buffer.parsed for path, buffer in self._open.items() if buffer.access}

    def set(self, path: str, text: str) -> None:
        with self._writing:
            old = self._open.get(path)
            if old is None or old.text != text:
                self._put(path, text, old.access if old else self._access(path))

    def close(self, path: str) -> None:
        with self._writing:
            self._open = {other: buffer for other, buffer in self._open.items() if other != path}

    def review(self) -> bool:
        """Follows a change of the ignore rules. Returns whether that concerned a buffer."""
        changed = False
        for path in self.paths():
            access = self._access(path)
            with self._writing:
                if (buffer := self._open.get(path)) and buffer.access is not access:
                    self._put(path, buffer.text, access)
                    changed = True
        return changed

    def _access(self, path: str) -> Access | None:
        access = self._access_to(path) if is_storable(path) else None
        # A log is indexed as a digest of the saved file.
        return None if access is Access.LOG else access

    def _put(self, path: str, text: str, access: Access | None) -> None:
        self._open = self._open | {path: _Buffer(text, access, self._parse(path, text, access) if access else HIDDEN)}

    def parse_contents(self, contents: Mapping[str, bytes | None], config: Config) -> dict[str, Parsed]:
        return {
            path: HIDDEN if content is None else self._parse(path, content, access, config.encoding_of(path))
            for path, content in contents.items()
            if (access := self._access(path))
        }

    def _parse(self, path: str, content: str | bytes, access: Access, encoding: str = "") -> Parsed:
        try:
            arguments = (self._database, path, content, access, encoding)
            parsed: Parsed = self._worker.call("indexing.jobs", "parse_unsaved", *arguments)
        except Closed:
            return HIDDEN
        except UserError:
            raise
        except Exception as error:
            return Parsed(None, problem=cause_of(error))
        return parsed


def differing(index: sqlite3.Connection, unsaved: Mapping[str, Parsed]) -> dict[str, Parsed]:
    """Text that equals its indexed file masks nothing, so opening a file leaves every cached answer valid."""
    query = "SELECT hash FROM files WHERE path = ?"
    return {
        path: parsed for path, parsed in unsaved.items() if index.execute(query, (path,)).fetchone() != (parsed.hash,)
    }


def view_with(index: sqlite3.Connection, config: Config, unsaved: Mapping[str, Parsed]) -> View:
    records = {path: unsaved[path].record for path in sorted(unsaved)}
    query = "SELECT scope FROM files WHERE path = ?"
    scopes = {path: row[0] for path in records for row in index.execute(query, (path,))}
    if any(record and path not in scopes for path, record in records.items()):
        saved = [path for (path,) in index.execute("SELECT path FROM files WHERE format != 'commit'")]
        scopes = assign_scopes([*saved, *records], config)
    placed = {
        path: record and record._replace(info=record.info._replace(scope=scopes[path]))
        for path, record in records.items()
    }
    return View(config, placed, {path: parsed.problem for path, parsed in unsaved.items() if parsed.problem})
