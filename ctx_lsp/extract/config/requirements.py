"""pip's requirements and constraints files."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.dependencies import dependency
from ctx_lsp.extract.config.tree import Outline, token_at
from ctx_lsp.model.facts import Facts

_LINE = re.compile(
    r"""^(?:(?P<comment>\#.*)|[ \t]*+(?:
        (?P<package>[A-Za-z0-9][\w.-]*+)(?=[ \t]*+(?:[\[<>=!~;@(\#\\]|$))
        | [^\s\#][^\#\n]*+\#egg=(?P<egg>[\w.-]++)
    )(?:\\\n|.)*+)""",
    re.VERBOSE | re.MULTILINE,
)


def read_requirements(text: str) -> Facts:
    outline = Outline(text)
    for line in _LINE.finditer(text):
        if line["comment"]:
            outline.comments.append(line.span())
        else:
            outline.root.add(dependency(token_at(text, *line.span(line.lastgroup or 0)), line.end()))
    return build_facts(outline)
