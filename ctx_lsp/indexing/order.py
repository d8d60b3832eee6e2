"""The order in which files are read, and the chunks in which workers get them."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import count

from ctx_lsp.indexing.ignore import folders_above
from ctx_lsp.indexing.tasks import Task
from ctx_lsp.model.files import COMMIT_PREFIX

_CHUNK_WEIGHT = 400_000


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
    new = deque(task for task in tasks if task.source.path not in stored)
    ordered_for = None
    ids = count(last_id + 1)
    while new:
        if (paths := open_paths()) != ordered_for:
            near = {folder for path in paths for folder in folders_above(path)}
            new, ordered_for = deque(sorted(new, key=partial(_place, paths, near))), paths
        yield new.popleft()._replace(file_id=next(ids))


def _place(open_paths: Collection[str], near: set[str], task: Task) -> tuple[bool, bool, int, str]:
    path = task.source.path
    shared_folders = len(near.intersection(folders_above(path))) if near else 0
    return path not in open_paths, path.startswith(COMMIT_PREFIX), -shared_folders, path
