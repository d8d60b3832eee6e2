"""The numbers, switches and strings of a line, in any language or in prose."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.text.values.expressions import evaluate_expression
from ctx_lsp.text.values.kinds import Flag, Number, Text, Value
from ctx_lsp.text.values.literals import FLAG_PAIRS, read_literal, read_string
from ctx_lsp.text.values.units import unit_named

MAX_LINE_LENGTH = 2_000
"""A longer line is data, and is not looked at."""

_NUMERAL = r"(?:0[xX][0-9a-fA-F_]++|\d{1,3}(?:,\d{3})++(?![\d,])|\d[\d_]*+(?:\.\d++|\.(?=[,)f]))?+(?:[eE]-?\d++)?+)"
_FACTOR = rf"(?:{_NUMERAL}[uUlL]{{0,3}}|[A-Za-z_][\w.:]*+)"
_TIMES = r" ?(?:\*|<<) ?"
_START = r"(?<![A-Za-z0-9_$])(?<![A-Za-z0-9][.-])"
_END = r"(?![A-Za-z0-9_]|\.\d|-\d)"
_NUMBER = re.compile(
    rf"{_START}(?P<number>(?:(?<![\w)\]]|:)-|(?<=[a-z]:)-)?{_NUMERAL}(?P<suffix>[A-Za-zµ][A-Za-z0-9]*+)?){_END}"
    r"(?P<word> ?(?:[A-Za-zµ]++|[^\x00-\x7f]{1,3}))?"
)
_PRODUCT = re.compile(rf"(?<![\w.]){_FACTOR}(?:{_TIMES}{_FACTOR}){{1,6}}")
_CALL = re.compile(r"(?<![\w.])[A-Za-z_][\w.:]*+\((?:\w++ ?= ?)?\d[\d_. *]*+\)")
_FLAG_WORDS = sorted({word for pair in FLAG_PAIRS for word in pair}, key=lambda word: (-len(word), word))
_FLAG = re.compile(
    rf"(?i)(?<![a-z0-9_-])(?:{'|'.join(word for word in _FLAG_WORDS if word.isascii())})(?![a-z0-9_/-])"
    rf"|{'|'.join(word for word in _FLAG_WORDS if not word.isascii() and len(word) > 1)}"
)
_QUOTED = re.compile(r"""(?<![A-Za-z0-9]{2})(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')|`([^`]++)`""")
_FALLBACK = re.compile(r"\$\{[\w.-]++:[-=]?+([^${}]++)\}")
_RUN = re.compile(r"""[^\s"'`,;=()\[\]{}<>|]++""")
_TOKEN = re.compile(r"[A-Za-z0-9_]+(?:\.\d+)*|\S")
_SENTENCE = re.compile(r"[A-Za-z]{2,} [A-Za-z]+,? [A-Za-z]{2,}|[^\x00-\x7f]{6}")


class Literal(NamedTuple):
    start: int
    end: int
    value: Value
    is_bare_word: bool = False
    """It is a value only where the format says so: in code it may be a name, and in prose a word."""


@lru_cache(maxsize=4096)
def numbers_in(line: str) -> list[Literal]:
    """Each with its unit, its other factors, and a call that makes a duration of it."""
    found: list[Literal] = []
    for pattern in (_CALL, _PRODUCT):
        for match in pattern.finditer(line):
            value = evaluate_expression(match[0]) if re.search(r"\d", match[0]) else None
            if isinstance(value, Number) and (value.unit or pattern is _PRODUCT):
                found.append(Literal(*match.span(), value))
    found += filter(None, map(_number, _NUMBER.finditer(line)))
    kept: list[Literal] = []
    for literal in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or kept[-1].end <= literal.start:
            kept.append(literal)
    return kept


def _number(match: re.Match[str]) -> Literal | None:
    word = "" if match["suffix"] else match["word"] or ""
    lengths = [len(word)] if word.isascii() else range(len(word), 0, -1)
    unit = next((word[:length] for length in lengths if unit_named(word[:length])), "")
    value = read_literal(match["number"] + unit)
    if not isinstance(value, Number):
        value = evaluate_expression(match["number"])
    return Literal(match.start(), match.end("number") + len(unit), value) if isinstance(value, Number) else None


def flags_in(line: str) -> list[Literal]:
    values = ((match, read_literal(match[0])) for match in _FLAG.finditer(line))
    return [Literal(*match.span(), value) for match, value in values if isinstance(value, Flag)]


def copies_of(text: Text, line: str) -> list[Literal]:
    """Where the text stands whole, and not as a part of a longer name, path or address."""
    return [Literal(*match.span(), text) for match in _whole(text.text).finditer(line)]


@lru_cache(maxsize=256)
def _whole(text: str) -> re.Pattern[str]:
    escaped = "".join(each if each.isalnum() else rf"\\?{re.escape(each)}" for each in text)
    before = r"(?<![A-Za-z0-9_/])(?<![A-Za-z0-9][.-])" if text[0].isalnum() else r"(?<![A-Za-z0-9_/.])"
    return re.compile(rf"{before}{escaped}(?![A-Za-z0-9_]|[./:-][A-Za-z0-9])", re.IGNORECASE * text.isalpha())


def changed_stretches(old: str, new: str) -> Iterator[tuple[range, range]]:
    """The columns, from 0, of each run of tokens in which two lines differ."""
    before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    matcher = SequenceMatcher(None, [token[0] for token in before], [token[0] for token in after], False)

    def columns(tokens: list[re.Match[str]], first: int, last: int) -> range:
        if first == last:
            at = tokens[first - 1].end() if first else 0
            return range(at, at)
        return range(tokens[first].start(), tokens[last - 1].end())

    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal":
            yield columns(before, a, b), columns(after, c, d)


def literals_at(line: str, stretch: range) -> list[Literal]:
    """The literals that a changed stretch is part of: a string, and then a number within it."""
    fallback = next((match for match in _FALLBACK.finditer(line) if _is_within(stretch, *match.span(1))), None)
    if fallback and isinstance(value := read_literal(fallback[1]), Text):
        return [Literal(*fallback.span(1), value)]
    quoted = next((match for match in _QUOTED.finditer(line) if _is_within(stretch, *match.span())), None)
    scalars = [each for each in (*numbers_in(line), *flags_in(line)) if _starts_within(stretch, line, each)][:1]
    if quoted and not _SENTENCE.search(content := quoted[quoted.lastindex or 0]):
        value = read_string(content) or (Text(content) if "{{" in content else None)
        whole = [Literal(quoted.start() + 1, quoted.end() - 1, value)] if value else []
        return whole + [each for each in scalars if isinstance(each.value, Number) and not isinstance(value, Number)]
    run = next((match for match in _RUN.finditer(line) if _is_within(stretch, *match.span())), None)
    if run and not quoted and isinstance(value := read_literal(run[0].rstrip(".:")), Text) and not scalars:
        return [Literal(run.start(), run.start() + len(value.text), value, is_bare_word=True)]
    return scalars


def _is_within(stretch: range, start: int, end: int) -> bool:
    return start <= stretch.start and stretch.stop <= end


def _starts_within(stretch: range, line: str, literal: Literal) -> bool:
    """A comment may have come or gone with the change."""
    rest = line[literal.end : stretch.stop].lstrip(" ,;)\"'")
    return literal.start <= stretch.start <= literal.end and (not rest or rest.startswith(("#", "//", "/*", "(")))
