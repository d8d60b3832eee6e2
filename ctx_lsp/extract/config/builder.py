"""Turns an outline into regions and claims, so that all config formats behave alike."""

import re
from bisect import bisect_left
from typing import NamedTuple

from ctx_lsp.extract.config.bulk import is_bulk, is_schema
from ctx_lsp.extract.config.comments import Comments, note_of
from ctx_lsp.extract.config.dependencies import mark_dependencies
from ctx_lsp.extract.config.placeholders import placeholders
from ctx_lsp.extract.config.shapes import reshape
from ctx_lsp.extract.config.stated import Passage, documented_claims, stated_unit
from ctx_lsp.extract.config.tree import Node, Outline, Style, Token
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Claim, Facts, Form, Kind, Region, Trait
from ctx_lsp.text.positions import LineIndex

MAX_KEY_LENGTH = 200
MAX_VALUE_LENGTH = 1000
_TEST_SECTION = re.compile(
    r"(?:^|[.:])(?:%?(?:\w+[_-])?test(?:s|ing|env)?|pytest\w*|jest|vitest|tox|coverage|e2e)(?:$|[.:])", re.IGNORECASE
)
_ANNOUNCES_EXAMPLE = re.compile(r"(?:\b[Ee]xamples?|\b[Ee]\.g\.|[Ff]or instance|like this|例如|示例|比如|如)[,:：]?$")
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
    if is_bulk(outline.root):
        return read_plain(outline.text)._replace(problems=problems)
    return _Builder(outline, lines).facts()._replace(problems=problems)


