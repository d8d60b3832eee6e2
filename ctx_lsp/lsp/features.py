"""Which handler serves which method."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ctx_lsp.lsp import lifecycle, synchronization
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.protocol import NoParams
from ctx_lsp.lsp.requests import (
    code_action,
    code_lens,
    commands,
    conflicts,
    diagnostic,
    graph,
    hover,
    inlay_hint,
    navigation,
    overview,
    related,
    search,
    status,
    workspace_symbol,
)
from ctx_lsp.lsp.roots import Roots
from ctx_lsp.lsp.server import Server
from ctx_lsp.model.errors import UserError

Request = Callable[..., Awaitable[Any]]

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
_REQUESTS: dict[str, Request] = {
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hint.inlay_hint,
    types.TEXT_DOCUMENT_CODE_ACTION: code_action.code_action,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostic.diagnostic,
    types.WORKSPACE_SYMBOL: workspace_symbol.workspace_symbol,
}
_OPTIONS = {
    types.TEXT_DOCUMENT_CODE_ACTION: code_action.OPTIONS,
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostic.OPTIONS,
}
OWN_REQUESTS: dict[str, tuple[Request, type]] = {
    "ctxLsp/overview": (overview.overview, overview.OverviewParams),
    "ctxLsp/related": (related.related, types.TextDocumentPositionParams),
    "ctxLsp/search": (search.search, search.SearchParams),
    "ctxLsp/graph": (graph.graph, graph.GraphParams),
    "ctxLsp/status": (status.status, NoParams),
    "ctxLsp/conflicts": (conflicts.conflicts, NoParams),
}
COMMANDS: dict[str, Request] = {
    commands.OPEN_RELATED: commands.open_related,
    commands.OPEN_PLACE: commands.open_place,
    commands.REINDEX: commands.reindex,
}


def build_server(roots: Roots, lanes: Lanes) -> Server:
    server = Server(roots, lanes)
    for method, handler in _IN_ORDER.items():
        server.feature(method)(handler)
    for method, request in _REQUESTS.items():
        server.feature(method, _OPTIONS.get(method))(_with_plain_errors(request))
    for method, (request, params) in OWN_REQUESTS.items():
        server.protocol.add_request_type(method, params)
        server.feature(method)(_with_plain_errors(request))
    for name, command in COMMANDS.items():
        server.command(name)(_with_plain_errors(command))
    return server


def _with_plain_errors(request: Request) -> Request:
    @wraps(request)
    async def answer(*arguments: Any) -> Any:
        try:
            return await request(*arguments)
        except UserError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    return answer
