"""Two threads for analysis: a quick lane for what a person waits for, and a slow lane that stands still meanwhile.

Two busy Python threads are much worse than half as fast each: every SQLite step gives up the interpreter lock and
then waits a whole switch interval for it. Python runs signal handlers in the main thread between any two
instructions, so the slow lane is the main thread, and a simulated signal pauses it wherever it is.
"""

import _thread
import asyncio
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

LONGEST_PAUSE = 0.05
"""Seconds. The paused job may hold a lock that the quick one needs."""

if sys.platform == "win32":
    _PAUSE_SIGNAL = signal.SIGBREAK
else:
    _PAUSE_SIGNAL = signal.SIGUSR1

T = TypeVar("T")


class Lanes:
    """Create it in the main thread. Cancelling a caller drops its job, unless that has started."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(1, "quick")
        self._slow: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._quick_turn = threading.Lock()
        signal.signal(_PAUSE_SIGNAL, self._pause)

    async def quick(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._quick.submit(self._run_alone, job))

    async def slow(self, job: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._slow.put((job, future))
        return await asyncio.wrap_future(future)

    def run_slow_jobs(self) -> None:
        """Occupies the main thread until `stop`."""
        while entry := self._slow.get():
            job, future = entry
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

    def stop(self) -> None:
        self._quick.shutdown(wait=False, cancel_futures=True)
        self._slow.put(None)

    def _run_alone(self, job: Callable[[], T]) -> T:
        with self._quick_turn:
            _thread.interrupt_main(_PAUSE_SIGNAL)
            return job()

    def _pause(self, *_: object) -> None:
        if self._quick_turn.acquire(timeout=LONGEST_PAUSE):
            self._quick_turn.release()
