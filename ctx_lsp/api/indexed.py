"""The Python API. Each query imports its analysis on first use, so that a command loads only what it runs."""

import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from ctx_lsp import wire
from ctx_lsp.api.paths import StrPath, existing_path, required_path, resolve_root
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Lack
from ctx_lsp.store.connection import DamagedIndex
from ctx_lsp.wire.environment_shapes import EnvironmentsJson, ValuesJson
from ctx_lsp.wire.shapes import CheckJson, PackJson, SearchJson, SettingJson, SettingsJson, SurroundingsJson
from ctx_lsp.workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")
_Query = Callable[Concatenate["IndexedWorkspace", P], T]


def open_workspace(root: StrPath | None = None, *, revision: str | None = None) -> "IndexedWorkspace":
    """Opens the index of `root`, by default the enclosing git work tree, and brings it up to date.

    With `revision`, the answers are those of that git commit.
    """
    workspace = Workspace(resolve_root(root), revision)
    try:
        workspace.refresh()
    except BaseException:
        workspace.close()
        raise
    return IndexedWorkspace(workspace)


def _rebuilding_if_damaged(query: _Query[P, T]) -> _Query[P, T]:
    @wraps(query)
    def ask(workspace: "IndexedWorkspace", /, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            return query(workspace, *arguments, **options)
        except DamagedIndex:
            workspace.refresh()
            return query(workspace, *arguments, **options)

    return ask


class IndexedWorkspace:
    """Answers from the index as it was last refreshed. Made by `open_workspace`; safe to share between threads."""

    def __init__(self, workspace: Workspace, folder: Path | None = None) -> None:
        self._workspace = workspace
        self._folder = folder

    @property
    def root(self) -> Path:
        return self._workspace.root

    def refresh(self) -> None:
        """Takes in what changed on disk."""
        self._workspace.refresh()

    @_rebuilding_if_damaged
    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        types: Iterable[str] = (),
        scope: str | None = None,
        tag: str | None = None,
        path: str | None = None,
        explain: bool = False,
    ) -> SearchJson:
        """Ranked contexts. Any text within the length limit is a valid query."""
        from ctx_lsp.analysis.search.engine import search

        _require_at_least(1, "limit", limit)
        wanted = tuple(_context_type(name) for name in ([types] if isinstance(types, str) else types))
        with self._workspace.snapshot() as snapshot:
            result = search(snapshot, query, limit=limit, types=wanted, scope=scope, tag=tag, path=path)
        return wire.search_json(result, explain)

    @_rebuilding_if_damaged
    def related(self, target: StrPath, *, depth: int = 0, all: bool = False) -> SurroundingsJson:
        """What is related to `PATH`, `PATH:LINE[:COLUMN]`, an id or a name; with a `depth`, also the graph.

        With `all`, the results hold every file that names it.
        """
        from ctx_lsp.api.targets import surroundings

        _require_at_least(0, "depth", depth)
        with self._workspace.snapshot() as snapshot:
            return surroundings(snapshot, os.fspath(target), depth, self._folder, all)

    @_rebuilding_if_damaged
    def setting(self, name: str, *, near: StrPath | None = None) -> SettingJson | None:
        """All that is known of one key. The file `near` chooses among settings of the same name."""
        from ctx_lsp.analysis.catalog.queries import setting_named
        from ctx_lsp.analysis.related.subjects import subject_named

        path = None if near is None else required_path(self.root, near, self._folder)
        with self._workspace.snapshot() as snapshot:
            # A constant with a common name, such as TIMEOUT_MS, is a setting only as seen from its own file.
            setting = setting_named(snapshot, name.strip(), path) or subject_named(snapshot, name.strip()).setting
        return wire.setting_json(setting) if setting else None

    @_rebuilding_if_damaged
    def settings(self, *, unread: bool = False, unset: bool = False, undocumented: bool = False) -> SettingsJson:
        """The project's keys. Each option narrows the list."""
        from ctx_lsp.analysis.keys.inventory import inventory

        asked = {Lack.UNREAD: unread, Lack.UNSET: unset, Lack.UNDOCUMENTED: undocumented}
        lacks = frozenset(lack for lack, is_asked in asked.items() if is_asked)
        with self._workspace.snapshot() as snapshot:
            return wire.settings_json(inventory(snapshot, lacks), lacks)

    @_rebuilding_if_damaged
    def values(self, name: str, *, environment: str | None = None, near: StrPath | None = None) -> ValuesJson:
        """The value in force in each environment, or in one. The file `near` chooses among several applications."""
        from ctx_lsp.api.environments import values

        path = None if near is None else required_path(self.root, near, self._folder)
        with self._workspace.snapshot() as snapshot:
            return values(snapshot, name.strip(), environment, path)

    @_rebuilding_if_damaged
    def environments(self, *compared: str) -> EnvironmentsJson:
        """All environments. With two or more names, the settings that differ; with one, all its settings."""
        from ctx_lsp.api.environments import environments

        with self._workspace.snapshot() as snapshot:
            return environments(snapshot, compared)

    @_rebuilding_if_damaged
    def check(
        self,
        *paths: StrPath,
        staged: bool = False,
        since: str | None = None,
        baseline: StrPath | None = None,
        fixes: bool = True,
    ) -> CheckJson:
        """The conflicts that touch `paths`, or all. `staged`, `since` and `baseline` leave out those that are not new.

        Without `fixes`, none are tried or listed, which is quicker.
        """
        from ctx_lsp.analysis.baseline import compare
        from ctx_lsp.api import checking
        from ctx_lsp.api.baseline_file import read_baseline

        if staged and since is not None:
            raise UserError("staged and since each say what is new; give one of them")
        accepted = None if baseline is None else read_baseline(Path(baseline))
        places = [existing_path(self._workspace, path, self._folder) for path in paths]
        if staged:
            outcome = checking.check_staged(self._workspace, places)
        elif since is not None:
            outcome = checking.check_since(self._workspace, since, places)
        else:
            outcome = checking.check_work_tree(self._workspace, places)
        if accepted is None:
            return checking.report(outcome, fixes)
        new, expired = compare(outcome.findings, accepted, lambda path: os.path.exists(self.root / path))
        report = checking.report(outcome._replace(findings=new), fixes)
        report["known"] = len(outcome.findings) - len(new)
        if not (places or staged or since):
            report["expired"] = expired
        return report

    @_rebuilding_if_damaged
    def pack(self, question: str, *, budget: int = 2000) -> PackJson:
        """The best source passages for a question, within `budget` estimated tokens."""
        from ctx_lsp.analysis.pack import pack

        _require_at_least(1, "budget", budget)
        with self._workspace.snapshot() as snapshot:
            packed = pack(snapshot, question, budget)
        return {**wire.pack_json(packed), "markdown": packed.markdown}

    @_rebuilding_if_damaged
    def read(self, id: str) -> str:
        """The text of a context, as indexed: with its secrets masked."""
        from ctx_lsp.api.targets import text_with_id

        with self._workspace.snapshot() as snapshot:
            return text_with_id(snapshot, id)

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _context_type(name: str) -> str:
    from ctx_lsp.analysis.search.restrictions import TYPE_NAMES

    if (type := TYPE_NAMES.get(name.strip().lower())) is None:
        raise UserError(f"there is no context type {name!r}; choose from {', '.join(ContextType)}")
    return type.value


def _require_at_least(least: int, name: str, value: int) -> None:
    if value < least:
        raise UserError(f"{name} is {value}; give {least} or more")
