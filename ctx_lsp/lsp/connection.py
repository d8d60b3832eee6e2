"""The threads of one connection, and the end of the process."""

import asyncio
import os
import signal
import sys
import threading

from ctx_lsp.lsp.features import build_server
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.roots import Roots
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.stdio import Stdio

EXIT_GRACE = 2.0
"""Seconds after which the process ends even though a thread is still busy. The index survives that."""


def run(stdio: Stdio, first_message: bytes, roots: Roots) -> int:
    """One thread reads messages, the main thread owns the server's state, and the lanes do the analysis."""
    loop = asyncio.new_event_loop()
    lanes = Lanes()
    server = build_server(roots, lanes)
    server.protocol.set_writer(stdio)

    def read_messages() -> None:
        message: bytes | None = first_message
        while message is not None:
            loop.call_soon_threadsafe(server.protocol.receive, message)
            message = stdio.read()
        loop.call_soon_threadsafe(server.finished.set)
        _end_after_grace(server)

    for ending in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(ending, lambda *_: loop.call_soon_threadsafe(server.finished.set))
        else:  # It wakes the loop whichever thread the signal reaches.
            loop.add_signal_handler(ending, server.finished.set)
    roots.wake = lambda: loop.call_soon_threadsafe(server.read_news)
    threading.Thread(target=read_messages, name="reader", daemon=True).start()
    try:
        loop.run_until_complete(server.finished.wait())
        _end_after_grace(server)
        loop.run_until_complete(_cancel_other_tasks())
    finally:
        lanes.stop()
    return server.protocol.exit_status


async def _cancel_other_tasks() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _end_after_grace(server: Server) -> None:
    timer = threading.Timer(EXIT_GRACE, lambda: os._exit(server.protocol.exit_status))
    timer.daemon = True
    timer.start()
