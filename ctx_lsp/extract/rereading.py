"""Reads a text for what an edit must keep. The readers forgive much, so the format's own parser is asked too."""

import ast
import json
import re
import tomllib
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

import yaml
from tree_sitter import Node

from ctx_lsp.extract.code.parsing import OverLimitError, parse
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.facts import Facts, Kind, Span
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.model.readings import Reading
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.secrets import MASK

_STRICT_PARSERS: dict[str, Callable[[str], object]] = {"python": ast.parse, "toml": tomllib.loads, "json": json.loads}
_HOLDS_TEXT = re.compile(r"(?<!concatenated_)string|heredoc|text_block")
_PHP_CODE = r"<\?(?:php|=)([^?]*+(?:\?(?!>)[^?]*+)*+)"
_TEXT_BETWEEN_CHILDREN = ("jsx_element", "jsx_text")


def reread(format: str, text: str, known: Facts | None = None) -> Reading:
    facts = known or extract(format, text)
    faults = len(facts.problems) + _is_refused(format, text)
    if format in LANGUAGES:
        return _of_code(format, text, facts, faults)
    keys = (region for region in facts.regions if region.kind == Kind.KEY)
    enclosed = {line for key in keys for line in range(key.name_line + 1, key.end_line + 1)}
    scalars, shared = _yaml_spans(text) if format == "yaml" else ([], [])
    for scalar in scalars:  # A block scalar ends at the start of the line after it.
        enclosed.update(range(scalar.line + 1, scalar.end_line + (scalar.end_column > 1)))
    return Reading(facts.claims, faults, frozenset(enclosed), tuple(shared))


def _is_refused(format: str, text: str) -> bool:
    if strict := _STRICT_PARSERS.get(format):
        try:
            with warnings.catch_warnings(action="ignore"):
                strict(text.replace(MASK, "1"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return True
    return False


def _of_code(language: str, text: str, facts: Facts, faults: int) -> Reading:
    lines = {claim.name_span.line for claim in facts.claims}
    try:
        parsed = parse(language, text)
    except OverLimitError:
        return Reading(facts.claims, faults, frozenset(lines), ())
    root = parsed.tree.root_node
    enclosed = frozenset(line for line in lines if _starts_in_text(root, line - 1)) | _markup_lines(language, text)
    return Reading(facts.claims, faults + len(parsed.mended) + sum(1 for _ in _errors(root)), enclosed, ())


def _markup_lines(language: str, text: str) -> set[int]:
    """Those that start outside the code of a page, where a comment would be shown as text."""
    pattern = _PHP_CODE if language == "php" else LANGUAGES[language].embedded
    if not pattern:
        return set()
    lines = LineIndex(text)
    outside = set(range(1, len(lines.lines) + 1))
    for code in re.finditer(pattern, text):
        outside -= set(range(lines.position(code.start(1))[0] + 1, lines.position(code.end(1))[0] + 1))
    return outside


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        pending += [child for child in node.children if child.has_error]


def _starts_in_text(root: Node, row: int) -> bool:
    around = []
    node = root.descendant_for_point_range((row, 0), (row, 0))
    while node:
        # A heredoc's body starts with its first line, not with a quote before it.
        if node.start_point[0] < row or node.type == "heredoc_body":
            around.append(node.type)
        node = node.parent
    return any(map(_HOLDS_TEXT.search, around)) or (bool(around) and around[0] in _TEXT_BETWEEN_CHILDREN)


def _yaml_spans(text: str) -> tuple[list[Span], list[Span]]:
    """The scalars, and the nodes that aliases repeat, as far as the text can be parsed."""
    scalars: list[Span] = []
    shared: set[Span] = set()
    anchored: dict[str | None, Span] = {}
    opened: list[yaml.NodeEvent] = []
    with suppress(yaml.YAMLError):
        for event in yaml.parse(without_templates(text), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.ScalarEvent):
                anchored[event.anchor] = _span(event, event)
                scalars.append(anchored[event.anchor])
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                first = opened.pop()
                anchored[first.anchor] = _span(first, event)
            elif isinstance(event, yaml.AliasEvent) and event.anchor in anchored:
                shared.add(anchored[event.anchor])
    return scalars, sorted(shared)


def _span(first: yaml.Event, last: yaml.Event) -> Span:
    start, end = first.start_mark, last.end_mark
    assert start and end, "parsed events have marks"
    return Span(start.line + 1, start.column + 1, end.line + 1, end.column + 1)
