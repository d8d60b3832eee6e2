"""What every handler needs: the client, its options, and answers from the index."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from ctx_lsp.lsp.buffers import OpenDocuments
from ctx_lsp.lsp.client import Client
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.options import Options
from ctx_lsp.lsp.roots import Root, Roots
from ctx_lsp.lsp.uris import path_of
from ctx_lsp.lsp.view import View
from ctx_lsp.model.cancelling import Checkpoint
from ctx_lsp.store.connection import DamagedIndex

T = TypeVar("T")


class Session:
    """A `quick` question is one that a person waits for. The others wait for it."""

    def __init__(self, client: Client, roots: Roots, buffers: OpenDocuments, lanes: Lanes) -> None:
        self.client = client
        self.roots = roots
        self.buffers = buffers
        self.options = Options()
        self._lanes = lanes

    def locate(self, uri: str) -> tuple[Root, str] | None:
        """The innermost root around a document, and the document's path in it."""
        file = path_of(uri)
        return next(iter(self.roots.holding(file)), None) if file else None

    async def ask_file(self, uri: str, question: Callable[[View, str], T], *, quick: bool) -> T | None:
        """None for a document outside every root, or one whose positions no longer fit its file."""
        if (place := self.locate(uri)) is None:
            return None
        root, path = place
        return await self.ask_root(
            root, lambda view: None if view.is_outdated(path) else question(view, path), quick=quick
        )

    async def ask_root(
        self, root: Root, question: Callable[[View], T], *, quick: bool, typing_in: Path | None = None
    ) -> T:
        """An edit ends the question, which is then asked of the new text.

        It does not wait for the workspace to read the edits of the file `typing_in`.
        """
        lane = self._lanes.quick if quick else self._lanes.slow

        def answer(checkpoint: Checkpoint) -> T:
            documents = self.buffers.read
            with root.workspace.snapshot(checkpoint=checkpoint) as snapshot:
                return question(View(root, snapshot, documents, self.client))

        async def ask() -> T:
            if typing_in is None or not self.buffers.has_read_all_but(typing_in):
                await self.buffers.settled()
            try:
                async with self.buffers.completing if typing_in else nullcontext():
                    return await lane(answer)
            except DamagedIndex:  # The workspace has said so, and is building a new one.
                return await lane(answer)

        return await self.buffers.edits.repeat(ask)
