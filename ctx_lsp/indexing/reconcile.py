"""One pass that makes the index equal to the files. Watch events only say where to look."""

import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import (
    Changes,
    compare_commits,
    compare_files,
    compare_tree,
    shown_name,
    survey,
    with_blobs,
)
from ctx_lsp.indexing.discovery import Listing, list_work_tree
from ctx_lsp.indexing.ignore import access_to_path, folders_above
from ctx_lsp.indexing.order import in_chunks
from ctx_lsp.indexing.pool import Pool, Prepared, workers_for
from ctx_lsp.indexing.remote_writer import RemoteWriter
from ctx_lsp.indexing.scopes import assign_scopes
from ctx_lsp.indexing.tasks import Access
from ctx_lsp.indexing.workers import WorkerDied
from ctx_lsp.letter_case import spelled_as_on_disk
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store.database import Database
from ctx_lsp.store.erasing import Remains, erase_remains, remains
from ctx_lsp.store.writer import (
    Source,
    Writer,
    is_complete,
    last_file_id,
    stored_file_sources,
    stored_files,
    stored_readings,
    stored_sources,
)

Progress = Callable[[int, int], None]
_FIRST_COMMIT_SECONDS = 1.0
_MOST_SHARE_OF_COMMITS = 0.2
_MANY_FILES = 3_000
"""Fewer are compared by the time that a worker has started."""
_FEW_NEW_FILES = 4
"""Asking git about no more files than this is quicker than listing them all."""


