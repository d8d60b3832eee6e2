"""The handler of each request. It imports the analysis, which `initialize` should not wait for."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from lsprotocol import types

from ctx_lsp.lsp.requests import (
    code_action,
    code_lens,
    conflicts,
    diagnostic,
    environments,
    graph,
    hover,
    inlay_hint,
    overview,
    related,
    search,
    status,
    workspace_symbol,
)
from ctx_lsp.lsp.server import Server

Handler = Callable[[Server, Any], Awaitable[object]]


def _on_first_use(module: str, name: str) -> Handler:
    """For a handler whose imports the first hover should not wait for."""
    handler: Handler | None = None

    async def handle(server: Server, params: object) -> object:
        nonlocal handler
        handler = handler or getattr(await asyncio.to_thread(import_module, f"{__package__}.{module}"), name)
        return await handler(server, params)

    return handle


HANDLERS: dict[str, Handler] = {
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hint.inlay_hint,
    types.TEXT_DOCUMENT_CODE_ACTION: code_action.code_action,
    types.TEXT_DOCUMENT_DEFINITION: _on_first_use("navigation", "definition"),
    types.TEXT_DOCUMENT_REFERENCES: _on_first_use("navigation", "references"),
    types.TEXT_DOCUMENT_COMPLETION: _on_first_use("completion", "completion"),
    types.COMPLETION_ITEM_RESOLVE: _on_first_use("completion", "resolve"),
    types.TEXT_DOCUMENT_PREPARE_RENAME: _on_first_use("rename", "prepare_rename"),
    types.TEXT_DOCUMENT_RENAME: _on_first_use("rename", "rename_key"),
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostic.diagnostic,
    types.WORKSPACE_SYMBOL: workspace_symbol.workspace_symbol,
    "ctxLsp/overview": overview.overview,
    "ctxLsp/related": related.related,
    "ctxLsp/search": search.search,
    "ctxLsp/graph": graph.graph,
    "ctxLsp/conflicts": conflicts.conflicts,
    "ctxLsp/environments": environments.environments,
    "ctxLsp/status": status.status,
}
