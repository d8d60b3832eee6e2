"""A text with its markup rewritten, which still knows where each character came from."""

import re
from bisect import bisect_right
from collections.abc import Callable

_Pieces = tuple[list[int], list[tuple[int, int]]]
"""Where each piece starts in the new text; and its start in the source with, unless it is a copy, its end."""


class Rewritten:
    """`pattern.sub(replace, source)`. Where a replacement repeats the last group, that part maps back one to one."""

    def __init__(self, source: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        self.source, self._pattern, self._replace = source, pattern, replace
        self.text = pattern.sub(replace, source)
        self._pieces: _Pieces | None = None

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        return self._origin(start)[0], self._origin(max(start, end - 1))[1]

    def _origin(self, offset: int) -> tuple[int, int]:
        starts, origins = self._pieces = self._pieces or self._find_pieces()
        index = bisect_right(starts, offset) - 1
        origin, replaced_end = origins[index]
        if replaced_end:
            return origin, replaced_end
        origin += offset - starts[index]
        return origin, origin + 1

    def _find_pieces(self) -> _Pieces:
        starts, origins, shift = [0], [(0, 0)], 0
        for found in self._pattern.finditer(self.source):
            start, end = found.span()
            replacement = self._replace(found)
            if replacement == found[0]:
                continue
            starts.append(start + shift)
            origins.append((start, end))
            group = found.lastindex or 0
            if found[group] and (kept := replacement.find(found[group])) >= 0:
                starts += [start + shift + kept, start + shift + kept + len(found[group])]
                origins += [(found.start(group), 0), (found.end(group), end)]
            shift += len(replacement) - (end - start)
            starts.append(end + shift)
            origins.append((end, 0))
        return starts, origins
