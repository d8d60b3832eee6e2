"""From `initialize` to `exit`, with the changes of folders and options in between."""

import asyncio

from lsprotocol import types

from ctx_lsp.lsp.options import SECTION
from ctx_lsp.lsp.server import Server


def initialize(server: Server, params: types.InitializeParams) -> None:
    session = server.session
    folders = [folder.uri for folder in params.workspace_folders or ()]
    session.roots.add_initial(folders, params.root_uri)
    _set_options(server, params.initialization_options)
    if session.client.offers_to_pull and not session.client.pulls_diagnostics:
        del server.protocol.fm.features[types.TEXT_DOCUMENT_DIAGNOSTIC]
    if not session.client.takes_action_literals:
        del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]


def initialized(server: Server, _params: types.InitializedParams) -> None:
    server.is_listening = True
    server.progress_report.begin()
    server.read_news()


def shutdown(server: Server, _params: None) -> None:
    server.is_listening = False


def exit(server: Server, _params: None) -> None:
    server.finished.set()


def did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and SECTION in params.settings:
        _set_options(server, params.settings[SECTION])
        server.read_news()
        server.content_changed()


def did_change_workspace_folders(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    roots, buffers = server.session.roots, server.session.buffers
    for folder in params.event.removed:
        if root := roots.remove(folder.uri):
            asyncio.get_running_loop().run_in_executor(None, root.workspace.close)
    for folder in params.event.added:
        roots.add(folder.uri)
        server.progress_report.begin()
    for file, document in list(buffers.documents.items()):
        buffers.put(file, document)
    server.read_news()


def _set_options(server: Server, given: object) -> None:
    server.session.options, complaints = server.session.options.updated(given)
    for complaint in complaints:
        server.session.client.warn(complaint)
