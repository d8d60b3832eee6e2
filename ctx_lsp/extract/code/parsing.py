"""Parses source code once, and runs one query over it for every reader."""

import importlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from ctx_lsp.model.facts import Span

_QUERIES = Path(__file__).parent
GRAMMARS = {
    "python": ("tree_sitter_python", "language", "python"),
    "c": ("tree_sitter_c", "language", "c"),
    "cpp": ("tree_sitter_cpp", "language", "c cpp"),
    "java": ("tree_sitter_java", "language", "java"),
    "go": ("tree_sitter_go", "language", "go"),
    "javascript": ("tree_sitter_javascript", "language", "ecmascript javascript"),
    "typescript": ("tree_sitter_typescript", "language_typescript", "ecmascript typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx", "ecmascript typescript"),
    "rust": ("tree_sitter_rust", "language", "rust"),
    "csharp": ("tree_sitter_c_sharp", "language", "csharp"),
    "shell": ("tree_sitter_bash", "language", "shell"),
}
"""For each language: the grammar's module and function, and its files in `queries/` and `claims/queries/`."""


@dataclass(frozen=True)
class Parsed:
    language: str
    source: bytes
    lines: list[str]
    tree: Tree
    captures: dict[str, list[Node]]
    """By capture name, in no particular order."""

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def position(self, offset: int, point: tuple[int, int]) -> tuple[int, int]:
        """The line and column of a node's start or end; tree-sitter counts columns in bytes."""
        row, column = point
        if not self.lines[row].isascii():
            column = len(self.source[offset - column : offset].decode("utf-8", "replace"))
        return row + 1, column + 1

    def span(self, node: Node) -> Span:
        return Span(*self.position(node.start_byte, node.start_point), *self.position(node.end_byte, node.end_point))


def parse(language: str, text: str) -> Parsed:
    parser, query = _grammar(language)
    source = text.encode("utf-8", "replace")
    tree = parser.parse(source)
    return Parsed(language, source, text.split("\n"), tree, QueryCursor(query).captures(tree.root_node))


@cache
def _grammar(language: str) -> tuple[Parser, Query]:
    module, function, query_names = GRAMMARS[language]
    grammar = Language(getattr(importlib.import_module(module), function)())
    paths = [
        _QUERIES / folder / f"{name}.scm" for folder in ("queries", "claims/queries") for name in query_names.split()
    ]
    return Parser(grammar), Query(grammar, "\n".join(path.read_text("utf-8") for path in paths if path.exists()))
