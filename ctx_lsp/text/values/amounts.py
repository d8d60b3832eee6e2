"""Exact amounts. A float would lose the last digits of a 64-bit id, and make 0.1 + 0.2 differ from 0.3."""

from decimal import Context, Decimal
from fractions import Fraction

Amount = int | Fraction

_LARGEST, _FINEST = 10**40, 10**400
_ALL_DIGITS = Context(prec=2000)


def simplest(amount: Amount) -> Amount:
    """An `int` where that is possible, since fractions are slow."""
    return amount.numerator if amount.denominator == 1 else amount


def divided(amount: Amount, divisor: Amount) -> Amount:
    return simplest(Fraction(amount, divisor))


def magnitude(amount: Amount) -> Amount:
    return -amount if amount < 0 else amount


def is_in_range(amount: Amount) -> bool:
    return magnitude(amount) < _LARGEST and amount.denominator < _FINEST


def amount_of(numeral: str) -> Amount | None:
    """Of decimal digits, or of those after `0x`, `0o` or `0b`. None past any setting's range."""
    digits = numeral.replace("_", "").lower()
    try:
        if digits.startswith(("0x", "0o", "0b")):
            amount: Amount = int(digits, 0)
        elif digits.isdecimal():
            amount = int(digits)
        elif abs((decimal := Decimal(digits)).adjusted()) < 400:
            amount = simplest(Fraction(decimal))
        else:
            return None
    except (ValueError, ArithmeticError):
        return None
    return amount if is_in_range(amount) else None


def decimal_digits(amount: Amount) -> str | None:
    """None where they never end, as for a third."""
    if amount.denominator == 1:
        return str(amount)
    decimal = _ALL_DIGITS.divide(amount.numerator, amount.denominator)
    return f"{decimal:f}" if Fraction(decimal) == amount else None
