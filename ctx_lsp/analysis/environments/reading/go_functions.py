"""The functions of Helm's templates that depend on nothing but their arguments. Any other gives an unknown value."""

import json
import math
import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from ctx_lsp.analysis.environments.reading.trees import go_number
from ctx_lsp.model.environments import Source

_MAX_LENGTH = 1_000_000


class Traced(NamedTuple):
    """A scalar with the lines that gave it."""

    value: Any
    chain: tuple[Source, ...]


def bare(value: Any) -> Any:
    return value.value if isinstance(value, Traced) else value


def printed(value: Any) -> str:
    value = bare(value)
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{printed(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(printed, value))}]"
    if isinstance(value, bool) or value is None:
        return "<nil>" if value is None else str(value).lower()
    return value if isinstance(value, str) else go_number(value)


def _quoted(value: Any) -> str:
    return json.dumps(printed(value), ensure_ascii=False)


def _integer(value: Any) -> int:
    if isinstance(value, str) and not re.fullmatch(r"-?[1-9]\d*|0", value):
        raise ValueError(value)
    return int(value or 0)


def _printf(format: str, *values: Any) -> str:
    pending = list(values)[::-1]

    def fill(verb: re.Match[str]) -> str:
        if verb[0] == "%%":
            return "%"
        value = pending.pop()
        if verb[0] == "%v" or (verb[0], type(value)) in (("%s", str), ("%d", int), ("%t", bool)):
            return printed(value)
        if verb[0] == "%q" and isinstance(value, str):
            return _quoted(value)
        if re.fullmatch(r"%\.\df", verb[0]) and isinstance(value, float):
            return verb[0] % value
        raise ValueError(format)

    text = re.sub(r"%[^a-zA-Z%]*.?", fill, format)
    if pending:
        raise ValueError(format)
    return text


def _print(*values: Any) -> str:
    if len(values) > 1 and not all(isinstance(value, str) for value in values):
        raise ValueError(values)
    return "".join(map(printed, values))


def _same(left: Any, *others: Any) -> bool:
    """Go refuses to compare a float with an integer."""
    if any(None not in (left, other) and type(left) is not type(other) for other in others):
        raise TypeError(left)
    return left in others


def _indent(width: int, text: str) -> str:
    if width * (text.count("\n") + 1) > _MAX_LENGTH:
        raise ValueError(width)
    return " " * width + text.replace("\n", "\n" + " " * width)


def _replace(old: str, new: str, text: str) -> str:
    if (text.count(old) + 1) * len(new) > _MAX_LENGTH:
        raise ValueError(old)
    return text.replace(old, new)


def _index(owner: Any, *keys: Any) -> Any:
    for key in map(bare, keys):
        owner = bare(owner).get(key) if isinstance(bare(owner), dict) else bare(owner)[key]
    return owner


def _dig(*arguments: Any) -> Any:
    *keys, default, owner = arguments
    for key in map(bare, keys):
        if key not in owner:
            return default
        owner = owner[key]
    return owner


def _merge(overwrites: bool, target: dict[str, Any], *others: Any) -> dict[str, Any]:
    for other in others:
        for key, value in (bare(other) or {}).items():
            if isinstance(target.get(key), dict) and isinstance(value, dict):
                _merge(overwrites, target[key], value)
            elif overwrites or not bare(target.get(key)):
                target[key] = value
    return target


def copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return list(map(copied, value)) if isinstance(value, list) else value


def _set(target: dict[str, Any], key: Any, value: Any) -> dict[str, Any]:
    target[bare(key)] = value
    return target


def _unset(target: dict[str, Any], key: Any) -> dict[str, Any]:
    target.pop(bare(key), None)
    return target


def _kind(value: Any) -> str:
    kinds = {dict: "map", list: "slice", str: "string", bool: "bool", int: "int", float: "float64"}
    return kinds.get(type(value), "invalid")


def _fits(number: int) -> int:
    if abs(number) >= 2**63:
        raise ValueError(number)
    return number


