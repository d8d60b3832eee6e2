"""Evaluates constant expressions in code. It executes nothing, and bounds every operation."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ctx_lsp.model.languages import languages_where
from ctx_lsp.text.values.amounts import amount_of, divided, is_in_range, magnitude, simplest
from ctx_lsp.text.values.kinds import Flag, Items, Member, Number, Text, Unset, Value
from ctx_lsp.text.values.literals import MAX_VALUE_LENGTH, numeral, read_literal, read_string
from ctx_lsp.text.values.syntax import parse_expression
from ctx_lsp.text.values.units import UNITS, Unit, unit_named
from ctx_lsp.text.words import compact, split_identifier

Resolver = Callable[[str], Value | None]
"""The value of a constant, given its name with any owner: `Limits.MAX_SIZE`."""

_MAX_EXPONENT = 128
_DIVIDES_WHOLE_NUMBERS = languages_where(lambda language: language.fixed_types)
_WHOLE_NUMBERS_ALONE = re.compile(r"(?:\d++[uUlL]*+|[-+*/<>()\s])++")
_PLAIN = re.compile(r"""-?[1-9]\d{0,30}(?:\.\d+)?|0|"[^"\\\n]*"|'[^'\\\n]*'|[Tt]rue|[Ff]alse""")
_KEYWORDS: dict[str, Value] = {"true": Flag(True), "false": Flag(False)}
_KEYWORDS |= dict.fromkeys(("null", "nil", "nullptr", "undefined", "none", "empty"), Unset())
_ARITHMETIC: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: divided,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: lambda left, right: Fraction(left) ** right,
    ast.LShift: lambda left, right: int(left) << int(right),
    ast.RShift: lambda left, right: int(left) >> int(right),
    ast.BitOr: lambda left, right: int(left) | int(right),
}
# Calls that hand their argument or their receiver on: conversions, boxes, pointers and copies.
_PASSES_ARGUMENT = re.compile(
    r"u?int\d*|float\d*|str|string|bool|boolean|long|double|integer|number|byte|duration|some|path|pathbuf|from_?"
    r"|valueof|tostring|parse\w*|\w*ptr|\w*pointer|\w*strn?dup|\w+cast|itoa|frozenset|set|list|tuple|u?int\d+c|freeze"
    r"|atomic\w+|bigdecimal|decimal|ms|f|t|text|pdmstoticks|nonzero\w*"
)
_PASSES_RECEIVER = frozenset(
    {"tostring", "toowned", "into", "string", "unwrap", "clone", "name", "lower", "tolowercase"}
)
_LISTS = re.compile(
    r"(?:Arrays\.asList|(?:Immutable)?(?:List|Set)\.of|Collections\.(?:singleton|empty)\w*|\w+\.newArrayList)"
)
_CONVERSION_WORDS = frozenset({"of", "from", "to", "as", "total", "in", "k", "time", "duration"})


def evaluate_expression(written: str, resolve: Resolver = lambda name: None, language: str = "") -> Value | None:
    if len(written) > MAX_VALUE_LENGTH:
        return None
    if _PLAIN.fullmatch(written):
        return read_string(written[1:-1]) if written[0] in "\"'" else read_literal(written)
    tree = parse_expression(written, language)
    truncates = language in _DIVIDES_WHOLE_NUMBERS and bool(_WHOLE_NUMBERS_ALONE.fullmatch(written))
    try:
        return _Evaluator(resolve, truncates).value(tree) if tree else None
    except (ArithmeticError, ValueError, TypeError, RecursionError):
        return None


@lru_cache(maxsize=4096)
def sole_constant(written: str) -> str | None:
    """The constant that an expression only passes on, as in `LIMIT`, `str(LIMIT)` or `(int) Defaults.LIMIT`."""
    if _PLAIN.fullmatch(written) or len(written) > MAX_VALUE_LENGTH:
        return None
    node = parse_expression(written)
    while isinstance(node, ast.Call) and len(node.args) == 1 and _PASSES_ARGUMENT.fullmatch(_callee(node)):
        node = node.args[0]
    return _dotted(node) if node else None


@lru_cache(maxsize=8192)
def is_known_call(name: str) -> bool:
    """Whether the evaluator may see through a call of this name."""
    callee = compact(name)
    is_builder = callee in ("of", "aslist", "timedelta", "pow", "singletonlist", "newarraylist", "vec")
    return is_builder or callee in _PASSES_RECEIVER or bool(_PASSES_ARGUMENT.fullmatch(callee) or _unit_in(name))


