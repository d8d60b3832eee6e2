"""GNU linker scripts: the regions of `MEMORY`, and symbols that are set to a number."""

import re

from ctx_lsp.extract.config.builder import with_chunks
from ctx_lsp.extract.config.tree import Node, Outline, blanked, token_at
from ctx_lsp.model.facts import Facts

_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|//.*")
_STATEMENT = re.compile(
    r"""^[ \t]*+(?:MEMORY\s*+\{[ \t]*+)?(?:
        (?P<region>[\w.]++)[ \t]*+(?:\([^()\n]*+\))?[ \t]*+:\s*+
        (?P<origin>ORIGIN|org|o)\s*+=[ \t]*+(?P<start>[^,\n]++),\s*+
        (?P<length>LENGTH|len|l)\s*+=[ \t]*+(?P<size>[^\n}]++)
        | (?P<symbol>[A-Za-z_]\w*+)[ \t]*+=[ \t]*+(?P<number>\d\w*+)[ \t]*+;
    )""",
    re.VERBOSE | re.MULTILINE,
)
# What code calls the two ends of a region.
_PARTS = (("origin", "start", ("start", "base", "address", "offset")), ("length", "size", ("size",)))


def read_linker_script(text: str) -> Facts:
    outline, code = Outline(text), blanked(_COMMENT, text)
    for statement in _STATEMENT.finditer(code):
        if statement["symbol"]:
            outline.root.add(Node(token_at(code, *statement.span("symbol")), token_at(code, *statement.span("number"))))
            continue
        region = outline.root.add(Node(token_at(code, *statement.span("region"))))
        for key, value, others in _PARTS:
            part = region.add(Node(token_at(code, *statement.span(key)), token_at(code, *statement.span(value))))
            part.aliases = tuple(f"{region.name.text}_{other}" for other in others)
    return with_chunks(outline)
