"""Parses source code once, and runs one query over it for every reader."""

import importlib
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from operator import eq

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from ctx_lsp.extract.code.brackets import with_brackets_closed
from ctx_lsp.extract.code.earlier_tree import tree_of
from ctx_lsp.extract.code.preparation import prepare
from ctx_lsp.extract.code.suites import holds_tests
from ctx_lsp.model.facts import Span
from ctx_lsp.model.languages import LANGUAGES, LANGUAGES_DIR

PARSE_SECONDS = 1.0
PARSE_SECONDS_PER_MEGABYTE = 2.0
"""Together, the limit on CPU time. Ordinary code takes 0.2 s for a megabyte; recovery from errors can take hours."""
MAX_DEPTH = 600
MAX_UNCLOSED = 1000
"""The query's time grows with the square of these two: the depth of the nodes that it visits, and open brackets."""
MAX_DEPTH_IN_TESTS = 6
"""Down to the members of a nested class, which leaves out most nodes."""
_READ_SIZE = 1024
"""The time is checked at each read, and in a run of errors one byte can take milliseconds."""
_MAX_PENDING_MATCHES = 4096

Match = dict[str, list[Node]]


class OverLimitError(Exception):
    """The text is not worth the time that reading it would take. The message names the limit."""


@dataclass(frozen=True)
class Parsed:
    language: str
    source: bytes
    """With the closers that a half-typed line lacks; `lines` are as written."""
    lines: list[str]
    tree: Tree
    captures: dict[str, list[Node]]
    """By capture name, in no particular order."""
    definitions: list[tuple[int, Match]]
    """The matches that capture a `name`, each with the index of its pattern."""
    imports: list[Match]
    """The matches that capture an `import`."""
    problems: tuple[str, ...]
    is_test: bool
    mended: dict[int, int] = field(default_factory=dict)
    """For each line that got closers, the column from which `source` differs from what is written."""

    def is_written(self, span: Span) -> bool:
        return span.end_column <= self.mended.get(span.end_line, span.end_column)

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
    """Raises `OverLimitError`."""
    source, lines = text.encode("utf-8", "replace"), text.split("\n")
    _grammar(language)  # Loading it is not this file's cost.
    deadline = time.thread_time() + _seconds_for(source)
    parsed = _parse(language, source, lines, deadline)
    if parsed.tree.root_node.has_error and (closed := with_brackets_closed(language, source)):
        mended = _parse(language, closed, lines, deadline)
        if not mended.tree.root_node.has_error or _named(mended) >= _named(parsed):
            return replace(mended, mended=_first_differences(lines, closed.decode().split("\n")))
    return parsed


def _first_differences(lines: list[str], others: list[str]) -> dict[int, int]:
    return {
        number: 1 + sum(takewhile(bool, map(eq, line, other)))
        for number, (line, other) in enumerate(zip(lines, others, strict=True), 1)
        if line != other
    }


def _seconds_for(source: bytes) -> float:
    return PARSE_SECONDS + PARSE_SECONDS_PER_MEGABYTE * len(source) / 1e6


def _named(parsed: Parsed) -> int:
    """Variables do not count, since a grammar that has lost its way finds them in everything."""
    return sum(not match.keys() & {"variable", "field", "declarator"} for _, match in parsed.definitions)


def _parse(language: str, source: bytes, lines: list[str], deadline: float) -> Parsed:
    prepared, problems = prepare(language, source)
    is_test = holds_tests(language, source)
    is_shallow = is_test and not LANGUAGES[language].nests_tests
    tree, matches = _parse_and_query(language, prepared, deadline, MAX_DEPTH_IN_TESTS if is_shallow else MAX_DEPTH)
    definitions, imports = [], []
    captures: dict[str, list[Node]] = defaultdict(list)
    for pattern, match in matches:
        if "name" in match:
            definitions.append((pattern, match))
        elif "import" in match:
            imports.append(match)
        else:
            for name, nodes in match.items():
                captures[name] += nodes
    distinct = {name: list(dict.fromkeys(nodes)) for name, nodes in captures.items()}
    return Parsed(language, source, lines, tree, distinct, definitions, imports, problems, is_test)


def _parse_and_query(language: str, source: bytes, deadline: float, depth: int) -> tuple[Tree, list[tuple[int, Match]]]:
    parser, query = _grammar(language)

    # CPU time takes a system call to read, and cannot run out before the clock does.
    earliest = time.monotonic() + deadline - time.thread_time()

    def is_late(*_: object) -> bool:
        return time.monotonic() > earliest and time.thread_time() > deadline

    def read(offset: int, _: object) -> bytes:
        # An early end of the text also stops a grammar's own scanner, which no progress callback reaches.
        return b"" if is_late() else source[offset : offset + _READ_SIZE]

    tree = tree_of(parser, source, read)
    if tree.root_node.has_error and sum(map(source.count, b"([{")) - sum(map(source.count, b")]}")) > MAX_UNCLOSED:
        raise OverLimitError(f"more than {MAX_UNCLOSED:,} brackets are not closed")
    cursor = QueryCursor(query, match_limit=_MAX_PENDING_MATCHES)
    cursor.set_max_start_depth(depth)
    matches = cursor.matches(tree.root_node, progress_callback=is_late)
    if is_late():
        raise OverLimitError(f"parsing took more than the limit of {_seconds_for(source):.1f} s for this size")
    return tree, matches


@cache
def _grammar(language: str) -> tuple[Parser, Query]:
    module, function = LANGUAGES[language].grammar.split(":")
    grammar = Language(getattr(importlib.import_module(module), function)())
    folders = [LANGUAGES_DIR / name for name in LANGUAGES[language].queries]
    paths = [folder / name for name in ("symbols.scm", "claims.scm") for folder in folders]
    return Parser(grammar), Query(grammar, "\n".join(path.read_text("utf-8") for path in paths if path.exists()))
