"""Which comment belongs to which key, and what it says."""

import re

from ctx_lsp.extract.config.tree import Token
from ctx_lsp.text.positions import LineIndex

MAX_NOTE_LENGTH = 600
_MARKS = re.compile(
    r"^[ \t]*+(?:[#;!]++(?:[ ]#++)*+|//++|/\*++|\*++/?|<!--++|--++(?!\w)>?)|(?:\*/|-->)[ \t]*+$", re.MULTILINE
)
_RULER = re.compile(r"([-=*#~_+/])\1{3,}+")
_LICENCE = re.compile(r"Copyright|SPDX-License|Licensed (?:to|under)|\A#!|-\*- coding")
_SPACE_BETWEEN_HAN = re.compile(r"(?<=[\u3000-\u9fff，]) (?=[\u3000-\u9fff])")
_CONTINUATION_INDENT = 8


class Comments:
    """Hands out each comment once, so the first key that asks is the one that it describes."""

    def __init__(self, text: str, lines: LineIndex, comments: list[tuple[int, int]]) -> None:
        self._text = text
        self._lines = lines
        self._own_lines: dict[int, tuple[int, int, int]] = {}
        """Last line -> first line, start and end of a comment with nothing before it."""
        self._trailing: dict[int, tuple[int, int]] = {}
        for start, end in comments:
            line, column = lines.position(start)
            if column > 200 or text[start - column + 1 : start].strip():
                self._trailing.setdefault(line, (start, end))
            else:
                self._own_lines[line + text.count("\n", start, end)] = (line, start, end)

    def above(self, line: int) -> Token | None:
        """The run of comments that ends on the line before."""
        if line - 1 not in self._own_lines:
            return None
        end = self._own_lines[line - 1][2]
        start = end
        while (comment := self._own_lines.pop(line - 1, None)) is not None:
            line = comment[0]
            if _LICENCE.search(self._text, comment[1], comment[2]) and line < 30:
                return None
            start = comment[1]
        return Token(self._text[start:end], start, end)

    def above_a_gap(self, line: int, last: int) -> Token | None:
        """A paragraph of comments, and then a key that is a paragraph of its own."""
        lines = self._lines.lines
        is_alone = line - 2 in self._own_lines and not "".join((lines[line - 2], *lines[last : last + 1])).strip()
        first = line - 2
        while is_alone and first in self._own_lines:
            first = self._own_lines[first][0] - 1
        # At the top it is about the file, and right under another key about that.
        return self.above(line - 1) if is_alone and first > 0 and not lines[first - 1].strip() else None

    def after(self, line: int, offset: int) -> Token | None:
        """The comment that follows `offset` on its line, with the far-indented lines that continue it."""
        comment = self._trailing.get(line)
        if comment is None or comment[0] < offset or self._text[offset : comment[0]].strip(" \t,;"):
            return None
        start, end = self._trailing.pop(line)
        least = self._indent(line) + _CONTINUATION_INDENT
        while line + 1 in self._own_lines and self._indent(line + 1) >= least:
            line += 1
            end = self._own_lines.pop(line)[2]
        return Token(self._text[start:end], start, end)

    def unclaimed(self) -> list[Token]:
        """The runs of comments that no key has taken, in the order of the text."""
        runs = [self.above(line + 1) for line in sorted(self._own_lines, reverse=True)]
        return [run for run in reversed(runs) if run]

    def _indent(self, line: int) -> int:
        written = self._lines.lines[line - 1][:200].expandtabs()
        return len(written) - len(written.lstrip())


def note_of(comment: str) -> str:
    """The words of a comment on one line, without marks and rulers."""
    note = " ".join(_RULER.sub(" ", _MARKS.sub("", comment[: 4 * MAX_NOTE_LENGTH])).split())
    if not note.isascii():
        note = _SPACE_BETWEEN_HAN.sub("", note)
    return note if len(note) <= MAX_NOTE_LENGTH else note[: MAX_NOTE_LENGTH - 1] + "…"
