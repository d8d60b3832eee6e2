"""Reads the full-text index: where words occur, how often, and how long the texts are.

Expressions are in FTS5's syntax. Lists of ids travel as one string, which is several times faster than rows.
"""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ctx_lsp.store import records
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.fulltext import divide_lines
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import words

_IN_LIST = "IN (SELECT value FROM json_each(?))"
_MATCHING = "FROM contexts_fts WHERE contexts_fts MATCH ?"


class Totals(NamedTuple):
    contexts: int
    mean_length: float
    """Of a context's own lines, in characters without spaces, as all lengths are."""


class SavedFile(NamedTuple):
    path: str
    type: str
    purpose: str
    scope: str
    length: int


class SavedContext(NamedTuple):
    rowid: int
    path: str
    type: str
    purpose: str
    scope: str
    kind: str
    name: str
    lines: int
    length: int
    name_length: int
    """In words."""
    qualified_name: str = ""


class Declaration(NamedTuple):
    rowid: int
    name: str
    kind: str


class SavedText(NamedTuple):
    """Lines, each after its number."""

    name_line: tuple[int, str]
    own_lines: list[tuple[int, str]]


def file_of(rowid: int) -> int:
    return rowid >> ORDINAL_BITS


def ordinal_of(rowid: int) -> int:
    return rowid & ((1 << ORDINAL_BITS) - 1)


@remembered
def totals(snapshot: Snapshot) -> Totals:
    query = "SELECT total(length(of_contexts)) / 2, total(length) FROM file_lengths"
    contexts, length = snapshot.connection.execute(query).fetchone()
    return Totals(int(contexts), max(length, 1) / max(contexts, 1))


def saved_files(snapshot: Snapshot) -> dict[int, SavedFile]:
    if (files := snapshot.memo.get(saved_files)) is None:
        rows = snapshot.connection.execute(
            "SELECT files.id, path, type, purpose, scope, length"
            f" FROM file_lengths JOIN files ON files.id = file_lengths.id >> {ORDINAL_BITS}"
        )
        files = snapshot.memo[saved_files] = {row[0]: SavedFile._make(row[1:]) for row in rows}
    return files


def saved_contexts(snapshot: Snapshot, rowids: Iterable[int]) -> list[SavedContext]:
    """Without those of files that a buffer hides."""
    rows = snapshot.connection.execute(
        "SELECT regions.id, files.path, iif(regions.type = '', files.type, regions.type), purpose, scope, kind, name,"
        " end_line - name_line + 1,"
        f" substr(of_contexts, regions.id % {1 << ORDINAL_BITS} * 2 + 1, 2), qualified_name"
        " FROM json_each(?) AS wanted CROSS JOIN regions ON regions.id = wanted.value"
        f" CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" CROSS JOIN file_lengths ON file_lengths.id = files.id << {ORDINAL_BITS}",
        (json.dumps(sorted(rowids)),),
    )
    return [
        SavedContext._make((*row[:8], int.from_bytes(row[8]), _count_words(row[6]), row[9]))
        for row in rows
        if snapshot.buffers.get(row[1], True)
    ]


def saved_text(snapshot: Snapshot, context: SavedContext) -> SavedText:
    """As the index holds it, also when a buffer masks the file."""
    file_id = file_of(context.rowid)
    is_masked = context.path in snapshot.buffers
    lines = records.load_text(snapshot.connection, file_id).split("\n") if is_masked else snapshot.lines(context.path)
    rows = snapshot.connection.execute(
        "SELECT line, end_line, name_line FROM regions WHERE id BETWEEN ? AND ? ORDER BY id",
        (context.rowid, records.id_range(file_id)[1]),
    )
    first, last, name_line = rows.fetchone()
    inner = [(line, end_line) for line, end_line, _ in takewhile(lambda row: row[0] <= last, rows)]
    rows.close()
    parts = divide_lines([(first, last), *inner])[0]
    own = [numbered for part in parts for numbered in enumerate(lines[part], part.start + 1)]
    name_line = min(name_line, len(lines))
    return SavedText((name_line, lines[name_line - 1]), own)


