"""Starts the server."""

import gc
import json
import sys
from contextlib import suppress

from ctx_lsp.children import children_tethered
from ctx_lsp.lsp.garbage import collect_rarely
from ctx_lsp.lsp.log import start_logging
from ctx_lsp.lsp.roots import Roots
from ctx_lsp.lsp.stdio import Stdio

SWITCH_INTERVAL = 0.0005
"""Seconds that a request waits for the interpreter lock while another thread is busy; Python's own is 0.005."""
_M_ARENA_MAX = -8


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and what one has freed is of no use to another: a tenth of the memory."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError, OSError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@children_tethered()
def serve() -> int:
    """Serves one client on standard input and output. Call it from the main thread."""
    _share_one_heap()
    start_logging()
    stdio = Stdio()
    first = stdio.read()
    if first is None:
        return 1
    gc.disable()
    roots = Roots()
    try:
        # Importing pygls takes as long as checking a large index, so the check starts first.
        # The protocol reads the message again, and answers a malformed one.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            message = json.loads(first)
            if message["method"] == "initialize":
                params = message["params"]
                folders = [folder["uri"] for folder in params.get("workspaceFolders") or ()]
                roots.add_initial(folders, params.get("rootUri"))

        from ctx_lsp.lsp.connection import run

        # Not sooner: the check and the import would hand the interpreter to each other at each of its files.
        sys.setswitchinterval(SWITCH_INTERVAL)
        collect_rarely()
        return run(stdio, first, roots)
    finally:
        roots.close()
