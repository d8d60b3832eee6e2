"""The client's notifications about documents and files."""

from lsprotocol import types

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.positions import DocumentText
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.uris import path_of


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    if file := path_of(item.uri):
        text = DocumentText(item.text, server.session.client.encoding)
        server.session.buffers.put(file, Document(item.uri, item.version, text))
        # A client that takes the status shows this there.
        if not server.session.options.notifications:
            server.session.roots.say_if_none()


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    session = server.session
    file = path_of(params.text_document.uri)
    if file and (document := session.buffers.documents.get(file)):
        document = document.changed(params.text_document.version, params.content_changes, session.client.encoding)
        session.buffers.put(file, document, is_edit=True)


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    file = path_of(params.text_document.uri)
    if file and file in server.session.buffers.documents:
        server.session.buffers.put(file, None)


def did_save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    server.session.buffers.compare_with_disk()
    _hint(server, params.text_document.uri)


def did_change_watched_files(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        _hint(server, change.uri)


def _hint(server: Server, uri: str) -> None:
    """The watcher sees the change too, but later where it has to poll."""
    if file := path_of(uri):
        for root, path in server.session.roots.holding(file):
            root.workspace.hint([path])
