"""Background work on the protocol thread."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from ctx_lsp.model.errors import UserError

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Restarts:
    """Work that starts anew whenever something outdates it."""

    def __init__(self) -> None:
        self._current: set[asyncio.Task[Any]] = set()

    def outdate(self) -> None:
        while self._current:
            self._current.pop().cancel()

    async def repeat(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Until one run has ended by itself."""
        caller = asyncio.current_task()
        while True:
            self._current.add(run := asyncio.ensure_future(work()))
            try:
                return await run
            except asyncio.CancelledError:
                if run in self._current or (caller and caller.cancelling()):
                    raise
            finally:
                self._current.discard(run)


class Chore:
    """Work that runs after it is asked for, never twice at once, and once more if it is asked for meanwhile."""

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._task: asyncio.Task[None] | None = None
        self._is_due = False

    def ask(self) -> None:
        self._is_due = True
        if self._task is None or self._task.done():
            self._task = asyncio.ensure_future(self._run())

    async def finished(self) -> None:
        if self._task:
            await asyncio.shield(self._task)

    async def _run(self) -> None:
        while self._is_due:
            self._is_due = False
            try:
                await self._work()
            except UserError as error:
                logger.warning("%s", error)
            except Exception:
                logger.exception("background work failed")
