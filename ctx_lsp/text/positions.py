"""Offsets in a text to lines and columns."""

from bisect import bisect_right
from itertools import accumulate

from ctx_lsp.model.facts import Span


def unify_line_ends(text: str) -> str:
    """Every layer below the front ends sees `\\n` alone; lines and columns stay as an editor counts them."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class LineIndex:
    """The lines of a text with `\\n` line ends. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._starts = list(accumulate([len(line) + 1 for line in self.lines[:-1]], initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def offset(self, line: int, column: int = 1) -> int:
        return self._starts[line - 1] + column - 1

    def span(self, start: int, end: int) -> Span:
        return Span(*self.position(start), *self.position(end))
