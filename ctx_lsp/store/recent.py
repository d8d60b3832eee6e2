"""Texts and facts that were read lately. Their keys follow from the content, so they outlive any snapshot."""

import sys
import threading
from collections.abc import Callable, Hashable, MutableMapping, Sized
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T", bound=Sized)
V = TypeVar("V")
ROOM_OF_A_SERVER, ROOM_OF_A_COMMAND = 1, 8
"""A command soon ends, so it may use memory to be quicker."""
_BUDGET_BYTES = 8_000_000
_MOST_VERDICTS = 4096
_BYTES_PER_FACT = 500
_BYTES_PER_LINE = 150
"""With its share of the text, which is the key of its lines."""


def _estimated_size(value: Sized) -> int:
    """The text, lines and facts of the largest file fit together, since one request reads them again and again."""
    per_item = _BYTES_PER_LINE if isinstance(value, list) else _BYTES_PER_FACT
    size = sys.getsizeof(value) if isinstance(value, str) else per_item * len(value)
    return min(_BYTES_PER_FACT + size, _BUDGET_BYTES // 5)


class Recent:
    """Bounded by size, since one file can be as large as a thousand others."""

    def __init__(self, room: int) -> None:
        self.room = room
        """How many times as much as a server it keeps."""
        self._values: LRUCache[Hashable, Any] = LRUCache(room * _BUDGET_BYTES, _estimated_size)
        self._verdicts: LRUCache[Hashable, bool] = LRUCache(_MOST_VERDICTS)
        self._guard = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], T]) -> T:
        value: T = self._from(self._values, key, load)
        return value

    def has(self, key: Hashable) -> bool:
        return key in self._values

    def verdict(self, key: Hashable, judge: Callable[[], bool]) -> bool:
        """Kept apart, or the texts that are read for some verdicts would push out the others."""
        return self._from(self._verdicts, key, judge)

    def _from(self, cache: MutableMapping[Hashable, V], key: Hashable, load: Callable[[], V]) -> V:
        with self._guard:
            value = cache.get(key)
        if value is None:
            value = load()
            with self._guard:
                cache[key] = value
        return value
