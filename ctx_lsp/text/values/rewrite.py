"""Rewrites a value as written so that it means another, in the same unit and style."""

import re
from collections.abc import Callable, Iterator

from ctx_lsp.model.languages import LANGUAGES, languages_where
from ctx_lsp.text.values.amounts import decimal_digits, magnitude
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import show
from ctx_lsp.text.values.kinds import Flag, Items, Member, Number, Text, Value
from ctx_lsp.text.values.literals import FLAG_PAIRS, as_items, list_parts
from ctx_lsp.text.values.rescaling import NUMERAL, amounts_for, rescaled
from ctx_lsp.text.values.strings import PROSE, ascii_escaped, spelled

_QUOTED = re.compile(r"""(?<![\w@])(?:[uLb]|u8|(?P<raw>[r@]))?(?P<whole>(?P<quote>["'`]).*(?P=quote))""")
_LIST = re.compile(r"(?P<opening>(?:[^\s\"'(\[{]|\[\]|new |\] )*?[\[({] ?)(?!\]\S)(?P<inner>.*?)(?P<closing> ?[\])}])")
_FIXED_TYPES = languages_where(lambda language: language.fixed_types)
_CODE = languages_where(lambda language: language.has_expressions)
_TYPED = (*_CODE, "yaml", "toml", "json", "sql")
"""Formats in which a number is not a string."""
_OCTAL_AFTER_ZERO = (*languages_where(lambda language: language.leading_zero == "octal"), "yaml")
_LARGEST_LITERAL = {name: language.largest_literal for name, language in LANGUAGES.items()}
"""Without a suffix."""


def rewrite(written: str, target: Value, evaluate: Callable[[str], Value | None], format: str = PROSE) -> str | None:
    """None when no edit in this style gives exactly the target. Each attempt is checked by evaluating it.

    `format` says how strings are quoted and numbers spelled there.
    """
    if (current := evaluate(written)) is None:
        return None
    for attempt in _attempts(written, current, target, format):
        result = evaluate(attempt) if attempt else None
        if result and type(result) is type(current) and _is_exactly(result, target, current):
            return attempt
    return None


def _is_exactly(result: Value, target: Value, current: Value | None = None) -> bool:
    match result, target:
        case Number(), Number():
            before = current if isinstance(current, Number) else result
            amounts = {each.amount for each in result.readings}
            return result.unit == before.unit and not amounts.isdisjoint(amounts_for(before, target))
        case Text(), Text():
            return (result.exact or result.text) == (target.exact or target.text)
        case Items(items), Items(others):
            return len(items) == len(others) and all(map(_is_exactly, items, others))
        case (Items() as items, Text(text)) | (Text(text), Items() as items):
            return _is_exactly(as_items(text) or Items(()), items)
    return bool(agree(result, target, exact=True))


def _attempts(written: str, current: Value, target: Value, format: str) -> Iterator[str | None]:
    if isinstance(target, Member):
        name = target.name.rpartition(".")[2]
        target = target.value if isinstance(target.value, Text) else Text(name.lower() if written.islower() else name)
    match current, target:
        case Flag(), _:
            yield from _flipped(written)
        case Number(), Flag(on):
            yield NUMERAL.sub(str(int(on)), written, count=1)
        case Number(), Number():
            yield from _renumbered(written, current, target, format)
        case Member(name), Text(text) if text.replace("-", "_").isidentifier():
            old = name.rpartition(".")[2]
            yield _in_case_of(old, text.replace("-", "_")).join(written.rsplit(old, 1))
        case Items(), _:
            items = as_items(target.text) if isinstance(target, Text) else target
            yield from _relisted(written, items if isinstance(items, Items) else Items((target,)), format)
        case Text(text), Items(items):
            separator = ", " if ", " in text else " " if " " in text else ","
            yield _restrung(written, separator.join(map(_content, items)), format)
        case Text(), Text():
            yield _restrung(written, _content(target), format)


def _content(value: Value) -> str:
    return value.exact or value.text if isinstance(value, Text) else show(value)


