"""Writes another number in the unit and style of one that is written."""

import re
from collections.abc import Iterator
from fractions import Fraction

from ctx_lsp.text.values.amounts import Amount, amount_of, decimal_digits, divided
from ctx_lsp.text.values.kinds import Number
from ctx_lsp.text.values.units import OPEN, SIZE, TIME, UNITS, Unit, meanings, shared_meanings, unit_named

NUMERAL = re.compile(
    r"(?<![A-Za-z\d_.])-?(?:0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+"
    r"|(?:\d+(?:_\d+|[,']\d{3})*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)"
)
_CONVERSION_FACTORS = (7, 24, 60, 1000, 1024, 3600, 86400)
_UNITS_LEFT_UNSAID = {TIME: (UNITS["s"].factor, UNITS["ms"].factor), SIZE: (1,)}
_CLEARLY_NEARER = 16
_UNIT_WORD = re.compile(r"(?<=\d )(second|minute|hour|day|week|month|year|byte)s?\b")
_BASES = {"x": "X", "o": "o", "b": "b"}


def amounts_for(current: Number, target: Number) -> list[Amount]:
    """The target in the unit of `current`: several where KB may be 1000 or 1024, and none where it is a guess."""
    if current.unit == target.unit or not target.amount:
        return [target.amount]
    if current.unit and target.unit:
        pairs = shared_meanings(current.unit, target.unit)[:1]
        ratios = [divided(b, a) for own, other in pairs for a in own.factors for b in other.factors]
        ratios = ratios if current.unit.dimension == SIZE and target.unit.factor == 1 else ratios[:1]
    elif current.unit:
        ratios = [divided(1, scale) for scale in _scales(current, current.unit, target.amount)]
    else:
        ratios = _scales(target, target.unit, current.amount)[:1] if target.unit else []
    return sorted((target.amount * ratio for ratio in ratios), key=lambda amount: amount.denominator != 1)


def _scales(measured: Number, stated: Unit, bare: Amount) -> list[Amount]:
    """How many of a bare number's unit make one of the stated. 30000 beside 60 s is in ms; 300 beside 10 s is open."""
    if not bare or not measured.amount:
        return [] if stated.dimension == OPEN else [1]
    ways: dict[Amount, list[Amount]] = {1: [1]}
    for unit in meanings(stated):
        for unsaid in _UNITS_LEFT_UNSAID.get(unit.dimension, (1,)):
            scales = [divided(factor, unsaid) for factor in unit.factors]
            fits = stated.dimension != OPEN or any(bare % scale == 0 for scale in scales)
            if fits and not any(scales[0] in known for known in ways.values()):
                ways[scales[0]] = scales

    def distance(scale: Amount) -> Fraction:
        ratio = abs(Fraction(measured.amount * scale, bare))
        return max(ratio, 1 / ratio)

    nearest, *others = sorted(ways, key=distance)
    is_clear = distance(others[0]) >= distance(nearest) * _CLEARLY_NEARER if others else stated.dimension != OPEN
    return ways[nearest] if is_clear else []


def rescaled(written: str, current: Amount, wanted: Amount, is_octal: bool = False) -> Iterator[str]:
    """Ways to turn `written`, which means `current`, into `wanted`. Not each of them does."""
    numerals = [(match, _amount(match[0], is_octal)) for match in NUMERAL.finditer(written)]
    is_bare = len(numerals) == 1 and not re.search(r"[(*]|\d[lLuU]", written)
    # In `30 * 1000` the number to change is 30.
    for match, amount in sorted(numerals, key=lambda numeral: numeral[1] in _CONVERSION_FACTORS):
        scaled = divided(amount * wanted, current) if current else wanted
        if (scaled.denominator == 1 or "." in match[0] or is_bare) and (new := _styled(match[0], scaled, is_octal)):
            yield _with_plurals(written[: match.start()] + new + written[match.end() :])
    if not (digits := decimal_digits(wanted)):
        return
    if len(numerals) > 1 and not re.search(r"""[^\W\dlLuUfF_]|[:"']""", written):
        yield digits + ("L" if re.search(r"\d[lL]", written) else "")
    elif not numerals and ((rest := written.partition(" ")[2]) == "" or unit_named(rest)):
        yield _with_plurals(f"{digits} {rest}".strip())


def _with_plurals(text: str) -> str:
    return _UNIT_WORD.sub(
        lambda word: word[1] + ("" if re.search(r"(?<![\d.,])1 $", text[: word.start()]) else "s"), text
    )


def _amount(numeral: str, is_octal: bool) -> Amount:
    digits = re.sub(r"^-|[,']", "", numeral)
    amount = amount_of("0o" + digits if is_octal and re.fullmatch("0[0-7]+", digits) else digits) or 0
    return -amount if numeral[0] == "-" else amount


def _styled(numeral: str, amount: Amount, is_octal: bool) -> str | None:
    if amount.denominator != 1:
        return decimal_digits(amount)
    sign, whole, old = "-" * (amount < 0), abs(int(amount)), numeral.lstrip("-")
    if base := _BASES.get(old[1:2].lower()):
        digits = format(whole, "x" if base == "X" and re.search("[a-f]", old) else base)
        return sign + old[:2] + (digits.zfill(len(old) - 2) if old[2] == "0" else digits)
    if is_octal and re.fullmatch("0[0-7]+", old):
        return sign + f"0{whole:o}".zfill(len(old))
    separator = re.search(r"[_,']", old)
    return (
        sign + f"{whole:,}".replace(",", separator[0] if separator else "") + (".0" if re.search("[.eE]", old) else "")
    )
