"""One consistent view of the index, in which unsaved buffers mask their files."""

import json
import re
import sqlite3
import sys
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from ctx_lsp.config import Config
from ctx_lsp.model.cancelling import Checkpoint
from ctx_lsp.model.contexts import Context
from ctx_lsp.model.facts import Claim, Kind, Reference, Region, Span
from ctx_lsp.model.files import COMMIT_PREFIX, FileInfo, FileRecord, Problem
from ctx_lsp.model.history import History
from ctx_lsp.model.past import Past
from ctx_lsp.model.readings import Reading
from ctx_lsp.store import records, tags
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.recent import Recent
from ctx_lsp.store.records import AMONG, FILE_SHOWN, Row
from ctx_lsp.store.status import config_problems
from ctx_lsp.store.unsaved import FIRST_UNSAVED_ID, Unsaved
from ctx_lsp.text.ids import context_id, parse_context_id
from ctx_lsp.text.regions import RegionIndex

T = TypeVar("T", bound=Sized)
A = TypeVar("A")
Gather = Callable[
    ["Snapshot", Callable[["Snapshot", FileInfo], Sequence[Any]], Sequence[FileInfo], Callable[[], object]], list[Any]
]
_FILE_FIELDS = f"id, hash, is_ascii, {records.FILE_COLUMNS}"
_REGION_FIELDS = f"{records.REGION_COLUMNS}, version, value_tags.tags, id"
_REGIONS = "regions LEFT JOIN value_tags USING (id)"
_SHOWN = re.compile(r"\bshown\(([^()]+)\)")
_FIRST_UNSAVED_FACT = FIRST_UNSAVED_ID << ORDINAL_BITS
_STEPS_BETWEEN_CHECKPOINTS = 20_000


@dataclass(frozen=True, slots=True)
class _File:
    id: int
    hash: str
    is_ascii: bool
    info: FileInfo


@dataclass
class Shared:
    """What snapshots share for as long as the index, the buffers and the settings stay the same."""

    config: Config
    buffers: Mapping[str, FileRecord | None]
    unsaved: Unsaved
    masked: Sequence[int]
    """The ids of the saved files that have a buffer."""
    buffer_problems: Mapping[str, str]
    """Why buffers that hide their file were skipped."""
    scopes: Mapping[str, str]
    """Where buffers make them differ from the stored ones."""
    past: Past | None = None
    memo: dict[Any, Any] = field(default_factory=dict)
    known: dict[str | int, _File] = field(default_factory=dict)
    """By path and by id."""
    files: list[FileInfo] | None = None


@lru_cache(maxsize=256)
def _with_mask(query: str, is_masking: bool) -> str:
    resolved, count = _SHOWN.subn(rf"(\1) >> {ORDINAL_BITS} NOT IN masked" if is_masking else "1", query)
    if not count:
        raise ValueError("a query without shown() would give the saved rows of unsaved files")
    return resolved


