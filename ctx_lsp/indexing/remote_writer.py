"""A `Writer` in a worker. In a server's own process, a million inserts would slow every request."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from ctx_lsp.indexing.workers import Worker, WorkerDied
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.writer import Writer

_writer_of = cache(Writer)


def remote_writer(worker: Worker, database: Path) -> Writer:
    """Closing the worker discards what is not committed."""
    return cast(Writer, _Proxy(worker, database))


class _Proxy:
    def __init__(self, worker: Worker, database: Path) -> None:
        self._worker = worker
        self._database = database
        self._is_open = False

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, *arguments: Any) -> Any:
        was_open, self._is_open = self._is_open, True
        try:
            return self._worker.call("indexing.remote_writer", "serve", self._database, was_open, method, arguments)
        except WorkerDied:
            raise _interrupted() from None


def _interrupted() -> UserError:
    return UserError("the process that writes the index was ended; try again")


def serve(database: Path, was_open: bool, method: str, arguments: tuple[Any, ...]) -> Any:
    # A restarted worker would commit the second half of a transaction without the first.
    if was_open and not _writer_of.cache_info().currsize:
        raise _interrupted()
    return getattr(_writer_of(database), method)(*arguments)
