"""The types and functions of code that has no grammar, told by the shapes that most languages share."""

import re
from collections.abc import Iterator

from ctx_lsp.model.facts import Kind

_TYPES = (
    "class|struct|enum|union|trait|interface|protocol|object|record|actor|mixin|message|data|newtype|type|typealias"
)
_MODULES = "module|defmodule|defprotocol"
_FUNCTIONS = "def|defp|defmacro|fn|fun|func|function|sub|proc"
_MODIFIERS = r"(?:@?[a-z]\w*+(?:[(\[]\w++[)\]])?[ ]){0,4}"
_OWNERS = r"(?:\w++(?:\.|::|:(?=\w++\())(?=\w))*+"
_DECLARATION = re.compile(
    rf"""\n(?:(?P<signature>[a-z]\w*+)[ ]::
    |[ \t]*+{_MODIFIERS}(?:
        (?:{_TYPES}|{_MODULES})[ ]{_OWNERS}(?P<type>[A-Z]\w*+)
        |(?:{_FUNCTIONS})[ ](?:<[^>\n]{{1,80}}>[ ])?{_OWNERS}(?P<function>\w++)[?!]?(?=[ ]?[(<\[{{:=,\n]|[ ]do\b)
        |{_OWNERS}(?P<assigned>\w++)[ ]=[ ](?:(?P<composite>struct|enum|union)|function)\b))""",
    re.VERBOSE,
)


def declarations(text: str) -> Iterator[tuple[int, str, Kind]]:
    """The line, the name and the kind of each."""
    text, line, counted = f"\n{text}\n", 0, 0
    for match in _DECLARATION.finditer(text):
        line += text.count("\n", counted, match.start() + 1)
        counted = match.start() + 1
        name = match["type"] or match["function"] or match["assigned"] or match["signature"]
        yield line, name, Kind.TYPE if match["type"] or match["composite"] else Kind.FUNCTION
