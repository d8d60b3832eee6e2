"""Markdown and MDX, with the extensions that doc sites use: tables, definition lists, admonitions and HTML."""

import re

from ctx_lsp.extract.docs.facts import facts_of
from ctx_lsp.extract.docs.labels import KEY_DIRECTIVE
from ctx_lsp.extract.docs.outline import Block, Outline, Part, Row, indent_width, trimmed
from ctx_lsp.extract.docs.tags import tagged_blocks
from ctx_lsp.model.facts import Facts

_BULLET = r"(?:[-*+]|\d{1,3}[.)]|:)[ \t]"
_RULE_ROW = r"[ \t>]*+(?=[^\n]*\|)[|:]*+[ \t:]*+-[-|: \t]*+$"
_KEY_LINE = r"(?:`[^`\n]{1,80}+`|\*\*[^*\n]{1,80}+\*\*)[ ]?(?:[:：]|[-–—][ ])"
_HTML = r"<(?i:table|dl|h[1-6]|pre)(?:\s[^<>]{0,400}+)?(?<!/)>"
_BLOCK = re.compile(
    rf"""^(?P<indent>[ \t>]*+)(?:
      (?:{_BULLET}[ \t]*+)?(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+)[^\n]*+
    | (?P<level>\#{{1,6}}+)(?:[ \t\u3000\u00a0]++|(?=[^\x00-\x7f]))(?P<heading>[^\n]*+)
    | (?P<comment><!--)
    | (?P<html>{_HTML})
    | (?P<rule>[-*_][-*_ ]{{2,}}+$|:::[^\n]*+)
    | (?P<table>[^\n]++\n{_RULE_ROW}(?:\n(?=[^\n]*\|)[^\n]++)*+)
    | (?!{_BULLET})(?P<title>[^\n]++)\n[ ]{{0,3}}(?P<underline>=++|--++)[ \t]*+$
    | (?P<bullet>{_BULLET}[ \t]*+)?(?P<text>[^\n]++
        (?:\n(?![ \t>]*+(?:$|{_BULLET}|\#{{1,6}}[ ]|```|~~~|:::|---|{_HTML}|{_KEY_LINE}
                           |[^\n]++\n{_RULE_ROW}))[^\n]++)*+)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*+\n(?=[\w#\"])(?:[^\n]*+\n){1,200}?\1[ \t]*+$", re.MULTILINE)
_CELL = re.compile(r"(?:[^|\\`]++|\\.|`[^`|]*+`|`[^`\s|]*+(?:[ ]?\|[ ]?[^`\s|]++)++`|[`\\])*+")
_DIRECTIVE = re.compile(r"\{([\w:-]{1,40}+)\}[ ]++(?=\S)")
_OPENS_CONTAINER = ("!!!", "???", "=== ", "<")


def read_markdown(text: str) -> Facts:
    blocks: list[Block] = []
    problems: tuple[str, ...] = ()
    front_matter = _FRONT_MATTER.match(text)
    offset = front_matter.end() if front_matter else 0
    in_container, last_comment_end = False, text.rfind("-->")
    while found := _BLOCK.search(text, offset):
        offset, kind, indent = found.end(), found.lastgroup, found["indent"]
        depth = indent_width(indent) if indent and ">" not in indent else 0
        if depth >= 4 and not in_container and kind in ("text", "heading", "underline") and not found["bullet"]:
            blocks.append(Block(Part.CODE, found.start(), offset, depth))
        elif kind == "text":
            _add_text(blocks, found, depth)
            opens = bool(found["bullet"]) or found["text"].startswith(_OPENS_CONTAINER)
            in_container = opens or (in_container and depth > 0)
        elif kind == "heading":
            title = found["heading"].rstrip()
            title = title.rstrip("#").rstrip() if title.rstrip("#").endswith(" ") else title
            start = found.start("heading")
            blocks.append(Block(Part.HEADING, start, start + len(title), len(found["level"])))
            in_container = False
        elif kind == "underline":
            level = 1 if found["underline"][0] == "=" else 2
            blocks.append(Block(Part.HEADING, *trimmed(text, *found.span("title")), level))
        elif kind == "fence":
            end, after = _closing_fence(text, found["fence"], offset)
            if after is None and text.find("\n#", offset) >= 0:
                line = text.count("\n", 0, offset) + 1
                problems = (f"line {line}: this code fence is never closed; the rest was read as code",)
            directive = _DIRECTIVE.match(text, found.end("fence"), offset)
            if directive and KEY_DIRECTIVE.fullmatch(directive[1]):
                blocks.append(Block(Part.TERM, directive.end(), offset, depth))
                blocks.append(Block(Part.PARAGRAPH, *trimmed(text, offset, end), depth + 1))
            else:
                blocks.append(Block(Part.CODE, min(offset + 1, end), end, depth))
            offset = after or end
        elif kind == "table":
            blocks.append(Block(Part.TABLE, found.start("table"), offset, depth, _rows(text, *found.span("table"))))
        elif kind == "comment":
            offset = text.find("-->", offset) + 3 if offset <= last_comment_end else offset
        elif kind == "html":
            inner, offset = tagged_blocks(text, found.start("html"), depth, one_element=True)
            blocks += inner
    return facts_of(Outline(text, blocks), problems)


def _add_text(blocks: list[Block], found: re.Match[str], depth: int) -> None:
    start, end = found.span("text")
    bullet = found["bullet"]
    if not bullet:
        blocks.append(Block(Part.PARAGRAPH, start, end, depth))
    elif bullet[0] != ":":
        blocks.append(Block(Part.ITEM, start, end, depth))
    else:
        if blocks and blocks[-1].part is Part.PARAGRAPH and blocks[-1].depth == depth:
            blocks[-1] = blocks[-1]._replace(part=Part.TERM)
        blocks.append(Block(Part.PARAGRAPH, start, end, depth + 1))


def _closing_fence(text: str, fence: str, offset: int) -> tuple[int, int | None]:
    """Where the code ends, and where the text goes on if the fence is closed."""
    while (start := text.find(fence, offset)) >= 0:
        line_start = text.rfind("\n", 0, start)
        offset = line_end if (line_end := text.find("\n", start)) >= 0 else len(text)
        if not text[line_start:offset].strip(f" \t\n>{fence[0]}"):
            return line_start, offset
    return len(text), None


def _rows(text: str, start: int, end: int) -> tuple[Row, ...]:
    rows = []
    for number, line in enumerate(text[start:end].split("\n")):
        if number != 1:
            rows.append(_cells(line, start))
        start += len(line) + 1
    return tuple(rows)


def _cells(line: str, origin: int) -> Row:
    content = line.lstrip(" \t>")
    offset = len(line) - len(content) + content.startswith("|")
    end, cells = len(line.rstrip()), []
    while offset < end and (found := _CELL.match(line, offset)):
        start = origin + found.end() - len(found[0].lstrip())
        cells.append((start, start + len(found[0].strip())))
        offset = found.end() + 1
    return cells
