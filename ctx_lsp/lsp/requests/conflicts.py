from typing import Any

from ctx_lsp.lsp.requests.params import NoParams
from ctx_lsp.lsp.server import Server


async def conflicts(server: Server, _params: NoParams) -> dict[str, Any]:
    await server.all_conflicts.update()
    return {"findings": server.all_conflicts.findings(await server.publisher.settled())}
