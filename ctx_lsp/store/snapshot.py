"""One consistent view of the index, in which unsaved buffers mask their files."""

import json
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ctx_lsp.config import Config
from ctx_lsp.model.contexts import Context
from ctx_lsp.model.facts import Claim, Kind, Reference, Region, Span
from ctx_lsp.model.files import COMMIT_PREFIX, FileInfo, FileRecord, Problem
from ctx_lsp.model.past import Past
from ctx_lsp.model.readings import Reading
from ctx_lsp.store import records, tags
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.recent import Recent
from ctx_lsp.store.status import config_problems
from ctx_lsp.text.ids import context_id, parse_context_id

T = TypeVar("T")
_FILE_FIELDS = f"id, hash, is_ascii, {records.FILE_COLUMNS}"
_REGION_FIELDS = f"{records.REGION_COLUMNS}, version, value_tags.tags, id"
_REGIONS = "regions LEFT JOIN value_tags USING (id)"


@dataclass(frozen=True, slots=True)
class _Saved:
    id: int
    hash: str
    is_ascii: bool
    info: FileInfo


@dataclass
class View:
    """What snapshots share for as long as the index, the buffers and the settings stay the same."""

    config: Config
    buffers: Mapping[str, FileRecord | None]
    buffer_problems: Mapping[str, str]
    """Why buffers that hide their file were skipped."""
    scopes: Mapping[str, str]
    """Where buffers make them differ from the stored ones."""
    past: Past | None = None
    memo: dict[Any, Any] = field(default_factory=dict)
    saved: dict[str | int, _Saved] = field(default_factory=dict)
    """By path and by id."""
    files: list[FileInfo] | None = None


