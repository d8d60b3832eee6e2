import asyncio
from typing import Any

from ctx_lsp.lsp.requests.params import NoParams
from ctx_lsp.lsp.server import Server


async def conflicts(server: Server, _params: NoParams) -> dict[str, Any]:
    checks = server.all_conflicts
    await checks.update(retry=True)
    findings = await asyncio.to_thread(checks.findings, await server.publisher.settled())
    indexing = [f"{root.folder.name} is still being indexed" for root in server.session.roots if root.work]
    return {"findings": findings, "problems": checks.problems(), "unchecked": checks.unchecked() + indexing}
