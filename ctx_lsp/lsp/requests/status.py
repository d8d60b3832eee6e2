import asyncio
from typing import Any

from ctx_lsp.lsp.requests.params import NoParams
from ctx_lsp.lsp.server import Server
from ctx_lsp.wire import status_json


async def status(server: Server, _params: NoParams) -> dict[str, Any]:
    server.all_conflicts.update_soon()
    roots = [
        {"rootUri": root.uri, **status_json(await asyncio.to_thread(root.workspace.status))}
        for root in server.session.roots
    ]
    return {**server.status(), "roots": roots}