class Snapshot:
    def __init__(
        self,
        root: Path,
        connection: sqlite3.Connection,
        view: View,
        recent: Recent,
        reread: Callable[[str, str], Reading | None],
    ) -> None:
        self.root = root
        self.connection = connection
        self.config = view.config
        self.buffers = view.buffers
        self.past = view.past
        self.memo = view.memo
        self.reread = reread
        """Reads a text of some format apart from the index. It works for as long as the workspace is open."""
        self._view = view
        self._recent = recent

    def _saved(self, key: str | int) -> _Saved | None:
        if (saved := self._view.saved.get(key)) is None:
            try:
                column = "id" if isinstance(key, int) else "path"
                row = self.connection.execute(f"SELECT {_FILE_FIELDS} FROM files WHERE {column} = ?", (key,)).fetchone()
            except UnicodeEncodeError:  # A name that is not UTF-8 is never indexed.
                return None
            if row:
                saved = self._remember(row)
        return saved

    def _remember(self, row: Sequence[Any]) -> _Saved:
        saved = _Saved(row[0], row[1], bool(row[2]), self.file_from_row(row[3:]))
        self._view.saved[saved.id] = self._view.saved[saved.info.path] = saved
        return saved

    def file_from_row(self, row: Sequence[str]) -> FileInfo:
        """`row` holds `FILE_COLUMNS`."""
        path, format, type, purpose, scope = row
        return FileInfo(path, format, type, purpose, self.scope_of(path, scope))

    def scope_of(self, path: str, stored: str) -> str:
        """An unsaved package marker may have changed it."""
        return self._view.scopes.get(path, stored)

    def file(self, path: str) -> FileInfo | None:
        found = self.buffers[path] if path in self.buffers else self._saved(path)
        return found.info if found else None

    def files(self) -> list[FileInfo]:
        """Sorted by path, without commits."""
        if self._view.files is None:
            rows = self.connection.execute(f"SELECT {records.FILE_COLUMNS} FROM files WHERE format != 'commit'")
            saved = [self.file_from_row(row) for row in rows if row[0] not in self.buffers]
            self._view.files = sorted(saved + [record.info for record in self.buffers.values() if record])
        return self._view.files

    def file_id(self, path: str) -> int | None:
        """The id of the saved file, also when a buffer masks it."""
        saved = self._saved(path)
        return saved.id if saved else None

    def is_ascii(self, path: str) -> bool:
        """Whether the saved file is, so that its columns are the same however an editor counts them."""
        saved = self._saved(path)
        return saved is not None and saved.is_ascii

    def file_by_id(self, id: int) -> FileInfo:
        if (saved := self._saved(id)) is None:
            raise KeyError(id)
        return saved.info

    def files_by_ids(self, ids: Collection[int]) -> list[FileInfo]:
        """`file_by_id` for each, in one query."""
        known = self._view.saved
        if unknown := [id for id in ids if id not in known]:
            for row in self._rows_as_one(_FILE_FIELDS, "files", unknown):
                self._remember(row)
        return [known[id].info for id in ids]

    def _part(
        self, path: str, of_buffer: Callable[[FileRecord], T], load: Callable[[sqlite3.Connection, int], T], empty: T
    ) -> T:
        if path in self.buffers:
            record = self.buffers[path]
            return of_buffer(record) if record else empty
        saved = self._saved(path)
        return self._recent.get((load, saved.hash), lambda: load(self.connection, saved.id)) if saved else empty

    def text(self, path: str) -> str:
        return self._part(path, lambda record: record.text, records.load_text, "")

    def lines(self, path: str) -> list[str]:
        """Shared with other callers: do not change it."""
        text = self.text(path)
        return self._recent.get(text, lambda: text.split("\n")) if text or self.file(path) else []

    def regions(self, path: str) -> tuple[Region, ...]:
        return self._part(path, lambda record: record.facts.regions, records.load_regions, ())

    def claims(self, path: str) -> tuple[Claim, ...]:
        return self._part(path, lambda record: record.facts.claims, records.load_claims, ())

    def references(self, path: str) -> tuple[Reference, ...]:
        return self._part(path, lambda record: record.facts.references, records.load_references, ())

    def problems(self) -> list[Problem]:
        """Config, docs and code that were skipped or not read in full."""
        return config_problems(self.connection, self.buffers, self._view.buffer_problems)

    def context(self, path: str, region: Region) -> Context:
        if (info := self.file(path)) is None:
            raise KeyError(path)
        ordinal = self._ordinals(path).get(region.qualified_name, 0)
        if record := self.buffers.get(path):
            if (stored := self.memo.get(key := (tags.value_tags, path))) is None:
                stored = self.memo[key] = tags.value_tags(record)
            return self._context(info, region, records.region_version(self.lines(path), region), stored.get(ordinal))
        return self.context_by_rowid((self.file_id(path) or 0) << ORDINAL_BITS | ordinal)

    def _ordinals(self, path: str) -> dict[str, int]:
        """Each region's place in the file, by its qualified name."""

        def number() -> dict[str, int]:
            return {region.qualified_name: ordinal for ordinal, region in enumerate(self.regions(path))}

        if path not in self.buffers and (saved := self._saved(path)):
            return self._recent.get((Region, saved.hash), number)
        if (ordinals := self.memo.get(key := (Region, path))) is None:
            ordinals = self.memo[key] = number()
        return ordinals

    def context_at(self, path: str, line: int) -> Context | None:
        """The innermost context around a line."""
        regions = self.regions(path)
        region = next((each for each in reversed(regions) if each.line <= line <= each.end_line), None)
        return self.context(path, region) if region else None

    def context_by_id(self, id: str) -> Context | None:
        if (parsed := parse_context_id(id)) is None:
            return None
        path, qualified_name = parsed
        ordinal = self._ordinals(path).get(qualified_name) if self.file(path) else None
        return None if ordinal is None else self.context(path, self.regions(path)[ordinal])

    def context_by_rowid(self, rowid: int) -> Context:
        """A context of the saved content. It reads one row, and not the file's text."""
        row = self.connection.execute(f"SELECT {_REGION_FIELDS} FROM {_REGIONS} WHERE id = ?", (rowid,)).fetchone()
        return self._context(self.file_by_id(rowid >> ORDINAL_BITS), records.region_from_row(row), *row[-3:-1])

    def contexts_by_rowids(self, rowids: Sequence[int]) -> list[Context]:
        """`context_by_rowid` for each, in two queries."""
        self.files_by_ids({rowid >> ORDINAL_BITS for rowid in rowids})
        known = self._view.saved
        rows = {row[-1]: row for row in self._rows_as_one(_REGION_FIELDS, _REGIONS, list(rowids))}
        return [
            self._context(known[rowid >> ORDINAL_BITS].info, records.region_from_row(rows[rowid]), *rows[rowid][-3:-1])
            for rowid in rowids
        ]

    def _rows_as_one(self, fields: str, table: str, ids: list[int]) -> Any:
        """Each row that Python fetches gives up the interpreter lock, which is slow to get back in a busy server."""
        wanted = "id IN (SELECT value FROM json_each(?))"
        query = f"SELECT json_group_array(json_array({fields})) FROM {table} WHERE {wanted}"
        return json.loads(self.connection.execute(query, (str(ids),)).fetchone()[0])

    def _context(self, info: FileInfo, region: Region, version: str, value_tags: str | None) -> Context:
        kind, name, qualified_name, line, end_line, name_line, name_column, type, _ = region
        is_commit = info.path.startswith(COMMIT_PREFIX)
        name_span = Span(name_line, name_column, name_line, name_column + len(name))
        if kind == Kind.FILE and is_commit:
            kind, name = Kind.COMMIT, self.text(info.path).partition("\n")[0]
        elif kind == Kind.FILE:
            name = info.path.rpartition("/")[2]
        return Context(
            context_id(self.config.namespace, info.path, qualified_name),
            str(type) or info.type,
            str(kind),
            name,
            qualified_name,
            None if is_commit else info.path,
            line,
            end_line,
            name_span,
            info.scope,
            version,
            tags.context_tags(region, value_tags),
        )
