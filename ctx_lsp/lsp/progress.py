"""Reports indexing as one `$/progress` for all roots, whose end means that every answer is complete."""

import asyncio
from itertools import count
from typing import Any

from lsprotocol import types

from ctx_lsp.lsp.client import Client
from ctx_lsp.lsp.roots import Roots
from ctx_lsp.lsp.tasks import Chore

REPORT_INTERVAL = 0.1


def files_indexed(roots: Roots) -> tuple[int, int] | None:
    """The files done and in all, or None when no root is being indexed."""
    passes = [work for root in roots if (work := root.work)]
    return (sum(done for done, _ in passes), sum(total for _, total in passes)) if passes else None


def percentage(done: int, total: int) -> int:
    return min(100 * done // total, 100) if total else 0


class Progress:
    def __init__(self, client: Client, roots: Roots) -> None:
        self._client = client
        self._roots = roots
        self._tokens = (f"ctx-lsp/index/{number}" for number in count(1))
        self._news = asyncio.Event()
        self._reporting = Chore(self._report)
        self._is_open = False

    def begin(self) -> None:
        """Reports a pass, also one that is already over."""
        if self._client.capability("window.work_done_progress") and not self._is_open:
            self._is_open = True
            self._reporting.ask()

    def update(self) -> None:
        if files_indexed(self._roots):
            self.begin()
        self._news.set()

    async def _report(self) -> None:
        token = next(self._tokens)
        created, _ = await self._client.request(
            types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
        )

        def send(value: Any) -> None:
            if created:
                self._client.notify(types.PROGRESS, types.ProgressParams(token, value))

        send(types.WorkDoneProgressBegin("Indexing context", cancellable=False, percentage=0))
        shown, shown_at = 0, 0.0
        while work := files_indexed(self._roots):
            now = asyncio.get_running_loop().time()
            if work[1] and now - shown_at >= REPORT_INTERVAL:
                shown, shown_at = max(shown, percentage(*work)), now
                send(types.WorkDoneProgressReport(message=f"{work[0]}/{work[1]} files", percentage=shown))
            self._news.clear()
            await self._news.wait()
        # At an end without a message, Helix clears its status line, and with it any warning of ours.
        send(types.WorkDoneProgressEnd(message="finished"))
        self._is_open = False
