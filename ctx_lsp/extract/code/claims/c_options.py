"""How C and C++ declare options without a string for a key: macro tables, and the switch after `getopt_long`."""

import re

from ctx_lsp.extract.code.claims.code_file import MAX_NOTE_LENGTH, CodeFile, Range
from ctx_lsp.extract.code.claims.comments import add_stated_defaults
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


def read_options(code: CodeFile) -> None:
    if code.language in ("c", "cpp"):
        _macro_rows(code)
        _other_branches(code)
        if b"optarg" in code.source:
            _long_options(code)


def _other_branches(code: CodeFile) -> None:
    """A line that uses a build option, and under `#else` the same line with a number in its place."""
    for branches in _OPTION_OR_NUMBER.finditer(code.source) if b"#else" in code.source else ():
        code.add(Form.READ, branches.span("use"), branches.span("number"))


def _macro_rows(code: CodeFile) -> None:
    """`DEFINE_int32(port, 80, "help")`, `CONF_INT(max_tries, MaxTries, 6)`."""
    for row in _ROW.finditer(b"\n" + code.source):
        macro = row[1].decode()
        is_table = speaks_of_settings(macro) or _DEFINES_A_FLAG.fullmatch(macro)
        if is_table and len(row[2]) < _MAX_ROW_BYTES and not re.search("TEST|ASSERT|EXPECT|CHECK|SET(?!T)|LOG", macro):
            _macro_row(code, [cell.span(1) for cell in _CELL.finditer(code.source, row.start(2) - 1, row.end(2) - 1)])


def _macro_row(code: CodeFile, cells: list[Range]) -> None:
    cells = [cell for cell in cells if not _TYPE.fullmatch(code.text(cell))]
    if not cells or not _NAME.fullmatch(written := code.text(cells[0])):
        return
    values = [cell for cell in cells[1:] if _LITERAL.fullmatch(text := code.text(cell)) or speaks_of_defaults(text)]
    if len(values) != 1 or not code.is_static(values[0]):
        return  # Among several, nothing tells the default from a bound.
    texts = [(start + 1, end - 1) for start, end in cells[1:] if re.match(r'"[^"]* ', code.text((start, end)))]
    note = code.text(texts[-1])[:MAX_NOTE_LENGTH] if texts else ""
    code.add(Form.READ, cells[0], values[0], note=note, traits=Trait.FLAG)
    if texts:
        add_stated_defaults(code, cells[0], texts[-1], written)


def _long_options(code: CodeFile) -> None:
    """`{"conn-limit", required_argument, 0, 'c'}` is the key of what `case 'c':` assigns."""
    targets: dict[bytes, set[str]] = {}
    for case in _CASE.finditer(code.source):
        targets.setdefault(case[1], set()).add(case[2].decode())
    for option in _LONG_OPTION.finditer(code.source):
        if len(assigned := targets.get(option[2], set())) == 1:
            claim = code.add(Form.READ, option.span(1), None, traits=Trait.FLAG)
            code.keys_of_variable.setdefault(min(assigned), []).append(claim)
