"""Serves the page on loopback."""

import errno
import mimetypes
import os
import re
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn

from ctx_lsp.model.errors import UserError
from ctx_lsp.web.app import HEADERS, create_app
from ctx_lsp.web.state import IndexState
from ctx_lsp.workspace import Workspace

HOST = "127.0.0.1"
SHUTDOWN_SECONDS = 2


def serve(root: Path, port: int) -> int:
    """Runs until it is interrupted. Port 0 takes any free port."""
    token = _token()
    # Windows takes these from its registry, which often calls them plain text. A browser then refuses the files.
    for suffix, type in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(type, suffix)
    with suppress(KeyboardInterrupt), _listen(port) as listener, Workspace(root) as workspace:
        state = IndexState()
        workspace.start(state)
        app = create_app(workspace, state, token)
        config = uvicorn.Config(
            app,
            headers=list(HEADERS.items()),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        print(f"http://{HOST}:{listener.getsockname()[1]}/?token={token}", flush=True)
        print(f"Serving {workspace.root}; press Ctrl+C to stop.", file=sys.stderr)
        uvicorn.Server(config).run([listener])
    return 0


def _token() -> str:
    token = os.environ.get("CTX_LSP_WEB_TOKEN") or secrets.token_hex(24)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
        raise UserError("CTX_LSP_WEB_TOKEN must be 16 or more letters, digits, - or _; unset it to get a random token")
    return token


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise UserError(f"port {port} {cause}; choose another with --port, or --port 0 for any free one") from error