class Snapshot:
    def __init__(
        self,
        root: Path,
        connection: sqlite3.Connection,
        shared: Shared,
        recent: Recent,
        reread: Callable[[str, str], Reading | None],
        history: History,
        checkpoint: Checkpoint | None = None,
        gather: Gather | None = None,
    ) -> None:
        self.root = root
        self.connection = connection
        """To the saved files alone."""
        self.config = shared.config
        self.buffers = shared.buffers
        self.past = shared.past
        self.memo = shared.memo
        self.room = recent.room
        self.reread = reread
        """Reads a text of some format apart from the index. It works for as long as the workspace is open."""
        self.history = history
        self.checkpoint = checkpoint or (lambda: None)
        """Every read calls it, and so should a long loop that reads nothing."""
        self._shared = shared
        self._unsaved = shared.unsaved
        self._recent = recent
        self._gather = gather
        if shared.masked:
            connection.execute("INSERT INTO masked SELECT value FROM json_each(?)", (str(shared.masked),))
        if checkpoint:
            connection.set_progress_handler(checkpoint, _STEPS_BETWEEN_CHECKPOINTS)

    def select(self, query: str, *arguments: object) -> list[Row]:
        """The query's rows from the saved files, followed by its rows from the unsaved ones.

        Among its conditions is `shown(ID)`, with the id of a fact, which is false where a buffer masks the file.
        An order, a limit or an aggregate applies to each of the two parts.
        """
        return self.select_saved(query, *arguments) + self.select_unsaved(query, *arguments)

    def select_saved(self, query: str, *arguments: object) -> list[Row]:
        """The first part of `select`."""
        self.checkpoint()
        return self.connection.execute(_with_mask(query, bool(self._shared.masked)), arguments).fetchall()

    def select_unsaved(self, query: str, *arguments: object) -> list[Row]:
        """The second part of `select`."""
        return self._unsaved.select(_with_mask(query, False), arguments) if self._unsaved.records else []

    @property
    def unsaved_paths(self) -> Collection[str]:
        return self._unsaved.ids.keys()

    def select_lists(self, query: str, *arguments: object) -> list[Any]:
        """`select` for a query of one `json_group_array`, with the parts joined.

        Each row that Python fetches gives up the interpreter lock, which is slow to get back in a busy server.
        """
        return [item for (listed,) in self.select(query, *arguments) for item in json.loads(listed)]

    def select_facts(self, fields: str, table: str, ids: Collection[int]) -> list[Any]:
        """The rows with these ids, in any order."""
        self.checkpoint()
        query = f"SELECT json_group_array(json_array({fields})) FROM {table} WHERE id {AMONG}"
        rows = []
        if saved := [id for id in ids if id < _FIRST_UNSAVED_FACT]:
            rows += json.loads(self.connection.execute(query, (str(saved),)).fetchone()[0])
        if len(saved) < len(ids):
            rows += json.loads(self._unsaved.select(query, (str(list(ids)),))[0][0])
        return rows

    def gather(
        self,
        question: Callable[["Snapshot", FileInfo], Sequence[A]],
        files: Sequence[FileInfo],
        meanwhile: Callable[[], object] = tuple,
    ) -> list[A]:
        """The answers for all files, in order. Other processes may help, so `question` is a module's function.

        It must not depend on the past, and its answers are pickled. `meanwhile` is work that only this process can
        do: it is called once helpers are at work, or not at all.
        """
        if self._gather:
            return self._gather(self, question, files, meanwhile)
        return [each for file in files for each in question(self, file)]

    def _file(self, key: str | int) -> _File | None:
        if file := self._shared.known.get(key):
            return file
        id = key if isinstance(key, int) else self._unsaved.ids.get(key, 0)
        if record := self._unsaved.records.get(id):
            return self._remember((id, self._unsaved.hashes[record.info.path], record.text.isascii(), *record.info))
        if key in self.buffers:
            return None
        try:
            column = "id" if isinstance(key, int) else "path"
            row = self.connection.execute(f"SELECT {_FILE_FIELDS} FROM files WHERE {column} = ?", (key,)).fetchone()
        except UnicodeEncodeError:  # A name that is not UTF-8 is never indexed.
            return None
        return self._remember(row) if row else None

    def _remember(self, row: Sequence[Any]) -> _File:
        file = self._shared.known[row[0]] = _File(row[0], row[1], bool(row[2]), self.file_from_row(row[3:]))
        if file.id >= FIRST_UNSAVED_ID or file.info.path not in self.buffers:
            self._shared.known[file.info.path] = file
        return file

    def file_from_row(self, row: Sequence[str]) -> FileInfo:
        """`row` holds `FILE_COLUMNS`."""
        path, (format, type, purpose, scope) = row[0], map(sys.intern, row[1:])
        return FileInfo(path, format, type, purpose, self.scope_of(path, scope))

    def scope_of(self, path: str, stored: str) -> str:
        """An unsaved package marker may have changed it."""
        return self._shared.scopes.get(path, stored)

    def file(self, path: str) -> FileInfo | None:
        file = self._file(path)
        return file.info if file else None

    def files(self) -> list[FileInfo]:
        """Sorted by path, without commits."""
        if self._shared.files is None:
            rows = self.select(f"SELECT {records.FILE_COLUMNS} FROM files WHERE format != 'commit' AND {FILE_SHOWN}")
            self._shared.files = sorted(map(self.file_from_row, rows))
        return self._shared.files

    def file_id(self, path: str) -> int | None:
        """Ids last only as long as the snapshot's content."""
        file = self._file(path)
        return file.id if file else None

    def is_ascii(self, path: str) -> bool:
        """Whether the file is, so that its columns are the same however an editor counts them."""
        file = self._file(path)
        return file is not None and file.is_ascii

    def file_by_id(self, id: int) -> FileInfo:
        if (file := self._file(id)) is None:
            raise KeyError(id)
        return file.info

    def files_by_ids(self, ids: Collection[int]) -> list[FileInfo]:
        """`file_by_id` for each, in one query."""
        if unknown := [id for id in ids if id not in self._shared.known and id < FIRST_UNSAVED_ID]:
            for row in self.select_facts(_FILE_FIELDS, "files", unknown):
                self._remember(row)
        return [self.file_by_id(id) for id in ids]

    def files_at(self, paths: Sequence[str]) -> list[FileInfo]:
        """`file` for each that there is, in one query."""
        if unknown := [path for path in paths if path not in self._shared.known]:
            query = f"SELECT json_group_array(json_array({_FILE_FIELDS})) FROM files WHERE path {AMONG}"
            for row in json.loads(self.connection.execute(query, (json.dumps(unknown),)).fetchone()[0]):
                self._remember(row)
        return [
            file for path in paths if (path in self._shared.known or path in self.buffers) and (file := self.file(path))
        ]

    def _part(
        self, path: str, of_buffer: Callable[[FileRecord], T], load: Callable[[sqlite3.Connection, int], T], empty: T
    ) -> T:
        self.checkpoint()
        if (file := self._file(path)) is None:
            return empty
        if record := self._unsaved.records.get(file.id):
            return of_buffer(record)
        return self._recent.get((load, file.hash), lambda: load(self.connection, file.id))

    def verdict(self, path: str, key: Hashable, judge: Callable[[], bool]) -> bool:
        """For what follows from `key` and the file's text and facts alone. It outlives changes to other files."""
        file = self._file(path)
        return self._recent.verdict((key, file.hash), judge) if file else judge()

    def derived(self, path: str, key: Hashable, derive: Callable[[], T]) -> T:
        """Like `verdict`, for a list that may also follow from the path."""
        file = self._file(path)
        return self._recent.get((key, path, file.hash), derive) if file else derive()

    def until_saved(self, key: Hashable, derive: Callable[[], T]) -> T:
        """For a list that no unsaved edit can outdate. It outlives keystrokes."""
        return self._recent.get((key, *self.connection.execute("SELECT generation FROM state")), derive)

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
        return config_problems(self.connection, self.buffers, self._shared.buffer_problems)

    def region_at(self, path: str, line: int) -> Region:
        """The innermost around the line; the file's own where it has no such line."""
        if (file := self._file(path)) and not self._has_regions_at_hand(file):
            return records.region_from_row(self._one_region(file, "? BETWEEN line AND end_line", line))
        regions = self.regions(path)
        return regions[
            self._recent.get((RegionIndex, file and file.hash), lambda: RegionIndex(regions)).ordinal_at(line)
        ]

    def _has_regions_at_hand(self, file: _File) -> bool:
        """Else one row is read, since a hover wants one of the hundreds that a manual has."""
        return file.id >= FIRST_UNSAVED_ID or self._recent.has((records.load_regions, file.hash))

    def _one_region(self, file: _File, condition: str, argument: object) -> Row:
        self.checkpoint()
        last = f"SELECT id FROM regions WHERE id BETWEEN ? AND ? AND {condition} ORDER BY id DESC LIMIT 1"
        query = f"SELECT {_REGION_FIELDS} FROM {_REGIONS} WHERE id = coalesce(({last}), ?1)"
        row: Row = self.connection.execute(query, (*records.id_range(file.id), argument)).fetchone()
        return row

    def context(self, path: str, region: Region) -> Context:
        if (file := self._file(path)) is None:
            raise KeyError(path)
        if self._has_regions_at_hand(file):
            return self.context_by_rowid(file.id << ORDINAL_BITS | self._ordinals(file).get(region.qualified_name, 0))
        row = self._one_region(file, "qualified_name = ?", region.qualified_name)
        return self._context(file.info, records.region_from_row(row), *row[-3:-1])

    def _ordinals(self, file: _File) -> dict[str, int]:
        """Each region's place in the file, by its qualified name."""

        def number() -> dict[str, int]:
            return {region.qualified_name: ordinal for ordinal, region in enumerate(self.regions(file.info.path))}

        return self._recent.get((Region, file.hash), number)

    def context_at(self, path: str, line: int) -> Context | None:
        """The innermost context around a line."""
        regions = self.regions(path)
        region = next((each for each in reversed(regions) if each.line <= line <= each.end_line), None)
        return self.context(path, region) if region else None

    def context_by_id(self, id: str) -> Context | None:
        if (parsed := parse_context_id(id)) is None:
            return None
        path, qualified_name = parsed
        ordinal = self._ordinals(file).get(qualified_name) if (file := self._file(path)) else None
        return None if ordinal is None else self.context(path, self.regions(path)[ordinal])

    def context_by_rowid(self, rowid: int) -> Context:
        """It reads one row, and not the file's text."""
        return self.contexts_by_rowids([rowid])[0]

    def contexts_by_rowids(self, rowids: Sequence[int]) -> list[Context]:
        """`context_by_rowid` for each, in two queries."""
        files = self.files_by_ids([rowid >> ORDINAL_BITS for rowid in rowids])
        rows = {row[-1]: row for row in self.select_facts(_REGION_FIELDS, _REGIONS, rowids)}
        return [
            self._context(file, records.region_from_row(rows[rowid]), *rows[rowid][-3:-1])
            for rowid, file in zip(rowids, files, strict=True)
        ]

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
