"""Two threads for analysis: a quick lane for what a person waits for, and a slow lane that stands still meanwhile.

Two busy Python threads are much worse than half as fast each: every SQLite step gives up the interpreter lock and
then waits a whole switch interval for it. A job stands still, and ends when it is cancelled, at its checkpoints.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ctx_lsp.lsp.garbage import collect_if_due
from ctx_lsp.model.cancelling import Cancelled, Checkpoint

LONGEST_PAUSE = 0.05
"""Seconds at one checkpoint, so that a stream of quick jobs cannot keep the slow lane from ever ending."""
_ANSWERING_SECONDS = 0.005
"""In which a job's answer goes out."""

T = TypeVar("T")
Job = Callable[[Checkpoint], T]


class Lanes:
    """Cancelling a caller drops its job, or ends it at its next checkpoint."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(1, "quick")
        self._slow = ThreadPoolExecutor(1, "slow")
        self._quick_is_idle = threading.Event()
        self._quick_is_idle.set()

    async def quick(self, job: Job[T]) -> T:
        def run_alone(checkpoint: Checkpoint) -> T:
            self._quick_is_idle.clear()
            try:
                return job(checkpoint)
            finally:
                self._quick_is_idle.set()

        return await self._run(self._quick, run_alone, gives_way=False)

    async def slow(self, job: Job[T]) -> T:
        return await self._run(self._slow, job, gives_way=True)

    async def _run(self, lane: ThreadPoolExecutor, job: Job[T], gives_way: bool) -> T:
        is_wanted, idle = True, self._quick_is_idle

        def checkpoint() -> None:
            if gives_way and not idle.is_set():
                idle.wait(LONGEST_PAUSE)
            if not is_wanted:
                raise Cancelled

        try:
            return await asyncio.wrap_future(lane.submit(job, checkpoint))
        finally:
            is_wanted = False
            asyncio.get_running_loop().call_later(_ANSWERING_SECONDS, self._tidy)

    def _tidy(self) -> None:
        if self._quick_is_idle.is_set():
            collect_if_due()

    def stop(self) -> None:
        for lane in (self._quick, self._slow):
            lane.shutdown(wait=False, cancel_futures=True)
