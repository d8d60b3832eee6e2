"""Units of time and size, as prose writes them."""

import re

from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.units import TIME

_WORDS = (
    r"(?i:(?:nano|micro|milli)[ -]?sec(?:ond)?s?|millis|seconds?|secs?|msecs?|usecs?|minutes?|mins?|hours?|hrs?|days?"
    r"|weeks?|months?|years?|(?:kilo|mega|giga|tera|kibi|mebi|gibi|[kmg])?bytes?|[kmgt]i?b|ms|[kmg]?hz)|[nuµμ]s"
)
_CHINESE = "纳秒|微秒|毫秒|秒钟?|分钟|个?小时|天|周|个月|年|字节"
UNIT = rf"(?:(?:{_WORDS}|[shdBKMGk]|(?<=\d)m)(?![A-Za-z0-9_/'-])|{_CHINESE})"
"""A pattern for the unit after a number."""

_STATED = re.compile(
    rf"""(?=[IiNnHhUu(（\[单毫秒分小天字])
    (?:\b(?:[Ii]n|(?<!per\ )[Nn]umber\s+of|[Hh]ow\s+many|[Uu]nits?(?::|\s+is|\s+are|\s+of))\s+`?({_WORDS})\b
    | [(（\[]\s*+(?:in\s+)?({_WORDS}|s|{_CHINESE})\s*+[)）\],，]
    | 单位\s*+[为是:：]?\s*+`?({UNIT})
    | ({_CHINESE})\s*+为单位
    | (毫秒|秒|分钟|小时|天|字节)数)""",
    re.VERBOSE,
)
_ALONE = re.compile(rf"[\s`<\[{{(=:]*+({_WORDS}|s|{_CHINESE})[\s`>\]}})]*+")


def stated_unit(plain: str) -> str:
    """The unit in "in seconds", "(ms)" or `单位为秒`. Empty if the text names several."""
    units = [found[found.lastindex or 0] for found in _STATED.finditer(plain) if not _is_a_plural(found)]
    return units[0] if len({unit.lower() for unit in units}) == 1 else ""


def _is_a_plural(found: re.Match[str]) -> bool:
    """`sensor(s)`, but not `timeout(s)`."""
    word = (
        re.search(r"[A-Za-z]+\Z", found.string[max(found.start() - 30, 0) : found.start()])
        if found[0] == "(s)"
        else None
    )
    return word is not None and setting_name(word[0]).dimension != TIME


def unit_alone(plain: str) -> str:
    """The unit that fills a table cell, or a placeholder such as `<seconds>`."""
    found = _ALONE.fullmatch(plain)
    return found[1] if found else ""
