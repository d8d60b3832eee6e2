"""One pass that makes the index equal to the files. Watch events only say where to look."""

import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import Changes, compare_commits, compare_files, compare_tree, is_storable, with_blobs
from ctx_lsp.indexing.discovery import Listing, list_work_tree
from ctx_lsp.indexing.ignore import Access, folders_above
from ctx_lsp.indexing.pool import Pool, is_small
from ctx_lsp.indexing.scopes import assign_scopes
from ctx_lsp.indexing.tasks import Task
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store.database import Database
from ctx_lsp.store.writer import Source, Writer, is_complete, stored_files, stored_sources

Progress = Callable[[int, int], None]
_COLD_COMMIT_SECONDS = 2.0


class Reconciler:
    """The caller holds the database's lock."""

    def __init__(self, root: Path, database: Database, pool: Pool, commit: str | None) -> None:
        self._root = root
        self._database = database
        self._pool = pool
        self._commit = commit
        self.listing: Listing | None = None
        """The work tree as it was last listed."""

    def run(self, config: Config, paths: Collection[str] | None, first: Collection[str], progress: Progress) -> bool:
        """Looks at and below `paths`, or everywhere. The files in `first` and their neighbours are read first."""
        with self._database.reading() as index:
            was_complete = is_complete(index)
            is_whole = paths is None or self._commit is not None
            changes = self._compare(index, config, None if is_whole else paths)
            files = stored_files(index, [task.source.path for task in changes.tasks])
            last_id = index.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0]
        near = {folder for path in first for folder in folders_above(path)}
        tasks = _numbered(sorted(changes.tasks, key=partial(_urgency, first=first, near=near)), files, last_id)
        with self._writer(is_small(tasks)) as writer:
            changed = self._write(writer, tasks, was_complete, progress)
            writer.set_namespace(config.namespace)
            writer.restamp(changes.touched)
            if is_whole and not was_complete:
                writer.mark_complete()
            if is_whole or any(not (task.is_stored and task.access) or task.source.problem for task in tasks):
                writer.set_scopes(repr(config.scopes), partial(assign_scopes, config=config))
            return writer.commit() or changed

    def _compare(self, index: sqlite3.Connection, config: Config, paths: Collection[str] | None) -> Changes:
        changes = Changes()
        stored = stored_sources(index, None if paths is None else filter(is_storable, paths))
        if self._commit:
            compare_tree(self._root, self._commit, stored, config, changes)
        else:
            compare_files(self._root, self._files(config, paths, stored, changes), stored, config, changes)
        if paths is None:
            compare_commits(self._root, self._commit or "HEAD", stored, config, changes)
        changes.remove_absent(stored)
        return changes

    def _files(
        self, config: Config, paths: Collection[str] | None, stored: dict[str, Source], changes: Changes
    ) -> dict[str, Access]:
        if paths is not None and self.listing:
            # A save concerns a listed file, and perhaps a temporary one that is gone again.
            listed = {path: self.listing.files[path] for path in paths if path in self.listing.files}
            others = [path for path in paths if path not in listed or os.path.isdir(self._root / path)]
            if not any(os.path.lexists(self._root / path) for path in others):
                return listed
        self.listing = list_work_tree(self._root, config)
        wanted = None if paths is None else tuple(f"{path}/" for path in paths)
        for folder, cause in self.listing.unreadable.items():
            if wanted is None or folder.startswith(wanted):
                changes.skip(folder, cause, stored)
        if wanted is None:
            return self.listing.files
        return {path: access for path, access in self.listing.files.items() if f"{path}/".startswith(wanted)}

    def _write(self, writer: Writer, tasks: list[Task], was_complete: bool, progress: Progress) -> bool:
        """Only a first build is seen before it is whole, so that answers come early and an interrupt loses little."""
        if not tasks:
            return False
        load = partial(with_blobs, self._root) if self._commit else list
        done, changed, committed = 0, False, time.monotonic()
        progress(done, len(tasks))
        with closing(self._pool.batches(tasks, load)) as batches:
            for count, parts in batches:
                for part in parts:
                    writer.apply(part)
                if not was_complete and time.monotonic() - committed > _COLD_COMMIT_SECONDS:
                    changed |= writer.commit()
                    committed = time.monotonic()
                done += count
                progress(done, len(tasks))
        return changed

    @contextmanager
    def _writer(self, is_little_work: bool) -> Iterator[Writer]:
        with closing(Writer(self._database.path)) as writer:
            yield writer


def _urgency(task: Task, first: Collection[str], near: set[str]) -> tuple[int, str]:
    path = task.source.path
    if path in first:
        return -1000, path
    shared = sum(folder in near for folder in folders_above(path)) if near else 0
    return (1 if path.startswith(COMMIT_PREFIX) else -shared), path


def _numbered(tasks: list[Task], files: dict[str, tuple[int, str]], last_id: int) -> list[Task]:
    """Ids rise in the order of writing, which is what FTS5 needs to be fast."""
    stored = [
        task._replace(file_id=files[task.source.path][0], scope=files[task.source.path][1], is_stored=True)
        for task in tasks
        if task.source.path in files
    ]
    new = [task for task in tasks if task.source.path not in files]
    numbered = [task._replace(file_id=id) for id, task in enumerate(new, last_id + 1)]
    return sorted(stored, key=lambda task: task.file_id) + numbered
