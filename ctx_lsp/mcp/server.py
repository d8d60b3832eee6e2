"""Serves the tools, and each context as a resource under its id, over standard input and output."""

import asyncio
import inspect
import signal
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.lowlevel.helper_types import ReadResourceContents
from mcp.server.mcpserver.exceptions import ResourceNotFoundError
from mcp.types import ResourceTemplate, ToolAnnotations

from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.children import children_tethered
from ctx_lsp.mcp.bounds import MAX_ANSWER_CHARACTERS
from ctx_lsp.mcp.tools import Tools
from ctx_lsp.model.errors import UserError
from ctx_lsp.version import __version__
from ctx_lsp.workspace import Workspace

_INSTRUCTIONS = (
    "Knows the config, docs, tests, CI failures and commits around the code of one project, as saved on disk. "
    "Start with `pack` for a question and `related` for a file, and run `check` after changing a value. "
    "Paths are relative to {root}, lines start at 1, and each character of a secret is shown as •."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


class _Server(MCPServer[None]):
    def __init__(self, workspace: IndexedWorkspace) -> None:
        instructions = _INSTRUCTIONS.format(root=workspace.root)
        super().__init__("ctx-lsp", instructions=instructions, version=__version__, log_level="WARNING")
        self._workspace = workspace
        tools = Tools(workspace)
        for tool in (
            tools.search,
            tools.related,
            tools.check,
            tools.pack,
            tools.setting,
            tools.settings,
            tools.values,
            tools.environments,
        ):
            self.add_tool(tool, description=inspect.getdoc(tool), annotations=_READ_ONLY)

    async def list_resource_templates(self) -> list[ResourceTemplate]:
        return [
            ResourceTemplate(
                uri_template="mcp://{namespace}/{+path}{#name}",
                name="context",
                description="The text of a function, section, config table, failure, commit or file, by its id.",
                mime_type="text/plain",
            )
        ]

    async def read_resource(self, uri: object, context: object = None) -> Iterable[ReadResourceContents]:
        """The SDK's templates would decode the id, and so lose the difference between `#` and `%23`."""
        return [ReadResourceContents(await asyncio.to_thread(self._read, str(uri)), "text/plain")]

    def _read(self, id: str) -> str:
        try:
            self._workspace.refresh()
            text = self._workspace.read(id)
        except UserError as error:
            raise ResourceNotFoundError(str(error)) from error
        if len(text) <= MAX_ANSWER_CHARACTERS:
            return text
        return text[:MAX_ANSWER_CHARACTERS] + f"\n[cut at {MAX_ANSWER_CHARACTERS:,} characters; read a part by its id]"


def _build_ahead(workspace: Workspace) -> None:
    """The first call refreshes too, and reports any failure to the agent."""
    with suppress(Exception):
        workspace.refresh()


def serve(root: Path) -> int:
    # After a KeyboardInterrupt the SDK waits for one more line of input. The index survives an abrupt end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with children_tethered(), Workspace(root) as workspace:
        threading.Thread(target=_build_ahead, args=[workspace], daemon=True).start()
        _Server(IndexedWorkspace(workspace)).run()
    return 0
