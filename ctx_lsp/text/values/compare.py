"""Whether two values say the same."""

import re
from fractions import Fraction
from functools import cache
from unicodedata import normalize

from ctx_lsp.text.values.amounts import Amount, decimal_digits, divided, magnitude
from ctx_lsp.text.values.kinds import Flag, Items, Member, Number, Text, Unset, Value
from ctx_lsp.text.values.literals import as_items
from ctx_lsp.text.values.units import COUNT, FREQUENCY, OPEN, SIZE, TIME, Unit, meanings, shared_meanings, units_of
from ctx_lsp.text.words import compact, split_identifier

_KIND_ORDER = (Unset, Member, Items, Flag, Number, Text)
_SAME_HOST = re.compile(r"\blocalhost\b")
_OTHER_KEY = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_MOST_BITS = 64
_USUAL_RATIOS = {TIME: (60, 1000, 3600, 60_000, 86400, 10**6, 3_600_000, 10**9), SIZE: (2**10, 2**20, 2**30)}
_ROUNDING = Fraction(1, 200)
_REEXPORTED = re.compile(r"([a-z_]++)(\.[A-Z][a-z]\w*+) \1(?:\.[a-z_]++)++\2")
_WORD = re.compile(r"[\w-]+")


def agree(first: Value | None, second: Value | None, dimension: str | None = None, exact: bool = False) -> bool | None:
    """None when the two cannot be compared.

    `dimension` is what the setting's name suggests that it measures; it lets 30 agree with 30000.
    With `exact`, two bare numbers pass through the same read, so no unit is assumed for either.
    """
    if first is None or second is None:
        return None
    if _KIND_ORDER.index(type(first)) > _KIND_ORDER.index(type(second)):
        first, second = second, first
    match first, second:
        case Unset(), _:
            return second in (first, Items(()), Flag(False), Number(0)) or None
        case Member(), _:
            return _member_agrees(first, second)
        case Items(), _:
            return _items_agree(first, second)
        case Flag(on), Flag(other):
            return on == other
        case Flag(on), Number(amount, unit):
            if amount in (0, 1) and unit is None:
                return on == bool(amount)
            return (not on and amount <= 0) or None
        case Number(), Number():
            return _best([_numbers_agree(a, b, dimension, exact) for a in first.readings for b in second.readings])
        case Text(text), Text(other):
            return _texts_agree(text, other)
    return None


def is_sentinel(value: Value | None) -> bool:
    """Whether the value often means "not set"."""
    return value in (Unset(), Items(())) or (isinstance(value, Number) and value.amount in (0, -1))


def _best(verdicts: list[bool | None]) -> bool | None:
    """Of several ways to read two values, the one that speaks most for them."""
    return True if True in verdicts else None if None in verdicts else False


def _numbers_agree(first: Number, second: Number, dimension: str | None, exact: bool) -> bool | None:
    if first.unit and second.unit:
        if not (shared := shared_meanings(first.unit, second.unit)):
            return first.amount == second.amount or None
        if first.unit.symbol.lower() == second.unit.symbol.lower():
            return first.amount == second.amount
        return any(
            first.amount * a == second.amount * b for own, other in shared for a in own.factors for b in other.factors
        )
    if first.amount == second.amount:
        return True
    if stated := first.unit or second.unit:
        measured, bare = (first.amount, second.amount) if first.unit else (second.amount, first.amount)
        verdict = _best([_measure_agrees(measured, unit, bare) for unit in meanings(stated)])
        is_known = exact or _is_meant(stated, bare, dimension)
        return verdict if is_known else verdict or None
    small, large = sorted((first.amount, second.amount), key=magnitude)
    if not exact and any(small * ratio == large for ratio in _USUAL_RATIOS.get(dimension or "", ())):
        return True
    # A share against a percentage, a rounded fraction, or a file mode that is octal on one side.
    is_share = 0 < small < 1 and small * 100 == large
    is_mode = small == int(small) and 0o400 <= small <= 0o777 and int(f"{int(small):o}") == large
    return None if is_share or is_mode or _is_rounded(small, large) or _is_rounded(large, small) else False


def _measure_agrees(amount: Amount, unit: Unit, bare: Amount) -> bool | None:
    if unit.dimension == SIZE and bare in range(1, _MOST_BITS) and 2 ** int(bare) == amount * unit.factor:
        return None  # A size may be set as its number of bits.
    return divided(bare, amount) in _usual_ratios(unit) if amount else not bare


@cache
def _usual_ratios(unit: Unit) -> frozenset[Amount]:
    """What one of the unit is in each other unit of its dimension."""
    usual = [1] if unit.dimension == COUNT else [each for other in units_of(unit.dimension) for each in other.factors]
    return frozenset(divided(own, factor) for own in unit.factors for factor in usual)


def _is_meant(stated: Unit, bare: Amount, dimension: str | None) -> bool:
    """Whether it can be the setting's unit: no interval is in hertz. A letter needs the name or a round multiple."""
    if stated.dimension != OPEN:
        return (dimension, stated.dimension) != (TIME, FREQUENCY)
    return any(
        unit.dimension == dimension or any(factor > 1 and bare % factor == 0 for factor in unit.factors)
        for unit in meanings(stated)
    )


