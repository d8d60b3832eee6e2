"""Hands the open documents to the workspaces, one read at a time: keystrokes during a read share the next."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.roots import Root, Roots
from ctx_lsp.lsp.saved import is_indexed, is_on_disk
from ctx_lsp.lsp.tasks import Chore, Restarts

HEAD_START = 0.002
"""Seconds for the request that an editor sends right after a keystroke."""

logger = logging.getLogger(__name__)


class OpenDocuments:
    def __init__(self, roots: Roots, on_read: Callable[[], None]) -> None:
        self.documents: dict[Path, Document] = {}
        """The editor's newest text, with the document that changed last at the end."""
        self.read: Mapping[Path, Document] = {}
        """The text that the workspaces have. It is replaced and never changed, so other threads may keep it."""
        self._roots = roots
        self._on_read = on_read
        self._unread: set[Path] = set()
        self._unedited: dict[Path, Document] = {}
        """Each file's last document whose text was seen to be saved."""
        self._opened: dict[Path, Document] = {}
        """As they were opened, until they are handed over, since an edit may come before that."""
        self._settled = asyncio.Event()
        self._settled.set()
        self._reading = Chore(self._read_all)
        self.completing = asyncio.Lock()
        """No read starts while it is held, since parsing would take the interpreter and a core from a completion."""
        self.edits = Restarts()
        """Each edit of a document outdates what runs in it."""

    def put(self, file: Path, document: Document | None, *, is_edit: bool = False) -> None:
        """None closes the file."""
        self.documents.pop(file, None)
        if document:
            self.documents[file] = document
            if not is_edit:
                self._opened[file] = document
        self._unread.add(file)
        self._settled.clear()
        self._reading.ask()
        if is_edit:
            self.edits.outdate()

    def compare_with_disk(self) -> None:
        """Not every editor reloads a file that a checkout has changed, and none closes one that it has removed."""
        if self.documents:
            self._unread.update(self.documents)
            self._settled.clear()
            self._reading.ask()

    def has_read_all_but(self, file: Path) -> bool:
        """Whether the workspaces have the other documents as they are, and this one as it once was."""
        others = (self.documents.keys() | self.read.keys()) - {file}
        return file in self.read and all(self.read.get(other) is self.documents.get(other) for other in others)

    async def settled(self) -> None:
        """Waits until the workspaces have every edit."""
        await self._settled.wait()

    async def _read_all(self) -> None:
        await asyncio.sleep(HEAD_START)
        async with self.completing:
            files, self._unread = self._unread, set()
        before = self.read
        for file in sorted(files):
            document = self.documents.get(file)
            try:
                document = await asyncio.to_thread(self._hand_over, file, self._roots.holding(file), document)
            except Exception:
                logger.exception("could not read the open file %s", file)
            others = {path: each for path, each in self.read.items() if path != file}
            self.read = {**others, file: document} if document else others
        if not self._unread:
            self._settled.set()
        if self.read != before:
            self._on_read()

    def _hand_over(self, file: Path, places: list[tuple[Root, str]], document: Document | None) -> Document | None:
        """Returns the document as it counts."""
        if opened := self._opened.pop(file, None):
            for root, path in places:
                root.workspace.remember_opened(path, opened.saved_form)
        if document is None or not places:
            _set_buffers(places, None)
            self._unedited.pop(file, None)
            return document
        root, path = places[0]
        was_unedited, is_saved = self._unedited.get(file) is document, is_on_disk(root, path, document)
        if was_unedited and not is_saved and self.read[file].is_outdated:
            return self.read[file]
        _set_buffers(places, document)
        # The index may be behind the disk. After an edit, its text is therefore no proof of a save.
        if is_saved or ((was_unedited or not document.is_changed) and is_indexed(root, path)):
            self._unedited[file] = document
        # A checkout may remove a file between the editor's reading it and its news of that.
        elif was_unedited or (not document.is_changed and root.workspace.has_lost(path)):
            self._unedited[file] = document
            _set_buffers(places, None)
            return replace(document, is_outdated=True)
        return document


def _set_buffers(places: list[tuple[Root, str]], document: Document | None) -> None:
    for root, path in places:
        if document:
            root.workspace.set_buffer(path, document.saved_form)
        else:
            root.workspace.close_buffer(path)
