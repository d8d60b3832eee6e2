"""A `Writer` in a worker. In a server's own process, a million inserts would slow every request."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from ctx_lsp.indexing.workers import Worker, WorkerDied
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.writer import Writer

P = ParamSpec("P")
T = TypeVar("T")
_writer_of = cache(Writer)


def _remote(method: Callable[Concatenate[Writer, P], T]) -> Callable[Concatenate["RemoteWriter", P], T]:
    def call(self: "RemoteWriter", /, *arguments: P.args, **options: P.kwargs) -> T:
        was_open, self.is_open = self.is_open, True
        request = (self.database, was_open, method, arguments, options)
        try:
            result: T = self.worker.call("indexing.remote_writer", "serve", *request)
        except WorkerDied:
            raise _interrupted() from None
        return result

    return call


class RemoteWriter:
    """Closing the worker discards what is not committed."""

    def __init__(self, worker: Worker, database: Path) -> None:
        self.worker = worker
        self.database = database
        self.is_open = False

    apply = _remote(Writer.apply)
    paths_changed = _remote(Writer.paths_changed)
    restamp = _remote(Writer.restamp)
    forget_departed = _remote(Writer.forget_departed)
    set_scopes = _remote(Writer.set_scopes)
    set_namespace = _remote(Writer.set_namespace)
    mark_complete = _remote(Writer.mark_complete)
    commit = _remote(Writer.commit)
    tidy = _remote(Writer.tidy)


def _interrupted() -> UserError:
    return UserError("the process that writes the index was ended; try again")


def serve(
    database: Path, was_open: bool, method: Callable[..., T], arguments: tuple[object, ...], options: dict[str, object]
) -> T:
    # A restarted worker would commit the second half of a transaction without the first.
    if was_open and not _writer_of.cache_info().currsize:
        raise _interrupted()
    return method(_writer_of(database), *arguments, **options)
