"""Remarks that say a value again, as in `43200 (12 hours)`. They must not outlive it."""

import re
from collections.abc import Iterator

from ctx_lsp.text.values.amounts import divided
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import explain
from ctx_lsp.text.values.expressions import evaluate_expression
from ctx_lsp.text.values.kinds import Number, Text, Value
from ctx_lsp.text.values.literals import read_literal
from ctx_lsp.text.values.rescaling import rescaled
from ctx_lsp.text.values.units import LETTERS, SIZE, TIME, UNITS, unit_named

_QUANTITY = re.compile(
    r"(?<![A-Za-z\d_.])(?:(?P<digits>\d(?:[\d,_.]*\d)?)[ -]?|(?P<one>an? |一)"
    r"|(?P<word>(?:half an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|[a-z]+[nrfx]ty) "
    r"|[一二两三四五六七八九十百半]++))(?P<unit>[a-zµμ]++|[\u4e00-\u9fff]{1,3}|%)?",
    re.IGNORECASE,
)
_IN_A_UNIT = re.compile(r",? in \w+$")
_MOST_PLACES = 2
_BASE_UNITS = {TIME: UNITS["s"], SIZE: UNITS["bytes"]}


def gloss_in(remark: str) -> tuple[str, Value] | None:
    """The start of a remark that is nothing but a value, with that value."""
    text = _IN_A_UNIT.sub("", remark).rstrip(".。")
    value = read_literal(text)
    if isinstance(value, Text) and re.fullmatch(r"[\d *<()]+", text):
        value = evaluate_expression(text)
    return (text, value) if text and value else None


def reglossed(text: str, gloss: Number, old: Number, new: Number) -> str | None:
    """`text`, which says `old` as `gloss`, made to say `new`. None where their relation is not plain."""
    is_share = text.endswith("%") and old.amount * 100 == gloss.amount
    if not old.amount or new.amount <= 0 or not (is_share or agree(gloss, old)):
        return None
    wanted = Number(divided(gloss.amount * new.amount, old.amount), gloss.unit)
    is_short = 10**_MOST_PLACES % wanted.amount.denominator == 0
    attempts = list(rescaled(text, gloss.amount, wanted.amount)) if is_short else []
    if text.isascii() and gloss.unit and gloss.unit.dimension in _BASE_UNITS:
        attempts.append(explain(wanted.to(_BASE_UNITS[gloss.unit.dimension])).rpartition(" = ")[2])
    for attempt in attempts:
        if (found := gloss_in(attempt)) and isinstance(found[1], Number) and found[1].to(gloss.unit) == wanted:
            return attempt
    return None


def would_be_stale(remark: str, old: Value, new: Value) -> bool:
    """Whether a remark straight after a value says that value, and not the new one."""
    if (whole := gloss_in(remark)) and (not isinstance(whole[1], Text) or agree(whole[1], old)):
        return not agree(whole[1], new)
    quantities = list(_quantities(remark))
    is_approximate = len(quantities) == 1 and re.match(r"(?i)[~≈约]|about |approx|roughly ", remark)
    # After 0, 1 or -1, the same number starts a legend: "0 turns it off".
    repeats = isinstance(old, Number) and old.amount > 1 and Number(old.amount) in quantities
    return bool(is_approximate or repeats or None in quantities) or restates(remark, old, new)


def restates(text: str, old: Value, new: Value) -> bool:
    """Whether text near a value gives it with a unit."""
    measures = (each for each in _quantities(text) if each and each.unit and each.amount)
    return isinstance(old, Number) and any(agree(each, old) and not agree(each, new) for each in measures)


def _quantities(text: str) -> Iterator[Number | None]:
    """None for a measure whose amount is a word that is not known."""
    for found in _QUANTITY.finditer(text):
        word = found["unit"] or ""
        starts = [word] if word.isascii() else [word, word[:2], word[:1]]
        unit = LETTERS.get(word) or next(filter(None, map(unit_named, starts)), None)
        amount = Number(1) if found["one"] else read_literal(found["digits"] or found["word"])
        if isinstance(amount, Number) and (unit or found["digits"]):
            yield Number(amount.amount, unit)
        elif unit and found["word"]:
            yield None
