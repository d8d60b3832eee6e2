"""AsciiDoc."""

import re

from ctx_lsp.extract.docs.facts import facts_of
from ctx_lsp.extract.docs.outline import Block, Outline, Part, Row, trimmed
from ctx_lsp.model.facts import Facts

_BULLET = r"[ \t]*+(?:\*{1,5}+|-|\.{1,5}+|\d{1,3}\.)[ \t]"
_TERM = r"(?:[^\n:;]++|:(?!:++(?:\s|\Z))|;(?!;(?:\s|\Z)))++"
_LINES = rf"[^\n]++(?:\n(?![ \t]*+$|\+$|{_BULLET}|{_TERM}[:;]|----|\.\.\.\.|====|\|===|//|\[)[^\n]++)*+"
_BLOCK = re.compile(
    rf"""^(?:
      (?P<level>={{1,6}}+|\#{{1,6}}+)[ \t]++(?P<heading>[^\n]++)
    | (?P<fence>-{{4,}}+|\.{{4,}}+|/{{4,}}+|\|={{3,}}+|```)(?:(?<=`)\w*+)?[ \t]*+$
    | (?P<attach>\+[ \t]*+$)
    | (?P<skipped>//[^\n]*+|\[[^\n]*\][ \t]*+$|:[\w!-]++:[^\n]*+|\.\w[^\n]*+|(?:--|={{4,}}+|\*{{4,}}+|_{{4,}}+)$)
    | (?P<bullet>{_BULLET})(?P<item>{_LINES})
    | (?P<term>{_TERM})(?P<colons>:{{2,4}}+|;;)(?:[ \t]++(?P<definition>{_LINES}))?
    | (?P<text>{_LINES})
    )""",
    re.VERBOSE | re.MULTILINE,
)
_CELL_BAR = re.compile(r"(?:(?<!\S)[\d.+*<>^]*+[adehlms]?)?(?<!\\)\|")
_COLUMNS = re.compile(r"""cols=["']?(?:(?P<count>\d{1,2})(?:\*[^,"']*+)?["'\]]|(?P<list>[^"'\]]++))[^\n]*+\n\Z""")
_LIST_DEPTH = 20


def read_asciidoc(text: str) -> Facts:
    blocks: list[Block] = []
    offset = depth = 0
    is_attached = False
    while found := _BLOCK.search(text, offset):
        offset, kind = found.end(), found.lastgroup
        if kind in ("attach", "skipped"):
            is_attached = is_attached or kind == "attach"
            continue
        if not is_attached and kind in ("heading", "fence", "text") and not found[0][0].isspace():
            depth = 0
        is_attached = kind == "colons"
        if kind == "heading":
            blocks.append(Block(Part.HEADING, *trimmed(text, *found.span(kind)), len(found["level"])))
        elif kind == "fence":
            offset = _add_delimited(blocks, found, depth)
        elif kind == "item":
            blocks.append(Block(Part.ITEM, *found.span(kind), _LIST_DEPTH + len(found["bullet"].strip())))
        elif kind == "text":
            blocks.append(Block(Part.PARAGRAPH, *trimmed(text, *found.span()), depth))
        else:
            depth = 9 if found["colons"] == ";;" else 2 * len(found["colons"]) - 3
            blocks.append(Block(Part.TERM, *trimmed(text, *found.span("term")), depth - 1))
            if found["definition"]:
                blocks.append(Block(Part.PARAGRAPH, *found.span("definition"), depth))
    return facts_of(Outline(text, blocks))


def _add_delimited(blocks: list[Block], found: re.Match[str], depth: int) -> int:
    text, fence, start = found.string, found["fence"], found.end()
    end = text.find("\n" + fence, start)
    if end < 0:
        end = len(text)
    if fence[0] == "|":
        columns = _COLUMNS.search(text[max(0, found.start() - 200) : found.start()])
        count = columns and (int(columns["count"]) if columns["count"] else columns["list"].count(",") + 1)
        blocks.append(Block(Part.TABLE, start, end, depth, _rows(text, start, end, count or 0)))
    elif fence[0] != "/":
        blocks.append(Block(Part.CODE, start, end, depth))
    return end + len(fence) + 1


def _rows(text: str, start: int, end: int, columns: int) -> tuple[Row, ...]:
    """Without a `cols` attribute, the first line tells how many cells a row has."""
    bars = list(_CELL_BAR.finditer(text, start, end))
    if not bars:
        return ()
    ends = [*[bar.start() for bar in bars[1:]], end]
    cells = [trimmed(text, bar.end(), cell_end) for bar, cell_end in zip(bars, ends, strict=True)]
    for separator in ("\n", "\n\n"):
        if columns < 2:
            header_end = text.find(separator, bars[0].end(), end)
            columns = sum(bar.end() <= header_end for bar in bars)
    return tuple(cells[first : first + columns] for first in range(0, len(cells), columns)) if columns else ()
