"""Turns an outline into regions and claims, so that all config formats behave alike."""

import re
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.extract.config.bulk import RECORDS_LEFT_OUT, is_bulk, is_schema, keep_only_settings
from ctx_lsp.extract.config.claims import TEST, Claims
from ctx_lsp.extract.config.comments import Comments
from ctx_lsp.extract.config.dependencies import mark_dependencies
from ctx_lsp.extract.config.shapes import NUMBER_OR_BOOLEAN, reshape
from ctx_lsp.extract.config.tree import Node, Outline, Style, Token, mark_replaced
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts, Form, Kind, Region
from ctx_lsp.text.positions import LineIndex

MAX_KEY_LENGTH = 200
_TEST_SECTION = re.compile(
    r"(?:^|[.:])(?:%?(?:\w+[_-])?test(?:s|ing|env)?|pytest\w*|jest|vitest|tox|coverage|e2e)(?:$|[.:])", re.IGNORECASE
)
_PROSE_KEYS = frozenset({"description", "$schema", "$comment", "_comment", "//"})


class _Place(NamedTuple):
    """What a node inherits from its parents."""

    prefix: str = ""
    qualifiers: tuple[str, ...] = ()
    traits: int = 0
    line: int = 0
    is_replaced: bool = False


def build_facts(outline: Outline) -> Facts:
    lines = LineIndex(outline.text)
    if is_bulk(outline.root):
        loses_sections = keep_only_settings(outline.root)
        claims = [claim for claim in _Builder(outline, lines).facts().claims if claim.value is not None]
        facts = read_plain(outline.text)._replace(claims=tuple(claims), problems=(RECORDS_LEFT_OUT,) * loses_sections)
    else:
        facts = _Builder(outline, lines).facts()
    problems = tuple(f"line {lines.position(offset)[0]}: {cause}" for offset, cause in sorted(outline.problems))
    return facts._replace(problems=problems + facts.problems)


def with_chunks(outline: Outline) -> Facts:
    """For a script, of which the outline holds only a few lines."""
    chunks = read_plain(outline.text)
    facts = build_facts(outline) if outline.root.children or outline.reads else Facts()
    return facts._replace(regions=chunks.regions + facts.regions)


class _Builder:
    def __init__(self, outline: Outline, lines: LineIndex) -> None:
        self._outline = outline
        self._position = lines.position
        self._comments = Comments(outline.text, lines, outline.comments) if outline.comments else None
        self._claims = Claims(outline, lines)
        self._sets_values = not is_schema(outline.root)
        self._regions: list[Region] = []
        self._commented_regions: list[Region] = []
        self._loose_comments: list[Token] = []
        self._comments_of_replaced: dict[tuple[str, ...], list[Token]] = {}

    def facts(self) -> Facts:
        self._add_children(self._outline.root, _Place())
        for read in self._outline.reads:
            self._claims.add_read(read, 0)
        claims = self._claims.finish(self._loose_comments + (self._comments.unclaimed() if self._comments else []))
        if self._commented_regions:  # A commented-out twin must not take the id of the live key.
            live = {region.qualified_name for region in self._regions}
            self._regions += [region for region in self._commented_regions if region.qualified_name not in live]
        return Facts(tuple(self._regions), claims)

    def _add_children(self, parent: Node, place: _Place) -> int:
        """Returns the last line that they reach."""
        last = 0
        for node in parent.children:
            if node.children or node.style is Style.ELEMENT:
                mark_dependencies(node)
            if node.children:
                reshape(node, parent)
        if not self._outline.has_branches:
            mark_replaced([node for node in parent.children if node.is_pair])
        for index, node in enumerate(parent.children):
            if node.alias or (node.name.text and node.name.start < node.start):
                self._add_inherited(node, place)
                continue
            if node.name.text:
                reached = self._add_named(node, place)
            elif node.children:
                prefix = place.prefix if node.style is Style.DOCUMENT else f"{place.prefix}{index}."
                reached = self._add_children(node, place._replace(prefix=prefix, traits=place.traits | node.traits))
            else:
                if node.value and node.form is not Form.COMMENTED and not place.is_replaced:
                    self._claims.add_reads(node.value, place.traits)
                continue
            last = max(last, reached)
        return last

    def _add_inherited(self, node: Node, place: _Place) -> None:
        """It has no lines of its own, and so no region."""
        node.alias = node.alias or Token("", node.start, node.start + 1)
        if node.name.text and node.style is not Style.DEPENDENCY and (node.value or not node.children):
            self._add_key(node, place, [])
        if node.children:
            self._add_children(node, _inside(node, place, place.prefix, place.line))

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
            after = self._comments.after(last, node.end) if self._comments else None
            if self._comments and not above and not after and line > place.line:
                above = self._comments.above_a_gap(line, last)
            self._add_key(node, place, [text for text in (self._description(node), above, after) if text])
        qualified_name = place.prefix + (".".join(node.steps)[:MAX_KEY_LENGTH] if node.steps else name)
        position = len(self._regions)
        if node.children:
            last = max(last, self._add_children(node, _inside(node, place, qualified_name + ".", line)))
        # Most attributes on their element's line are references and labels, which nobody looks up as keys.
        if (
            style is not Style.ATTRIBUTE
            or line > place.line
            or (node.value and NUMBER_OR_BOOLEAN.fullmatch(node.value.text))
        ):
            kind = Kind.DEPENDENCY if style is Style.DEPENDENCY else Kind.TABLE if is_table else Kind.KEY
            first = self._position(above.start)[0] if above else min(line, name_line)
            region = Region(kind, name, qualified_name, first, last, name_line, name_column)
            if node.form is Form.COMMENTED:
                self._commented_regions.append(region)
            else:
                self._regions.insert(position, region)
        return last

    def _description(self, node: Node) -> Token | None:
        """As written, since the defaults that it states are located by their offsets in it."""
        meant = node.description
        return meant and meant._replace(text=self._outline.text[meant.start : meant.end])

    def _add_key(self, node: Node, place: _Place, comments: list[Token]) -> None:
        name = node.name.text
        if name in _PROSE_KEYS or len(name) > MAX_KEY_LENGTH or (node.form is Form.ENTRY and not self._sets_values):
            return
        if node.is_replaced or place.is_replaced:
            self._comments_of_replaced.setdefault((*place.qualifiers, name), comments)
            return
        if self._comments_of_replaced and not comments:
            comments = self._comments_of_replaced.pop((*place.qualifiers, name), [])
        traits = place.traits | int(node.traits) | (TEST if name.startswith("%test.") else 0)
        self._claims.add_key(node, place.qualifiers, traits, comments)


def _inside(node: Node, place: _Place, prefix: str, line: int) -> _Place:
    own = (node.name.text[:MAX_KEY_LENGTH],) if node.name.text else ()
    steps = own if node.steps is None else node.steps
    traits = place.traits | (TEST if _is_test_section(steps) else 0)
    return _Place(prefix, place.qualifiers + steps, traits, line, place.is_replaced or node.is_replaced)


@lru_cache(maxsize=1024)
def _is_test_section(steps: tuple[str, ...]) -> bool:
    return _TEST_SECTION.search(".".join(steps)[:MAX_KEY_LENGTH]) is not None
