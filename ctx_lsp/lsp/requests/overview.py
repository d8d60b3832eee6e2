from typing import Any

from ctx_lsp.analysis.related.queries import file_overview
from ctx_lsp.lsp.requests.params import OverviewParams
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.wire import overview_json


async def overview(server: Server, params: OverviewParams) -> dict[str, Any] | None:
    def answer(view: View, path: str) -> dict[str, Any] | None:
        found = file_overview(view.snapshot, path)
        if found is None:
            return None
        shown = server.session.options.shown_in_overview(found)
        return {"rootUri": view.root.uri, **overview_json(shown)}

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)
