"""Lays unsaved text over the index, and lets snapshots share the result while nothing changes."""

import sqlite3
from collections.abc import Mapping
from typing import Any

from ctx_lsp.config import Config
from ctx_lsp.indexing.scopes import assign_scopes
from ctx_lsp.indexing.tasks import Parsed
from ctx_lsp.model.past import Past
from ctx_lsp.store.remembered import forget_if_over
from ctx_lsp.store.snapshot import Shared
from ctx_lsp.store.unsaved import Unsaved
from ctx_lsp.store.writer import generation, stored_files, stored_hash, stored_scopes

MOST_REMEMBERED = 12_000
"""Results. Fewer save no more memory, and make hovers slower."""


class Views:
    def __init__(self) -> None:
        # Each is a key with its value, replaced as one, so that threads need no lock.
        self._view: tuple[Any, Shared] | None = None
        self._scopes: tuple[Any, dict[str, str]] | None = None

    def get(
        self, index: sqlite3.Connection, config: Config, unsaved: Mapping[str, Parsed], past: Past | None
    ) -> Shared:
        """Text that equals its indexed file masks nothing, so opening a file leaves every cached answer valid."""
        basis = generation(index), config
        masking = {path: unsaved[path] for path in sorted(unsaved) if stored_hash(index, path) != unsaved[path].hash}
        key = basis, past, {path: (parsed.hash, parsed.problem) for path, parsed in masking.items()}
        if (last := self._view) and last[0] == key:
            return last[1]
        stored = stored_files(index, masking)
        saved = {path: scope for path, (_, scope) in stored.items()}
        added = {path for path, parsed in masking.items() if parsed.record and path not in saved}
        hidden = {path for path in saved if not masking[path].record}
        changed = self._changed_scopes(index, basis, added, hidden) if added or hidden else {}
        scopes = saved | changed
        records = {
            path: record and record._replace(info=record.info._replace(scope=scopes[path]))
            for path, (record, _, _) in masking.items()
        }
        overlay = Unsaved(records, {path: each.hash for path, each in masking.items()})
        problems = {path: each.problem for path, each in masking.items() if each.problem}
        view = Shared(config, records, overlay, [id for id, _ in stored.values()], problems, changed, past)
        self._view = key, view
        return view

    def forget_if_large(self) -> None:
        """Most of what a long session has worked out concerns files that are closed by now."""
        if last := self._view:
            forget_if_over(last[1], MOST_REMEMBERED)

    def _changed_scopes(
        self, index: sqlite3.Connection, basis: tuple[int, Config], added: set[str], hidden: set[str]
    ) -> dict[str, str]:
        """A file that marks a component changes the scope of others by coming or going."""
        key = basis, added, hidden
        if not (last := self._scopes) or last[0] != key:
            saved = stored_scopes(index)
            scopes = assign_scopes((saved.keys() - hidden) | added, basis[1])
            last = self._scopes = key, {path: scope for path, scope in scopes.items() if saved.get(path) != scope}
        return last[1]
