"""Turns parsed TOML into dataclasses, with cattrs. An error names its key and what is expected there."""

import difflib
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Annotated, Any, TypedDict, TypeVar, get_args, get_origin

from cattrs import ClassValidationError, Converter, IterableValidationError
from cattrs.cols import homogenous_tuple_structure_factory, mapping_structure_factory
from cattrs.gen import make_dict_structure_fn, typeddicts

from ctx_lsp.model.constraints import Must, Table

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]
_LIST = Must("a list", lambda value: isinstance(value, list))
_TABLE = Must("a table", lambda value: isinstance(value, dict))
_PLAIN = {str: "a string", int: "a whole number", bool: "true or false"}


class _Unexpected(Exception):
    pass


class _UnknownKey(Exception):
    """With the key and those that may be meant."""


def structure(data: object, kind: type[T], key: str = "") -> T:
    """Raises `ValueError` for the first fault. `key` is that of `data` itself."""
    try:
        return _converter().structure(data, kind)
    except (ClassValidationError, IterableValidationError, _Unexpected, _UnknownKey) as error:
        raise ValueError(_message(error, key)) from None


def _message(error: Exception, key: str) -> str:
    if isinstance(error, ClassValidationError):
        named, others = error.group_exceptions()
        return _message(named[0][0], _below(key, named[0][1].name)) if named else _message(others[0], key)
    if isinstance(error, IterableValidationError):
        inner, note = error.group_exceptions()[0][0]
        return _message(inner, f"{key}[{note.index}]" if isinstance(note.index, int) else _below(key, note.index))
    if isinstance(error, _UnknownKey):
        return f"unknown key {_below(key, error.args[0])} (expected {', '.join(error.args[1])})"
    if isinstance(error, KeyError):
        return f"{key} is missing"
    return f"{key} {error}" if isinstance(error, _Unexpected) else f"{key}: {error}"


def _below(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def _require(must: Must, value: object) -> None:
    if not must.holds(value):
        raise _Unexpected(f"must be {must.be}, not {value!r}")


def _guarded(must: Must, hook: Hook, keys: Collection[str] = ()) -> Hook:
    """By itself cattrs would take a string for a list of letters, and any value for a string."""

    def guarded(value: Any, kind: Any) -> Any:
        _require(must, value)
        for name in value if keys else ():
            if name not in keys:
                raise _UnknownKey(name, difflib.get_close_matches(name, keys, 1) or keys)
        return hook(value, kind)

    return guarded


def _marked(kind: Any, converter: Converter) -> Hook:
    """A plain value is judged as it is written; a list or a table, once its items have passed."""
    base, *marks = get_args(kind)
    if isinstance(table := marks[0], Table):
        shape: Any = TypedDict("shape", dict(table.keys), total=False)  # type: ignore[misc]
        read = typeddicts.make_dict_structure_fn(shape, converter)
        return _guarded(_TABLE, lambda value, _: table.build(read(value, shape)), table.keys)

    def marked(value: Any, _: Any) -> Any:
        whole = None if base in (*_PLAIN, float) else converter.structure(value, base)
        for must in marks:
            _require(must, value)
        return base(value) if whole is None else whole

    return marked


def _is_a(origin: object) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) is origin


@cache
def _converter() -> Converter:
    converter = Converter()
    for plain, name in _PLAIN.items():
        exact = Must(name, lambda value, plain=plain: type(value) is plain)  # type: ignore[misc]
        converter.register_structure_hook(plain, _guarded(exact, lambda value, _: value))
    register = converter.register_structure_hook_factory
    register(
        is_dataclass,
        lambda kind: _guarded(_TABLE, make_dict_structure_fn(kind, converter), [each.name for each in fields(kind)]),
    )
    register(
        _is_a(tuple),
        lambda kind: _guarded(_LIST, homogenous_tuple_structure_factory(kind, converter)),
    )
    register(
        _is_a(Mapping),
        lambda kind: _guarded(_TABLE, mapping_structure_factory(kind, converter)),
    )
    register(_is_a(Annotated), lambda kind: _marked(kind, converter))
    return converter
