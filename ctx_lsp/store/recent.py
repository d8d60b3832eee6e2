"""Texts and facts that were read lately. Their keys follow from the content, so they outlive any snapshot."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar, cast

T = TypeVar("T")
_BUDGET_BYTES = 12_000_000
_BYTES_PER_FACT = 500
_BYTES_PER_LINE = 150
"""With its share of the text, which is the key of its lines."""


def _estimated_size(value: Any) -> int:
    per_item = 1 if isinstance(value, str) else _BYTES_PER_LINE if isinstance(value, list) else _BYTES_PER_FACT
    return _BYTES_PER_FACT + per_item * len(value)


class Recent:
    """Bounded by size, since one file can be as large as a thousand others."""

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._size = 0
        self._guard = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], T]) -> T:
        # Without the lock, which a paused thread may hold. Each step is atomic.
        with suppress(KeyError):
            self._values.move_to_end(key)
            return cast(T, self._values[key])
        value = load()
        with self._guard:
            if key not in self._values:
                self._values[key] = value
                self._size += _estimated_size(value)
            while self._size > _BUDGET_BYTES and len(self._values) > 2:
                self._size -= _estimated_size(self._values.popitem(last=False)[1])
        return value
