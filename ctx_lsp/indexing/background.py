"""Keeps an index current for as long as a server runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from ctx_lsp.indexing.discovery import Listing
from ctx_lsp.indexing.reconcile import Progress
from ctx_lsp.indexing.workers import Closed

_log = logging.getLogger(__name__)
_QUIET_SECONDS = 0.015
"""A save is several events; a pass starts once they pause for this long."""
_LONGEST_DELAY_SECONDS = 1.0
_SILENT_FILES = 20
"""A pass over no more files than this reports no progress."""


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
        listing: Callable[[], Listing | None],
    ) -> None:
        self._root = root
        self._listener = listener
        self._refresh = refresh
        self._listing = listing
        self._wake = threading.Condition()
        self._paths: set[str] | None = None
        """None stands for everything."""
        self._hinted_at = 0.0
        self._is_busy = False
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, name="ctx-lsp-index", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._is_busy or self._paths != set()

    def hint(self, paths: Iterable[str] | None) -> None:
        with self._wake:
            if paths is None:
                self._paths = None
            elif self._paths is not None:
                self._paths.update(paths)
            self._hinted_at = time.monotonic()
            self._wake.notify_all()

    def wait_until_idle(self) -> None:
        with self._wake:
            self._wake.wait_for(lambda: self._is_stopped or not self.is_busy)

    def stop(self) -> None:
        with self._wake:
            self._is_stopped = True
            self._wake.notify_all()
        self._thread.join(1)

    def _run(self) -> None:
        while True:
            with self._wake:
                self._is_busy = False
                self._wake.notify_all()
                self._wake.wait_for(lambda: self._is_stopped or self.is_busy)
                if self._is_stopped:
                    return
                paths, self._paths, self._is_busy = self._paths, set(), True
            try:
                if self._refresh(paths, self._listener.progress):
                    self._listener.changed()
            except Closed:
                return
            except Exception as error:
                self._listener.notice(str(error))
            self._listener.ready()
