from typing import Any

from ctx_lsp.lsp.requests.params import NoParams
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.wire.environments import environment_json


async def environments(server: Server, _params: NoParams) -> dict[str, Any]:
    def answer(view: View) -> list[dict[str, Any]]:
        from ctx_lsp.analysis.environments.queries import all_environments

        return [{"rootUri": view.root.uri, **environment_json(each)} for each in all_environments(view.snapshot)]

    roots = list(server.session.roots)
    return {
        "environments": [each for root in roots for each in await server.session.ask_root(root, answer, quick=False)]
    }
