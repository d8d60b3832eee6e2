"""A worker's own side: it calls what its parent names, until the parent closes the pipe or dies."""

import faulthandler
import gc
import importlib
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ctx_lsp.model import limits

_NICENESS = 10


@contextmanager
def cpu_limit() -> Iterator[None]:
    """Ends the process when the block takes too long. Nothing gentler stops a parser that is written in C."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(limits.MAX_CPU_SECONDS_PER_FILE, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, limits.MAX_CPU_SECONDS_PER_FILE)
    try:
        yield
    finally:
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            signal.setitimer(signal.ITIMER_PROF, 0)


def _confine(is_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        # A core dump would hold unmasked text.
        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, limits.MAX_WORKER_BYTES)):
            with suppress(OSError, ValueError):
                resource.setrlimit(kind, (most, most))
        if is_background:
            os.nice(_NICENESS)


def main(is_background: bool) -> None:
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _confine(is_background)
    # Facts are many and hold no cycles; looking for some would take a fifth of the time.
    gc.set_threshold(200_000, 10, 10)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            module, function, arguments = pickle.load(requests)
            reply: tuple[object, Exception | None]
            try:
                reply = getattr(importlib.import_module(module), function)(*arguments), None
            except Exception as error:
                reply = None, error
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
            del reply, arguments
    os._exit(0)
