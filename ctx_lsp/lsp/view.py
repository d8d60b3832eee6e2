"""One snapshot of one root, with the means to turn its places into the client's."""

from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from ctx_lsp.lsp.client import Client
from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.positions import DocumentText, ascii_range, is_ascii_at, line_start
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.saved import saved_bytes
from ctx_lsp.lsp.uris import child_uri
from ctx_lsp.model.facts import Span
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.decoding import decode_text


class View:
    def __init__(self, root: Root, snapshot: Snapshot, documents: Mapping[Path, Document], client: Client) -> None:
        self.root = root
        self.snapshot = snapshot
        self.client = client
        self._documents = {root.relative(file): document for file, document in documents.items()}
        self._saved: dict[str, bytes] = {}
        self._decoded: dict[str, DocumentText] = {}

    def document(self, path: str) -> Document | None:
        return self._documents.get(path)

    def is_outdated(self, path: str) -> bool:
        document = self.document(path)
        return document is not None and document.is_outdated

    def text(self, path: str) -> DocumentText:
        """The real text. The snapshot's will not do for counting bytes, since a masked secret has other ones."""
        if (document := self.document(path)) and not document.is_outdated:
            return document.text
        if path not in self._decoded:
            content = decode_text(self._bytes(path), self.snapshot.config.encoding_of(path))
            self._decoded[path] = DocumentText(content, self.client.encoding)
        return self._decoded[path]

    def uri(self, path: str) -> str:
        document = self.document(path)
        return document.uri if document else child_uri(self.root.uri, path)

    def location(self, path: str, span: Span) -> types.Location:
        # A symbol query has places in dozens of closed files. Most need no reading, and few any decoding.
        is_plain = not self.document(path) and (self.snapshot.is_ascii(path) or is_ascii_at(self._bytes(path), span))
        return types.Location(self.uri(path), ascii_range(span) if is_plain else self.text(path).range(span))

    def line_location(self, path: str, line: int) -> types.Location:
        """It reads no file, which may be a log of any size."""
        return types.Location(self.uri(path), line_start(line))

    def _bytes(self, path: str) -> bytes:
        """Empty for a file that is not indexed, which may be of any size."""
        if path not in self._saved:
            self._saved[path] = (self.snapshot.file(path) and saved_bytes(self.root, path)) or b""
        return self._saved[path]
