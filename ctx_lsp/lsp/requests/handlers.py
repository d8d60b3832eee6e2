"""The handler of each request. It imports the analysis, which `initialize` should not wait for."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types

from ctx_lsp.lsp.requests import (
    code_action,
    code_lens,
    completion,
    conflicts,
    diagnostic,
    environments,
    graph,
    hover,
    inlay_hint,
    navigation,
    overview,
    related,
    rename,
    search,
    status,
    workspace_symbol,
)
from ctx_lsp.lsp.server import Server

HANDLERS: dict[str, Callable[[Server, Any], Awaitable[object]]] = {
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hint.inlay_hint,
    types.TEXT_DOCUMENT_CODE_ACTION: code_action.code_action,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_COMPLETION: completion.completion,
    types.COMPLETION_ITEM_RESOLVE: completion.resolve,
    types.TEXT_DOCUMENT_PREPARE_RENAME: rename.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: rename.rename_key,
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