KEEP_LINES: dict[str, Callable[..., Any]] = {
    "indent": _indent,
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "trim": str.strip,
}
"""They move text about, with its marks."""
KEEP_UNKNOWN: dict[str, Callable[..., Any]] = {
    "quote": lambda *values: " ".join(_quoted(value) for value in values if value is not None),
    "squote": lambda *values: " ".join(f"'{printed(value)}'" for value in values if value is not None),
    "toString": printed,
    "print": _print,
    "printf": _printf,
}
"""What is unknown in an argument is so in the result, in its place."""
ON_SCALARS: dict[str, Callable[..., Any]] = {
    "int": _integer,
    "int64": _integer,
    "atoi": _integer,
    "float64": lambda value: float(value or 0),
    "not": lambda value: not value,
    "empty": lambda value: not value,
    "eq": _same,
    "ne": lambda left, right: not _same(left, right),
    "lt": lambda left, right: not _same(left, right) and left < right,
    "le": lambda left, right: _same(left, right) or left < right,
    "gt": lambda left, right: not _same(left, right) and left > right,
    "ge": lambda left, right: _same(left, right) or left > right,
    "add": lambda *values: _fits(sum(map(_integer, values))),
    "add1": lambda value: _fits(_integer(value) + 1),
    "sub": lambda left, right: _fits(_integer(left) - _integer(right)),
    "mul": lambda *values: _fits(math.prod(map(_integer, values))),
    "div": lambda left, right: int(_integer(left) / _integer(right)),
    "max": lambda *values: max(map(_integer, values)),
    "min": lambda *values: min(map(_integer, values)),
    "upper": str.upper,
    "lower": str.lower,
    "trunc": lambda length, text: text[:length] if length >= 0 else text[length:],
    "trimSuffix": lambda suffix, text: text.removesuffix(suffix),
    "trimPrefix": lambda prefix, text: text.removeprefix(prefix),
    "replace": _replace,
    "contains": lambda part, text: str.__contains__(text, part),
    "hasPrefix": lambda prefix, text: text.startswith(prefix),
    "hasSuffix": lambda suffix, text: text.endswith(suffix),
    "splitList": lambda separator, text: text.split(separator),
    "join": lambda separator, values: separator.join(printed(each) for each in list.__iter__(values)),
    "len": lambda value: len(value.encode() if isinstance(value, str) else value),
    "has": lambda value, values: any(type(bare(each)) is type(value) and bare(each) == value for each in values or ()),
    "hasKey": lambda owner, key: key in (owner or {}),
    "keys": lambda owner: sorted(owner),
    "sortAlpha": lambda values: sorted(values, key=printed),
    "kindIs": lambda kind, value: _kind(value) == kind,
    "kindOf": _kind,
    "typeIs": lambda kind, value: {"string": str, "bool": bool, "float64": float}[kind] is type(value),
}
"""They are given values without their lines."""
ON_COLLECTIONS: dict[str, Callable[..., Any]] = {
    "list": lambda *values: list(values),
    "dict": lambda *values: dict(zip(map(printed, values[::2]), values[1::2], strict=True)),
    "append": lambda *given: [*given[0], given[1]],
    "concat": lambda *lists: [value for values in lists for value in list.__iter__(values)],
    "first": itemgetter(0),
    "last": itemgetter(-1),
    "index": _index,
    "get": lambda *given: given[0].get(bare(given[1]), ""),
    "dig": _dig,
    "pick": lambda owner, *keys: {key: value for key, value in owner.items() if key in map(bare, keys)},
    "omit": lambda owner, *keys: {key: value for key, value in owner.items() if key not in map(bare, keys)},
    "deepCopy": copied,
    "merge": lambda *tables: _merge(False, *tables),
    "mergeOverwrite": lambda *tables: _merge(True, *tables),
    "set": _set,
    "unset": _unset,
}
"""They pass values on with their lines."""
CHANGE_THEIR_ARGUMENT = ("merge", "mergeOverwrite", "set", "unset")
