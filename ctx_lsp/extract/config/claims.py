"""The claims that the keys of one config file make."""

import re
from bisect import bisect_left

from ctx_lsp.extract.config.comments import note_of
from ctx_lsp.extract.config.placeholders import placeholders
from ctx_lsp.extract.config.stated import Passage, documented_claims
from ctx_lsp.extract.config.tree import Node, Outline, Read, Token
from ctx_lsp.extract.prose.units import stated_unit, unit_alone
from ctx_lsp.model.facts import Claim, Form, Trait
from ctx_lsp.text.positions import LineIndex

MAX_VALUE_LENGTH = 1000
_TOO_LONG = f"this value is over the limit of {MAX_VALUE_LENGTH:,} characters; it was not compared"
TEST = int(Trait.TEST)
_ANNOUNCES_EXAMPLE = re.compile(r"(?:\b[Ee]xamples?|\b[Ee]\.g\.|[Ff]or instance|like this|例如|示例|比如|如)[,:：]?$")
_NOT_A_VALUE = re.compile(r"\n|\{%|<%")
_NUMBER = re.compile(r"""["']?[-+]?\.?\d[\d_.,]*+["']?|\$\{.*""")


class Claims:
    def __init__(self, outline: Outline, lines: LineIndex) -> None:
        self._outline = outline
        self._lines = lines
        self._keys: list[Claim] = []
        """One for each key, in the order of the text."""
        self._first_with_value: dict[int, Claim] = {}
        """By the value's offset, which the keys that inherit it share."""
        self._others: list[Claim] = []
        self._passages: list[Passage] = []

    def add_key(self, node: Node, qualifiers: tuple[str, ...], traits: int, comments: list[Token]) -> None:
        name, value, form = node.name, node.value, node.form
        if value:
            if form is not Form.COMMENTED and value.start not in self._first_with_value:
                self.add_reads(value, traits)
            if _NOT_A_VALUE.search(value.text):
                value = None
            elif len(value.text) > MAX_VALUE_LENGTH:
                if form is not Form.COMMENTED and not node.alias:
                    self._outline.report(name.start, _TOO_LONG)
                value = None
        name_span = self._lines.span(*(node.alias or name)[1:])
        note, unit = "", node.unit
        if comments:
            notes = [note_of(comment.text) for comment in comments]
            note = " ".join(notes).strip()
            if not unit and (value is None or _NUMBER.fullmatch(value.text)):
                unit = unit_alone(notes[-1]) or stated_unit(note)
            if form is Form.COMMENTED and _ANNOUNCES_EXAMPLE.search(note[-16:]):
                form = Form.EXAMPLE
        elif value and (anchor := self._first_with_value.get(value.start)):
            note, unit = anchor.note, unit or anchor.unit
        elif self._keys and (twin := self._keys[-1]).name == name.text and twin.name_span.line + 1 == name_span.line:
            note, unit = twin.note, unit or twin.unit  # `#port = 80` stands between `port = 8080` and its comment.
        written, span = (value.text, self._lines.span(value.start, value.end)) if value else (None, None)
        key = Claim(name.text, form, name_span, written, span, qualifiers, unit, note, node.aliases, traits)
        for comment in comments:
            self._passages.append(Passage(comment, key, len(self._keys)))
        self._keys.append(key)
        if node.value:
            self._first_with_value.setdefault(node.value.start, key)
        for form, value, own_traits in node.alternatives:
            span = self._lines.span(value.start, value.end)
            self._others.append(
                key._replace(form=form, value=value.text, value_span=span, traits=int(traits & TEST | own_traits))
            )

    def add_reads(self, value: Token, traits: int) -> None:
        if "${" in value.text or "%" in value.text:
            for read in placeholders(value._replace(text=self._outline.text[value.start : value.end])):
                self.add_read(read, traits)

    def add_read(self, read: Read, traits: int) -> None:
        name, fallback, steps, aliases = read
        value, place = (fallback.text, self._lines.span(fallback.start, fallback.end)) if fallback else (None, None)
        span = self._lines.span(name.start, name.end)
        self._others.append(
            Claim(name.text, Form.READ, span, value, place, steps, aliases=aliases, traits=traits & TEST)
        )

    def finish(self, loose_comments: list[Token]) -> tuple[Claim, ...]:
        """`loose_comments` stand at no key, but may name one."""
        key_lines = [key.name_span.line for key in self._keys] if loose_comments else []
        for comment in loose_comments:
            self._passages.append(
                Passage(comment, None, bisect_left(key_lines, self._lines.position(comment.start)[0]))
            )
        for passage in self._passages:
            self._others += documented_claims(passage, self._keys, self._lines)
        self._judge_commented_keys()
        return tuple(sorted(self._keys + self._others, key=lambda claim: claim.name_span))

    def _judge_commented_keys(self) -> None:
        """They are judged together: by the file's habit, and by whether several offer a choice of values."""
        keys = self._keys
        commented = {index: key for index, key in enumerate(keys) if key.form is Form.COMMENTED}
        if self._outline.spacing_marks_examples:
            spaced = [index for index, key in commented.items() if self._is_spaced(key)]
            if len(commented) > 2 * len(spaced):
                for index in spaced:
                    keys[index] = commented.pop(index)._replace(form=Form.EXAMPLE)
        values: dict[tuple[str, ...], set[str | None]] = {}
        for key in commented.values():
            values.setdefault((*key.qualifiers, key.name), set()).add(key.value)
        for index, key in commented.items():
            if len(values[*key.qualifiers, key.name] - {None}) > 1:
                keys[index] = key._replace(traits=int(key.traits | Trait.CONDITIONAL))

    def _is_spaced(self, key: Claim) -> bool:
        before = self._lines.lines[key.name_span.line - 1][: key.name_span.column - 1]
        return before.lstrip().lstrip("#;!/")[:1].isspace()
