"""Has a worker read an edited text, so that no grammar runs in the process that answers."""

from collections.abc import Callable

from ctx_lsp.indexing.worker_main import cpu_limit
from ctx_lsp.indexing.workers import Closed, Worker, WorkerDied
from ctx_lsp.model.readings import Reading


def reread_in(worker: Callable[[], Worker], format: str, text: str) -> Reading | None:
    """None when the text takes the worker down."""
    try:
        reading: Reading = worker().call("indexing.rereading", "reread_here", format, text)
    except (Closed, WorkerDied, MemoryError):
        return None
    return reading


def reread_here(format: str, text: str) -> Reading:
    from ctx_lsp.extract.code.earlier_tree import editing
    from ctx_lsp.extract.rereading import reread

    with cpu_limit(), editing():
        return reread(format, text)
