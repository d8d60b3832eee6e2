"""Reads the full-text index: where words occur, how often, and how long the texts are.

Expressions are in FTS5's syntax. Lists of ids travel as one string, which is several times faster than rows.
"""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.store import records
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.fulltext import divide_lines
from ctx_lsp.store.records import AMONG, FILE_SHOWN
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import words

_MATCHING = "FROM contexts_fts WHERE contexts_fts MATCH ? AND shown(rowid)"
_INNER_EXTENTS = """
    SELECT line, end_line FROM regions WHERE id > ?1 AND shown(id) AND id <= coalesce(
        (SELECT id - 1 FROM regions WHERE id > ?1 AND id <= ?2 AND line > ?3 ORDER BY id LIMIT 1), ?2
    ) ORDER BY id"""
"""Of the regions that follow one in its file, and start by its last line."""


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
    query = "SELECT total(length(of_contexts)) / 2, total(length) FROM file_lengths WHERE shown(id)"
    contexts, length = map(sum, zip(*snapshot.select(query), strict=True))
    return Totals(int(contexts), max(length, 1) / max(contexts, 1))


@remembered
def saved_files(snapshot: Snapshot) -> dict[int, SavedFile]:
    rows = snapshot.select(
        "SELECT files.id, path, type, purpose, scope, length"
        f" FROM file_lengths JOIN files ON files.id = file_lengths.id >> {ORDINAL_BITS} WHERE {FILE_SHOWN}"
    )
    return {
        id: SavedFile(path, type, purpose, snapshot.scope_of(path, scope), length)
        for id, path, type, purpose, scope, length in rows
    }


def saved_contexts(snapshot: Snapshot, rowids: Iterable[int]) -> list[SavedContext]:
    rows = snapshot.select(
        "SELECT regions.id, files.path, iif(regions.type = '', files.type, regions.type), purpose, scope, kind, name,"
        " end_line - name_line + 1,"
        f" substr(of_contexts, regions.id % {1 << ORDINAL_BITS} * 2 + 1, 2), qualified_name"
        " FROM json_each(?) AS wanted CROSS JOIN regions ON regions.id = wanted.value"
        f" CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" CROSS JOIN file_lengths ON file_lengths.id = files.id << {ORDINAL_BITS} WHERE {FILE_SHOWN}",
        json.dumps(sorted(rowids)),
    )
    contexts = []
    for id, path, type, purpose, scope, kind, name, lines, length, qualified_name in rows:
        sizes = lines, int.from_bytes(length), _count_words(name)
        place = id, path, type, purpose, snapshot.scope_of(path, scope)
        contexts.append(SavedContext(*place, kind, name, *sizes, qualified_name))
    return contexts


def saved_text(snapshot: Snapshot, context: SavedContext) -> SavedText:
    lines = snapshot.lines(context.path)
    ((first, last, name_line),) = snapshot.select_facts("line, end_line, name_line", "regions", [context.rowid])
    inner = snapshot.select(_INNER_EXTENTS, context.rowid, records.id_range(file_of(context.rowid))[1], last)
    parts = divide_lines([(first, last), *inner])[0]
    own = [numbered for part in parts for numbered in enumerate(lines[part], part.start + 1)]
    name_line = min(name_line, len(lines))
    return SavedText((name_line, lines[name_line - 1]), own)


def declared(snapshot: Snapshot, key: str, limit: int) -> list[Declaration]:
    """In code without a grammar; types first."""
    rows = snapshot.select(
        "SELECT kind, purpose != 'main', path, declarations.id, name FROM declarations"
        f" JOIN files ON files.id = declarations.id >> {ORDINAL_BITS}"
        f" WHERE key = ? AND {FILE_SHOWN} ORDER BY 1 DESC, 2, 3, 4, 5 LIMIT ?",
        key,
        limit,
    )
    in_order = sorted(sorted(rows, key=lambda row: row[1:]), key=lambda row: row[0], reverse=True)
    return [Declaration(rowid, name, kind) for kind, _, _, rowid, name in in_order[:limit]]


def occurs(snapshot: Snapshot, expression: str) -> bool:
    return bool(snapshot.select(f"SELECT 1 {_MATCHING} LIMIT 1", expression))


def count(snapshot: Snapshot, expression: str, limit: int) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 {_MATCHING} LIMIT ?)"
    return min(sum(_numbers(snapshot, query, expression, limit)), limit)


def matching(snapshot: Snapshot, expression: str) -> list[int]:
    """The rowids, ascending."""
    return sorted(_numbers(snapshot, f"SELECT group_concat(rowid) {_MATCHING}", expression))


def occurrences(snapshot: Snapshot, word: str, files: Collection[int]) -> list[int]:
    """The rowid of each context in `files`, as often as its own lines hold the word."""
    query = (
        "SELECT group_concat(doc) FROM word_places"
        f" WHERE term = ? AND doc >> {ORDINAL_BITS} {AMONG} AND col = 'body' AND shown(doc)"
    )
    return _numbers(snapshot, query, stem(word), json.dumps(list(files)))


def contexts_of_types(snapshot: Snapshot, types: Collection[str], among: Collection[int] | None) -> list[int]:
    query = (
        f"SELECT group_concat(regions.id) FROM regions CROSS JOIN files ON files.id = regions.id >> {ORDINAL_BITS}"
        f" WHERE iif(regions.type = '', files.type, regions.type) {AMONG} AND {FILE_SHOWN}"
    )
    if among is None:
        return _numbers(snapshot, query, json.dumps(list(types)))
    return _numbers(snapshot, f"{query} AND regions.id {AMONG}", json.dumps(list(types)), json.dumps(list(among)))


def contexts_tagged(snapshot: Snapshot, tag: str) -> list[int]:
    """A closing `*` makes `tag` a prefix."""
    part = "substr(tag, 1, length(?1))" if tag.endswith("*") else "tag"
    query = f"SELECT group_concat(number) FROM context_tags WHERE {part} = ?1 COLLATE NOCASE AND shown(number)"
    return _numbers(snapshot, query, tag.rstrip("*"))


@lru_cache(maxsize=4096)
def _count_words(name: str) -> int:
    return len(words(name))


def _numbers(snapshot: Snapshot, query: str, *arguments: object) -> list[int]:
    listed = [str(part) for (part,) in snapshot.select(query, *arguments) if part is not None]
    numbers: list[int] = json.loads(f"[{','.join(listed)}]")
    return numbers
