"""Ways to give a name its value that only some formats have. Each pattern follows the name; its group is the value."""

import re
from collections.abc import Iterator

from ctx_lsp.text.secrets.values import Belonging, Value

_STRING = r"""(?:"([^"\n]*+)"|'([^'\n]*+)')"""
_BLOCK = rf"""["']\)[ ]*+\{{[ ]*+{_STRING}"""  # ENV.fetch("NAME") { "x" }
_PIPED = rf"[ ]*+\|[ ]*+default[ (]{_STRING}"  # {{ .Values.name | default "x" }}
_COMMAND = rf"[ ]++{_STRING}"  # storePassword "x"
_PATTERNS = {
    "ruby": (_BLOCK, _COMMAND, r"[ ]*+[=:][ ]*+%[qQ]?[({\[]([^)}\]\n]*+)"),
    "kotlin": (rf'"[ ]++to[ ]++{_STRING}',),
    "scala": (rf'"[ ]*+->[ ]*+{_STRING}', rf'"\)\.getOrElse\({_STRING}'),
    "lua": (r"[ ]*+=[ ]*+\[=*+\[([^\]]*+)",),
    "gradle": (_COMMAND,),
    "cmake": (r"[ ]++(?!CACHE|PARENT_SCOPE|ON\b|OFF\b)([^\s\"$()]++)(?=\)|[ ]++CACHE)",),
    "helm": (_PIPED,),
    "yaml": (_BLOCK, _PIPED, rf"""\)["']?:[ ]++(?:{_STRING}|([^\s#]++))"""),  # env(NAME): x
}
_COMPILED = {format: [re.compile(each) for each in patterns] for format, patterns in _PATTERNS.items()}


def values_after(text: str, format: str, end_of_name: int) -> Iterator[Value]:
    for pattern in _COMPILED.get(format, ()):
        if found := pattern.match(text, end_of_name):
            yield Value(*found.span(found.lastindex or 0), Belonging.CODE)
