"""Rewrites a value as written so that it means another, in the same unit and style."""

import re
from collections.abc import Callable, Iterator

from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import show, show_amount
from ctx_lsp.text.values.kinds import Flag, Items, Member, Number, Text, Value
from ctx_lsp.text.values.literals import FLAG_PAIRS, unquote

_NUMERAL = re.compile(r"(?<![\w.])-?(?:0[xX][\da-fA-F]+|\d+(?:[_,']\d{3})*(?:\.\d+)?)")
_CONVERSION_FACTORS = (7, 24, 60, 1000, 1024, 3600, 86400)
_SAFE_TEXT = re.compile(r"[\w./:@,+=*-]+")
_QUOTED = re.compile(r"""(["'`])(.*?)\1""")


def rewrite(written: str, target: Value, evaluate: Callable[[str], Value | None]) -> str | None:
    """None when no edit in this style gives the target. Each attempt is checked by evaluating it."""
    current = evaluate(written)
    for attempt in _attempts(written, current, target) if current else ():
        result = evaluate(attempt)
        is_whole = not isinstance(result, Number) or result.amount == int(result.amount)
        if agree(result, target, exact=True) and (is_whole or "." in attempt):
            return attempt
    return None


def _attempts(written: str, current: Value, target: Value) -> Iterator[str]:
    if isinstance(target, Member):
        name = target.name.rpartition(".")[2]
        target = target.value if isinstance(target.value, Text) else Text(name.lower() if written.islower() else name)
    if isinstance(current, Flag):
        yield from _flipped(written)
    elif isinstance(current, Number) and isinstance(target, Flag):
        yield _NUMERAL.sub(str(int(target.on)), written, count=1)
    elif isinstance(current, Number) and isinstance(target, Number):
        yield from _rescaled(written, current, target)
    elif isinstance(target, Text) and _SAFE_TEXT.fullmatch(target.text):
        old = current.name.rpartition(".")[2] if isinstance(current, Member) else _content(written)
        new = _in_case_of(old, target.text) if isinstance(current, Member) else target.text
        yield new.join(written.rsplit(old, 1)) if old else written
    elif isinstance(target, Items):
        yield from _relisted(written, target)


def _content(written: str) -> str:
    quoted = _QUOTED.search(written)
    return quoted[2] if quoted else unquote(written)


def _in_case_of(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


def _flipped(written: str) -> Iterator[str]:
    for pair in FLAG_PAIRS:
        for old, new in (pair, pair[::-1]):
            if match := re.search(rf"(?<![^\W\d]){old}(?![^\W\d])", written, re.IGNORECASE):
                yield written[: match.start()] + _in_case_of(match[0], new) + written[match.end() :]


def _rescaled(written: str, current: Number, target: Number) -> Iterator[str]:
    wanted = target.to(current.unit).amount
    numerals = [(match, _amount(match[0])) for match in _NUMERAL.finditer(written)]
    # In `30 * 1000` the number to change is 30.
    for match, amount in sorted(numerals, key=lambda numeral: numeral[1] in _CONVERSION_FACTORS):
        scaled = round(amount * wanted / current.amount if current.amount else wanted, 9)
        is_bare = len(numerals) == 1 and not re.search(r"[(*]|\d[lLuU]", written)
        if scaled == int(scaled) or "." in match[0] or is_bare:
            yield written[: match.start()] + _in_style_of(match[0], scaled) + written[match.end() :]
    if len(numerals) > 1 and not re.search(r"[^\W\dlLuUfF_]", written):
        yield show_amount(wanted)
    elif not numerals and written.isalpha():
        yield show(target)


def _amount(numeral: str) -> float:
    digits = re.sub(r"[_,']", "", numeral)
    return int(digits, 16) if "x" in digits.lower() else float(digits)


def _in_style_of(numeral: str, amount: float) -> str:
    if amount != int(amount):
        return show_amount(amount)
    if "x" in numeral.lower():
        return f"0x{int(amount):x}" if re.search("[a-f]", numeral) else f"0x{int(amount):X}"
    separator = re.search(r"[_,']", numeral)
    digits = f"{int(amount):,}".replace(",", separator[0] if separator else "")
    return digits + (".0" if "." in numeral else "")


def _relisted(written: str, target: Items) -> Iterator[str]:
    bracketed = re.fullmatch(r"""(\w*!?[\[({]|["'`]?)(.*?)([\])}]|["'`]?)""", written)
    texts = [item.text if isinstance(item, Text) else show(item) for item in target.items]
    if bracketed is None or not all(_SAFE_TEXT.fullmatch(text) for text in texts):
        return
    opening, inner, closing = bracketed.groups()
    quoted = _QUOTED.search(inner)
    quote = quoted[1] if quoted else '"' if not inner and opening[-1:] in "[({" else ""
    parts = [
        quote + text + quote if isinstance(item, Text) else text for item, text in zip(target.items, texts, strict=True)
    ]
    yield opening + ("," if re.search(r",\S", inner) else ", ").join(parts) + closing
