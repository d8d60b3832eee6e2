"""Turns an outline into regions and claims, so that all config formats behave alike."""

import re
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.extract.config.bulk import is_bulk, is_schema
from ctx_lsp.extract.config.claims import TEST, Claims
from ctx_lsp.extract.config.comments import Comments
from ctx_lsp.extract.config.dependencies import mark_dependencies
from ctx_lsp.extract.config.shapes import reshape
from ctx_lsp.extract.config.tree import Node, Outline, Style, Token
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts, Form, Kind, Region
from ctx_lsp.text.positions import LineIndex

MAX_KEY_LENGTH = 200
_TEST_SECTION = re.compile(
    r"(?:^|[.:])(?:%?(?:\w+[_-])?test(?:s|ing|env)?|pytest\w*|jest|vitest|tox|coverage|e2e)(?:$|[.:])", re.IGNORECASE
)
_LITERAL = re.compile(r"-?\d[\w.]*|true|false", re.IGNORECASE)
_PROSE_KEYS = frozenset({"description", "$schema", "$comment", "_comment", "//", "<<"})


class _Place(NamedTuple):
    """What a node inherits from its parents."""

    prefix: str = ""
    qualifiers: tuple[str, ...] = ()
    traits: int = 0
    line: int = 0


def build_facts(outline: Outline) -> Facts:
    lines = LineIndex(outline.text)
    problems = tuple(f"line {lines.position(offset)[0]}: {cause}" for offset, cause in sorted(outline.problems))
    facts = read_plain(outline.text) if is_bulk(outline.root) else _Builder(outline, lines).facts()
    return facts._replace(problems=problems)


class _Builder:
    def __init__(self, outline: Outline, lines: LineIndex) -> None:
        self._root = outline.root
        self._position = lines.position
        self._comments = Comments(outline.text, lines, outline.comments) if outline.comments else None
        self._claims = Claims(outline, lines)
        self._sets_values = not is_schema(outline.root)
        self._regions: list[Region] = []
        self._commented_regions: list[Region] = []
        self._loose_comments: list[Token] = []

    def facts(self) -> Facts:
        self._add_children(self._root, _Place())
        claims = self._claims.finish(self._loose_comments + (self._comments.unclaimed() if self._comments else []))
        if self._commented_regions:  # A commented-out twin must not take the id of the live key.
            live = {region.qualified_name for region in self._regions}
            self._regions += [region for region in self._commented_regions if region.qualified_name not in live]
        return Facts(tuple(self._regions), claims)

    def _add_children(self, parent: Node, place: _Place) -> int:
        """Returns the last line that they reach."""
        last = 0
        for index, node in enumerate(parent.children):
            if node.children or node.style is Style.ELEMENT:
                mark_dependencies(node)
            if node.children:
                reshape(node, parent)
            if node.name.text:
                reached = self._add_named(node, place)
            elif node.children:
                prefix = place.prefix if node.style is Style.DOCUMENT else f"{place.prefix}{index}."
                reached = self._add_children(node, place._replace(prefix=prefix, traits=place.traits | node.traits))
            else:
                if node.value and node.form is not Form.COMMENTED:
                    self._claims.add_reads(node.value, place.traits)
                continue
            last = max(last, reached)
        return last

    def _add_named(self, node: Node, place: _Place) -> int:
        name, style = node.name.text[:MAX_KEY_LENGTH], node.style
        name_line, name_column = self._position(node.name.start)
        line = name_line if node.start == node.name.start else self._position(node.start)[0]
        last = max(name_line, self._position(node.end - 1)[0])
        # Several keys can share a line; the comment above it is the outermost one's.
        above = self._comments.above(line) if self._comments and line > place.line else None
        is_table = bool(node.children) or node.steps is not None
        if style is Style.DEPENDENCY or (is_table and node.value is None):
            self._loose_comments += [above] if above else []
        else:
            self._add_key(node, place, above, last)
        qualified_name = place.prefix + (".".join(node.steps)[:MAX_KEY_LENGTH] if node.steps else name)
        position = len(self._regions)
        if node.children:
            steps = (name,) if node.steps is None else node.steps
            traits = place.traits | (TEST if _is_test_section(steps) else 0)
            last = max(
                last, self._add_children(node, _Place(qualified_name + ".", place.qualifiers + steps, traits, line))
            )
        # Most attributes on their element's line are references and labels, which nobody looks up as keys.
        if style is not Style.ATTRIBUTE or line > place.line or (node.value and _LITERAL.fullmatch(node.value.text)):
            kind = Kind.DEPENDENCY if style is Style.DEPENDENCY else Kind.TABLE if is_table else Kind.KEY
            first = self._position(above.start)[0] if above else min(line, name_line)
            region = Region(kind, name, qualified_name, first, last, name_line, name_column)
            if node.form is Form.COMMENTED:
                self._commented_regions.append(region)
            else:
                self._regions.insert(position, region)
        return last

    def _add_key(self, node: Node, place: _Place, above: Token | None, last_line: int) -> None:
        name = node.name.text
        if name in _PROSE_KEYS or len(name) > MAX_KEY_LENGTH or (node.form is Form.ENTRY and not self._sets_values):
            return
        after = self._comments.after(last_line, node.end) if self._comments else None
        traits = place.traits | int(node.traits) | (TEST if name.startswith("%test.") else 0)
        self._claims.add_key(
            node, place.qualifiers, traits, [text for text in (node.description, above, after) if text]
        )


@lru_cache(maxsize=1024)
def _is_test_section(steps: tuple[str, ...]) -> bool:
    return _TEST_SECTION.search(".".join(steps)[:MAX_KEY_LENGTH]) is not None
