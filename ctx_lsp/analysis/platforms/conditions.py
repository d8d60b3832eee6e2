"""The conditions of Kconfig, the C preprocessor and Spring's profiles. One may be true, false or unknown."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne
from typing import Any

from ctx_lsp.model.environments import Source

Condition = str | tuple[Any, ...]
"""A word, or an operator with its operands."""
Truth = bool | Source
"""A source is the place that makes it unknown."""
NOT_UNDERSTOOD = "?"
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {"=": eq, "==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|\$\((?:[^()]|\([^()]*+\))*+\)|&&?|\|\|?|[!<>=]=?|[\w.-]++|\S""")
_MAX_TOKENS = 400


@lru_cache(maxsize=2048)
def parse_condition(text: str, single_signs: bool = False) -> Condition:
    """With `single_signs`, `&` and `|` are logical."""
    tokens = [token * 2 if single_signs and token in "&|" else token for token in _TOKEN.findall(text)][::-1]

    def joined_by(sign: str, operand: Callable[[], Condition]) -> Condition:
        operands = [operand()]
        while tokens and tokens[-1] == sign:
            tokens.pop()
            operands.append(operand())
        return (sign, *operands) if len(operands) > 1 else operands[0]

    def whole() -> Condition:
        return joined_by("||", lambda: joined_by("&&", factor))

    def factor() -> Condition:
        token: str = tokens.pop()
        if token == "!":
            return ("!", factor())
        if token == "(":
            inner = whole()
            if tokens.pop() != ")":
                raise IndexError
            return inner
        return (tokens.pop(), token, tokens.pop()) if tokens and tokens[-1] in COMPARISONS else token

    try:
        condition = whole() if len(tokens) <= _MAX_TOKENS else NOT_UNDERSTOOD
    except (IndexError, RecursionError):
        return NOT_UNDERSTOOD
    return NOT_UNDERSTOOD if tokens else condition


def truth(condition: Condition, of_word: Callable[[str], Truth], value: Callable[[str], str | Source]) -> Truth:
    if isinstance(condition, str):
        return of_word(condition)
    sign, *operands = condition
    if sign in COMPARISONS:
        left, right = map(value, operands)
        if isinstance(left, Source) or isinstance(right, Source):
            return next(each for each in (left, right) if isinstance(each, Source))
        numbers = (number_in(left), number_in(right))
        return COMPARISONS[sign](*((left, right) if None in numbers else numbers))
    truths = (truth(operand, of_word, value) for operand in operands)
    return negated(next(truths)) if sign == "!" else all_of(truths) if sign == "&&" else any_of(truths)


def words_of(condition: Condition) -> list[str]:
    return [condition] if isinstance(condition, str) else [word for each in condition[1:] for word in words_of(each)]


def number_in(text: str) -> int | None:
    found = re.fullmatch(r"(-?(?:0[xX][\da-fA-F]{1,32}|\d{1,32}))[uUlL]*", text)
    return int(found[1], 16 if "x" in found[1].lower() else 10) if found else None


def negated(value: Truth) -> Truth:
    return value if isinstance(value, Source) else not value


def all_of(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for each in truths:
        if each is False:
            return False
        result = each if result is True else result
    return result


def any_of(truths: Iterable[Truth]) -> Truth:
    return negated(all_of(map(negated, truths)))
