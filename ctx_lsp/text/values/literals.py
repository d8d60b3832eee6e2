"""Values as config files, docs and string literals spell them."""

import re
from dataclasses import replace
from functools import lru_cache

from ctx_lsp.text.values.amounts import Amount, amount_of
from ctx_lsp.text.values.kinds import Flag, Items, Number, Text, Unset, Value
from ctx_lsp.text.values.strings import PROSE, content_of, unescaped
from ctx_lsp.text.values.units import LETTERS, SIZE, UNITS, Unit, unit_named

FLAG_PAIRS = (
    *(("true", "false"), ("yes", "no"), ("on", "off"), ("y", "n"), ("enabled", "disabled"), ("enable", "disable")),
    *(
        ("开启", "关闭"),
        ("启用", "禁用"),
        ("打开", "关闭"),
        ("是", "否"),
        ("开", "关"),
        ("开启", "不开启"),
        ("启用", "不启用"),
    ),
)
MAX_VALUE_LENGTH = 1000

_FLAGS = {word: Flag(word == pair[0]) for pair in FLAG_PAIRS for word in pair}
_UNSET = frozenset({"", "null", "nil", "none", "~", "undefined", "unset", "empty", "n/a", "-", "nullptr", "空", "无"})
_NUMBER_WORDS = {word: n for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」"}
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+|\d[\d_]*)(?:\.\d*)?(?:e[-+]?\d{1,3})?|\.\d+"
_AMOUNT = re.compile(rf"([-+]?)\s*(?:(0x[\da-f_]+|0b[01_]+|0o[0-7_]+)|({_DECIMAL}))\s*([^\W\d_]*|%)", re.IGNORECASE)
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|[dhms])", re.IGNORECASE)
_DURATION = re.compile(r"(?:P(?=T|\d+D))?(?:T?\d+(?:\.\d+)?(?:ms|[dhms])){1,5}", re.IGNORECASE)
_SPELLED_DURATION = re.compile(r"(\d+ ?[a-z]+),? (?:and )?(\d+ ?[a-z]+)")
_CLOCK = re.compile(r"(?:(\d+)\.)?(\d\d):(\d\d):(\d\d)")
_SYMBOLIC = re.compile(r"\$[({\w]|\{\{|\{\w*\}|<[\w -]+>|%[sd(]|%\w+%|@[\w.]+@|\.\.\.|…|•|\n")
_MULTIPLIERS = {"万": 10**4, "W": 10**4, "million": 10**6, "thousand": 1000}
_MORE_THAN_AN_AMOUNT = re.compile(r"0[0-9]+|\+[0-9]+|[0-9]+\.[0-9]*0")
_YAML_OCTAL = re.compile(r"[-+]?0[0-7_]+")
_LIST_TOKEN = re.compile(
    r"""(?<![^\s,\[({])(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|(?P<comment>(?:\#|//).*(?=\n)))|[,\[\](){}]|:(?!\S)"""
)
_MAX_LIST_DEPTH = 8


@lru_cache(maxsize=8192)
def read_literal(written: str, format: str = PROSE) -> Value | None:
    """None for a placeholder, a masked secret or a reference to another key."""
    text = written.strip()
    if len(text) > MAX_VALUE_LENGTH:
        return None
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        return _items(text[1:-1], format)
    if (content := content_of(text, format)) is not None:
        return read_string(content)
    if format == "yaml" and _YAML_OCTAL.fullmatch(text):
        octal = int("0" + text.lstrip("+-").replace("_", ""), 8)
        return Number(-octal) if text[0] == "-" else Number(octal, None, text.lstrip("+").replace("_", ""))
    if format == "properties":
        text = unescaped(text, "\\:=#! ")
    return _scalar(unquote(text))


def read_string(content: str) -> Value | None:
    """What stands between a string's quotes, with its escapes resolved."""
    value = _scalar(unquote(content.strip()))
    if isinstance(value, Number):
        return replace(value, is_quoted=True)
    return Text(value.text, content) if isinstance(value, Text) else value


