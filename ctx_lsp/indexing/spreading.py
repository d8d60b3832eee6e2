"""Spreads a question about every file over the idle cores."""

import gc
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ctx_lsp.config import Config
from ctx_lsp.indexing.history import GitHistory
from ctx_lsp.indexing.pool import Pool, cores
from ctx_lsp.indexing.rereading import reread_here
from ctx_lsp.indexing.views import Views
from ctx_lsp.indexing.workers import Worker
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.database import Database
from ctx_lsp.store.recent import ROOM_OF_A_COMMAND, Recent
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.writer import generation

T = TypeVar("T")
Question = Callable[[Snapshot, FileInfo], Sequence[T]]
FILES_PER_WORKER = 1000
"""Fewer are done by the time that a worker has started."""
FILES_PER_TURN = 25
_MOST_WORKERS = 3


class _Basis(NamedTuple):
    root: Path
    folder: Path
    generation: int
    config: Config


def gather(
    pool: Pool,
    folder: Path,
    snapshot: Snapshot,
    question: Question[T],
    files: Sequence[FileInfo],
    meanwhile: Callable[[], object],
) -> list[T]:
    """`folder` holds the index. Workers see no buffers, and a server leaves the other cores alone."""
    count = min(len(files) // FILES_PER_WORKER, cores() - 1, _MOST_WORKERS)
    if not count or snapshot.buffers or pool.serves_requests:
        return [each for file in files for each in question(snapshot, file)]
    basis = _Basis(snapshot.root, folder, generation(snapshot.connection), snapshot.config)
    turns = deque(files[start : start + FILES_PER_TURN] for start in range(0, len(files), FILES_PER_TURN))
    answers: dict[FileInfo, Sequence[T]] = {}

    def take(pop: Callable[[], Sequence[FileInfo]]) -> Sequence[FileInfo]:
        with suppress(IndexError):
            return pop()
        return ()

    def answer_from_the_end(worker: Worker) -> None:
        # Whatever stops a worker, its files are then asked about here, where a real fault is raised.
        with suppress(Exception):
            while turn := take(turns.pop):
                answers.update(worker.call("indexing.spreading", "answers_to", basis, question, turn))

    with ThreadPoolExecutor(count) as threads, pool.hire(count) as workers:
        for worker in workers:
            threads.submit(answer_from_the_end, worker)
        meanwhile()
        while turn := take(turns.popleft):
            answers.update({file: question(snapshot, file) for file in turn})
    return [each for file in files for each in (answers[file] if file in answers else question(snapshot, file))]


def answers_to(basis: _Basis, question: Question[T], files: Sequence[FileInfo]) -> dict[FileInfo, Sequence[T]]:
    """It runs in a worker, and gives none once the index has changed."""
    database, views, recent = _opened(basis.folder)
    with database.reading() as index:
        if generation(index) != basis.generation:
            return {}
        shared = views.get(index, basis.config, {}, None)
        snapshot = Snapshot(
            basis.root, index, shared, recent, partial(reread_here, database.path), GitHistory(basis.root, basis.config)
        )
        return {file: question(snapshot, file) for file in files}


@cache
def _opened(folder: Path) -> tuple[Database, Views, Recent]:
    gc.disable()  # What this worker works out stays in use until it is ended.
    return Database(folder), Views(), Recent(ROOM_OF_A_COMMAND)
