"""reStructuredText, with the directives and fields of Sphinx."""

import re

from ctx_lsp.extract.docs.facts import facts_of
from ctx_lsp.extract.docs.labels import KEY_DIRECTIVE
from ctx_lsp.extract.docs.outline import Block, Cell, Outline, Part, indent_width, trimmed
from ctx_lsp.extract.docs.rst_tables import Grid, grid_of, list_rows, simple_rows
from ctx_lsp.model.facts import Facts

_ADORNMENT = r"""(?:={2,}+|-{2,}+|~{2,}+|\^{2,}+|"{3,}+|'{3,}+|`{3,}+|\*{3,}+|\#{3,}+|\+{3,}+|\.{4,}+|_{3,}+|:{3,}+)"""
_BULLET = r"(?:[-*+•]|\d{1,3}[.)]|\#\.)[ \t]"
_FIELD = r":[A-Za-z默][^:`\n]{0,80}+:(?!`)"
_BLOCK = re.compile(
    rf"""^(?:(?P<overline>{_ADORNMENT}[ \t]*+\n[ \t]*+)?(?!{_ADORNMENT}[ \t]*+$)(?P<title>\S[^\n]*+)\n
        (?P<underline>{_ADORNMENT})[ \t]*+$
    | (?P<indent>[ \t]*+)(?:
      \.\.[ ]++(?P<directive>[\w-]++(?::[\w-]++)*+)::[ \t]*+(?P<argument>[^\n]*+)
    | (?P<comment>\.\.(?:[ \t][^\n]*+)?$)
    | (?P<grid>\+-[-+]++[ \t]*+(?:\n[ \t]*+[+|][^\n]*+)++)
    | (?P<simple>==++(?:[ ]++=++)++[ \t]*+$)
    | :(?:param|parameter|arg|argument|keyword|key|ivar|var)[ ](?:[^:\n]*[ ])?(?P<parameter>[\w.-]++:[^\n]*+)
    | (?P<bullet>{_BULLET}[ \t]*+)(?P<item>[^\n]++)
    | (?=:)(?P<field>{_FIELD}[^\n]*+)
    | (?P<text>[^\n]++(?:\n(?P=indent)(?![ \t\n]|{_BULLET}|{_FIELD}|\.\.[ ]|--?\w[^\n]*[ ][ ])[^\n]++)*+)
    ))""",
    re.VERBOSE | re.MULTILINE,
)
_CONTINUATION = re.compile(rf"(?:\n[ \t]++(?!{_BULLET}|{_FIELD}|\.\.[ ])\S[^\n]*+)*+")
_NEXT_LINE = re.compile(r"(?P<gap>(?:[ \t]*+\n)++)(?P<indent>[ \t]*+)(?=\S)")
_SIMPLE_TABLE_END = re.compile(r"^[ \t]*+==++(?: ++=++)++[ \t]*+$(?!\n[ \t]*+\S)", re.MULTILINE)
_CODE = re.compile(r"code|code-block|sourcecode|parsed-literal|doctest|testcode|ipython|prompt")
_SKIPPED = re.compile(
    r"version-?(?:changed|removed)|deprecated.*|toctree|raw|index|math|image|figure|csv-table|graphviz"
)
_GROUP = re.compile(r"(?:.*:)?(?:\w*class|\w*function|\w*method|exception|type|struct|enum|decorator)")


def read_rst(text: str) -> Facts:
    blocks: list[Block] = []
    levels: dict[tuple[str, bool], int] = {}
    grids: list[Grid] = []
    offset, has_table_ends = 0, True
    while found := _BLOCK.search(text, offset):
        offset, kind = found.end(), found.lastgroup or ""
        depth = indent_width(found["indent"] or "")
        if kind == "underline":
            overlined = bool(found["overline"])
            level = levels.setdefault((found["underline"][0], overlined), len(levels) + 1)
            blocks.append(Block(Part.HEADING, *trimmed(text, *found.span("title")), level, (), overlined))
        elif kind == "argument":
            offset = _add_directive(blocks, found, depth)
        elif kind == "comment":
            offset = offset if found[kind].startswith(".. _") else _body_end(text, offset, depth)
        elif kind == "grid":
            grids.append(grid_of(text, found.start(), offset))
            blocks.append(Block(Part.TABLE, found.start(kind), offset, depth, grids[-1].rows))
        elif kind == "simple":
            end = _SIMPLE_TABLE_END.search(text, offset) if has_table_ends else None
            has_table_ends = end is not None
            if end:
                offset = end.end()
                rows = simple_rows(text, found.start(), offset)
                blocks.append(Block(Part.TABLE, found.start(kind), offset, depth, rows))
        else:
            offset = _add_text(blocks, found, kind, depth)
    outline = Outline(_blanked(text, [gap for grid in grids for gap in grid.gaps]), blocks)
    for start in [start for grid in grids for start in grid.unread]:
        outline.report(start, "this later line of a table's cell was not read; put the default on the first")
    return facts_of(outline)