def declared(snapshot: Snapshot, key: str, limit: int) -> list[Declaration]:
    """In code without a grammar; types first."""
    rows = snapshot.connection.execute(
        "SELECT declarations.id, name, kind FROM declarations"
        f" JOIN files ON files.id = declarations.id >> {ORDINAL_BITS}"
        " WHERE key = ? ORDER BY kind DESC, purpose != 'main', path, declarations.id, name LIMIT ?",
        (key, limit),
    )
    return [Declaration._make(row) for row in rows]


def occurs(snapshot: Snapshot, expression: str) -> bool:
    return snapshot.connection.execute(f"SELECT 1 {_MATCHING} LIMIT 1", (expression,)).fetchone() is not None


def count(snapshot: Snapshot, expression: str, limit: int) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 {_MATCHING} LIMIT ?)"
    return int(snapshot.connection.execute(query, (expression, limit)).fetchone()[0])


def matching(snapshot: Snapshot, expression: str) -> list[int]:
    """The rowids, ascending."""
    return sorted(_numbers(snapshot, f"SELECT group_concat(rowid) {_MATCHING}", expression))


def few_matching(snapshot: Snapshot, expression: str, most: int, files: Collection[int] | None) -> list[int] | None:
    """The rowids in `files`, or anywhere; None as soon as there are more than `most`."""
    among, arguments = "", []
    if files is not None:
        among = f" AND rowid BETWEEN ? AND ? AND rowid >> {ORDINAL_BITS} {_IN_LIST}"
        first, last = records.id_range(min(files, default=0))[0], records.id_range(max(files, default=0))[1]
        arguments = [first, last, json.dumps(list(files))]
    query = f"SELECT group_concat(rowid) FROM (SELECT rowid {_MATCHING}{among} LIMIT ?)"
    rowids = _numbers(snapshot, query, expression, *arguments, most + 1)
    return rowids if len(rowids) <= most else None


def occurrences(snapshot: Snapshot, word: str, files: Collection[int]) -> list[int]:
    """The rowid of each context in `files`, as often as its own lines hold the word."""
    query = (
        "SELECT group_concat(doc) FROM word_places"
        f" WHERE term = ? AND doc >> {ORDINAL_BITS} {_IN_LIST} AND col = 'body'"
    )
    return _numbers(snapshot, query, stem(word), json.dumps(list(files)))


def files_below(snapshot: Snapshot, folder: str, limit: int) -> list[int]:
    query = "SELECT group_concat(id) FROM (SELECT id FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' LIMIT ?2)"
    return _numbers(snapshot, query, folder, limit)


def contexts_of_types(snapshot: Snapshot, types: Collection[str], among: Collection[int] | None) -> list[int]:
    query = (
        f"SELECT group_concat(regions.id) FROM regions CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" WHERE iif(regions.type = '', files.type, regions.type) {_IN_LIST}"
    )
    if among is None:
        return _numbers(snapshot, query, json.dumps(list(types)))
    return _numbers(snapshot, f"{query} AND regions.id {_IN_LIST}", json.dumps(list(types)), json.dumps(list(among)))


def contexts_tagged(snapshot: Snapshot, tag: str) -> list[int]:
    return _numbers(snapshot, "SELECT group_concat(number) FROM context_tags WHERE tag = ? COLLATE NOCASE", tag)


@lru_cache(maxsize=4096)
def _count_words(name: str) -> int:
    return len(words(name))


def _numbers(snapshot: Snapshot, query: str, *arguments: object) -> list[int]:
    (listed,) = snapshot.connection.execute(query, arguments).fetchone()
    numbers: list[int] = json.loads(f"[{listed or ''}]")
    return numbers
