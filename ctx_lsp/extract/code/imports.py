"""Imports and includes, from the captures `import` (the target) and `imported` (a node that lists names)."""

import re

from ctx_lsp.extract.code.parsing import Match, Parsed
from ctx_lsp.model.facts import Reference, ReferenceKind

_NOT_A_NAME = re.compile(r"#.*|//.*|/\*.*?\*/|\bas\s+[\w$]+|\b(?:import|export|from|type|static|self)\b")
_NAME = re.compile(r"[\w$]+|\*")


def find_imports(parsed: Parsed) -> list[Reference]:
    found = (_reference(parsed, match) for match in parsed.imports)
    return sorted({reference for reference in found if reference.target}, key=lambda found: (found.line, found))


def _reference(parsed: Parsed, match: Match) -> Reference:
    target = match["import"][0]
    names = []
    for statement in match.get("imported", ()):
        around = (
            parsed.source[statement.start_byte : target.start_byte],
            parsed.source[target.end_byte : statement.end_byte],
        )
        names += _NAME.findall(_NOT_A_NAME.sub("", b" ".join(around).decode("utf-8", "replace")))
    written = parsed.text(target).strip("\"'`")
    if "submodule" in match:
        written = f"self::{written}"
    elif parsed.language == "java" and names == ["*"]:
        written, names = f"{written}.*", []
    return Reference(ReferenceKind.IMPORT, written, target.start_point[0] + 1, " ".join(names))