def _blanked(text: str, gaps: list[Cell]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in gaps:
        parts += text[done:start], re.sub(r"[^\n]", " ", text[start:end])
        done = end
    return "".join([*parts, text[done:]])


def _add_text(blocks: list[Block], found: re.Match[str], kind: str, depth: int) -> int:
    text, (start, end) = found.string, found.span(kind)
    following = _NEXT_LINE.match(text, end)
    is_deeper = following is not None and indent_width(following["indent"]) > depth
    is_adjacent = following is not None and is_deeper and following["gap"].count("\n") == 1
    part = Part.PARAGRAPH
    if kind != "text":
        part = Part.ITEM
        start += kind == "field"
        if is_adjacent and (more := _CONTINUATION.match(text, end)):
            end = more.end()
    elif is_adjacent and not found[kind].endswith("::") and "  " not in found[kind]:
        _add_terms(blocks, found[kind], start, depth)
        return end
    elif is_adjacent and found[kind][0] == "-" and (more := _CONTINUATION.match(text, end)):
        part, end = Part.ITEM, more.end()
    blocks.append(Block(part, start, end, depth))
    if text.endswith("::", start, end):
        code_end = _body_end(text, end, depth + len(found["bullet"] or ""))
        blocks.append(Block(Part.CODE, end, code_end, depth + 1))
        return code_end
    return end


def _add_terms(blocks: list[Block], lines: str, start: int, depth: int) -> None:
    for line in lines.split("\n"):
        blocks.append(Block(Part.TERM, start + len(line) - len(line.lstrip()), start + len(line), depth))
        start += len(line) + 1


def _add_directive(blocks: list[Block], found: re.Match[str], depth: int) -> int:
    text, name, (start, end) = found.string, found["directive"].lower(), found.span("argument")
    if _SKIPPED.fullmatch(name):
        return _body_end(text, end, depth)
    if _CODE.fullmatch(name) or name == "list-table":
        body_end = _body_end(text, end, depth)
        part, rows = (Part.TABLE, list_rows(text, end, body_end)) if name == "list-table" else (Part.CODE, ())
        blocks.append(Block(part, end, body_end, depth, rows))
        return body_end
    if start == end:
        return end
    if KEY_DIRECTIVE.fullmatch(name):
        if name.startswith(("c:", "cpp:")):  # The argument is a declaration, which ends in the name.
            start += len(re.split(r"[\w.]++\s*+(?:[(\[=]|\Z)", found["argument"][:200])[0])
        has_body = _body_end(text, end, depth) > end
        blocks.append(Block(Part.TERM if has_body else Part.ANCHOR, *trimmed(text, start, end), depth))
    elif _GROUP.fullmatch(name):
        bracket = found["argument"].find("(")
        blocks.append(Block(Part.SYMBOL, start, end if bracket < 0 else start + bracket, depth))
        return more.end() if bracket >= 0 and (more := _CONTINUATION.match(text, end)) else end
    else:
        blocks.append(Block(Part.PARAGRAPH, start, end, depth + 1))
    return end


def _body_end(text: str, offset: int, depth: int) -> int:
    """The end of the lines after `offset` that are indented further than `depth`."""
    while (line := _NEXT_LINE.match(text, offset)) and indent_width(line["indent"]) > depth:
        offset = end if (end := text.find("\n", line.end())) >= 0 else len(text)
    return offset
