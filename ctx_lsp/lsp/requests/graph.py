from typing import Any

from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.lsp.requests.params import GraphParams
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.text.ids import context_id
from ctx_lsp.wire import graph_json

MOST_DEPTH = 3


async def graph(server: Server, params: GraphParams) -> dict[str, Any] | None:
    def answer(view: View, path: str) -> dict[str, Any] | None:
        centre = params.id or context_id(view.snapshot.config.namespace, path)
        if view.snapshot.context_by_id(centre) is None:
            return None
        found = neighbourhood(view.snapshot, centre, max(1, min(params.depth, MOST_DEPTH)))
        return {"rootUri": view.root.uri, **graph_json(found)}

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)