def _scalar(text: str) -> Value | None:
    lower = text.lower().replace("−", "-")
    if lower in _UNSET:
        return Unset(text) if text == "none" else Unset()
    if _SYMBOLIC.search(text):
        return None
    return _FLAGS.get(lower) or _number(text.replace("−", "-")) or Text(text)


def unquote(text: str) -> str:
    closing = _QUOTES.get(text[:1])
    if closing and len(text) > 1 and text.endswith(closing) and closing not in text[1:-1]:
        text = text[1:-1].strip()
    return text[1:-1] if text.startswith("<http") and text.endswith(">") else text


def as_items(text: str) -> Items | None:
    """Text read as a list, for comparing it with one."""
    return _items(text if "," in text else ",".join(text.split()))


def _items(inner: str, format: str = PROSE) -> Items | None:
    if (parts := list_parts(inner)) is None:
        return None
    items = [read_literal(part, format) for part in parts]
    return None if None in items else Items(tuple(item for item in items if item is not None))


def list_parts(inner: str) -> list[str] | None:
    """The items between a list's brackets, as written. None for a mapping, a call or unpaired brackets."""
    parts, depth, position = [""], 0, 0
    for token in _LIST_TOKEN.finditer(inner):
        before, mark, position = inner[position : token.start()], token[0], token.end()
        parts[-1] += before
        if mark == ":" or (mark in "[({" and not depth and parts[-1].strip()):
            return None
        depth += (mark in "[({") - (mark in "])}")
        if not 0 <= depth < _MAX_LIST_DEPTH:
            return None
        if mark == "," and not depth:
            parts.append("")
        elif depth or not token["comment"]:
            parts[-1] += mark
    parts[-1] += inner[position:]
    parts = [part.strip() for part in parts if part.strip()]
    return None if depth or any(re.match(r"""(["']).*?\1\s*[:=]|\{.*=""", part) for part in parts) else parts


def _number(text: str) -> Number | None:
    word, _, rest = text.lower().partition(" ")
    if word in _NUMBER_WORDS:
        text = f"{_NUMBER_WORDS[word]} {rest}".strip()
    if match := _AMOUNT.fullmatch(text):
        number = _amount(*match.groups())
        return replace(number, digits=text) if number and _MORE_THAN_AN_AMOUNT.fullmatch(text) else number
    if _DURATION.fullmatch(text):
        parts = [
            Number(amount_of(amount) or 0, UNITS["min"] if suffix in "mM" else unit_named(suffix))
            for amount, suffix in _DURATION_PART.findall(text)
        ]
        return Number(sum(part.to(parts[-1].unit).amount for part in parts), parts[-1].unit)
    if (steps := _SPELLED_DURATION.fullmatch(text)) and (first := _number(steps[1])) and (second := _number(steps[2])):
        second = second.to(UNITS["min"]) if second.unit == LETTERS["m"] else second
        return Number(first.to(second.unit).amount + second.amount, second.unit) if first.unit and second.unit else None
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        return Number(((days * 24 + hours) * 60 + minutes) * 60 + seconds, UNITS["s"])
    return None


def _amount(sign: str, based: str | None, decimal: str | None, suffix: str) -> Number | None:
    if (amount := amount_of((based or decimal or "").replace(",", ""))) is None:
        return None
    amount = -amount if sign == "-" else amount
    if suffix.lower() in ("", "l", "f", "u", "ul", "%"):
        return numeral(amount, based or "")
    if suffix in _MULTIPLIERS:
        return Number(amount * _MULTIPLIERS[suffix])
    unit = _unit(suffix)
    return Number(amount, unit) if unit else None


def numeral(amount: Amount, written: str) -> Number:
    """The number of a literal, which remembers an octal one."""
    return Number(amount, None, f"0{int(amount):o}" if written[:2].lower() == "0o" and amount > 0 else "")


def _unit(suffix: str) -> Unit | None:
    unit = LETTERS.get(suffix) or unit_named(suffix)
    return None if unit and unit.dimension == SIZE and suffix.lower().endswith("bs") else unit
