"""Caches a function of a snapshot for as long as the snapshot's content stays the same."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from ctx_lsp.store.snapshot import Shared, Snapshot

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_MAX_ENTRIES = 3_000
"""For each function, which bounds the memory of a question about every file."""
_FUNCTIONS_KEPT = 3_000
_MISSING: Any = object()


def remembered(function: Callable[[Snapshot, *Arguments], T]) -> Callable[[Snapshot, *Arguments], T]:
    @wraps(function)
    def recall(snapshot: Snapshot, *arguments: *Arguments) -> T:
        results: dict[Any, T] | None = snapshot.memo.get(recall)
        if results is None or len(results) > snapshot.room * _MAX_ENTRIES:
            results = snapshot.memo[recall] = {}
        if (result := results.get(arguments, _MISSING)) is _MISSING:
            snapshot.checkpoint()
            result = results[arguments] = function(snapshot, *arguments)
        return result

    return recall


def is_remembered(snapshot: Snapshot, recall: Callable[[Snapshot, *Arguments], Any], *arguments: *Arguments) -> bool:
    return arguments in snapshot.memo.get(recall, ())


def forget_if_over(shared: Shared, most: int) -> None:
    """A function with few results keeps them: those are about the whole workspace, and cost most."""
    sizes = {function: len(results) for function, results in list(shared.memo.items()) if isinstance(results, dict)}
    if sum(sizes.values()) > most:
        for function, size in sizes.items():
            if size > most // _FUNCTIONS_KEPT:
                shared.memo.pop(function, None)
