"""The server's parts, and how news travels between them."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from pygls.lsp.server import LanguageServer

from ctx_lsp.lsp.all_conflicts import AllConflicts
from ctx_lsp.lsp.buffers import OpenDocuments
from ctx_lsp.lsp.client import Client
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.last_changes import LastChanges
from ctx_lsp.lsp.progress import Progress, files_indexed, percentage
from ctx_lsp.lsp.protocol import Protocol, tolerant_converter
from ctx_lsp.lsp.publisher import Publisher
from ctx_lsp.lsp.roots import Root, Roots
from ctx_lsp.lsp.session import Session
from ctx_lsp.version import __version__

STATUS_CHANGED = "ctxLsp/statusChanged"
CHANGED = "ctxLsp/changed"
WARM_UP_DELAY = 0.02
"""Seconds in which the end of the progress goes out first."""


class Server(LanguageServer):
    """Only the protocol thread changes it."""

    protocol: Protocol

    def __init__(self, roots: Roots, lanes: Lanes, warm_up: Callable[[], object]) -> None:
        super().__init__("ctx-lsp", __version__, protocol_cls=Protocol, converter_factory=tolerant_converter)
        client = Client(self.protocol)
        self.session = Session(client, roots, OpenDocuments(roots, self.content_changed), lanes)
        self.progress_report = Progress(client, roots)
        self.last_changes = LastChanges()
        self.all_conflicts = AllConflicts(self.session, self._send_status)
        self.finished = asyncio.Event()
        self.is_listening = False
        """From `initialized` until `shutdown`, the client takes messages that it did not ask for."""
        self.publisher = Publisher(self.session, self._checked)
        self._warm_up = partial(lanes.quick, lambda _: warm_up())
        self._warming: asyncio.Future[object] | None = None
        self._seen: dict[Root, tuple[int, bool]] = {}
        self._sent_status: dict[str, Any] = {}
        self._follow_ups: set[asyncio.Task[None]] = set()

    def read_news(self) -> None:
        """Acts on what the roots have noted since the last call."""
        if not self.is_listening:
            return
        roots = self.session.roots
        while not roots.notices.empty():
            self.session.client.warn(roots.notices.get())
        self.progress_report.update()
        seen, self._seen = self._seen, {root: (root.changes, root.work is None) for root in roots}
        if seen != self._seen:
            self.session.buffers.compare_with_disk()
            self.content_changed()
        if self._warming is None and files_indexed(roots) is None:
            asyncio.get_running_loop().call_later(WARM_UP_DELAY, lambda: self.follow_up(self.warmed_up()))
        if self.session.options.notifications:
            self.all_conflicts.update_soon()
        self._send_status()

    async def warmed_up(self) -> None:
        """Waits for the imports that the start has put off. They begin with the first request, or once indexed."""
        self._warming = self._warming or asyncio.ensure_future(self._warm_up())
        await asyncio.shield(self._warming)

    def content_changed(self) -> None:
        if self.is_listening:
            self.publisher.update()

    def follow_up(self, work: Coroutine[Any, Any, None]) -> None:
        """Goes on after a command's answer, since some clients block until they have it."""
        task = asyncio.ensure_future(work)
        self._follow_ups.add(task)
        task.add_done_callback(self._follow_ups.discard)

    def status(self) -> dict[str, Any]:
        work = files_indexed(self.session.roots)
        return {
            "indexing": work is not None,
            "percentage": percentage(*work) if work and work[1] else None,
            "conflicts": self.all_conflicts.count(self.publisher.checked),
            "unchecked": self.all_conflicts.unchecked(),
            "unreadFiles": len({(each["rootUri"], each["path"]) for each in self.all_conflicts.problems()}),
        }

    def _checked(self) -> None:
        if self.is_listening and self.session.options.notifications:
            self.session.client.notify(CHANGED, {})
        self._send_status()

    def _send_status(self) -> None:
        if self.is_listening and self.session.options.notifications and (status := self.status()) != self._sent_status:
            self._sent_status = status
            self.session.client.notify(STATUS_CHANGED, status)
