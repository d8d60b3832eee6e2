"""Turns tasks into batches of rows, on as many cores as the work is worth."""

import os
import queue
import sqlite3
import threading
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path

from ctx_lsp.indexing.tasks import Access, Parsed, Task
from ctx_lsp.indexing.workers import Closed, Worker, WorkerDied
from ctx_lsp.model import limits
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.connection import damage_error

_WEIGHT_PER_WORKER = 500_000
"""Less work than this is done before another worker has loaded its grammars."""
_MOST_WORKERS = 6
"""One writer keeps up with no more."""
_CHUNKS_AHEAD = 6

Load = Callable[[list[Task]], list[Task]]
Prepared = tuple[list[Task], list[bytes]]
"""A chunk, and its rows for `Writer.apply`."""


def workers_for(tasks: list[Task]) -> int:
    """How many workers of its own a pass is worth. With 0 it uses the resident one."""
    worth = sum(task.weight for task in tasks) // _WEIGHT_PER_WORKER
    return min(worth + 1, cores(), _MOST_WORKERS, len(tasks)) if worth else 0


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, root: Path, database: Path, facts_from: Path) -> None:
        """`facts_from` is the index that is asked for a text's facts before the text is parsed."""
        self._root = root
        self._facts_from = facts_from
        self._database = database
        self.resident = Worker(root, is_background=False)
        """Stays warm, for buffers and small passes. Large passes get workers of their own."""
        self.serves_requests = False
        """Then large passes give way to everything else. A user who waits for a command wants the opposite."""
        self._spares = [Worker(root, is_background=False) for _ in range(min(cores(), _MOST_WORKERS) - 1)]
        self._turns, self._of_threads = cycle([self.resident, *self._spares]), threading.local()
        self._hired: set[Worker] = set()
        self._is_closed = False
        self._guard = threading.Lock()

    @contextmanager
    def hire(self, count: int) -> Iterator[list[Worker]]:
        workers = [Worker(self._root, is_background=self.serves_requests) for _ in range(count)]
        with self._guard:
            if self._is_closed:
                raise Closed
            self._hired.update(workers)
        try:
            yield workers
        finally:
            for worker in workers:
                worker.close()
            with self._guard:
                self._hired.difference_update(workers)

    def worker_of_this_thread(self) -> Worker:
        """A thread keeps to one, which has its grammars and its last tree. A server has only the resident one."""
        if self.serves_requests:
            return self.resident
        worker: Worker = vars(self._of_threads).get("worker") or next(self._turns)
        self._of_threads.worker = worker
        return worker

    def batches(self, chunks: Iterator[list[Task]], count: int, load: Load) -> Generator[Prepared, None, None]:
        """In order, one for each chunk. `load` completes tasks just before their turn."""
        if count == 0:
            yield from ((chunk, self._prepare(self.resident, load(chunk))) for chunk in chunks)
            return
        free: queue.SimpleQueue[Worker] = queue.SimpleQueue()

        def prepare(chunk: list[Task]) -> Prepared:
            worker = free.get()
            try:
                return chunk, self._prepare(worker, load(chunk))
            finally:
                free.put(worker)

        with ThreadPoolExecutor(count, "ctx-lsp-pool") as threads, self.hire(count) as workers:
            for worker in workers:
                free.put(worker)
            ahead: deque[Future[Prepared]] = deque()
            for chunk in chunks:
                ahead.append(threads.submit(prepare, chunk))
                if len(ahead) > count * _CHUNKS_AHEAD:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()

    def _prepare(self, worker: Worker, chunk: list[Task]) -> list[bytes]:
        """After a failure each file is tried alone, and blamed only if it fails again."""
        with suppress(_Failed):
            return [self._call(worker, chunk)]
        return [self._prepare_alone(worker, task) for task in chunk]

    def _prepare_alone(self, worker: Worker, task: Task) -> bytes:
        try:
            return self._call(worker, [task])
        except _Failed as failure:
            source = task.source._replace(problem=str(failure), checksum=self._checksum(task))
        try:
            return self._call(worker, [task._replace(source=source)])
        except _Failed as failure:
            # The file was not even read, so what failed is the removal of its stored rows.
            raise damage_error() from failure

    def _checksum(self, task: Task) -> int | None:
        with suppress(OSError):
            if task.content is None and task.size <= limits.MAX_FILE_BYTES:
                return zlib.crc32((self._root / task.source.path).read_bytes())
        return None

    def _call(self, worker: Worker, tasks: list[Task]) -> bytes:
        try:
            arguments = (self._root, self._database, self._facts_from, tasks)
            return bytes(worker.call("indexing.jobs", "prepare_batch", *arguments))
        except (Closed, UserError, sqlite3.Error, ImportError, SyntaxError):
            raise
        except Exception as error:
            raise _Failed(_cause_of(error)) from error

    def parse(
        self, worker: Worker, path: str, content: str | bytes, access: Access, encoding: str, format: str
    ) -> Parsed:
        """Text that is not saved. What it does to the worker becomes its problem."""
        try:
            arguments = (self._facts_from, path, content, access, encoding, format)
            parsed: Parsed = worker.call("indexing.jobs", "parse_unsaved", *arguments)
        except (Closed, UserError):
            raise
        except Exception as error:
            return Parsed(None, problem=_cause_of(error))
        return parsed

    def close(self) -> None:
        with self._guard:
            self._is_closed = True
            workers = [self.resident, *self._spares, *self._hired]
        for worker in workers:
            worker.close()


class _Failed(Exception):
    """A failure that some file's content may have caused."""


def _cause_of(error: Exception) -> str:
    """Never the error's own message, which may quote a secret."""
    if isinstance(error, WorkerDied):
        return str(error)
    if isinstance(error, MemoryError):
        return f"reading it took over the limit of {limits.MAX_WORKER_BYTES // 10**6:,} MB of memory"
    return f"its parser failed ({type(error).__name__})"
