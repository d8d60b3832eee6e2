from typing import Any

from lsprotocol import types

from ctx_lsp.analysis.related.queries import related_at
from ctx_lsp.lsp.places import places_at
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.wire import related_json


async def related(server: Server, params: types.TextDocumentPositionParams) -> dict[str, Any] | None:
    def answer(view: View, path: str) -> dict[str, Any] | None:
        line, column = view.text(path).cursor(params.position)
        found = related_at(view.snapshot, path, line, column)
        if found is None:
            return None
        shown = server.session.options.shown_in_related(found)
        return {"rootUri": view.root.uri, **related_json(shown), "places": places_at(view, path, params.position)}

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)
