"""The files that are open in the editor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types

from ctx_lsp.lsp.positions import BYTE_ORDER_MARK, DocumentText

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Document:
    uri: str
    """As the client spells it."""
    version: int
    text: DocumentText
    is_changed: bool = False
    """Since it was opened."""
    is_outdated: bool = False
    """Whether its file has changed or gone while it had no unsaved edit. Then the file counts, and not this text."""

    @property
    def saved_form(self) -> str:
        """What the index would read if the editor saved the document."""
        content = self.text.content.removeprefix(BYTE_ORDER_MARK)
        return content if content.isascii() else _SURROGATE.sub("\ufffd", content)

    def changed(
        self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent], encoding: str
    ) -> "Document":
        text = self.text
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = text.edited(change.range, change.text)
            else:
                text = DocumentText(change.text, encoding)
        return Document(self.uri, version, text, is_changed=True)
