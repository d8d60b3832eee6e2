"""The literals of an expression, in any language with C's or Python's brackets. JSON and TOML are such too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctx_lsp.text.secrets.extents import CODE, VALUE_LABEL, content, quoted
from ctx_lsp.text.secrets.values import Belonging, Value

_MAX_DEPTH = 5
_MAX_TOKENS_WITHOUT_LITERAL = 60
_MAY_HOLD_A_LITERAL = re.compile(r"""[^\n"'`;]{0,200}+(?:["'`]|(?<![\w,)\]}])\n|\n\s*+[.+?|"])|\S{0,8}<<""")
_NUMBER = r"(?:0[xX][0-9a-fA-F]++|\d[\d_]*+)"
# A short number that ends its line with a comma is a member of an enumeration.
_SOLE_NUMBER = re.compile(
    r"(?!\d{4},\n)\(?(\d[\d_]{3,}+|0[xX][0-9a-fA-F]{8,}+)[uUlL]*+(?=[ \t]*+(?:[,;)}#]|/[/*]|$))", re.MULTILINE
)
_BYTES = re.compile(rf"[\w\[\] &!]{{0,16}}?\(?\s*+[\[{{]\s*+((?:{_NUMBER}\s*+,\s*+){{7,}}{_NUMBER})")
_GAP = re.compile(r"(?:[ \t]++|\\\n|(?://|#(?![\w{])).*|/\*.{0,200}?\*/)*+")
_TOKEN = re.compile(r"(?P<name>[\w$]++(?:(?:\.|::|->)[\w$]++)*+!?)|[=!]==?|=>|\?[?.]|[\s\S]")
_LABEL_SIGN = re.compile(r"[ \t]*+(?::(?!:)|=>|=(?!=))")
_GOES_ON = re.compile(r"\s*+(?:[+.?:]|\|\|)")
_OPERATOR_WORDS = frozenset({"or", "if", "else", "and", "not", "is", "await", "new"})
_WRAPPER = re.compile(
    r"^(?:bytes?|str|(?:std::)?string|String|Secret\w*+|Some|Field|vec!|_T|F|PSTR|TEXT)$"
    r"|(?:^|\.|::)(?:from|of|asList|listOf|b64decode|fromhex|GetBytes)$|^Secret\w*+::new$"
)
_TAKES_A_FALLBACK = re.compile(r"(?:unwrap_or\w*|[oO]rElse|[dD]efault(?:_?[vV]alue)?)$")
_READS_A_VARIABLE = re.compile(r"env|getProperty", re.IGNORECASE)


@dataclass
class _Bracket:
    place: Belonging
    """Of the item that is being read."""
    later: Belonging
    """Of those after a comma."""


def literals(text: str, format: str, position: int, sure: Belonging, fields: Belonging) -> Iterator[Value]:
    """`sure` is the place of what the expression may evaluate to, and `fields` that of its named parts."""
    if number := _SOLE_NUMBER.match(text, position) or _BYTES.match(text, position):
        yield Value(*number.span(1), sure)
    elif _MAY_HOLD_A_LITERAL.match(text, position):
        yield from _strings(text, format, position, sure, fields)


def _strings(text: str, format: str, position: int, sure: Belonging, fields: Belonging) -> Iterator[Value]:
    brackets = [_Bracket(sure, sure)]
    previous, is_operand, is_choice, patience = "", False, False, _MAX_TOKENS_WITHOUT_LITERAL
    while patience and len(brackets) <= _MAX_DEPTH:
        position = gap.end() if (gap := _GAP.match(text, position)) else position
        spans_lines = format == "rust" or (format in CODE and text.startswith("`", position))
        string = quoted(text, position, may_span_lines=spans_lines and not text.startswith("'", position))
        if not (found := string or _TOKEN.match(text, position)):
            return
        token, position, inner, is_outermost = found[0], found.end(), brackets[-1], len(brackets) == 1
        is_word = bool(string or found["name"]) and token not in _OPERATOR_WORDS
        patience -= 1
        if token == "\n":
            joins_strings = format in ("c", "cpp") and previous.endswith('"')
            if is_outermost and is_operand and not joins_strings and not _GOES_ON.match(text, position):
                return
            continue
        if is_outermost and is_word and is_operand and previous != "]" and not (string and previous[-1] in "\"'"):
            return
        if is_word and not is_outermost and previous != "?" and (sign := _LABEL_SIGN.match(text, position)):
            is_value = len(brackets) == 2 and VALUE_LABEL.fullmatch(token.strip("\"'"))
            inner.place = sure if is_value else fields
            token, position, is_word = ":", sign.end(), False
        elif string:
            patience += 3
            yield content(string, Belonging.STRAY if previous[:2] in ("==", "!=", "/") else inner.place)
        elif token in "([{":
            if token == "{" and previous == ")":
                return
            brackets.append(_opened(previous if is_operand and previous + token != "]{" else "", inner.place, sure))
        elif is_outermost and (token in (",", ";", ")", "]", "}", "=", "=>") or (token == ":" and not is_choice)):
            return
        elif token in ")]}":
            brackets.pop()
        elif token == ",":
            inner.place = inner.later
        is_choice |= token == "?"
        previous, is_operand = token, is_word or token in ")]}"


def _opened(callee: str, around: Belonging, sure: Belonging) -> _Bracket:
    """A call's arguments and an index mostly say where to look a secret up."""
    if not callee:
        return _Bracket(around, around)
    if _WRAPPER.search(callee):
        return _Bracket(around, around if callee.endswith(("of", "Of", "List", "!", "string")) else Belonging.STRAY)
    if _TAKES_A_FALLBACK.search(callee):
        return _Bracket(sure, Belonging.STRAY)
    return _Bracket(Belonging.STRAY, around if _READS_A_VARIABLE.search(callee) else Belonging.STRAY)