def _restrung(written: str, text: str, format: str) -> str | None:
    """In code the string may stand inside a call; elsewhere quotes count only around the whole."""
    found = _QUOTED.search(written) if format in (*_CODE, PROSE) else _QUOTED.fullmatch(written)
    if found is None:
        new = None if format in _CODE else spelled(text, "", format)
        return ascii_escaped(new) if new and format == "properties" and written.isascii() else new
    new = spelled(text, found["quote"], format)
    if new is None or (found["raw"] and "\\" in new):
        return None
    return written[: found.start("whole")] + new + written[found.end() :]


def _in_case_of(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


def _flipped(written: str) -> Iterator[str]:
    for pair in FLAG_PAIRS:
        for old, new in (pair, pair[::-1]):
            if match := re.search(rf"(?<![^\W\d]){old}(?![^\W\d])", written, re.IGNORECASE):
                yield written[: match.start()] + _in_case_of(match[0], new) + written[match.end() :]


def _is_a_label(number: Number) -> bool:
    """Whether it is a string that no number spells, as a postal code or the version "3.10"."""
    is_padded_text = number.is_padded and not number.is_octal and (number.is_quoted or number.amount > 7)
    return is_padded_text or (number.is_quoted and bool(re.fullmatch(r"\+\d+|\d+\.\d*[1-9]0+", number.digits)))


def _renumbered(written: str, current: Number, target: Number, format: str) -> Iterator[str | None]:
    is_text = current.is_quoted or format not in _TYPED
    amounts = amounts_for(current, target)
    if target.digits and amounts == [target.amount] and len(NUMERAL.findall(written)) == 1:
        copied = re.sub(rf"\+?{NUMERAL.pattern}", target.digits, written)
        if is_text:
            yield copied
        elif _is_a_label(target):
            yield f'"{target.digits}"' if format in ("yaml", "toml", "json") else None
            return
    if len(current.readings) > 1 and target.amount > 7:
        return  # The new digits would depend on the base.
    for wanted in amounts:
        for attempt in rescaled(written, current.amount, wanted, format in _OCTAL_AFTER_ZERO and not is_text):
            is_fraction_for_whole = format in _FIXED_TYPES and "." in attempt and not re.search(r"\.|\d[eE]", written)
            largest = None if re.search(r"\d[lLn.]", attempt) else _LARGEST_LITERAL.get(format)
            is_too_large = largest is not None and magnitude(wanted) > largest
            is_unsigned = wanted < 0 and re.search(r"\d_?[uU](?!s)", attempt)
            if is_text or not (is_fraction_for_whole or is_too_large or is_unsigned):
                yield attempt


def _relisted(written: str, target: Items, format: str) -> Iterator[str | None]:
    if (found := _LIST.fullmatch(written)) is None or (parts := list_parts(found["inner"])) is None:
        return
    quoted = re.search("[\"'`]", found["inner"])
    quote = quoted[0] if quoted else '"' if not parts else ""
    separator = "," if re.search(r",\S", found["inner"]) and ", " not in found["inner"] else ", "
    inner = next((part for part in parts if part[0] in "[({"), "[]")
    quotes_numbers = bool(parts) and all(part[0] in "\"'" for part in parts)

    def spell(item: Value) -> str | None:
        if isinstance(item, Items):
            return (listed := join(item)) and inner[0] + listed + inner[-1]
        if isinstance(item, Flag):
            return show(item).capitalize() if format == "python" else show(item)
        if isinstance(item, Number) and item.unit is None and not quotes_numbers and not _is_a_label(item):
            return decimal_digits(item.amount)
        if isinstance(item, Number):
            return spelled(show(item).replace(" ", ""), quote or '"' * (format in _TYPED), format)
        return spelled(_content(item), quote, format) if isinstance(item, Text) else None

    def join(items: Items) -> str | None:
        spellings = list(map(spell, items.items))
        return None if None in spellings else separator.join(filter(None, spellings))

    if (listed := join(target)) is not None:
        yield found["opening"] + listed + found["closing"]
        yield found["opening"] + listed + "," + found["closing"]  # Python's tuple of one
