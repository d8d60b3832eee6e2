"""The parameters of the server's own requests."""

import attrs
from lsprotocol.types import TextDocumentIdentifier

from ctx_lsp.model.facts import ContextType


@attrs.frozen
class NoParams:
    pass


@attrs.frozen
class OverviewParams:
    text_document: TextDocumentIdentifier


@attrs.frozen
class GraphParams:
    text_document: TextDocumentIdentifier
    id: str | None = None
    depth: int = 1


@attrs.frozen
class SearchParams:
    query: str
    limit: int = 20
    types: tuple[ContextType, ...] = ()
    scope: str | None = None
    tag: str | None = None
    path: str | None = None
