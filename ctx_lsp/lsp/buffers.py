"""Hands the open documents to the workspaces, without parsing one for every keystroke."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from pathlib import Path

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.roots import Root, Roots
from ctx_lsp.lsp.tasks import Chore

TYPING_PAUSE = 0.12
"""Seconds without a keystroke after which a document is read."""

logger = logging.getLogger(__name__)


class Buffers:
    def __init__(self, roots: Roots, on_read: Callable[[], None]) -> None:
        self.documents: dict[Path, Document] = {}
        """The editor's newest text, with the document that changed last at the end."""
        self.read: Mapping[Path, Document] = {}
        """The text that the workspaces have. It is replaced and never changed, so other threads may keep it."""
        self._roots = roots
        self._on_read = on_read
        self._unread: set[Path] = set()
        self._settled = asyncio.Event()
        self._settled.set()
        self._reading = Chore(self._read_all)
        self._timer: asyncio.TimerHandle | None = None

    def put(self, file: Path, document: Document | None, *, typing: bool = False) -> None:
        """None closes the file."""
        self.documents.pop(file, None)
        if document:
            self.documents[file] = document
        self._unread.add(file)
        self._settled.clear()
        self._read_after(TYPING_PAUSE if typing else 0)

    async def settled(self, *, hurry: bool) -> None:
        """Waits until the workspaces have every edit. With `hurry`, it does not wait for a pause in the typing."""
        if hurry and self._unread:
            self._read_after(0)
        await self._settled.wait()

    def _read_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if seconds:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._reading.ask)
        else:
            self._reading.ask()

    async def _read_all(self) -> None:
        files, self._unread = self._unread, set()
        for file in sorted(files):
            document = self.documents.get(file)
            try:
                await asyncio.to_thread(_hand_over, self._roots.holding(file), document)
            except Exception:
                logger.exception("could not read the open file %s", file)
            others = {path: each for path, each in self.read.items() if path != file}
            self.read = {**others, file: document} if document else others
        if not self._unread:
            self._settled.set()
        if files:
            self._on_read()


def _hand_over(places: list[tuple[Root, str]], document: Document | None) -> None:
    for root, path in places:
        if document:
            root.workspace.set_buffer(path, document.saved_form)
        else:
            root.workspace.close_buffer(path)
