"""One root with its index, its settings and its unsaved buffers. Every front end starts here."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import Self

from ctx_lsp.config import CONFIG_FILES, Config, load_config
from ctx_lsp.indexing.background import Background, Listener
from ctx_lsp.indexing.buffers import Buffers
from ctx_lsp.indexing.changes import resolve_revision
from ctx_lsp.indexing.history import GitHistory
from ctx_lsp.indexing.ignore import FOLDER_MARKERS, access_to_path
from ctx_lsp.indexing.past import Pasts
from ctx_lsp.indexing.pool import Pool
from ctx_lsp.indexing.reconcile import Progress, Reconciler
from ctx_lsp.indexing.rereading import reread_in
from ctx_lsp.indexing.spreading import gather
from ctx_lsp.indexing.tasks import Access, Parsed
from ctx_lsp.indexing.tracked import parse_tracked
from ctx_lsp.indexing.views import Views
from ctx_lsp.indexing.workers import Closed
from ctx_lsp.letter_case import resolved
from ctx_lsp.model.cancelling import Cancelled, Checkpoint
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import Problem
from ctx_lsp.model.history import History
from ctx_lsp.model.past import Past
from ctx_lsp.model.status import Status
from ctx_lsp.store import status
from ctx_lsp.store.connection import DamagedIndex, is_damage, is_interrupt, is_unwritable, unwritable
from ctx_lsp.store.database import Database
from ctx_lsp.store.location import index_folder, mark_used, prune_beside
from ctx_lsp.store.recent import ROOM_OF_A_COMMAND, ROOM_OF_A_SERVER, Recent
from ctx_lsp.store.requirements import require_capable_sqlite
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.writer import generation

_log = logging.getLogger(__name__)
_RETRIES = 2
_RULE_FILES = (".gitignore", *FOLDER_MARKERS)


def find_root(start: Path) -> Path:
    """The enclosing git work tree, else `start` itself."""
    start = resolved(start)
    return next((folder for folder in (start, *start.parents) if os.path.exists(folder / ".git")), start)


class Workspace:
    """Safe to use from several threads. With `revision`, it indexes that git tree instead of the work tree."""

    def __init__(self, root: Path | str, revision: str | None = None) -> None:
        self.root = resolved(root)
        if not self.root.is_dir():
            raise UserError(f"{root} is not a folder; name the project's root")
        require_capable_sqlite()
        commit = None if revision is None else resolve_revision(self.root, revision)
        folder = index_folder(self.root)
        self._is_temporary = commit is not None
        self._database = Database(folder.with_name(f"{folder.name}.{os.urandom(4).hex()}") if commit else folder)
        self._pool = Pool(self.root, self._database.path, facts_from=Database(folder).path)
        self._buffers = Buffers(self._database, self._pool, self._access_to, lambda path: self.config.format_of(path))
        self._reconciler = Reconciler(self.root, self._database, self._pool, commit, self._buffers.paths)
        self._generation: int | None = None
        self._recent = Recent(ROOM_OF_A_COMMAND)
        self._views = Views()
        self._pasts = Pasts(self.root, self._report)
        self._background: Background | None = None
        self._listener: Listener | None = None
        self._is_closed = False
        self._refreshing = threading.Lock()
        self.config = Config()
        self._config_problem = ""
        with suppress(UserError):
            self.config = load_config(self.root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def refresh(self, paths: Iterable[str | Path] | None = None, progress: Progress | None = None) -> bool:
        """Brings the index up to date, or only the files at and below `paths`. Returns whether anything changed."""
        with self._refreshing:
            wanted = None if paths is None else self._relative(paths)
            reconfigured = (wanted is None or not wanted.isdisjoint(CONFIG_FILES)) and self._reload_config()
            if reconfigured or (wanted and any(os.path.basename(path) in (".", *_RULE_FILES) for path in wanted)):
                wanted = None
            changed = self._reconcile(wanted, progress or (lambda done, total: None))
            has_moved = not self._is_temporary and self._pasts.follow(self.config, wanted, changed or reconfigured)
            return (wanted is None and self._buffers.review()) or changed or reconfigured or has_moved

    def _relative(self, paths: Iterable[str | Path]) -> set[str]:
        inside = (PurePath(os.path.normpath(self.root / path)) for path in paths)
        return {path.relative_to(self.root).as_posix() for path in inside if path.is_relative_to(self.root)}

    def _reload_config(self) -> bool:
        """A server goes on with the last settings that worked, since the file may be half typed.

        Returns whether they changed, broke or were mended.
        """
        try:
            config = load_config(self.root)
        except UserError as error:
            if self._listener is None:
                raise
            if str(error) == self._config_problem:
                return False
            self._config_problem = str(error)
            self._notice(self._config_problem)
            return True
        if config == self.config and not self._config_problem:
            return False
        self.config, self._config_problem = config, ""
        return True

    def _reconcile(self, paths: set[str] | None, progress: Progress, retries: int = _RETRIES) -> bool:
        """Starts again when the database turns out damaged, or is deleted meanwhile."""
        with self._database.locked(self._raise_if_closed):
            self._database.create_if_missing()
            identity = self._database.identity()
            try:
                changed = self._run_pass(paths, progress)
                if self._database.identity() == identity or not retries:
                    return changed
            except Exception as error:
                if retries and is_damage(error):
                    self._discard_damaged(identity)
                elif not retries or self._database.identity() == identity:
                    if is_unwritable(error):
                        raise unwritable(self._database.path.parent, error) from error
                    raise
        return self._reconcile(None, progress, retries - 1)

    def _run_pass(self, paths: set[str] | None, progress: Progress) -> bool:
        """What another process has written since the last pass counts as a change too."""
        self._raise_if_closed()
        if self._generation is None:
            prune_beside(self._database.path.parent)
            self._database.check_if_small()
            self._generation = self._stored_generation()
        self._reconciler.run(self.config, paths, progress)
        before, self._generation = self._generation, self._stored_generation()
        if before != self._generation:
            mark_used(self._database.path.parent)
        return before != self._generation

    def _erase(self, gives_way: Callable[[], bool]) -> None:
        with self._refreshing, self._database.locked(self._raise_if_closed):
            identity = self._database.identity()
            try:
                self._reconciler.erase(gives_way)
            except sqlite3.Error as error:
                if is_damage(error):
                    self._discard_damaged(identity)
                elif self._database.identity() is not None:
                    raise unwritable(self._database.path.parent, error) from error
                self.hint([self.root])

    def _stored_generation(self) -> int:
        with self._database.reading() as index:
            return generation(index)

    def _raise_if_closed(self) -> None:
        if self._is_closed:
            raise Closed

    def _discard_damaged(self, identity: int | None) -> None:
        if self._database.discard(identity):
            self._notice("the index was damaged, and is being rebuilt")

    def _notice(self, message: str) -> None:
        if self._listener:
            self._listener.notice(message)
        else:
            _log.warning("ctx-lsp: %s", message)

    def troubles(self) -> list[str]:
        """Those of the listener's notices that still hold."""
        return list(filter(None, (self._config_problem, *(self._background.troubles if self._background else ()))))

    def _report(self, problem: Problem) -> None:
        if self._listener:  # A command lists it with its findings.
            self._listener.notice(problem.message)

    def start(self, listener: Listener) -> None:
        """Builds the index in the background, then keeps it current."""
        self._listener = listener
        self._pool.serves_requests = True
        self._recent = Recent(ROOM_OF_A_SERVER)
        self._background = Background(self.root, listener, self.refresh, self._erase, self._reconciler)
        self._background.start()

    def hint(self, paths: Iterable[str | Path]) -> None:
        """Says that these may have changed. It has an effect only after `start`."""
        if self._background:
            self._background.hint(self._relative(paths))

    def rebuild(self) -> None:
        """Discards the index and reads every file again: in the background after `start`, else now."""
        with self._refreshing, self._database.locked(self._raise_if_closed):
            self._database.discard(self._database.identity())
        if self._background:
            self._background.hint(None)
        else:
            self.refresh()

    def wait_until_idle(self) -> None:
        """Waits until every change that has been noticed is in the index."""
        if self._background:
            self._background.wait_until_idle()

    def has_lost(self, path: str) -> bool:
        """Whether the file was here, and is gone."""
        return path in self._reconciler.removed and not os.path.lexists(self.root / path)

    def unindexed_paths(self) -> list[str]:
        """The files that were skipped, or are ignored or excluded by themselves, and not with their whole folder."""
        listing = self._reconciler.listing
        with self.snapshot() as snapshot:
            skipped = [problem.path for problem in status.skipped_files(snapshot.connection)]
        return skipped + [path for path in list(listing.ignored if listing else ()) if not path.endswith("/")]

    def remember_opened(self, path: str, text: str) -> None:
        """Where there is no commit, edits are seen against this text until the buffer is closed."""
        self._pasts.open(path, text, partial(self._access_to, path), self.config.format_of(path))

    def set_buffer(self, path: str, text: str) -> None:
        self._buffers.set(path, text)
        self._views.forget_if_large()  # Now, since the check of the open files follows and brings back what is needed.

    def close_buffer(self, path: str) -> None:
        self._buffers.close(path)
        self._pasts.close(path)

    def _access_to(self, path: str) -> Access | None:
        if os.path.realpath(self.root / path) != str(self.root / path):
            return None
        listing = self._reconciler.listing
        return (listing and listing.files.get(path)) or access_to_path(self.root, path, self.config)

    def parse_tracked(self, contents: Mapping[str, bytes]) -> dict[str, Parsed]:
        return parse_tracked(self._pool, contents, self.config)

    @property
    def history(self) -> History:
        return GitHistory(self.root, self.config)

    @contextmanager
    def snapshot(
        self,
        contents: Mapping[str, bytes | None] | None = None,
        parsed: Mapping[str, Parsed] | None = None,
        past: Past | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> Iterator[Snapshot]:
        """`contents` and `parsed` overlay files, or hide them, for this snapshot alone. It waits for no pass.

        With `parsed` it is of another version, which has no past but the one given.
        """
        config, past = self.config, past or (self._pasts.current if parsed is None else None)
        overlaid = {**(parsed or {}), **self._buffers.parse_contents(contents or {}, config)}
        with ExitStack() as stack:
            identity = self._database.identity()
            if identity is None and self._background:
                self._background.hint(None)
            try:
                index = stack.enter_context(self._database.reading())
                view = self._views.get(index, config, self._buffers.parsed(index) | overlaid, past)
                reread = partial(reread_in, self._pool.worker_of_this_thread, self._database.path)
                spread = partial(gather, self._pool, self._database.path.parent)
                yield Snapshot(self.root, index, view, self._recent, reread, self.history, checkpoint, spread)
            except sqlite3.Error as error:
                if is_interrupt(error):  # SQLite has swallowed what the checkpoint raised.
                    raise Cancelled from None
                if is_unwritable(error):
                    raise unwritable(self._database.path.parent, error) from error
                if not is_damage(error):
                    raise
                stack.close()
                self._discard_damaged(identity)
                if self._background:
                    self._background.hint(None)
                raise DamagedIndex("the index was damaged and has been discarded; try again") from error

    def status(self) -> Status:
        with self.snapshot() as snapshot:
            index = snapshot.connection
            return Status(
                root=str(self.root),
                database=str(self._database.path),
                size=self._database.size(),
                files=status.count_files(index),
                contexts=status.count_contexts(index),
                skipped=tuple(status.skipped_files(index)),
                damaged=tuple(status.damaged_files(index)),
                indexing=bool(self._background and self._background.is_reporting),
            )

    def close(self) -> None:
        """Stops a pass that is running, and every worker."""
        self._is_closed = True
        self._pool.close()
        if self._background:
            self._background.stop()
        self._database.close()
        if self._is_temporary:
            shutil.rmtree(self._database.path.parent, ignore_errors=True)
