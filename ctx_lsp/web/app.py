"""The routes, and the guards around them."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ctx_lsp.model.errors import UserError
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.web import answers
from ctx_lsp.web.state import IndexState
from ctx_lsp.workspace import Workspace

STATIC_DIR = Path(__file__).with_name("static")
# Any other name means that a site has pointed its own name at this machine in order to read the answers.
LOOPBACK_NAMES = ["127.0.0.1", "localhost"]
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
BUILD_POLL_SECONDS = 0.05


def create_app(workspace: Workspace, state: IndexState) -> Starlette:
    def route(path: str, answer: Callable[[Snapshot, QueryParams], object]) -> Route:
        def read(parameters: QueryParams) -> Response:
            with workspace.snapshot() as snapshot:
                return JSONResponse(answer(snapshot, parameters))

        async def endpoint(request: Request) -> Response:
            while not state.is_built:
                await asyncio.sleep(BUILD_POLL_SECONDS)
            return await run_in_threadpool(read, request.query_params)

        return Route(path, endpoint)

    async def report_state(_: Request) -> Response:
        return JSONResponse({"project": workspace.root.name, **vars(state)})

    return Starlette(
        routes=[
            route("/query", answers.query),
            route("/api/summary", answers.summary),
            route("/api/context", answers.details),
            route("/api/graph", answers.graph),
            route("/api/settings", answers.settings),
            Route("/api/state", report_state),
            Mount("/", StaticFiles(directory=STATIC_DIR, html=True)),
        ],
        middleware=[
            Middleware(BaseHTTPMiddleware, dispatch=_add_headers),
            Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_NAMES),
        ],
        exception_handlers={UserError: _report_error, HTTPException: _report_error},
    )


async def _add_headers(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = await call_next(request)
    response.headers.update(HEADERS)
    return response


def _report_error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 400)
