"""Values, worded for a reader."""

from functools import lru_cache

from ctx_lsp.text.values.amounts import Amount, decimal_digits
from ctx_lsp.text.values.kinds import Flag, Items, Member, Number, Text, Unset, Value
from ctx_lsp.text.values.units import OPEN, SIZE, TIME, UNITS, Unit

_LARGER_UNITS = {TIME: ("weeks", "days", "h", "min", "s"), SIZE: ("GiB", "MiB", "KiB")}


def show_amount(amount: Amount) -> str:
    return decimal_digits(amount) or f"{float(amount):.12g}"


def show(value: Value) -> str:
    match value:
        case Number(amount, None):
            is_text = value.is_quoted or (value.is_padded and not value.is_octal)
            return (is_text and value.digits) or show_amount(amount)
        case Number(amount, unit) if unit and unit.dimension == OPEN:
            return show_amount(amount) + unit.symbol
        case Number(amount, unit) if unit:
            is_word = len(unit.symbol) > 3
            return f"{show_amount(amount)} {unit.symbol.removesuffix('s') if is_word and amount == 1 else unit.symbol}"
        case Flag(on):
            return str(on).lower()
        case Text(text):
            return f'"{text}"'
        case Member(name):
            return name
        case Items(items):
            return f"[{', '.join(map(show, items))}]"
    return value.word if isinstance(value, Unset) else ""


def explain(value: Value) -> str:
    """Like `show`, and in the largest unit that holds it whole: "1814400 s = 3 weeks"."""
    larger = _in_larger_unit(value.amount, value.unit) if isinstance(value, Number) and value.unit else None
    return f"{show(value)} = {show(larger)}" if larger else show(value)


@lru_cache(maxsize=256)
def _in_larger_unit(amount: Amount, unit: Unit) -> Number | None:
    """Fractions are slow, and the many places of one setting repeat a few values."""
    converted = (Number(amount, unit).to(UNITS[symbol]) for symbol in _LARGER_UNITS.get(unit.dimension, ()))
    return next((each for each in converted if 0 < each.amount < amount and each.amount == int(each.amount)), None)


def in_one_unit(first: Value, second: Value) -> tuple[Value, Value]:
    """The two in the finer of their units, so that the difference can be seen."""
    if isinstance(first, Number) and isinstance(second, Number) and first.unit and second.unit:
        unit = min(first.unit, second.unit, key=lambda unit: (unit.dimension == OPEN, unit.factor))
        if unit.dimension == OPEN:
            return first, second
        return first.to(unit), second.to(unit)
    return first, second
