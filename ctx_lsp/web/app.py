"""The routes, and the guards around them."""

import asyncio
from collections.abc import Callable
from functools import partial
from hmac import compare_digest
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ctx_lsp.model.errors import UserError
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.web import answers, environments
from ctx_lsp.web.state import IndexState
from ctx_lsp.workspace import Workspace

STATIC_DIR = Path(__file__).with_name("static")
# Any other name means that a site has pointed its own name at this machine in order to read the answers.
LOOPBACK_NAMES = ["127.0.0.1", "localhost"]
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
BUILD_POLL_SECONDS = 0.05

Answer = Callable[[QueryParams], object]


def create_app(workspace: Workspace, state: IndexState, token: str) -> Starlette:
    """Whatever tells of the workspace needs `token`. The page's own files are the same for everyone."""

    def on_snapshot(answer: Callable[[Snapshot, QueryParams], object]) -> Answer:
        def read(parameters: QueryParams) -> object:
            with workspace.snapshot() as snapshot:
                return answer(snapshot, parameters)

        return read

    def route(path: str, answer: Answer) -> Route:
        # Typing abandons a request at each key. Taking turns lets those be dropped before they cost anything.
        turn = asyncio.Lock()

        async def endpoint(request: Request) -> Response:
            _require_token(request, token)
            async with turn:
                while not state.is_built:
                    await asyncio.sleep(BUILD_POLL_SECONDS)
                if await request.is_disconnected():
                    return Response(status_code=204)
                return JSONResponse(await run_in_threadpool(answer, request.query_params))

        return Route(path, endpoint)

    async def report_state(request: Request) -> Response:
        _require_token(request, token)
        return JSONResponse({"project": workspace.root.name, "troubles": workspace.troubles(), **vars(state)})

    return Starlette(
        routes=[
            route("/query", partial(answers.query, workspace)),
            route("/api/summary", on_snapshot(answers.summary)),
            route("/api/context", on_snapshot(answers.details)),
            route("/api/graph", on_snapshot(answers.graph)),
            route("/api/settings", on_snapshot(answers.settings)),
            route("/api/environments", on_snapshot(environments.table)),
            Route("/api/state", report_state),
            Mount("/", StaticFiles(directory=STATIC_DIR, html=True)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_NAMES)],
        exception_handlers={UserError: _report_error, HTTPException: _report_error},
    )


def _require_token(request: Request, token: str) -> None:
    """No cookie holds it, since a browser sends the cookies of 127.0.0.1 to every port, whoever listens there."""
    given = request.query_params.get("token") or request.headers.get("Authorization", "").partition(" ")[2]
    if not compare_digest(given.encode(), token.encode()):
        message = "the token is missing or wrong; take it from the address that ctx-lsp web printed"
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _report_error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 400)
