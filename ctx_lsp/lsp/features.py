"""Which handler serves which method."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ctx_lsp.lsp import lifecycle, synchronization
from ctx_lsp.lsp.diagnostics import SOURCE
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.requests import commands, params
from ctx_lsp.lsp.roots import Roots
from ctx_lsp.lsp.server import Server
from ctx_lsp.model.errors import UserError

_IN_ORDER: dict[str, Callable[[Server, Any], None]] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.SHUTDOWN: lifecycle.shutdown,
    types.EXIT: lifecycle.exit,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_workspace_folders,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: synchronization.did_change_watched_files,
    types.TEXT_DOCUMENT_DID_OPEN: synchronization.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: synchronization.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: synchronization.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: synchronization.did_close,
}
LSP_REQUESTS = (
    types.TEXT_DOCUMENT_HOVER,
    types.TEXT_DOCUMENT_CODE_LENS,
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.TEXT_DOCUMENT_DEFINITION,
    types.TEXT_DOCUMENT_REFERENCES,
    types.TEXT_DOCUMENT_COMPLETION,
    types.COMPLETION_ITEM_RESOLVE,
    types.TEXT_DOCUMENT_PREPARE_RENAME,
    types.TEXT_DOCUMENT_RENAME,
    types.TEXT_DOCUMENT_DIAGNOSTIC,
    types.WORKSPACE_SYMBOL,
)
OWN_REQUESTS: dict[str, type] = {
    "ctxLsp/overview": params.OverviewParams,
    "ctxLsp/related": types.TextDocumentPositionParams,
    "ctxLsp/search": params.SearchParams,
    "ctxLsp/graph": params.GraphParams,
    "ctxLsp/conflicts": params.NoParams,
    "ctxLsp/environments": params.NoParams,
    "ctxLsp/status": params.NoParams,
}
COMMANDS: dict[str, Callable[..., Awaitable[None]]] = {
    commands.OPEN_RELATED: commands.open_related,
    commands.OPEN_PLACE: commands.open_place,
    commands.APPLY_EDIT: commands.apply_edit,
    commands.REINDEX: commands.reindex,
}
_OPTIONS = {
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        [types.CodeActionKind.Empty, types.CodeActionKind.QuickFix]
    ),
    # Editors do not ask by themselves inside a string, or where a value starts.
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=list("\"'{.="), resolve_provider=True),
    types.TEXT_DOCUMENT_DIAGNOSTIC: types.DiagnosticOptions(
        identifier=SOURCE, inter_file_dependencies=True, workspace_diagnostics=False
    ),
}


def build_server(roots: Roots, lanes: Lanes) -> Server:
    server = Server(roots, lanes, warm_up=_handlers)
    for method, handler in _IN_ORDER.items():
        server.feature(method)(handler)
    for method in (*LSP_REQUESTS, *OWN_REQUESTS):
        server.feature(method, _OPTIONS.get(method))(_request(method))
    for method, kind in OWN_REQUESTS.items():
        server.protocol.add_request_type(method, kind)
    for name, command in COMMANDS.items():
        server.command(name)(command)
    return server


def _handlers() -> Mapping[str, Callable[[Server, object], Awaitable[object]]]:
    from ctx_lsp.lsp.requests.handlers import HANDLERS

    return HANDLERS


def _request(method: str) -> Callable[[Server, object], Awaitable[object]]:
    async def answer(server: Server, params: object) -> object:
        await server.warmed_up()
        try:
            return await _handlers()[method](server, params)
        except UserError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    return answer
