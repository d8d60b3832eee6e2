"""The order in which files are read, and the chunks in which workers get them."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import count

from ctx_lsp.indexing.tasks import Task
from ctx_lsp.model.files import COMMIT_PREFIX

_CHUNK_WEIGHT = 400_000
_NEIGHBOURS = 100


def in_chunks(
    tasks: list[Task], stored: Mapping[str, tuple[int, str]], last_id: int, open_paths: Callable[[], Collection[str]]
) -> Iterator[list[Task]]:
    """Ids rise in the order of writing, which FTS5 needs to be fast.

    Of new files, the open ones and then their neighbours go first, also when they are opened meanwhile.
    """
    chunk: list[Task] = []
    weight = 0
    for task in _numbered(tasks, stored, last_id, open_paths):
        chunk.append(task)
        weight += task.weight
        if weight >= _CHUNK_WEIGHT:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk


def _numbered(
    tasks: list[Task], stored: Mapping[str, tuple[int, str]], last_id: int, open_paths: Callable[[], Collection[str]]
) -> Iterator[Task]:
    for (id, scope), task in sorted((stored[task.source.path], task) for task in tasks if task.source.path in stored):
        yield task._replace(file_id=id, scope=scope, is_stored=True)
    new = {task.source.path: task for task in tasks if task.source.path not in stored}
    files = sorted(path for path in new if not path.startswith(COMMIT_PREFIX))
    waiting = deque([*files, *(path for path in new if path.startswith(COMMIT_PREFIX))])
    opened: set[str] = set()
    awaited: set[str] = set()
    ids = count(last_id + 1)
    while waiting:
        for path in set(open_paths()) - opened:
            opened.add(path)
            awaited.update(near := _neighbours(path, files))
            waiting.extendleft(reversed(near))
        if next_task := new.pop(path := waiting.popleft(), None):
            yield next_task._replace(file_id=next(ids), may_be_known=last_id > 0, is_awaited=path in awaited)


def _neighbours(path: str, files: list[str]) -> list[str]:
    """Those around `path` in alphabetical order, the nearest first."""
    place = bisect_left(files, path)
    around = range(max(0, place - _NEIGHBOURS), min(len(files), place + _NEIGHBOURS))
    return [files[index] for index in sorted(around, key=lambda index: abs(index - place))]