class Reconciler:
    """The caller holds the database's lock."""

    def __init__(
        self, root: Path, database: Database, pool: Pool, commit: str | None, open_paths: Callable[[], Collection[str]]
    ) -> None:
        self._root = root
        self._database = database
        self._pool = pool
        self._commit = commit
        self._open_paths = open_paths
        self.listing: Listing | None = None
        """The work tree as it was last listed."""
        self.removed: set[str] = set()
        """The files that have left the index since this began, and may have come back."""
        self.has_remains = False
        """Whether the database's bytes may still hold text of a file that has left."""

    def run(self, config: Config, paths: Collection[str] | None, progress: Progress) -> None:
        """Looks at and below `paths`, or everywhere."""
        with closing(Writer(self._database.path)) as local:
            local.wait_for_turn()
            with self._database.reading() as index:
                was_complete = is_complete(index)
                paths = None if self._commit or (self._pool.serves_requests and not was_complete) else paths
                changes = self._compare(index, config, paths)
                tasks = changes.tasks
                self.removed.update(task.source.path for task in tasks if task.access is None)
                stored = stored_files(index, [task.source.path for task in tasks])
                # Each new commit pushes out an old one, which git still shows.
                readings = stored_readings(index, [path for path in stored if not path.startswith(COMMIT_PREFIX)])
                chunks = in_chunks(tasks, stored, last_file_id(index), self._open_paths)
            workers = workers_for(tasks)
            load = partial(with_blobs, self._root) if self._commit else list
            with (
                self._remote_or(local, workers > 0 and self._pool.serves_requests) as writer,
                closing(self._pool.batches(chunks, workers, load)) as batches,
            ):
                _write(writer, batches, len(tasks), was_complete, progress)
                writer.forget_departed(readings)
                writer.restamp(changes.touched)
                writer.set_namespace(config.namespace)
                if paths is None and not was_complete:
                    writer.mark_complete()
                if paths is None or writer.paths_changed():
                    writer.set_scopes(repr(config.scopes), partial(assign_scopes, config=config))
                writer.commit()
                writer.tidy()
            self.has_remains = remains(local.connection) is not Remains.NONE
        if self.has_remains and not self._pool.serves_requests:
            self.erase()

    def erase(self, gives_way: Callable[[], bool] = lambda: False) -> None:
        """It rewrites the whole database, so a server waits for a pause."""
        self.has_remains = not erase_remains(self._database.path, gives_way)

    def _compare(self, index: sqlite3.Connection, config: Config, paths: Collection[str] | None) -> Changes:
        if paths is not None:
            stored, changes = stored_sources(index, map(shown_name, paths)), Changes()
            files = self._single_files(config, paths)
            files = self._listed_files(config, paths, stored, changes) if files is None else files
            compare_files(self._root, files, stored, config, changes)
            changes.remove_absent(stored)
            return changes
        if self._commit:
            stored, changes = stored_file_sources(index), Changes()
            compare_tree(self._root, self._commit, stored, config, changes)
            changes.remove_absent(stored)
        else:
            self.listing, changes = self._survey(index, config)
        commits = stored_sources(index, [COMMIT_PREFIX.rstrip("/")])
        compare_commits(self._root, self._commit or "HEAD", commits, config, changes)
        changes.remove_absent(commits)
        return changes

    def _survey(self, index: sqlite3.Connection, config: Config) -> tuple[Listing, Changes]:
        """In a server's own process, each of thousands of system calls would wait for the interpreter."""
        is_remote = self._pool.serves_requests and last_file_id(index) > _MANY_FILES
        with self._pool.hire(int(is_remote)) as workers, suppress(WorkerDied):
            for worker in workers:
                listing, changes = worker.call("indexing.changes", "survey", self._root, self._database.path, config)
                return listing, changes
        return survey(self._root, self._database.path, config)

    def _single_files(self, config: Config, paths: Collection[str]) -> dict[str, Access] | None:
        """None where it takes a new listing. A save concerns one file, and perhaps a temporary one that is gone."""
        listing = self.listing or Listing()
        existing = [path for path in paths if os.path.lexists(self._root / path)]
        # After a rename that changes only the letter case, the old name may still open the file.
        existing = [path for path in existing if spelled_as_on_disk(self._root, path) == path]
        new = [path for path in existing if path not in listing.files]
        if len(new) > _FEW_NEW_FILES or any(os.path.isdir(self._root / path) for path in existing):
            return None
        for path in new:
            if access := access_to_path(self._root, path, config):
                listing.files[path] = access
            else:
                listing.ignored.add(path)
        return {path: listing.files[path] for path in existing if path in listing.files}

    def _listed_files(
        self, config: Config, paths: Collection[str], stored: Mapping[str, Source], changes: Changes
    ) -> dict[str, Access]:
        self.listing = listing = list_work_tree(self._root, config)
        folders = {f"{path}/" for path in paths}

        def is_wanted(path: str) -> bool:
            return not folders.isdisjoint(folders_above(f"{path}/"))

        for folder in filter(is_wanted, listing.unreadable):
            changes.skip(folder, listing.unreadable[folder], stored)
        return {path: access for path, access in listing.files.items() if is_wanted(path)}

    @contextmanager
    def _remote_or(self, local: Writer, is_remote: bool) -> Iterator[Writer | RemoteWriter]:
        with self._pool.hire(int(is_remote)) as workers:
            yield RemoteWriter(workers[0], self._database.path) if workers else local


def _write(
    writer: Writer | RemoteWriter,
    batches: Iterator[Prepared],
    total: int,
    was_complete: bool,
    progress: Progress,
) -> None:
    """Only a first build is seen before it is whole, so that answers come early and an interrupt does not lose all."""
    done, began = 0, time.monotonic()
    due, soonest = began + _FIRST_COMMIT_SECONDS, began
    if total:
        progress(done, total)
    for chunk, parts in batches:
        for part in parts:
            writer.apply(part)
        if any(task.is_awaited for task in chunk):
            due = min(due, soonest)
        if not was_complete and (now := time.monotonic()) >= due:
            writer.commit()
            # Each commit writes most pages of the lookup tables again, so they grow rarer unless someone waits.
            due = now + max(now - began, _FIRST_COMMIT_SECONDS)
            soonest = now + (time.monotonic() - now) / _MOST_SHARE_OF_COMMITS
        done += len(chunk)
        progress(done, total)
