"""Tables in code of any shape: rows that repeat one frame, each with a key and the cells beside it.

It reads text and no tree, since many tables stand in a macro, where a grammar sees nothing. What a cell means is not
decided here: an idiom says so, or the agreement of its column with a doc.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ctx_lsp.extract.code.claims.vocabulary import KEY, TYPE_WORDS
from ctx_lsp.text.words import split_identifier

FEWEST_ROWS = 5
_REACH, _GAP = 1200, 200
_MAX_DEPTH = 3
_TYPE = r"(?i:(?:std::|unsigned )?(?:u?int\d*(?:_t)?|bool|float|double|string|size_t|long|char|[uif]\d+))"
_LINE_WITH_A_KEY = re.compile(
    rf"""\n(?P<indent>[ \t]*+)(?:
        (?:(?P<macro>[A-Z][A-Z\d_]*+[ ]?|\w++!)\(|\{{)\s*+(?:(?:{_TYPE}|(?P<number>\d\w*+))\s*+,\s*+)?
        (?P<bare>[A-Za-z]\w\w++)\s*+(?(number)[,)]|,)
      | (?P<callee>[\w.]++\()(?:\w++(?:\.|::))?(?P<constant>[A-Z][A-Z\d]*+_\w++),(?=[ ]*+(?:\d|true|false))
      | (?P<member>[A-Z][A-Z\d_]{{2,}}+)[ ]?\((?=-?\d)
      | (?P<field>\w++):(?=[^\n;,(){{}}]*+,[^\n]*;)
      | (?P<plain>[A-Za-z]\w\w++)(?::[ ]\w++[ ]=|[ ]=>|[:=])(?=[ ]*+(?:[\[(]?\d|[tT]rue|[fF]alse)[^\n]*[,;])
      | (?P<before>[^\n"'\#/]{{0,120}}+(?:["'](?:name|key)["']:\s)?)
        ["']-*+(?P<quoted>{KEY})["'][ ]*+(?P<sign>[,:)}}]|=>|\][ ]=(?!=))
    )""",
    re.VERBOSE | re.ASCII,
)
_WRAPPED_LITERAL = re.compile(
    r"""= ?(?:new )?(?:\w++\.)?[A-Z]\w*+(?:<\w*+>)?\((?=\s*+(?:-?\d|[tT]rue|[fF]alse|["']))"""
)
_WRAPS_THE_KEY = re.compile(r"\{ ?\w++ ?\(")
_ASSIGNED = re.compile(r"(\w++)(?:: [^=]++)?\s*+:?$")
_CALLEE = re.compile(r"(?:(\w++)(?:\.|->|::))?(\w++)!?(?:<[^<>]*+>)?[ ]?$")
_FIELD_BEFORE = re.compile(r"(\w++)\W{0,2}[=:]\s*+$")
_NUMBER_AS_A_CELL = re.compile(r"""[,(:=\[{][\s"'>-]*+(?:[2-9]|1\d|0x|\d\.\d)[\w. *"']*+[,;)}\]\n]""")
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|/\*.*?\*/|(?://|\#\s)[^\n]*+|[(){}\[\],;]""", re.S)
_LABEL = re.compile(r"""(?:[\s\\]++|/\*.*?\*/|(?://|\#\s)[^\n]*+)*+(?:[."']?(\w++)["']?\s*+(?:=>?|:)(?![=:])\s*+)?""")
_COMMENT_BEFORE = re.compile(r"(?<!:)//|#(?!\s*define)|^\s*/?\*|>>>")
_NEXT_LINK = re.compile(r"(?:\s*+\.\w++(?!\())*+\s*+\.(\w++)\(")


class Row(NamedTuple):
    key: tuple[int, int]
    start: int
    """Where its cells start."""
    ends_at: str = ""
    """What ends it, where no bracket does."""


class Cell(NamedTuple):
    label: str
    """A field's name or a position from 1, after those of the cells around it: `3`, `initial.word`."""
    start: int
    end: int


def tables_in(text: str) -> dict[str, list[Row]]:
    """By frame. A table has enough different keys, and numbers beside several of them."""
    if len(list(islice(_NUMBER_AS_A_CELL.finditer(text), 2))) < 2:
        return {}
    by_frame: dict[str, dict[int, Row]] = defaultdict(dict)
    for frame, row in _rows(f"\n{text}"):
        by_frame[frame].setdefault(row.start, Row((row.key[0] - 1, row.key[1] - 1), row.start - 1, row.ends_at))
    tables = {frame: list(rows.values()) for frame, rows in by_frame.items() if len(rows) >= FEWEST_ROWS}
    return {frame: rows for frame, rows in tables.items() if _is_a_table(text, rows)}


def _is_a_table(text: str, rows: list[Row]) -> bool:
    ends = [*(row.start for row in rows[1:]), len(text)]
    keys = {text[slice(*row.key)] for row in rows}
    numbered = (
        _NUMBER_AS_A_CELL.search(text, row.start - 2, min(end, row.key[1] + 200, _statement_end(text, row)))
        for row, end in zip(rows, ends, strict=True)
    )
    return len(keys) >= max(FEWEST_ROWS, len(rows) / 2) and sum(map(bool, numbered)) >= max(2, len(rows) / 10)


def _statement_end(text: str, row: Row) -> int:
    return text.find(";", row.key[1], row.key[1] + 200) % (len(text) + 1) + 1


def _rows(text: str) -> Iterator[tuple[str, Row]]:
    lines = list(_LINE_WITH_A_KEY.finditer(text))
    block = last = 0
    for line in lines if len(lines) >= FEWEST_ROWS else ():
        if line["bare"]:
            start = text.find("(", line.end("macro")) if line["macro"] else line.end("indent")
            yield "MACRO(bare" if line["macro"] else "{bare", Row(line.span("bare"), start + 1)
        elif line["constant"]:
            yield _frame(line["callee"]), Row(line.span("constant"), line.end("callee"))
        elif line["plain"]:
            # Such lines are everywhere, so only those that stand close together are one table.
            block, last = block + (line.start() - last > _GAP), line.end()
            yield f"block {block}", Row(line.span("plain"), line.end(), ",")
        elif line["member"]:
            yield "MEMBER(", Row(line.span("member"), line.end())
        elif line["field"]:
            yield "field:", Row(line.span("field"), line.end(), ";")
        elif line["sign"] in (":", "=>", "] ="):
            yield f"{len(line['indent'])}:", Row(line.span("quoted"), line.end(), ",")
        elif _WRAPS_THE_KEY.fullmatch(line["before"]):
            yield "{", Row(line.span("quoted"), line.start("before") + 1)
        elif opening := _opening_before(text, line.start("quoted")):
            field = _FIELD_BEFORE.search(line["before"][-30:]) if line["before"][-2:-1] not in ",(" else None
            frame = _frame(text[max(opening - 60, 0) : opening].rpartition("\n")[2])
            yield frame + (field[1] if field else ""), Row(line.span("quoted"), opening)
    for call in _WRAPPED_LITERAL.finditer(text):
        start = max(text.rfind("\n", 0, call.start()), call.start() - 120)
        if name := _ASSIGNED.search(text, start + 1, call.start()):
            yield "= Type(", Row(name.span(1), call.end())


def _opening_before(text: str, offset: int) -> int:
    """Just after the bracket around a place, if it is near and no other closes between them. Else 0."""
    near = max(offset - 200, 0)
    before = text[near:offset]
    opening = max(before.rfind("("), before.rfind("{"), before.rfind("["))
    return near + opening + 1 if opening > max(before.rfind(")"), before.rfind("}"), before.rfind("]")) else 0


@lru_cache(maxsize=4096)
def _frame(head: str) -> str:
    """Siblings such as `IntFlag(` and `BoolFlag(` are one frame, since each alone has too few rows."""
    callee = _CALLEE.search(head, 0, len(head) - 1)
    if callee is None or callee[2].isupper():
        return "MACRO(" if callee else head[-1]
    words = [word for word in split_identifier(callee[2]) if word not in TYPE_WORDS]
    return f"{callee[1] or ''}.{''.join(words[-1:])}{head[-1]}"


def cells_of(text: str, row: Row) -> list[Cell]:
    """Also the cells within cells, and the arguments of the calls that are chained to the row."""
    cells: list[Cell] = []
    end = _split(text, row.start, "", row.ends_at, cells)
    while not row.ends_at and (link := _NEXT_LINK.match(text, end)) and end < row.start + _REACH:
        end = _split(text, link.end(), f"{link[1]}.", "", cells)
    return cells


def arguments_at(text: str, start: int) -> list[Cell]:
    """The cells of the bracket that opens just before `start`."""
    return [cell for cell in cells_of(text, Row((start, start), start)) if "." not in cell.label]


def _split(text: str, start: int, outer: str, ends_at: str, cells: list[Cell]) -> int:
    """Adds the cells up to the closing bracket, and gives the offset after it."""
    limit, position = start + _REACH, 0
    while True:
        position += 1
        head = _LABEL.match(text, start, limit)
        assert head, "the pattern matches the empty text"
        label, at, end = f"{outer}{head[1] or position}", head.end(), None
        while (token := _TOKEN.search(text, at, limit)) and token[0] not in ",;)]}":
            at = token.end()
            if token[0] in "([{":
                at = _split(text, at, f"{label}.", "", cells) if outer.count(".") < _MAX_DEPTH else limit
            elif token[0][0] in "/#":
                end = end or token.start()
        if token is None:
            return limit
        if written := text[head.end() : end or token.start()].rstrip(" \t\n\\"):
            cells.append(Cell(label, head.end(), head.end() + len(written)))
        if token[0] != "," or ends_at == ",":
            return token.end()
        start = token.end()


def is_commented_out(text: str, offset: int) -> bool:
    return bool(_COMMENT_BEFORE.search(text[max(offset - 200, 0) : offset].rpartition("\n")[2]))
