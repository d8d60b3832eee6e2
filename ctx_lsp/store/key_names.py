"""All names of one kind, in one query. The saved and the unsaved come in parts of their own."""

import json
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.records import AMONG, FILE_COLUMNS, FILE_SHOWN, Row
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.writer import generation

T = TypeVar("T")
Parts = list[frozenset[str]]
LIVE_PURPOSES = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)
KEYED_FORMATS = ("dotenv", "dockerfile", "yaml", "json", "toml", "ini", "properties", "xml")
MOST_KEYS_OF_ANY_JSON = 60
SETTINGS_WORDS = "conf setting application bootstrap default param option values site".split()
_HAS_SUCH_A_WORD = " OR ".join(f"path LIKE '%{word}%'" for word in SETTINGS_WORDS)
_MAY_SET_KEYS = (
    f"files.type = '{ContextType.CONFIG}' AND {FILE_SHOWN} AND format IN {KEYED_FORMATS}"
    f" AND (purpose IN {tuple(map(str, LIVE_PURPOSES))} OR purpose = '{Purpose.EXAMPLE}' AND format = 'dotenv')"
    f" AND (format NOT IN ('json', 'xml') OR {_HAS_SUCH_A_WORD}"
    f" OR format = 'json' AND (files.id << {ORDINAL_BITS}) + {MOST_KEYS_OF_ANY_JSON} NOT IN (SELECT id FROM claims))"
)
# The `+` before a column keeps SQLite from building an index of all claims by it.
_IN_FILES = (
    "SELECT group_concat(name, char(10)) FROM files CROSS JOIN claims"
    f" ON claims.id BETWEEN files.id << {ORDINAL_BITS} AND ((files.id + 1) << {ORDINAL_BITS}) - 1 WHERE "
)
_ON_A_SHELF = (
    "SELECT group_concat({}, char(10)) FROM claim_terms CROSS JOIN claims USING (id)"
    " WHERE term > ?1 AND term < ?1 || char(1114111) AND shown(claims.id)"
)

_LIVE_CODE = f"""SELECT {FILE_COLUMNS} FROM files
    WHERE id IN (SELECT rowid >> {ORDINAL_BITS} FROM contexts_fts WHERE contexts_fts MATCH ? AND shown(rowid))
    AND format {AMONG} AND purpose IN {tuple(map(str, LIVE_PURPOSES))}"""


def kept_while_typing(snapshot: Snapshot, key: Hashable, work_out: Callable[[], T]) -> T:
    """For what follows from the saved files that have no buffer, so that a keystroke need not work it out again."""
    kept = _kept(snapshot)
    if key not in kept:
        kept[key] = work_out()
    result: T = kept[key]
    return result


@remembered
def _kept(snapshot: Snapshot) -> dict[Hashable, Any]:
    return _kept_for(generation(snapshot.connection), tuple(snapshot.buffers), snapshot.config.idioms)


@lru_cache(maxsize=2)
def _kept_for(*_: Hashable) -> dict[Hashable, Any]:
    return {}


def _parts(snapshot: Snapshot, query: str, *arguments: str) -> Parts:
    def parts(select: Callable[..., list[Row]]) -> Parts:
        return [frozenset(names.split("\n")) for (names,) in select(query, *arguments) if names]

    return kept_while_typing(snapshot, (query, arguments), lambda: parts(snapshot.select_saved)) + parts(
        snapshot.select_unsaved
    )


def files_that_may_set_keys(snapshot: Snapshot) -> list[FileInfo]:
    return sorted(
        map(snapshot.file_from_row, snapshot.select(f"SELECT {FILE_COLUMNS} FROM files WHERE {_MAY_SET_KEYS}"))
    )


@remembered
def names_set(snapshot: Snapshot) -> Parts:
    """Without the keys around them."""
    return _parts(snapshot, f"{_IN_FILES} {_MAY_SET_KEYS} AND +form = '{Form.ENTRY}'")


@remembered
def keys_read(snapshot: Snapshot) -> Parts:
    """Also those that a constant holds. Of a chart's values, the whole key."""
    key = """iif(qualifiers LIKE '[".Values"%', json_extract(aliases, '$[0]'), name)"""
    reads = _ON_A_SHELF.format(key) + f" AND traits & {Trait.INDIRECT} = 0"
    held = _ON_A_SHELF.format("trim(value, '\"''')") + " AND value NOT LIKE '% %'"
    return _parts(snapshot, reads, Shelf.READ) + _parts(snapshot, held, Shelf.KEY_HOLDER)


@remembered
def variables_documented(snapshot: Snapshot) -> Parts:
    docs = f"files.type = '{ContextType.DOCUMENTATION}' AND purpose = '{Purpose.MAIN}' AND {FILE_SHOWN}"
    return _parts(snapshot, f"{_IN_FILES} {docs} AND +form = '{Form.DOCUMENTED}' AND name NOT GLOB '*[^A-Z0-9_]*'")


@remembered
def options_declared(snapshot: Snapshot) -> Parts:
    """The project's own Kconfig symbols, without `CONFIG_`."""
    own = f"format = 'kconfig' AND purpose IN {tuple(map(str, LIVE_PURPOSES))} AND {FILE_SHOWN}"
    return _parts(snapshot, f"{_IN_FILES} {own} AND +form = '{Form.DECLARED}'")


@remembered
def cores_read(snapshot: Snapshot) -> Parts:
    """The `SettingName.core` of each read, backwards."""
    terms = (
        "SELECT group_concat(substr(term, 2), char(10)) FROM claim_terms WHERE term > ?1 AND term < ?1 || char(1114111)"
    )
    return _parts(snapshot, f"{terms} AND shown(id)", Shelf.READ)


def live_code_matching(snapshot: Snapshot, expression: str, languages: Collection[str]) -> list[FileInfo]:
    """The saved files that match an FTS5 expression. Without tests, samples and vendored code."""
    return sorted(
        map(snapshot.file_from_row, snapshot.select_saved(_LIVE_CODE, expression, json.dumps(list(languages))))
    )


def unsaved_files(snapshot: Snapshot) -> list[FileInfo]:
    """Each may match any expression, since a check cannot wait for its words."""
    return list(filter(None, map(snapshot.file, sorted(snapshot.unsaved_paths))))


@remembered
def sections_read(snapshot: Snapshot) -> Parts:
    """Each read's name after its innermost qualifier and a tab. That may be a section, or only a function."""
    return _parts(snapshot, _ON_A_SHELF.format("json_extract(qualifiers, '$[#-1]') || char(9) || name"), Shelf.READ)
