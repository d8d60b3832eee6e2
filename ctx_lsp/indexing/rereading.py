"""Has a worker read an edited text, so that no grammar runs in the process that answers."""

from collections.abc import Callable
from pathlib import Path

from ctx_lsp.extract.formats import FORMATS
from ctx_lsp.indexing.worker_main import cpu_limit
from ctx_lsp.indexing.workers import Closed, Worker, WorkerDied
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.readings import Reading
from ctx_lsp.store.known_facts import known_facts_in
from ctx_lsp.store.records import content_hash


def reread_in(worker: Callable[[], Worker], database: Path, format: str, text: str) -> Reading | None:
    """None when the text takes the worker down."""
    try:
        reading: Reading = worker().call("indexing.rereading", "reread_here", database, format, text)
    except (Closed, WorkerDied, MemoryError):
        return None
    return reading


def reread_here(database: Path, format: str, text: str) -> Reading:
    """The index has the facts of a text that is not yet edited. Those of config may depend on its path."""
    from ctx_lsp.extract.code.earlier_tree import editing
    from ctx_lsp.extract.rereading import reread

    with cpu_limit(), editing(), known_facts_in(database) as known:
        is_config = FORMATS[format].type is ContextType.CONFIG
        return reread(format, text, None if is_config else known(content_hash(format, text)))
