"""Background work on the protocol thread."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from ctx_lsp.model.errors import UserError

logger = logging.getLogger(__name__)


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
