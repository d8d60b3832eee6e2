"""The file being read, and the claims found in it so far."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from io import BytesIO
from itertools import accumulate

from tree_sitter import Node

from ctx_lsp.extract.code.claims.vocabulary import is_constant_name
from ctx_lsp.extract.code.parsing import Parsed
from ctx_lsp.model.facts import Claim, ContextType, Form, Kind, Region, Span, Trait
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.values.expressions import is_known_call

Range = tuple[int, int]
"""Byte offsets."""

MAX_VALUE_BYTES = 400
MAX_NOTE_LENGTH = 240
_OWNER_KINDS = (Kind.TYPE, Kind.FUNCTION, Kind.METHOD)
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`$]*`""")
_SIMPLE = re.compile(rf"-?\d[\w.]*|[Tt]rue|[Ff]alse|:\w+|{_STRING.pattern}")
_NAME = re.compile(r"(?<![\w.])((?:[A-Za-z_]\w*(?:\.|::))*)([A-Za-z_]\w*)\s*([(=:{!<\[]?)")
_STATIC_WORDS = frozenset(
    "true false True False None null nil nullptr new as u8 u16 u32 u64 usize i32 i64 f32 f64 int long float double"
    " unsigned string size_t uint8_t uint16_t uint32_t uint64_t".split()
)
_NOT_A_VALUE = re.compile(r"=>|[;?]|[=!]=|&&|\|\||\{[^{}]*[:=]|^\{\s*\}$|^[fF]\s*$")


class CodeFile:
    def __init__(self, parsed: Parsed, regions: Sequence[Region]) -> None:
        self.parsed = parsed
        self.source = parsed.source
        self.language = parsed.language
        self._interpolates = LANGUAGES[parsed.language].interpolates
        self.regions = regions
        self.constants: set[str] = set()
        self.keys_of_variable: dict[str, list[Claim]] = {}
        """The reads whose result goes into a variable or field of this name."""
        self.claims: dict[tuple[Span, Span | None, str], Claim] = {}

    def nodes(self, capture: str) -> list[Node]:
        return self.parsed.captures.get(capture, [])

    def text(self, where: Node | Range) -> str:
        start, end = where if isinstance(where, tuple) else where.byte_range
        return self.source[start:end].decode("utf-8", "replace")

    def span(self, where: Node | Range) -> Span:
        if not isinstance(where, tuple):
            return self.parsed.span(where)
        return Span(*self._position(where[0]), *self._position(where[1]))

    def byte_range(self, start: int, end: int) -> Range:
        """Of two offsets in `decoded`."""
        if len(self.decoded) == len(self.source):
            return start, end
        line, column = self._decoded_lines.position(start)
        first = self.line_start(line) + len(self.decoded[start - column + 1 : start].encode())
        return first, first + len(self.decoded[start:end].encode())

    @cached_property
    def decoded(self) -> str:
        return self.source.decode("utf-8", "replace")

    @cached_property
    def _decoded_lines(self) -> LineIndex:
        return LineIndex(self.decoded)

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def owner(self, line: int) -> Region | None:
        """The innermost function or type around a line."""
        return self._owners[line]

    def is_static(self, where: Node | Range) -> bool:
        """A cheap guess at whether an expression is made of literals and constants alone."""
        start, end = where if isinstance(where, tuple) else where.byte_range
        if not 0 < end - start <= MAX_VALUE_BYTES:
            return False
        text = self.source[start:end].decode("utf-8", "replace")
        if self._interpolates and self._interpolates in text and '"' in text:
            return False
        if _SIMPLE.fullmatch(text):
            return True
        text = _STRING.sub(" ", text)
        for match in _NAME.finditer(text):
            owner, name, follower = match.groups()
            if follower == "(":
                if not is_known_call(name) and "default" not in name.lower():
                    return False
            elif not (
                (follower and (follower != "[" or name[0].isupper()))
                or name in _STATIC_WORDS
                or name in self.constants
                or is_constant_name(owner, name)
            ):
                return False
        return not _NOT_A_VALUE.search(text)

    def add(
        self,
        form: Form,
        name: Node | Range,
        value: Node | Range | None,
        *,
        written: str = "",
        qualifiers: Sequence[str] = (),
        aliases: Sequence[str] = (),
        note: str = "",
        unit: str = "",
        traits: int = 0,
    ) -> Claim:
        """`written` is the name where that is not the text at `name`."""
        name_span, value_span = self.span(name), self.span(value) if value else None
        owner = self._owners[name_span.line]
        if owner:
            qualifiers = (*owner.qualified_name.split(".")[-2:], *qualifiers)
            traits |= Trait.TEST if owner.type == ContextType.TEST else 0
        claim = Claim(
            written or self.text(name),
            form,
            name_span,
            self.text(value) if value else None,
            value_span,
            tuple(qualifiers),
            unit,
            note,
            tuple(aliases),
            int(traits),
        )
        return self.claims.setdefault((name_span, value_span, form), claim)

    def _position(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._line_starts, offset) - 1
        return self.parsed.position(offset, (row, offset - self._line_starts[row]))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate(map(len, BytesIO(self.source)), initial=0))[: len(self.parsed.lines)]

    @cached_property
    def _owners(self) -> list[Region | None]:
        owners: list[Region | None] = [None] * (len(self.parsed.lines) + 2)
        for region in sorted(self.regions, key=lambda region: (region.line, -region.end_line)):
            if region.kind in _OWNER_KINDS or region.type:
                owners[region.line : region.end_line + 1] = [region] * (region.end_line + 1 - region.line)
        return owners
