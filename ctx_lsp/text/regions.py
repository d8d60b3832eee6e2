"""Which region a line belongs to."""

from bisect import bisect_right
from collections.abc import Sequence

from ctx_lsp.model.facts import Region


class RegionIndex:
    """The regions of one file, in the order that extraction gives them."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._starts = [region.line for region in regions]
        self._ends = [region.end_line for region in regions]
        self._parents: list[int] = []
        for ordinal, start in enumerate(self._starts):
            self._parents.append(self._enclosing(ordinal - 1, start))

    def __len__(self) -> int:
        return len(self._starts)

    def ordinal_at(self, line: int) -> int:
        """The place of the innermost region around `line`; 0 is the file itself."""
        return self._enclosing(bisect_right(self._starts, line) - 1, line)

    def _enclosing(self, ordinal: int, line: int) -> int:
        while ordinal > 0 and self._ends[ordinal] < line:
            ordinal = self._parents[ordinal]
        return max(ordinal, 0)
