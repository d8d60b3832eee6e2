"""Ends a server's child processes with it, also when the server is killed and can do nothing itself."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The read ends when the server does, since only the server holds the other end of the pipe.
_GUARD = ("/bin/sh", "-c", "read -r line; kill -s KILL 0")
_group: int | None = None


def child_group() -> int | None:
    """The `process_group` to start a child in. Outside `children_tethered` it is None: the parent's own."""
    return _group


@contextmanager
def children_tethered() -> Iterator[None]:
    """A guard process leads the children's group, and kills the group when this block or this process ends."""
    global _group
    if sys.platform == "win32" or not os.access(_GUARD[0], os.X_OK):
        yield
        return
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        _GUARD, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd="/", env={}, process_group=0
    ) as guard:
        # It stays set afterwards: a thread that is still busy then fails to start a child, and leaves no orphan.
        _group = guard.pid
        try:
            yield
        finally:
            with suppress(OSError):
                os.killpg(guard.pid, signal.SIGKILL)
