"""Which handler serves which method."""

from collections.abc import Awaitable, Callable
from importlib import import_module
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
_REQUESTS = {
    types.TEXT_DOCUMENT_HOVER: "hover:hover",
    types.TEXT_DOCUMENT_CODE_LENS: "code_lens:code_lens",
    types.TEXT_DOCUMENT_INLAY_HINT: "inlay_hint:inlay_hint",
    types.TEXT_DOCUMENT_CODE_ACTION: "code_action:code_action",
    types.TEXT_DOCUMENT_DEFINITION: "navigation:definition",
    types.TEXT_DOCUMENT_REFERENCES: "navigation:references",
    types.TEXT_DOCUMENT_DIAGNOSTIC: "diagnostic:diagnostic",
    types.WORKSPACE_SYMBOL: "workspace_symbol:workspace_symbol",
    "ctxLsp/overview": "overview:overview",
    "ctxLsp/related": "related:related",
    "ctxLsp/search": "search:search",
    "ctxLsp/graph": "graph:graph",
    "ctxLsp/conflicts": "conflicts:conflicts",
    "ctxLsp/status": "status:status",
}
"""`module:function` below requests/. They import the analysis, which `initialize` should not wait for."""
OWN_REQUESTS = {
    "ctxLsp/overview": params.OverviewParams,
    "ctxLsp/related": types.TextDocumentPositionParams,
    "ctxLsp/search": params.SearchParams,
    "ctxLsp/graph": params.GraphParams,
    "ctxLsp/conflicts": params.NoParams,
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
    types.TEXT_DOCUMENT_DIAGNOSTIC: types.DiagnosticOptions(
        identifier=SOURCE, inter_file_dependencies=True, workspace_diagnostics=False
    ),
}


def build_server(roots: Roots, lanes: Lanes) -> Server:
    server = Server(roots, lanes, warm_up=_import_requests)
    for method, handler in _IN_ORDER.items():
        server.feature(method)(handler)
    for method, name in _REQUESTS.items():
        server.feature(method, _OPTIONS.get(method))(_request(name))
    for method, kind in OWN_REQUESTS.items():
        server.protocol.add_request_type(method, kind)
    for name, command in COMMANDS.items():
        server.command(name)(command)
    return server


def _imported(name: str) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f"ctx_lsp.lsp.requests.{module}"), function)


def _import_requests() -> None:
    for name in _REQUESTS.values():
        _imported(name)


def _request(name: str) -> Callable[[Server, Any], Awaitable[Any]]:
    async def answer(server: Server, params: Any) -> Any:
        await server.warmed_up()
        try:
            return await _imported(name)(server, params)
        except UserError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    return answer
