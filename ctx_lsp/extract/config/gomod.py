"""The modules that a go.mod file requires."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.dependencies import dependency
from ctx_lsp.extract.config.tree import Outline, token_at, unquoted
from ctx_lsp.model.facts import Facts

_LINE = re.compile(
    r"""^[ \t]*+(?:(?P<comment>//.*)|(?P<block>\w++)[ \t]*+\(|(?P<close>\))
        |(?P<require>require[ \t]++)?(?P<module>\S++)[ \t]++v\d.*)""",
    re.VERBOSE | re.MULTILINE,
)


def read_gomod(text: str) -> Facts:
    outline = Outline(text)
    block: re.Match[str] | None = None
    for line in _LINE.finditer(text):
        if line["comment"]:
            outline.comments.append(line.span("comment"))
        elif line["block"] or line["close"]:
            block = line if line["block"] else None
        elif line["require"] or (block and block["block"] == "require"):
            outline.root.add(dependency(unquoted(token_at(text, *line.span("module"))), line.end()))
    if block:
        outline.report(block.start(), "( is not closed")
    return build_facts(outline)
