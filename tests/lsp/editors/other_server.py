"""Stands in for a language's own server."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("other", "1")


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(_params):
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "from the other server"))


server.start_io()
