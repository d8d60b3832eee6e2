"""The three kinds of table in reStructuredText."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

from ctx_lsp.extract.docs.outline import Cell, Row, trimmed

_DEFAULT = re.compile("default|默认|缺省", re.IGNORECASE)
_LIST_CELL = re.compile(r"^[ \t]++(?P<row>\*[ \t]++)?-(?=\s)", re.MULTILINE)


class Grid(NamedTuple):
    rows: tuple[Row, ...]
    gaps: list[Cell]
    """What stands between the lines of a row's last cell. Once it is blank, that cell is one run of text."""
    unread: list[int]
    """The later lines of other cells that bear on a default."""


def grid_of(text: str, start: int, end: int) -> Grid:
    rows: list[Row] = []
    gaps, unread, follows_rule = [], [], False
    for offset, line in _lines(text, start, end):
        is_rule = line.lstrip().startswith("+")
        bars = [] if is_rule else [offset + bar.start() for bar in re.finditer(r"\|", line)]
        cells = [trimmed(text, left + 1, right) for left, right in pairwise(bars)]
        if follows_rule and not is_rule:
            rows.append(cells)
        elif cells and len(cells) == len(rows[-1]) and len(rows) > 1:
            for (left, right), header in zip(cells[:-1], rows[0], strict=False):
                if left < right and (_DEFAULT.search(text, left, right) or _DEFAULT.search(text, *header)):
                    unread.append(left)
            (first, reached), (left, right) = rows[-1][-1], cells[-1]
            if left < right:
                gaps.append((reached, left) if first < reached else (left, left))
                rows[-1][-1] = (first if first < reached else left, right)
        follows_rule = is_rule
    return Grid(tuple(rows), gaps, unread)


def simple_rows(text: str, start: int, end: int) -> tuple[Row, ...]:
    lines = list(_lines(text, start, end))
    columns = [run.start() for run in re.finditer(r"=++", lines[0][1])]
    rows = []
    for offset, line in lines:
        if line[: columns[1]].strip(" =-"):
            edges = [offset + _index_at(line, column) for column in columns] + [offset + len(line)]
            rows.append([trimmed(text, left, right) for left, right in pairwise(edges)])
    return tuple(rows)


def list_rows(text: str, start: int, end: int) -> tuple[Row, ...]:
    rows: list[Row] = []
    found = list(_LIST_CELL.finditer(text, start, end))
    marks = [mark for mark in found if len(mark[0]) == len(found[0][0])]
    for mark, cell_end in zip(marks, [*[mark.start() for mark in marks[1:]], end], strict=False):
        if mark["row"] or not rows:
            rows.append([])
        rows[-1].append(trimmed(text, mark.end(), cell_end))
    return tuple(rows)


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    for line in text[start:end].split("\n"):
        yield start, line
        start += len(line) + 1


def _index_at(line: str, column: int) -> int:
    """A Chinese character fills two columns."""
    if line.isascii():
        return min(column, len(line))
    for index, character in enumerate(line):
        if column <= 0:
            return index
        column -= 2 if east_asian_width(character) in "WF" else 1
    return len(line)
