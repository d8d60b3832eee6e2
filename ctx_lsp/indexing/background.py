"""Keeps an index current for as long as a server runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ctx_lsp.indexing.discovery import Listing
from ctx_lsp.indexing.reconcile import Progress, Reconciler
from ctx_lsp.indexing.watch_plan import TooManyFolders
from ctx_lsp.indexing.workers import Closed
from ctx_lsp.model.errors import UserError

if TYPE_CHECKING:
    from ctx_lsp.indexing.watch import Watcher

_log = logging.getLogger(__name__)
_FEW_FILES = 20
"""A pass over no more files than this starts sooner, and reports no progress."""
# A pass starts once events have paused for the first number of seconds, or have gone on for the second.
_AFTER_SAVE = (0.01, 0.1)
_AFTER_CHECKOUT = (0.1, 3.0)
_BEFORE_ERASING_SECONDS = 1.0
POLL_SECONDS = 2.0
_POLLING_SHARE = 0.05
"""Polling slows down so as to take no more of a core than this."""
CHECK_SECONDS = 30.0
"""How often a failed pass is tried again, and the watcher's threads are checked."""


class Listener(Protocol):
    """Its methods are called from other threads."""

    def progress(self, done: int, total: int) -> None: ...

    def ready(self) -> None:
        """After each pass that reported progress, and always after the first."""

    def changed(self) -> None: ...

    def notice(self, message: str) -> None: ...


class Background:
    def __init__(
        self,
        root: Path,
        listener: Listener,
        refresh: Callable[[Iterable[str] | None, Progress], bool],
        erase: Callable[[Callable[[], bool]], None],
        reconciler: Reconciler,
    ) -> None:
        self._root = root
        self._listener = listener
        self._refresh = refresh
        self._erase = erase
        self._reconciler = reconciler
        self._watcher: Watcher | None = None
        self._watched: Listing | None = None
        self._why_polling = ""
        self._scan_seconds = 0.0
        self._failure = ""
        self._owes_ready = True

        self._wake = threading.Condition()
        self._pending: set[str] | None = None
        """None stands for everything."""
        self._hinted_at = 0.0
        self._is_running = False
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, name="ctx-lsp-index", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def is_reporting(self) -> bool:
        """Whether answers may still be incomplete."""
        return self._owes_ready

    @property
    def troubles(self) -> tuple[str, ...]:
        return self._failure, self._why_polling

    def _has_work(self) -> bool:
        return self._pending is None or bool(self._pending)

    def hint(self, paths: Iterable[str] | None) -> None:
        with self._wake:
            had_work = self._has_work()
            if paths is None:
                self._pending = None
            elif self._pending is not None:
                self._pending.update(paths)
            self._hinted_at = time.monotonic()
            if not had_work:
                self._wake.notify_all()

    def wait_until_idle(self) -> None:
        with self._wake:
            self._wake.wait_for(lambda: self._is_stopped or not (self._is_running or self._has_work()))

    def stop(self) -> None:
        with self._wake:
            self._is_stopped = True
            self._wake.notify_all()
        if threading.current_thread() is not self._thread:
            self._thread.join(1)

    def _run(self) -> None:
        while True:
            try:
                self._pass(self._next_paths())
                self._follow_listing()
                self._erase_in_a_pause()
            except Closed:
                return self._stop_watching()
            except Exception as error:
                self._report(error)

    def _is_wanted(self) -> bool:
        return self._is_stopped or self._has_work()

    def _erase_in_a_pause(self) -> None:
        """Any new work interrupts it, so that no save waits."""
        while self._reconciler.has_remains:
            with self._wake:
                self._is_running = False
                self._wake.notify_all()
                if self._wake.wait_for(self._is_wanted, _BEFORE_ERASING_SECONDS):
                    return
            self._erase(self._is_wanted)

    def _next_paths(self) -> set[str] | None:
        with self._wake:
            self._is_running = False
            self._wake.notify_all()
            pause = max(POLL_SECONDS, self._scan_seconds / _POLLING_SHARE) if self._why_polling else CHECK_SECONDS
            while not self._wake.wait_for(self._is_wanted, pause):
                if self._watcher and not self._watcher.is_working():
                    self._stop_watching()
                if self._failure or not self._watcher:
                    self._pending = None
            self._let_events_settle()
            if self._is_stopped:
                raise Closed
            paths, self._pending, self._is_running = self._pending, set(), True
            return None if self._failure else paths

    def _let_events_settle(self) -> None:
        """A save is several events, and a checkout should be seen whole."""
        began = time.monotonic()
        while not self._is_stopped:
            is_save = self._pending is not None and len(self._pending) <= _FEW_FILES
            quiet, longest = _AFTER_SAVE if is_save else _AFTER_CHECKOUT
            if (left := min(self._hinted_at + quiet, began + longest) - time.monotonic()) <= 0:
                return
            self._wake.wait(left)

    def _pass(self, paths: set[str] | None) -> None:
        began = time.monotonic()
        try:
            if self._refresh(paths, self._progress):
                self._listener.changed()
            elif paths is None:
                self._scan_seconds = time.monotonic() - began
            self._failure = ""
        finally:
            if self._owes_ready and not self._is_stopped:
                self._owes_ready = False
                self._listener.ready()

    def _progress(self, done: int, total: int) -> None:
        if total > _FEW_FILES or self._owes_ready:
            self._owes_ready = True
            self._listener.progress(done, total)

    def _report(self, error: Exception) -> None:
        message = str(error) if isinstance(error, UserError) else f"indexing failed ({error!r}); it will be tried again"
        if message != self._failure and not self._is_stopped:
            if not isinstance(error, UserError):
                _log.error("indexing failed", exc_info=error)
            self._listener.notice(message)
        self._failure = message

    def _follow_listing(self) -> None:
        listing = self._reconciler.listing
        if listing is None or listing is self._watched or self._why_polling:
            return
        from ctx_lsp.indexing.watch import Watcher  # It is not needed for the first answers.

        self._watched = listing
        try:
            self._watcher = self._watcher or Watcher(self._root, self.hint)
            if self._watcher.follow(listing):
                self.hint(None)
        except (FileNotFoundError, NotADirectoryError):  # A folder went away meanwhile; the next check starts anew.
            self._stop_watching()
            if self._root.is_dir():
                self.hint(None)
        except (OSError, RuntimeError, TooManyFolders) as error:
            self._stop_watching()
            cause = getattr(error, "strerror", None) or error
            self._why_polling = f"cannot watch {self._root}: {cause}; changes are found by polling, a little later"
            self._listener.notice(self._why_polling)

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None
