"""How C and C++ declare options without a string for a key: macro tables, and the switch after `getopt_long`."""

import re

from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.sheet import MAX_NOTE_LENGTH, Range, Sheet
from ctx_lsp.extract.code.claims.vocabulary import speaks_of_defaults, speaks_of_settings
from ctx_lsp.model.facts import Form, Trait

# Most of these rows stand in a macro's body or outside any function, where the grammar sees no call.
_ROW = re.compile(rb"""\n[ \t]*+([A-Z][A-Z\d]*+(?:_\w++)?)\(((?:"(?:[^"\\\n]|\\.)*+"|[^"();]|\([^()]*+\))*+)\)""")
_CELL = re.compile(rb"""[\s\\]*+((?:"(?:[^"\\\n]|\\.)*+"|[^",(\s\\]|\([^()]*+\)|\s++(?=[^\s,\\]))++)[\s\\]*+,?""")
_DEFINES_A_FLAG = re.compile(r"DEFINE_(?:bool|u?int(?:32|64)|double|string)")
_TYPE = re.compile(r"(?i)(?:std::|unsigned )?(?:u?int\d*(?:_t)?|bool|float|double|string|size_t|long|char|[ui]\d+)")
_NAME = re.compile(r"[A-Za-z]\w{2,}")
_LITERAL = re.compile(r"""\(?-?\.?\d.*|"[^"\s]*"|(?i:true|false)""", re.DOTALL)
_OPTION_OR_NUMBER = re.compile(
    rb"""\#ifdef[ ]++(?P<option>\w++)[ \t]*+\n[ \t]*+(?P<before>[^\#\n]{0,100}?)(?P<use>\b(?P=option))
        (?P<after>[,;)]).*+\n[ \t]*+\#else.*+\n[ \t]*+(?P=before)(?P<number>-?\d[\w.]*+)(?P=after)""",
    re.VERBOSE,
)
_MAX_ROW_BYTES = 1000
_LONG_OPTION = re.compile(rb"""\{\s*+"([A-Za-z][\w-]++)"\s*+,\s*+\w++\s*+,\s*+\w++\s*+,\s*+('.'|[A-Za-z]\w*+)\s*+\}""")
_CASE = re.compile(rb"case[ \t]++('.'|\w++)\s*+:[\s{]*+(?:\w++(?:\.|->))*+(\w++)\s*+=[^=;]{0,60}?\boptarg\b")


def read_options(sheet: Sheet) -> None:
    if sheet.language in ("c", "cpp"):
        _macro_rows(sheet)
        _other_branches(sheet)
        if b"optarg" in sheet.source:
            _long_options(sheet)


def _other_branches(sheet: Sheet) -> None:
    """A line that uses a build option, and under `#else` the same line with a number in its place."""
    for branches in _OPTION_OR_NUMBER.finditer(sheet.source) if b"#else" in sheet.source else ():
        sheet.add(Form.READ, branches.span("use"), branches.span("number"))


def _macro_rows(sheet: Sheet) -> None:
    """`DEFINE_int32(port, 80, "help")`, `CONF_INT(max_tries, MaxTries, 6)`."""
    for row in _ROW.finditer(b"\n" + sheet.source):
        macro = row[1].decode()
        is_table = speaks_of_settings(macro) or _DEFINES_A_FLAG.fullmatch(macro)
        if is_table and len(row[2]) < _MAX_ROW_BYTES and not re.search("TEST|ASSERT|EXPECT|CHECK|SET(?!T)|LOG", macro):
            _macro_row(sheet, [cell.span(1) for cell in _CELL.finditer(sheet.source, row.start(2) - 1, row.end(2) - 1)])


def _macro_row(sheet: Sheet, cells: list[Range]) -> None:
    cells = [cell for cell in cells if not _TYPE.fullmatch(sheet.text(cell))]
    if not cells or not _NAME.fullmatch(written := sheet.text(cells[0])):
        return
    values = [cell for cell in cells[1:] if _LITERAL.fullmatch(text := sheet.text(cell)) or speaks_of_defaults(text)]
    if len(values) != 1 or not sheet.is_static(values[0]):
        return  # Among several, nothing tells the default from a bound.
    texts = [(start + 1, end - 1) for start, end in cells[1:] if re.match(r'"[^"]* ', sheet.text((start, end)))]
    note = sheet.text(texts[-1])[:MAX_NOTE_LENGTH] if texts else ""
    sheet.add(Form.READ, cells[0], values[0], note=note, traits=Trait.FLAG)
    if texts:
        add_stated_defaults(sheet, cells[0], texts[-1], written)


def _long_options(sheet: Sheet) -> None:
    """`{"conn-limit", required_argument, 0, 'c'}` is the key of what `case 'c':` assigns."""
    targets: dict[bytes, set[str]] = {}
    for case in _CASE.finditer(sheet.source):
        targets.setdefault(case[1], set()).add(case[2].decode())
    for option in _LONG_OPTION.finditer(sheet.source):
        if len(assigned := targets.get(option[2], set())) == 1:
            claim = sheet.add(Form.READ, option.span(1), None, traits=Trait.FLAG)
            sheet.keys_of_variable.setdefault(min(assigned), []).append(claim)
