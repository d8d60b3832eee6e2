"""The official client, talking to the real server process."""

import os
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support import COMMAND


class Agent:
    def __init__(self, portal, client):
        self._portal = portal
        self._client = client

    def call(self, tool, **arguments):
        return self._portal.call(partial(self._client.call_tool, tool, arguments))

    def read(self, id):
        return self._portal.call(self._client.read_resource, id).contents[0].text

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def templates(self):
        return self._portal.call(self._client.list_resource_templates).resource_templates


@contextmanager
def agent_at(root, command=COMMAND, **environment):
    server = StdioServerParameters(
        command=str(command[0]), args=[*command[1:], "mcp", "--root", str(root)], env={**os.environ, **environment}
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=120)) as client,
    ):
        yield Agent(portal, client)
