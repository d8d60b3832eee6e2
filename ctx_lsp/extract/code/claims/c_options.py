"""How C and C++ declare options without a string for a key: macro tables, and the switch after `getopt_long`."""

import re

from ctx_lsp.config import Idiom
from ctx_lsp.extract.code.claims.code_file import MAX_NOTE_LENGTH, CodeFile, Range
from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.idioms import idioms_of
from ctx_lsp.extract.code.claims.vocabulary import is_key, speaks_of_settings
from ctx_lsp.extract.code.rows import arguments_at
from ctx_lsp.model.facts import Form, Trait

# Most of these rows stand in a macro's body or outside any function, where the grammar sees no call.
_MACRO = re.compile(r"\n[ \t]*+((?!\w*?(?:TEST|ASSERT|EXPECT|CHECK|SET(?!T)|LOG))[A-Z][A-Z\d]*+_\w++)\((?=\s*+\w)")
_LITERAL = re.compile(r"""\(?-?\.?\d.*|"[^"\s]*"|(?i:true|false)""", re.DOTALL)
_OPTION_OR_NUMBER = re.compile(
    rb"""\#ifdef[ ]++(?P<option>\w++)[ \t]*+\n[ \t]*+(?P<before>[^\#\n]{0,100}?)(?P<use>\b(?P=option))
        (?P<after>[,;)]).*+\n[ \t]*+\#else.*+\n[ \t]*+(?P=before)(?P<number>-?\d[\w.]*+)(?P=after)""",
    re.VERBOSE,
)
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
    text, idioms = code.decoded, idioms_of(code.language)
    for row in _MACRO.finditer(f"\n{text}"):
        idiom = idioms.get(row[1])
        if idiom or speaks_of_settings(row[1]):
            cells = {label: code.byte_range(start, end) for label, start, end in arguments_at(text, row.end() - 1)}
            literals = [label for label, cell in cells.items() if _LITERAL.fullmatch(code.text(cell))]
            # Among several, nothing tells the default from a bound.
            idiom = idiom or Idiom(row[1], default=literals[0] if len(literals) == 1 else "none")
            key, value = cells.get(idiom.key), cells.get(idiom.default)
            if key and value and is_key(code.text(key)) and code.is_static(value):
                _macro_row(code, key, value, [*cells.values()][-1])


def _macro_row(code: CodeFile, key: Range, value: Range, last: Range) -> None:
    help = (last[0] + 1, last[1] - 1) if last != value and code.text(last)[0] == '"' else (0, 0)
    code.add(Form.READ, key, value, note=code.text(help)[:MAX_NOTE_LENGTH], traits=Trait.FLAG)
    add_stated_defaults(code, key, help, code.text(key))


def _long_options(code: CodeFile) -> None:
    """`{"conn-limit", required_argument, 0, 'c'}` is the key of what `case 'c':` assigns."""
    targets: dict[bytes, set[str]] = {}
    for case in _CASE.finditer(code.source):
        targets.setdefault(case[1], set()).add(case[2].decode())
    for option in _LONG_OPTION.finditer(code.source):
        if len(assigned := targets.get(option[2], set())) == 1:
            claim = code.add(Form.READ, option.span(1), None, traits=Trait.FLAG)
            code.keys_of_variable.setdefault(min(assigned), []).append(claim)
