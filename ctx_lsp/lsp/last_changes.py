"""The commits that last changed values. Git is asked in the background, and a hover shows what is known."""

import asyncio

from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.tasks import Chore
from ctx_lsp.model.contexts import Commit
from ctx_lsp.model.settings import Statement

MOST_KEPT = 512
MOST_WAITING = 4
Key = tuple[Root, int, Statement]
"""The number is the root's `changes`, since a commit or a checkout makes an answer stale."""


class LastChanges:
    def __init__(self) -> None:
        self._known: dict[Key, Commit | None] = {}
        self._waiting: list[Key] = []
        self._fetching = Chore(self._fetch)

    def known(self, root: Root, statement: Statement) -> Commit | None:
        """Any thread may call it."""
        return self._known.get((root, root.changes, statement))

    def want(self, root: Root, statement: Statement) -> None:
        key = (root, root.changes, statement)
        if key not in self._known:
            self._waiting = [*self._waiting, key][-MOST_WAITING:]
            self._fetching.ask()

    async def _fetch(self) -> None:
        await asyncio.sleep(0.01)  # The hover's answer leaves first.
        while self._waiting:
            root, _, statement = key = self._waiting.pop()
            if key not in self._known:
                self._known[key] = await asyncio.to_thread(root.workspace.history.last_change, statement)
            if len(self._known) > MOST_KEPT:
                del self._known[next(iter(self._known))]