class _Builder:
    def __init__(self, outline: Outline, lines: LineIndex) -> None:
        self._outline = outline
        self._lines = lines
        self._comments = Comments(outline.text, lines, outline.comments)
        self._sets_values = not is_schema(outline.root)
        self._regions: list[Region] = []
        self._commented_regions: list[Region] = []
        self._keys: list[Claim] = []
        self._other_claims: list[Claim] = []
        self._passages: list[Passage] = []

    def facts(self) -> Facts:
        self._add_children(self._outline.root, _Place())
        key_lines = [key.name_span.line for key in self._keys]
        for comment in self._comments.unclaimed():
            self._passages.append(Passage(comment, None, bisect_left(key_lines, self._line(comment.start))))
        claims = [
            *self._judged_keys(),
            *self._other_claims,
            *documented_claims(self._passages, self._keys, self._lines),
        ]
        # A commented-out twin must not take the id of the live key.
        live = {region.qualified_name for region in self._regions}
        regions = self._regions + [region for region in self._commented_regions if region.qualified_name not in live]
        return Facts(tuple(regions), tuple(sorted(claims, key=lambda claim: claim.name_span)))

    def _add_children(self, parent: Node, place: _Place) -> int:
        """Returns the last line that they reach."""
        last = 0
        for index, node in enumerate(parent.children):
            if node.style is not Style.ATTRIBUTE:
                mark_dependencies(node)
            if node.children:
                reshape(node, parent)
            last = max(last, self._add(node, place, index))
        return last

    def _add(self, node: Node, place: _Place, index: int) -> int:
        name = node.name.text[:MAX_KEY_LENGTH]
        if node.style is Style.DOCUMENT:
            return self._add_children(node, place._replace(traits=place.traits | node.traits))
        if not name and not node.children:
            if node.value:
                self._add_reads(node.value, place.traits)
            return 0
        line, last = self._line(node.start), self._line(max(node.start, node.end - 1))
        # Several keys can share a line; the comment above it is the outermost one's.
        above = self._comments.above(line) if name and (line > place.line or place.line == 0) else None
        first = self._line(above.start) if above else line
        qualified_name = place.prefix + (".".join(node.steps) if node.steps else name or str(index))
        is_parent = bool(node.children)
        if node.style is not Style.DEPENDENCY and name and (not is_parent or node.value) and node.steps is None:
            self._add_key(node, place, above, self._comments.after(last, node.end))
        elif above:
            self._passages.append(Passage(above, None, len(self._keys)))
        if is_parent:
            steps = node.steps if node.steps is not None else (name,) if name else ()
            traits = place.traits | node.traits | (Trait.TEST if _TEST_SECTION.search(".".join(steps)) else 0)
            inner = _Place(qualified_name + ".", place.qualifiers + steps, traits, line if name else place.line)
            position = len(self._regions)
            last = max(last, self._add_children(node, inner))
        if name and (node.style is not Style.ATTRIBUTE or line > place.line or _is_literal(node.value)):
            kind = Kind.TABLE if is_parent or node.steps is not None else Kind.KEY
            if node.style is Style.DEPENDENCY:
                kind, qualified_name = Kind.DEPENDENCY, place.prefix + name
            region = Region(kind, name, qualified_name, first, last, *self._lines.position(node.name.start))
            if node.form is Form.COMMENTED:
                self._commented_regions.append(region)
            else:
                self._regions.insert(position if is_parent else len(self._regions), region)
        return last

    def _add_key(self, node: Node, place: _Place, above: Token | None, after: Token | None) -> None:
        name, value = node.name, node.value
        if name.text in _PROSE_KEYS or len(name.text) > MAX_KEY_LENGTH:
            return
        if node.form is Form.ENTRY and not self._sets_values:
            return
        traits = place.traits | node.traits | (Trait.TEST if name.text.startswith("%test.") else 0)
        if value and node.form is not Form.COMMENTED:
            self._add_reads(value, traits)
        if value and (len(value.text) > MAX_VALUE_LENGTH or "\n" in value.text):
            value = None
        passages = [passage for passage in (node.description, above, after) if passage]
        note = " ".join([note_of(passage.text) for passage in passages]).strip() if passages else ""
        form = node.form
        if form is Form.COMMENTED and _ANNOUNCES_EXAMPLE.search(note[-16:]):
            form = Form.EXAMPLE
        name_span = self._lines.span(name.start, name.end)
        unit = node.unit or (stated_unit(note) if note else "")
        if not note and self._keys and (twin := self._keys[-1]).name == name.text:
            if twin.name_span.line + 1 == name_span.line and twin.qualifiers == place.qualifiers:
                note, unit = twin.note, unit or twin.unit
        written, span = (value.text, self._lines.span(value.start, value.end)) if value else (None, None)
        key = Claim(name.text, form, name_span, written, span, place.qualifiers, unit, note, (), int(traits))
        for passage in passages:
            self._passages.append(Passage(passage, key, len(self._keys)))
        self._keys.append(key)
        for other in node.alternatives:
            span = self._lines.span(other.value.start, other.value.end)
            other_traits = int(traits & Trait.TEST | other.traits)
            self._other_claims.append(
                key._replace(form=other.form, value=other.value.text, value_span=span, traits=other_traits)
            )

    def _add_reads(self, value: Token, traits: int) -> None:
        if "${" in value.text:
            for name, fallback in placeholders(value._replace(text=self._outline.text[value.start : value.end])):
                read = Claim(name.text, Form.READ, self._lines.span(name.start, name.end), traits=traits & Trait.TEST)
                if fallback:
                    read = read._replace(value=fallback.text, value_span=self._lines.span(fallback.start, fallback.end))
                self._other_claims.append(read)

    def _judged_keys(self) -> list[Claim]:
        """Commented-out settings are judged together: by the file's habit, and by whether they offer a choice."""
        commented = {index: key for index, key in enumerate(self._keys) if key.form is Form.COMMENTED}
        keys = list(self._keys)
        if self._outline.spacing_marks_examples:
            spaced = [index for index, key in commented.items() if self._is_spaced(key)]
            if len(commented) > 3 * len(spaced):
                for index in spaced:
                    keys[index] = commented.pop(index)._replace(form=Form.EXAMPLE)
        values: dict[tuple[str, ...], set[str | None]] = {}
        for key in commented.values():
            values.setdefault((*key.qualifiers, key.name), set()).add(key.value)
        for index, key in commented.items():
            if len(values[*key.qualifiers, key.name] - {None}) > 1:
                keys[index] = key._replace(traits=key.traits | Trait.CONDITIONAL)
        return keys

    def _is_spaced(self, key: Claim) -> bool:
        line, column = key.name_span[:2]
        return self._lines.lines[line - 1][column - 2] in " \t"

    def _line(self, offset: int) -> int:
        return self._lines.position(offset)[0]


def _is_literal(value: Token | None) -> bool:
    return bool(value and _LITERAL.fullmatch(value.text))
