"""Servers that a test starts on loopback."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support import COMMAND

PATIENCE_SECONDS = 180
"""Only a failing test waits this long, so it allows for a very busy machine."""


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH; .ci/run installs it")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition did not come true in time"
        time.sleep(0.05)
    return result


@contextmanager
def listening(command, log, environment):
    """Runs a server that prints its address, yields that address, and ends the server with all its children."""
    with log.open("w") as output:
        server = subprocess.Popen(command, env=os.environ | environment, stdout=output, stderr=output)

    def address():
        assert server.poll() is None, log.read_text()
        return re.search(r"(http://127\.0\.0\.1:\d+)/", log.read_text())

    try:
        yield wait_for(address)[1]
    finally:
        for process in [*psutil.Process(server.pid).children(recursive=True), server] if server.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


PAGE_TOKEN = "made-up-for-the-tests"


def page_server(root, scratch):
    command = [*COMMAND, "web", "--root", root, "--port", "0"]
    environment = {"CTX_LSP_CACHE_DIR": str(scratch / "cache"), "CTX_LSP_WEB_TOKEN": PAGE_TOKEN}
    return listening(command, scratch / "web.log", environment)
