"""SQL scripts: tables, and rows that seed a table of settings."""

import re
from collections.abc import Iterator

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.tree import Node, Outline, Token, token_at, unquoted
from ctx_lsp.model.facts import Facts, Form

MAX_SEED_ROWS = 2000
_STRING = r"'(?:[^'\\]++|\\[\s\S]|'')*+'?"
_COMMENT = r"--.*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_TABLE = r"""(?:[`"\[]?\w++[`"\]]?\.){0,2}[`"\[]?(?P<table>\w++)[`"\]]?"""
_STATEMENT = re.compile(
    rf"""(?P<comment>{_COMMENT}|^\#.*)|{_STRING}
    | \b(?=[cir])(?:(?P<create>create)\s++(?:temp(?:orary)?\s++)?table\s++(?:if\s++not\s++exists\s++)?
      | (?:insert(?:\s++(?:ignore|or\s++\w++))?|replace)\s++into\s++){_TABLE}""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_COLUMNS = re.compile(r"\s*+(?:\(([^()]*+)\)\s*+)?values?\b", re.IGNORECASE)
_NEXT_STATEMENT = r"(?i:\b(?=[cir])(?:(?:insert|replace)\s[\w\s]{0,16}?into|create\s[\w\s]{0,16}?table)\b)"
_PART = re.compile(rf"""{_COMMENT}|{_STRING}|"[^"]*+"|[(),]|(?P<end>;|{_NEXT_STATEMENT})""")
_ROW_START = re.compile(rf"(?:[\s,]++|{_COMMENT})*+\(")
_COLUMN_NAME = re.compile(r"""[\s`"\[]*+(\w*+)""")
_CONSTRAINT = re.compile(r"(?:primary|foreign|unique|constraint|index|check)\b|key\s+[^\s(]*\s*\((?!\d)", re.IGNORECASE)
_KEY_COLUMN = re.compile(
    r"(?:\w*_|config|setting|param|option|prop\w*)?key|(?:(?:config|setting|param|option|prop)\w*?)?name"
)
_VALUE_COLUMN = re.compile(r"(?:\w*_|config|setting|param|option|prop\w*|default)?val(?:ue)?")
_NOTE_COLUMN = re.compile(r"\w*(?:comment|description|desc|remarks?|note)")


def read_sql(text: str) -> Facts:
    outline = Outline(text)
    columns_of: dict[str, list[str]] = {}
    position = 0
    while statement := _STATEMENT.search(text, position):
        position = statement.end()
        if statement["comment"]:
            outline.comments.append(statement.span())
        elif statement["create"]:
            table = outline.root.add(Node(token_at(text, *statement.span("table"))))
            table.start, table.steps = statement.start(), (table.name.text,)
            for cells, position in _rows(text, statement.end()):  # noqa: B007
                columns_of[table.name.text.lower()] = [
                    _column_name(cell.text) for cell in cells if not _CONSTRAINT.match(cell.text)
                ]
                break
            table.end = position
        elif statement["table"] and (header := _COLUMNS.match(text, position)):
            listed = [_column_name(column) for column in header[1].split(",")] if header[1] else None
            columns = listed or columns_of.get(statement["table"].lower(), [])
            position = _read_seed_rows(outline, statement, columns, header.end())
    return build_facts(outline)


def _read_seed_rows(outline: Outline, insert: re.Match[str], columns: list[str], position: int) -> int:
    keys = [index for index, column in enumerate(columns) if _KEY_COLUMN.fullmatch(column)]
    value, note = (
        next((index for index, column in enumerate(columns) if pattern.fullmatch(column)), None)
        for pattern in (_VALUE_COLUMN, _NOTE_COLUMN)
    )
    if not keys or value is None:
        return position
    key = next((index for index in keys if columns[index].endswith("key")), keys[0])
    table = Node(token_at(outline.text, *insert.span("table")))
    table.start, table.steps = insert.start(), ()  # The table's name says nothing about its settings.
    for cells, table.end in _rows(outline.text, position):
        if len(cells) == len(columns) and (name := unquoted(cells[key])) != cells[key] and " " not in name.text:
            row = table.add(Node(name, cells[value], form=Form.DECLARED))
            row.start, row.end = cells[0].start, table.end
            if note is not None and cells[note].text.upper() != "NULL":
                row.description = unquoted(cells[note])
    if 0 < len(table.children) <= MAX_SEED_ROWS:
        outline.root.add(table)
    if table.end < position:
        outline.report(position, "a row is not closed; it was not read")
    return max(position, table.end)


def _rows(text: str, position: int) -> Iterator[tuple[list[Token], int]]:
    """The cells of each following `( ... )`, with the offset after it."""
    while opening := _ROW_START.match(text, position):
        cells: list[Token] = []
        start, depth = opening.end(), 1
        for part in _PART.finditer(text, start):
            mark = part[0]
            if part["end"]:
                return
            if mark.startswith(("--", "/*")) and not text[start : part.start()].strip():
                start = part.end()
            depth += (mark == "(") - (mark == ")")
            if depth == 0 or (depth == 1 and mark == ","):
                cells.append(token_at(text, start, part.start()))
                start = position = part.end()
            if depth == 0:
                break
        else:
            return
        yield cells, position


def _column_name(definition: str) -> str:
    found = _COLUMN_NAME.match(definition)
    return found[1].lower() if found else ""
