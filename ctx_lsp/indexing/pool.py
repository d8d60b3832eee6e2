"""Turns tasks into batches of rows, on as many cores as the work is worth."""

import os
import queue
import sqlite3
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from ctx_lsp.indexing.tasks import Task
from ctx_lsp.indexing.workers import Closed, Worker, WorkerDied
from ctx_lsp.model import limits
from ctx_lsp.model.errors import UserError

_BYTES_PER_TASK = 2_000
"""What a file costs beyond its size."""
_CHUNK_BYTES = 400_000
_BYTES_PER_WORKER = 600_000
"""Less work than this is done before another worker has loaded its grammars."""
_MOST_WORKERS = 8
_CHUNKS_AHEAD = 6


def weight(tasks: list[Task]) -> int:
    return sum(min(task.size, limits.MAX_FILE_BYTES) + _BYTES_PER_TASK for task in tasks)


def is_small(tasks: list[Task]) -> bool:
    return weight(tasks) < _BYTES_PER_WORKER


def _chunks(tasks: list[Task]) -> Iterator[list[Task]]:
    chunk: list[Task] = []
    size = 0
    for task in tasks:
        chunk.append(task)
        size += task.size + _BYTES_PER_TASK
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, root: Path, database: Path) -> None:
        self._root = root
        self._database = database
        self.resident = Worker(root, is_background=False)
        """Stays warm, for buffers and small passes. Large passes get workers of their own."""
        self._hired: set[Worker] = set()
        self._is_closed = False
        self._guard = threading.Lock()

    @contextmanager
    def hire(self, count: int) -> Iterator[list[Worker]]:
        workers = [Worker(self._root, is_background=True) for _ in range(count)]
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

    def batches(self, tasks: list[Task], load: Callable[[list[Task]], list[Task]]) -> Iterator[tuple[int, list[bytes]]]:
        """In the order of the tasks, each with how many it covers. `load` completes tasks just before their turn."""
        if is_small(tasks):
            yield from ((len(chunk), self._prepare(self.resident, load(chunk))) for chunk in _chunks(tasks))
            return
        count = min(_cores(), _MOST_WORKERS, weight(tasks) // _BYTES_PER_WORKER + 1)
        free: queue.SimpleQueue[Worker] = queue.SimpleQueue()

        def prepare(chunk: list[Task]) -> tuple[int, list[bytes]]:
            worker = free.get()
            try:
                return len(chunk), self._prepare(worker, load(chunk))
            finally:
                free.put(worker)

        with ThreadPoolExecutor(count, "ctx-lsp-pool") as threads, self.hire(count) as workers:
            for worker in workers:
                free.put(worker)
            ahead: deque[Future[tuple[int, list[bytes]]]] = deque()
            for chunk in _chunks(tasks):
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
            remedy = f"delete {self._database.parent} and report this"
            raise UserError(f"cannot index {task.source.path}: {failure}; {remedy}") from failure

    def _checksum(self, task: Task) -> int | None:
        with suppress(OSError):
            if task.content is None and task.size <= limits.MAX_FILE_BYTES:
                return zlib.crc32((self._root / task.source.path).read_bytes())
        return None

    def _call(self, worker: Worker, tasks: list[Task]) -> bytes:
        try:
            return bytes(worker.call("indexing.jobs", "prepare_batch", self._root, self._database, tasks))
        except (Closed, UserError, sqlite3.Error, zlib.error, ImportError, SyntaxError):
            raise
        except Exception as error:
            raise _Failed(cause_of(error)) from error

    def close(self) -> None:
        with self._guard:
            self._is_closed = True
            workers = [self.resident, *self._hired]
        for worker in workers:
            worker.close()


class _Failed(Exception):
    """A failure that some file's content may have caused."""


def cause_of(error: Exception) -> str:
    """Never the error's own message, which may quote a secret."""
    if isinstance(error, WorkerDied):
        return str(error)
    if isinstance(error, MemoryError):
        return f"reading it took over the limit of {limits.MAX_WORKER_BYTES // 10**6:,} MB of memory"
    return f"its parser failed ({type(error).__name__})"
