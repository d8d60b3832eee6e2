"""Units of time and size, and their spellings."""

from typing import NamedTuple

TIME, SIZE, FREQUENCY = "time", "size", "frequency"


class Unit(NamedTuple):
    symbol: str
    dimension: str
    factors: tuple[float, ...]
    """Seconds, bytes or hertz in one of it. People write KB for both 1024 and 1000 bytes."""

    @property
    def factor(self) -> float:
        return self.factors[0]


_SPELLINGS = {
    Unit("ns", TIME, (1e-9,)): "ns nsec nano nanos nanosecond 纳秒",
    Unit("µs", TIME, (1e-6,)): "us µs μs usec micro micros microsecond 微秒",
    Unit("ms", TIME, (1e-3,)): "ms msec milli millis millisec millisecond 毫秒",
    Unit("s", TIME, (1,)): "s sec second 秒 秒钟",
    Unit("min", TIME, (60,)): "min minute 分 分钟",
    Unit("h", TIME, (3600,)): "h hr hour 时 小时 个小时",
    Unit("days", TIME, (86400,)): "d day 天 日",
    Unit("weeks", TIME, (604800,)): "w week 周 星期",
    Unit("months", TIME, (30 * 86400, 31 * 86400)): "month 月 个月",
    Unit("years", TIME, (365 * 86400, 365.25 * 86400)): "year 年",
    Unit("bytes", SIZE, (1,)): "b byte 字节 个字节",
    Unit("KiB", SIZE, (2**10,)): "ki kib kibibyte",
    Unit("MiB", SIZE, (2**20,)): "mi mib mebibyte",
    Unit("GiB", SIZE, (2**30,)): "gi gib gibibyte",
    Unit("TiB", SIZE, (2**40,)): "ti tib",
    Unit("KB", SIZE, (2**10, 1e3)): "k kb kbyte kilobyte",
    Unit("MB", SIZE, (2**20, 1e6, 1000 * 2**10)): "mb mbyte megabyte 兆",
    Unit("GB", SIZE, (2**30, 1e9, 1000 * 2**20)): "g gb gbyte gigabyte",
    Unit("TB", SIZE, (2**40, 1e12)): "tb terabyte",
    Unit("Hz", FREQUENCY, (1,)): "hz hertz 赫兹",
    Unit("kHz", FREQUENCY, (1e3,)): "khz",
    Unit("MHz", FREQUENCY, (1e6,)): "mhz",
}
UNITS = {unit.symbol: unit for unit in _SPELLINGS}
_BY_SPELLING = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# At the end of a name these are more often something else: `rate_min`, `point_b`, `top_k`.
_NOT_IN_NAMES = frozenset({"min", "b", "d", "g", "h", "k", "w", "ki", "mi", "gi", "ti", "year", "month", "week", "day"})


def unit_named(spelling: str) -> Unit | None:
    lower = spelling.strip().lower()
    return _BY_SPELLING.get(lower) or (_BY_SPELLING.get(lower[:-1]) if len(lower) > 2 and lower[-1] == "s" else None)


def unit_of_suffix(word: str) -> Unit | None:
    """The unit that the last word of a name states, as in `timeout_ms`."""
    return None if word in _NOT_IN_NAMES else unit_named(word)


def units_of(dimension: str) -> list[Unit]:
    return [unit for unit in _SPELLINGS if unit.dimension == dimension]
