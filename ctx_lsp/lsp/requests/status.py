import asyncio
from typing import Any

from ctx_lsp.api.status import status_report
from ctx_lsp.lsp.requests.params import NoParams
from ctx_lsp.lsp.server import Server


async def status(server: Server, _params: NoParams) -> dict[str, Any]:
    server.all_conflicts.update_soon()
    roots = [
        {"rootUri": root.uri, **await asyncio.to_thread(status_report, root.workspace)} for root in server.session.roots
    ]
    return {**server.status(), "roots": roots}