def _dotted(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _callee(call: ast.Call) -> str:
    return compact(_last_name(call.func))


def _unit_in(name: str) -> Unit | None:
    """The unit that a name stands for or converts to: `Second`, `ofMillis`, `from_secs_f64`, `K_MSEC`."""
    words = [word for word in split_identifier(name) if word not in _CONVERSION_WORDS and word not in ("f32", "f64")]
    spelling = "".join(words)
    return unit_named(spelling) if len(spelling) > 1 and spelling != "min" else None


class _Evaluator:
    def __init__(self, resolve: Resolver, truncates: bool) -> None:
        self._resolve = resolve
        self._truncates = truncates

    def value(self, node: ast.expr) -> Value | None:
        match node:
            case ast.Constant(value=bool(on)):
                return Flag(on)
            case ast.Constant(value=int() | float(), kind=str(digits)):
                return None if (amount := amount_of(digits)) is None else numeral(amount, digits)
            case ast.Constant(value=str(text)):
                return read_literal(text) if text[:1] + text[-1:] in ("[]", "()", "{}") else read_string(text)
            case ast.Constant(value=None):
                return Unset()
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                number = self.value(operand)
                return Number(-number.amount, number.unit) if isinstance(number, Number) else None
            case ast.BinOp():
                return self._operation(self.value(node.left), type(node.op), self.value(node.right))
            case ast.List(elts=elements) | ast.Tuple(elts=elements) | ast.Set(elts=elements):
                return self._items(elements)
            case ast.Name() | ast.Attribute():
                return self._name(node)
            case ast.Subscript(slice=index):
                # A table of names, indexed by an enum member.
                member = self.value(index)
                return Member(member.name) if isinstance(member, Member) else None
            case ast.Call():
                return self._call(node)
        return None

    def _items(self, elements: list[ast.expr]) -> Items | None:
        items = [self.value(element) for element in elements]
        return None if None in items else Items(tuple(item for item in items if item is not None))

    def _operation(self, left: Value | None, kind: type[ast.operator], right: Value | None) -> Value | None:
        if isinstance(left, Text) and isinstance(right, Text) and kind is ast.Add:
            return read_string((left.exact or left.text) + (right.exact or right.text))
        if not isinstance(left, Number) or not isinstance(right, Number) or kind not in _ARITHMETIC:
            return None
        if kind in (ast.Pow, ast.LShift) and magnitude(right.amount) > _MAX_EXPONENT:
            return None
        unit = left.unit or right.unit
        if left.unit and right.unit:
            right = right.to(left.unit)
            if kind is ast.Mult or right.unit != left.unit:
                return None
            unit = None if kind in (ast.Div, ast.FloorDiv) else unit
        amount = _ARITHMETIC[kind](left.amount, right.amount)
        if not isinstance(amount, int | Fraction) or not is_in_range(amount):
            return None
        return Number(int(amount) if self._truncates else simplest(amount), unit)

    def _name(self, node: ast.Name | ast.Attribute) -> Value | None:
        name, last = _dotted(node), _last_name(node)
        if name is None:
            quantity = self.value(node.value) if isinstance(node, ast.Attribute) else None
            return quantity.to(_unit_in(last)) if isinstance(quantity, Number) and _unit_in(last) else None
        owner = name.split(".")[-2] if "." in name else ""
        if owner in ("", "Boolean", "string", "String") and last.lower() in _KEYWORDS:
            return _KEYWORDS[last.lower()]
        if isinstance(node, ast.Attribute) and last in ("value", "name") and owner.isupper():
            return self.value(node.value)
        if owner == "time" and (unit := _unit_in(last)):
            return Number(1, unit)
        if (value := self._resolve(name)) is not None:
            return value
        if (unit := _unit_in(last)) and last[0].isupper():
            return Number(1, unit)
        words = split_identifier(last)
        is_member = owner and last[0].isupper() and (owner[0].isupper() or (last.isupper() and len(words) == 1))
        return Member(name) if is_member and "default" not in name.lower() else None

    def _call(self, call: ast.Call) -> Value | None:
        callee, name = _callee(call), _last_name(call.func)
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        if _LISTS.fullmatch(_dotted(call.func) or ""):
            return self._items(call.args)
        if call.keywords:
            return None if call.args else self._sum_of_parts(call.keywords)
        if not call.args:
            if receiver is None:
                return self._resolve(name)
            value = self.value(receiver) if callee in _PASSES_RECEIVER or _unit_in(name) else None
            if isinstance(value, Number) and (unit := _unit_in(name)):
                return value.to(unit) if value.unit else Number(value.amount, unit)
            return value
        first = self.value(call.args[0])
        if len(call.args) == 2 and isinstance(first, Number):
            return self._call_with_two(callee, first, call.args[1])
        if len(call.args) > 1:
            return None
        if isinstance(first, Number) and (unit := _unit_in(name)):
            source = _unit_in(_last_name(receiver)) if receiver else None
            return Number(first.amount, first.unit or source or unit).to(unit)
        return first if _PASSES_ARGUMENT.fullmatch(callee) else None

    def _call_with_two(self, callee: str, first: Number, second: ast.expr) -> Value | None:
        if callee == "pow":
            return self._operation(Number(first.amount), ast.Pow, self.value(second))
        unit = unit_named(str(second.value)) if isinstance(second, ast.Constant) else _unit_in(_last_name(second))
        return Number(first.amount, unit) if unit else None

    def _sum_of_parts(self, keywords: list[ast.keyword]) -> Number | None:
        """`timedelta(minutes=1, seconds=30)`."""
        parts = []
        for keyword in keywords:
            amount, unit = self.value(keyword.value), _unit_in(keyword.arg or "")
            if not isinstance(amount, Number) or unit is None:
                return None
            parts.append(Number(amount.amount, unit))
        unit = parts[0].unit if len(parts) == 1 else UNITS["s"]
        return Number(sum(part.to(unit).amount for part in parts), unit)
