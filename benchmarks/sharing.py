"""Two editors' servers, the agent server and the commit hook's check share one index through many edits."""

import argparse
import asyncio
import os
import sys
from contextlib import ExitStack

import mcp
import psutil

from benchmarks.generated import Probe, component, write_components
from benchmarks.harness import commit_all, ctx_lsp, scratch
from ctx_lsp.workspace import Workspace
from tests.index.support import fingerprint
from tests.lsp.client import Client
from tests.support import COMMAND, Project

COMPONENTS = 40
EDITS_PER_HOOK = 10
MOST_WAL_BYTES = 16_000_000
MOST_GROWTH = 1.15
"""Of memory, from half-way to the end."""


def resident_megabytes():
    return sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)) / 1e6


async def run(root, edits, editors, agent, probe):
    """An editor that does not come to show the new value fails the run."""
    wrong, largest_log, memory = 0, 0, []
    with Workspace(root) as workspace:
        log = f"{workspace.status().database}-wal"
    for edit in range(1, edits + 1):
        value = 1000 + edit
        probe.configure(value)
        for path, text in component(edit % COMPONENTS).items():
            (root / path).write_text("\n" * (edit // COMPONENTS + 1) + text)
        asked = [agent.call_tool("setting", {"name": probe.constant})]
        if edit % EDITS_PER_HOOK == 0:
            Project(root).git("add", str(probe.config))
            asked.append(asyncio.to_thread(ctx_lsp, root, "check", "--staged"))
        wrong += sum(str(value) not in str(answer) for answer in await asyncio.gather(*asked))
        for editor in editors:
            editor.wait_for(lambda editor=editor, value=value: probe.is_warned_of(editor, value))
            wrong += str(value) not in editor.hover(probe.source, 0, 1)
        largest_log = max(largest_log, os.path.getsize(log))
        if edit in (edits // 2, edits):
            memory.append(resident_megabytes())
    return wrong, largest_log, memory


async def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sharing", description=__doc__)
    parser.add_argument("--edits", type=int, default=500)
    edits = parser.parse_args().edits
    with scratch() as root, ExitStack() as stack:
        probe = Probe(write_components(root, COMPONENTS))
        commit_all(root, "Import")
        editors = [stack.enter_context(Client()).initialize(root) for _ in range(2)]
        server = mcp.StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=root, env=dict(os.environ)
        )
        async with mcp.Client(server) as agent:
            for editor in editors:
                editor.wait_until_indexed().open(probe.source)
            wrong, largest_log, (half_way, end) = await run(root, edits, editors, agent, probe)
        messages = [params["message"] for editor in editors for params in editor.params_of("window/showMessage")]
        with Workspace(root) as workspace:
            workspace.refresh()
            shared = fingerprint(workspace)
            workspace.rebuild()
            is_equal = shared == fingerprint(workspace)
    print(f"edits: {edits}\nwrong answers: {wrong}\nmessages to the editors: {messages}")
    print(f"equal to a rebuild: {is_equal}\nlargest write-ahead log: {largest_log / 1e6:.1f} MB")
    print(f"memory of all processes: {half_way:.0f} MB half-way, {end:.0f} MB at the end")
    is_bounded = largest_log <= MOST_WAL_BYTES and end <= half_way * MOST_GROWTH
    return 0 if is_equal and is_bounded and not wrong and not messages else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
