"""The structure that every doc format is reduced to."""

from enum import Enum, auto
from typing import NamedTuple

from ctx_lsp.extract.prose.markup import MAX_TITLE_LENGTH, plain_title
from ctx_lsp.extract.prose.rewriting import Rewritten
from ctx_lsp.model.facts import Span
from ctx_lsp.text.positions import LineIndex

MAX_PROBLEMS = 5
Cell = tuple[int, int]
Row = list[Cell]


class Part(Enum):
    HEADING = auto()
    TERM = auto()
    """The blocks that follow at a greater depth describe it."""
    ANCHOR = auto()
    """A term without a body, such as `.. setting:: NAME`. The heading or the text that follows describes it."""
    SYMBOL = auto()
    """A class or function, whose parameters and attributes follow at a greater depth."""
    ITEM = auto()
    """The first paragraph of a list item."""
    PARAGRAPH = auto()
    TABLE = auto()
    CODE = auto()


class Block(NamedTuple):
    """`start` and `end` are offsets around the content, without its bullet, underline or fence."""

    part: Part
    start: int
    end: int
    depth: int
    """The level of a heading, or the nesting of any other block."""
    rows: tuple[Row, ...] = ()
    """The cells of a table, header first."""
    overlined: bool = False


class Outline:
    """The blocks of `text`, which is the file itself or a rewriting of it with the same lines."""

    def __init__(self, content: str | Rewritten, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.problems: list[str] = []
        self._rewritten = None if isinstance(content, str) else content
        self.text = content if isinstance(content, str) else content.text
        self.source = LineIndex(content if isinstance(content, str) else content.source)

    def title(self, start: int, end: int) -> str:
        return plain_title(self.text[start : min(end, start + 4 * MAX_TITLE_LENGTH)])

    def span(self, start: int, end: int) -> Span:
        """Where a part of `text` stands in the file."""
        if self._rewritten:
            start, end = self._rewritten.source_range(start, end)
        return self.source.span(start, end)

    def report(self, offset: int, cause: str) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(f"line {self.span(offset, offset + 1).line}: {cause}")


def trimmed(text: str, start: int, end: int) -> Cell:
    content = text[start:end]
    start += len(content) - len(content.lstrip())
    return start, start + len(content.strip())


def indent_width(indent: str) -> int:
    return len(indent.expandtabs(4))
