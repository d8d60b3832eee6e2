"""One snapshot of one root, with the means to turn its places into the client's."""

from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.positions import Text, line_start
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.uris import child_uri
from ctx_lsp.model.facts import Span
from ctx_lsp.store.snapshot import Snapshot


class View:
    def __init__(self, root: Root, snapshot: Snapshot, documents: Mapping[Path, Document], encoding: str) -> None:
        self.root = root
        self.snapshot = snapshot
        self._documents = documents
        self._encoding = encoding
        self._saved: dict[str, Text] = {}

    def document(self, path: str) -> Document | None:
        if not self._documents:
            return None
        return self._documents.get(self.root.folder / path) or self._documents.get(self.root.workspace.root / path)

    def text(self, path: str) -> Text:
        """The real text. The snapshot's will not do for counting bytes, since a masked secret has other ones."""
        if document := self.document(path):
            return document.text
        if path not in self._saved:
            try:
                content = (
                    (self.root.folder / path).read_bytes().decode(self.snapshot.config.encoding_of(path), "replace")
                )
            except OSError:
                content = ""
            self._saved[path] = Text(content, self._encoding)
        return self._saved[path]

    def uri(self, path: str) -> str:
        document = self.document(path)
        return document.uri if document else child_uri(self.root.uri, path)

    def location(self, path: str, span: Span) -> types.Location:
        return types.Location(self.uri(path), self.text(path).range(span))

    def line_location(self, path: str, line: int) -> types.Location:
        """It reads no file, which may be a log of any size."""
        return types.Location(self.uri(path), line_start(line))
