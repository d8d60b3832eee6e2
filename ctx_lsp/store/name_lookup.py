"""The files in which some words stand in a row. It stays quick where thousands do."""

import json

from ctx_lsp.model.files import Purpose
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot

_PATHS_BY_KIND = f"""
    SELECT type, format, purpose, json_group_array(path) FROM files
    WHERE id IN (SELECT rowid >> {ORDINAL_BITS} FROM contexts_fts WHERE contexts_fts MATCH ?)
    AND purpose NOT IN ('{Purpose.DATA}', '{Purpose.VENDORED}') GROUP BY 1, 2, 3"""


def paths_by_kind(snapshot: Snapshot, expression: str) -> dict[tuple[str, str, str], list[str]]:
    """The saved files that match an FTS5 expression, by type, format and purpose. Without data and vendored files.

    Buffers are left to the caller: scanning them for one name is cheaper than indexing them after each keystroke.
    """
    snapshot.checkpoint()
    rows = snapshot.connection.execute(_PATHS_BY_KIND, (expression,))
    return {(type, format, purpose): json.loads(paths) for type, format, purpose, paths in rows}
