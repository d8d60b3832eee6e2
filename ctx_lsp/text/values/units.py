"""Units of time and size, and their spellings."""

from fractions import Fraction
from typing import NamedTuple

from ctx_lsp.text.values.amounts import Amount

TIME, SIZE, FREQUENCY = "time", "size", "frequency"
COUNT = "count"
"""The dimension of a mere multiplier, such as the `k` of 10k requests."""
OPEN = "open"
"""The dimension of a letter that has several meanings."""


class Unit(NamedTuple):
    symbol: str
    dimension: str
    factors: tuple[Amount, ...]
    """Seconds, bytes or hertz in one of it. People write KB for both 1024 and 1000 bytes."""

    @property
    def factor(self) -> Amount:
        return self.factors[0]


_SPELLINGS = {
    Unit("ns", TIME, (Fraction(1, 10**9),)): "ns nsec nano nanos nanosecond 纳秒",
    Unit("µs", TIME, (Fraction(1, 10**6),)): "us µs μs usec micro micros microsecond 微秒",
    Unit("ms", TIME, (Fraction(1, 1000),)): "ms msec milli millis millisec millisecond 毫秒",
    Unit("s", TIME, (1,)): "s sec second 秒 秒钟",
    Unit("min", TIME, (60,)): "min minute 分 分钟",
    Unit("h", TIME, (3600,)): "h hr hour 时 小时 个小时",
    Unit("days", TIME, (86400,)): "d day 天 日",
    Unit("weeks", TIME, (604800,)): "w week 周 星期",
    Unit("months", TIME, (30 * 86400, 31 * 86400)): "month 月 个月",
    Unit("years", TIME, (365 * 86400, 8766 * 3600)): "year 年",
    Unit("bytes", SIZE, (1,)): "b byte 字节 个字节",
    Unit("KiB", SIZE, (2**10,)): "ki kib kibibyte",
    Unit("MiB", SIZE, (2**20,)): "mi mib mebibyte",
    Unit("GiB", SIZE, (2**30,)): "gi gib gibibyte",
    Unit("TiB", SIZE, (2**40,)): "ti tib",
    Unit("KB", SIZE, (2**10, 1000)): "k kb kbyte kilobyte",
    Unit("MB", SIZE, (2**20, 10**6, 1000 * 2**10)): "mb mbyte megabyte 兆",
    Unit("GB", SIZE, (2**30, 10**9, 1000 * 2**20)): "g gb gbyte gigabyte",
    Unit("TB", SIZE, (2**40, 10**12)): "tb terabyte",
    Unit("Hz", FREQUENCY, (1,)): "hz hertz 赫兹",
    Unit("kHz", FREQUENCY, (1000,)): "khz",
    Unit("MHz", FREQUENCY, (10**6,)): "mhz",
}
UNITS = {unit.symbol: unit for unit in _SPELLINGS}
_BY_SPELLING = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MEGA = Unit("million", COUNT, (10**6,))
_MEANINGS = {
    "m": (UNITS["min"], UNITS["MB"], _MEGA, Unit("thousandths", COUNT, (Fraction(1, 1000),))),
    "M": (UNITS["MB"], UNITS["MHz"], _MEGA),
    **dict.fromkeys("kK", (UNITS["KB"], UNITS["kHz"], Unit("thousand", COUNT, (1000,)))),
    **dict.fromkeys("gG", (UNITS["GB"], Unit("billion", COUNT, (10**9,)))),
}
LETTERS = {letter: Unit(letter, OPEN, (1,)) for letter in _MEANINGS}
"""After a number, each has one of its `meanings`, or one that is not known here: metres, kelvins, gravities."""
# At the end of a name these are more often something else: `rate_min`, `point_b`, `top_k`.
_NOT_IN_NAMES = frozenset({"min", "b", "d", "g", "h", "k", "w", "ki", "mi", "gi", "ti", "year", "month", "week", "day"})


def unit_named(spelling: str) -> Unit | None:
    lower = spelling.strip().lower()
    return _BY_SPELLING.get(lower) or (_BY_SPELLING.get(lower[:-1]) if len(lower) > 2 and lower[-1] == "s" else None)


def unit_of_suffix(word: str) -> Unit | None:
    """The unit that the last word of a name states, as in `timeout_ms`."""
    return None if word in _NOT_IN_NAMES else unit_named(word)


def meanings(unit: Unit) -> tuple[Unit, ...]:
    return _MEANINGS[unit.symbol] if unit.dimension == OPEN else (unit,)


def shared_meanings(first: Unit, second: Unit) -> list[tuple[Unit, Unit]]:
    """The ways to read both as measures of one thing, the likeliest first."""
    return [(a, b) for a in meanings(first) for b in meanings(second) if a.dimension == b.dimension]


def units_of(dimension: str) -> list[Unit]:
    return [unit for unit in _SPELLINGS if unit.dimension == dimension]
