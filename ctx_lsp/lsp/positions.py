"""The one place that converts between LSP positions and the lines and columns of the layers below."""

import io
from functools import cached_property

from lsprotocol import types

from ctx_lsp.model.facts import Span
from ctx_lsp.text.positions import unify_line_ends

BYTE_ORDER_MARK = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def _split(content: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    lines = io.StringIO(content, newline="").readlines()
    return lines if content and content[-1] not in "\r\n" else [*lines, ""]


def _position(line: int, character: int) -> types.Position:
    return types.Position(max(line - 1, 0), max(character, 0))


class DocumentText:
    """A file as the editor has it, with the encoding in which that editor counts characters."""

    def __init__(self, content: str, encoding: str) -> None:
        self.content = content
        self._encoding = encoding
        self._codec, self._unit_size = _CODECS[encoding]

    @cached_property
    def _lines(self) -> list[str]:
        return _split(self.content)

    @property
    def line_end(self) -> str:
        first = self._lines[0]
        return first[len(first.rstrip("\r\n")) :] or "\n"

    @cached_property
    def lines(self) -> list[str]:
        """As `line` gives each."""
        return unify_line_ends(self.content.removeprefix(BYTE_ORDER_MARK)).split("\n")

    def line(self, number: int) -> str:
        """A line as the layers below see it, counted from 1. Empty past the end."""
        line = self._line(number - 1)
        return line.removeprefix(BYTE_ORDER_MARK) if number == 1 else line

    def cursor(self, position: types.Position) -> tuple[int, int]:
        """The line and column of a position. One past the end of its line stands at that end."""
        return position.line + 1, max(self._index(position) - self._hidden(position.line), 0) + 1

    def position(self, line: int, column: int) -> types.Position:
        character = column - 1
        if not self.content.isascii():
            before = self._line(line - 1)[: character + self._hidden(line - 1)]
            character = len(before.encode(self._codec, "surrogatepass")) // self._unit_size
        return _position(line, character)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.column), self.position(span.end_line, span.end_column))

    def edited(self, where: types.Range, replacement: str) -> "DocumentText":
        start, end = sorted((self._offset(where.start), self._offset(where.end)))
        return DocumentText(self.content[:start] + replacement + self.content[end:], self._encoding)

    def _line(self, index: int) -> str:
        return self._lines[index].rstrip("\r\n") if 0 <= index < len(self._lines) else ""

    def _hidden(self, index: int) -> int:
        """How many characters at the start of a line the layers below do not see."""
        return int(index == 0 and self.content.startswith(BYTE_ORDER_MARK))

    def _index(self, position: types.Position) -> int:
        line = self._line(position.line)
        if line.isascii():
            return min(position.character, len(line))
        before = line.encode(self._codec, "replace")[: position.character * self._unit_size]
        return len(before.decode(self._codec, "ignore"))

    def _offset(self, position: types.Position) -> int:
        return sum(map(len, self._lines[: position.line])) + self._index(position)


def is_ascii_at(saved: bytes, span: Span) -> bool:
    return b"\0" not in saved and b"".join(saved.splitlines()[span.line - 1 : span.end_line]).isascii()


def ascii_range(span: Span) -> types.Range:
    """In lines of ASCII, a range is the same in every encoding."""
    return types.Range(_position(span.line, span.column - 1), _position(span.end_line, span.end_column - 1))


def line_start(line: int) -> types.Range:
    """An empty range at the start of a line, which is the same in every encoding."""
    start = _position(line, 0)
    return types.Range(start, start)


def lines_of(where: types.Range) -> range:
    return range(where.start.line + 1, where.end.line + 2)
