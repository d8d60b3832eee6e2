"""Text that is not saved: an editor's buffers, and contents that one snapshot lays over the files."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import is_storable
from ctx_lsp.indexing.pool import cause_of
from ctx_lsp.indexing.tasks import Access, Parsed
from ctx_lsp.indexing.workers import Closed, Worker
from ctx_lsp.model.errors import UserError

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
