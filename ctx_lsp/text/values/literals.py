"""Values as config files, docs and string literals spell them."""

import re
from functools import lru_cache

from ctx_lsp.text.values.kinds import Flag, Items, Number, Text, Unset, Value
from ctx_lsp.text.values.units import SIZE, UNITS, Unit, unit_named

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
_MULTIPLIERS = {"万": 1e4, "W": 1e4, "million": 1e6, "thousand": 1e3}


@lru_cache(maxsize=8192)
def read_literal(written: str) -> Value | None:
    """None for a placeholder, a masked secret or a reference to another key."""
    text = written.strip().replace("−", "-")
    if len(text) > MAX_VALUE_LENGTH:
        return None
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        return _items(text[1:-1])
    text = unquote(text)
    lower = text.lower()
    if lower in _UNSET:
        return Unset(text) if text == "none" else Unset()
    if _SYMBOLIC.search(text):
        return None
    return _FLAGS.get(lower) or _number(text) or Text(text)


def unquote(text: str) -> str:
    closing = _QUOTES.get(text[:1])
    if closing and len(text) > 1 and text.endswith(closing) and closing not in text[1:-1]:
        text = text[1:-1].strip()
    return text[1:-1] if text.startswith("<http") and text.endswith(">") else text


def as_items(text: str) -> Items | None:
    """Text read as a list, for comparing it with one."""
    return _items(text if "," in text else ",".join(text.split()))


def _items(inner: str) -> Items | None:
    if re.search(r"""[\[{(]|["']\s*:|:\s""", inner):
        return None
    items = [read_literal(part) for part in inner.split(",") if part.strip()]
    return None if None in items else Items(tuple(item for item in items if item is not None))


def _number(text: str) -> Number | None:
    word, _, rest = text.lower().partition(" ")
    if word in _NUMBER_WORDS:
        text = f"{_NUMBER_WORDS[word]} {rest}".strip()
    if match := _AMOUNT.fullmatch(text):
        return _amount(*match.groups())
    if _DURATION.fullmatch(text):
        parts = [Number(float(amount), _unit(suffix.lower())) for amount, suffix in _DURATION_PART.findall(text)]
        return Number(sum(part.to(parts[-1].unit).amount for part in parts), parts[-1].unit)
    if (steps := _SPELLED_DURATION.fullmatch(text)) and (first := _number(steps[1])) and (second := _number(steps[2])):
        return Number(first.to(second.unit).amount + second.amount, second.unit) if first.unit and second.unit else None
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        return Number(((days * 24 + hours) * 60 + minutes) * 60 + seconds, UNITS["s"])
    return None


def _amount(sign: str, based: str | None, decimal: str | None, suffix: str) -> Number | None:
    digits = (based or decimal or "").replace("_", "").replace(",", "")
    if len(digits) > 40 or digits.lower() in ("0x", "0b", "0o"):
        return None
    amount = (int(digits, 0) if based else float(digits)) * (-1 if sign == "-" else 1)
    if abs(amount) > 1e40:
        return None
    if suffix.lower() in ("", "l", "f", "u", "ul", "%"):
        return Number(amount)
    if suffix in _MULTIPLIERS:
        return Number(amount * _MULTIPLIERS[suffix])
    unit = _unit(suffix)
    return Number(amount, unit) if unit else None


def _unit(suffix: str) -> Unit | None:
    if suffix in ("m", "M"):
        return UNITS["min" if suffix == "m" else "MB"]
    unit = unit_named(suffix)
    return None if unit and unit.dimension == SIZE and suffix.lower().endswith("bs") else unit
