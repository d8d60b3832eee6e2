"""The files in which some words stand in a row. It stays quick where thousands do."""

import json
from collections import defaultdict
from typing import NamedTuple

from ctx_lsp.model.files import Purpose
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MATCHING = f"id IN (SELECT rowid >> {ORDINAL_BITS} FROM contexts_fts WHERE contexts_fts MATCH ? AND shown(rowid))"
_PATHS_BY_KIND = f"""SELECT type, format, purpose, json_group_array(path) FROM files
    WHERE {_MATCHING} AND purpose NOT IN ('{Purpose.DATA}', '{Purpose.VENDORED}') GROUP BY 1, 2, 3"""
_PATHS = f"SELECT json_group_array(path) FROM files WHERE {_MATCHING} AND format != 'commit'"


class FileKind(NamedTuple):
    type: str
    format: str
    purpose: str


def paths_by_kind(snapshot: Snapshot, expression: str) -> dict[FileKind, list[str]]:
    """The sorted paths that match an FTS5 expression, with commits and without data and vendored files."""
    found: dict[FileKind, list[str]] = defaultdict(list)
    for *kind, paths in snapshot.select(_PATHS_BY_KIND, expression):
        found[FileKind(*kind)] += json.loads(paths)
    return {kind: sorted(paths) for kind, paths in sorted(found.items())}


@remembered
def files_matching(snapshot: Snapshot, expression: str) -> set[str]:
    """Those that may match. Each unsaved one does, since the check after a keystroke cannot wait for its words."""
    return {*json.loads(snapshot.select_saved(_PATHS, expression)[0][0]), *snapshot.unsaved_paths}