def _is_rounded(short: Amount, long: Amount) -> bool:
    """Whether `short` is `long` rounded or cut off to fewer places."""
    places = len((decimal_digits(short) or "").partition(".")[2])
    difference = magnitude(long - short)
    return places > 0 and difference <= magnitude(long) * _ROUNDING and difference < Fraction(1, 10**places)


def _texts_agree(first: str, second: str) -> bool | None:
    a, b = (
        _SAME_HOST.sub("127.0.0.1", normalize("NFC", text).lower()).removeprefix("./").rstrip("/")
        for text in (first, second)
    )
    is_spelling = (_WORD.fullmatch(a) and _WORD.fullmatch(b)) or not re.search(r"\d", a)
    if a == b or (is_spelling and compact(a) and compact(a) == compact(b)):
        return True
    if sorted(a.replace("*", "").split()) == sorted(b.replace("*", "").split()):
        return None  # The order of the words may not matter, and a doc's markup swallows stars.
    if _REEXPORTED.fullmatch(" ".join(sorted((first, second), key=len))):
        return None  # A package may export a class of one of its modules.
    if _OTHER_KEY.fullmatch(first) and first.removeprefix("CONFIG_") == second.removeprefix("CONFIG_"):
        return True
    if "," in a and "," in b:
        lists = as_items(a), as_items(b)
        # A comma inside quotes parts nothing, and such a text is its own only item.
        if any(each is None or len(each.items) > 1 for each in lists):
            return agree(*lists)
    names_a_key = bool(_OTHER_KEY.fullmatch(first)) != bool(_OTHER_KEY.fullmatch(second))
    return None if names_a_key or _may_describe(a, b) or _may_complete(*sorted(sorted((a, b)), key=len)) else False


def _may_describe(a: str, b: str) -> bool:
    """Whether one may be a description of the other, as "comma" is of "," and "read-only" of "r"."""
    differ_in_kind = [
        test(a) != test(b) for test in (str.isascii, lambda text: " " in text, lambda text: not compact(text))
    ]
    is_initial = a[:1].isalpha() and (a == b[:1] or b == a[:1])
    return any(differ_in_kind) or is_initial or "default" in (a, b) or "(" in a + b or "\\" in a + b


def _may_complete(shorter: str, longer: str) -> bool:
    """Whether the rest of a path, an address or a qualified name may be added elsewhere."""
    if shorter.startswith(("../", "~/")) and shorter.rpartition("/")[2] == longer.rpartition("/")[2]:
        return True
    if shorter.isalpha() and shorter in (longer.rstrip("0123456789"), longer.removeprefix("sig")):
        return True
    # A program found on PATH and one at a fixed place are different things.
    is_program = longer.startswith(("/usr/", "/bin/"))
    if is_program or (part := shorter.lstrip("/.:")) not in longer:
        return False
    return bool(re.search(rf"(?:^|[/\\.:@]){re.escape(part)}(?:$|[/:(])", longer))


def _member_agrees(member: Member, other: Value) -> bool | None:
    by_value = agree(member.value, other.value if isinstance(other, Member) else other)
    own = member.name.rpartition(".")[2]
    if isinstance(other, Flag):
        return by_value or own.lower().endswith(("on", "enabled") if other.on else ("off", "disabled", "none")) or None
    if by_value or not isinstance(other, Text | Member):
        return by_value
    name = (other.text if isinstance(other, Text) else other.name).rpartition(".")[2]
    words, other_words = set(split_identifier(own)), set(split_identifier(name))
    if compact(own).endswith(compact(name)) or words <= other_words or other_words <= words:
        return True
    if compact(own).startswith(compact(name)) and len(name) < 4:
        return by_value  # An abbreviation, such as `f` for `FORWARDS`.
    is_plain = _WORD.fullmatch(name) and name.isascii() and len(words) <= 2 and not re.search(r"\d", own + name)
    return False if is_plain else by_value


def _items_agree(items: Items, other: Value) -> bool | None:
    others = other if isinstance(other, Items) else as_items(other.text) if isinstance(other, Text) else Items((other,))
    if others is None or (isinstance(other, Flag | Number) and len(items.items) != 1):
        return None
    if not items.items and not isinstance(other, Items):
        return None
    # Order rarely matters in a list of defaults, and docs often sort it.
    verdicts = [
        [_item_agrees(item, candidate) for candidate in candidates.items]
        for own, candidates in ((items, others), (others, items))
        for item in own.items
    ]
    if all(True in row for row in verdicts):
        return True
    return False if any(all(verdict is False for verdict in row) for row in verdicts) else None


def _item_agrees(first: Value, second: Value) -> bool | None:
    """An inner list is a pair or a row, in which order matters."""
    if not isinstance(first, Items) or not isinstance(second, Items):
        return None if isinstance(first, Items) or isinstance(second, Items) else agree(first, second)
    verdicts = list(map(_item_agrees, first.items, second.items))
    return False if len(first.items) != len(second.items) or False in verdicts else all(verdicts) or None
