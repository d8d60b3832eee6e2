"""YAML as mappings, lists and scalars that know their lines."""

import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import yaml

from ctx_lsp.model.environments import Source

Tree = Any
"""A `dict`, a `list` or a `Scalar`."""
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MAX_NODES = 100_000
_MAX_DEPTH = 64
_BOOLEANS = dict.fromkeys(("y", "yes", "true", "on"), True) | dict.fromkeys(("n", "no", "false", "off"), False)
_FLOAT = re.compile(r"[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?")
_INTEGER = re.compile(r"[-+]?(?:0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|0|[1-9]\d{0,18})")


class Scalar(NamedTuple):
    text: str
    is_plain: bool
    chain: tuple[Source, ...]
    """Its own line last, after those that it has replaced."""
    tag: str = ""

    @property
    def is_null(self) -> bool:
        return self.is_plain and self.text in ("", "~", "null", "Null", "NULL")

    @property
    def source(self) -> Source:
        return self.chain[-1]

    def named(self, name: str) -> list[Source]:
        return [source._replace(name=name) for source in self.chain]

    def typed(self) -> str | bool | int | float | None:
        """As Go's readers of YAML 1.1 take it."""
        if not self.is_plain or self.is_null:
            return None if self.is_null else self.text
        text = self.text
        if text.lower() in _BOOLEANS and text in (text.lower(), text.upper(), text.title()):
            return _BOOLEANS[text.lower()]
        digits = text.replace("_", "") if text[0] != "_" else text
        if _INTEGER.fullmatch(digits):
            return int(digits, 8 if re.fullmatch(r"[-+]?0\d+", digits) else 0)
        return float(digits) if _FLOAT.fullmatch(digits) else text


class Replacing(dict[str, Tree]):
    """A mapping under `!override` or `!reset`, which is not merged with the one below."""


class ReplacingList(list[Tree]):
    pass


class EmptyList(list[Tree]):
    """It has no item to tell its line."""

    def __init__(self, source: Source) -> None:
        self.source = source


class Unreadable(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


Placer = Callable[[int, int], tuple[Source, ...]]
"""From a scalar's first and last line to its chain."""


@lru_cache(maxsize=128)
def documents(path: str, text: str) -> list[Tree]:
    """Raises `Unreadable`."""
    return read_documents(text, lambda line, _: (Source("", None, path, line),))


def read_documents(text: str, place: Placer) -> list[Tree]:
    budget = _MAX_NODES

    def convert(node: Any, depth: int) -> Tree:
        nonlocal budget
        budget -= 1
        line = node.start_mark.line + 1
        if budget < 0 or depth > _MAX_DEPTH:
            raise Unreadable(line, "it nests too deep, or its aliases repeat too much")
        tag = node.tag if node.tag.startswith("!") else ""
        if isinstance(node, yaml.ScalarNode):
            *beaten, own = place(line, node.end_mark.line + 1 if node.end_mark.column else line)
            is_plain = not node.style and not (
                node.tag.endswith(":str") and text.startswith("!!", node.start_mark.index)
            )
            own = own if own.doubt else own._replace(value=node.value)
            own = own.doubted(f"{tag} is worked out by the program") if tag not in ("", "!override") else own
            return Scalar(node.value, is_plain, (*beaten, own), tag)
        if isinstance(node, yaml.SequenceNode) and not (node.value or tag):
            return EmptyList(place(line, line)[-1])
        if isinstance(node, yaml.SequenceNode):
            return (ReplacingList if tag else list)(convert(item, depth + 1) for item in node.value)
        inherited: dict[str, Tree] = {}
        mapping: dict[str, Tree] = {}
        for key, item in node.value:
            value = convert(item, depth + 1)
            if key.tag.endswith(":merge"):
                for other in reversed(value if isinstance(value, list) else [value]):
                    inherited |= table(other)
            elif isinstance(key.value, str):
                mapping[key.value] = value
        merged = inherited | {key: over(inherited.get(key), value) for key, value in mapping.items()}
        return Replacing(merged) if tag else merged

    try:
        return [convert(node, 0) for node in yaml.compose_all(text, _LOADER) if node is not None]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(mark.line + 1 if mark else 1, "this is not valid YAML") from error
    except RecursionError as error:
        raise Unreadable(1, "it nests too deep") from error


def over(below: Tree, above: Tree) -> Tree:
    """`above`, remembering the line that it replaces."""
    if isinstance(below, Scalar) and isinstance(above, Scalar):
        return above._replace(chain=(*below.chain, *above.chain))
    return above


def table(tree: Tree) -> dict[str, Tree]:
    return tree if isinstance(tree, dict) else {}


def items(tree: Tree) -> list[Tree]:
    """A single value counts as a list of one."""
    return tree if isinstance(tree, list) else [] if tree is None or is_null(tree) else [tree]


def is_null(tree: Tree) -> bool:
    return isinstance(tree, Scalar) and tree.is_null


def at(tree: Tree, *keys: str) -> Tree:
    for key in keys:
        tree = table(tree).get(key)
    return tree


def text_at(tree: Tree, *keys: str) -> str:
    found = at(tree, *keys)
    return found.text if isinstance(found, Scalar) and not found.is_null else ""


def scalars(tree: Tree) -> Iterator[Scalar]:
    if isinstance(tree, Scalar):
        yield tree
    elif tree:
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from scalars(child)


def first_source(tree: Tree, path: str) -> Source:
    own = tree.source if isinstance(tree, EmptyList) else Source("", None, path, 1)
    return next((scalar.source for scalar in scalars(tree)), own)


def flattened(tree: Tree, path: str, prefix: str = "") -> Iterator[Source]:
    """Each value under its dotted name. A list is one value."""
    for key, child in table(tree).items():
        name = prefix + key
        if isinstance(child, dict):
            yield from flattened(child, path, f"{name}.")
        elif isinstance(child, Scalar):
            yield from child.named(name)
        else:
            doubtful = (scalar.source for scalar in scalars(child) if scalar.source.doubt)
            whole = first_source(child, path)._replace(value=_flow(child))
            yield next(islice(doubtful, 1), whole)._replace(name=name)


def _flow(tree: Tree) -> str:
    if isinstance(tree, Scalar):
        return tree.text
    if isinstance(tree, list):
        return f"[{', '.join(map(_flow, tree))}]"
    return "{" + ", ".join(f"{key}: {_flow(value)}" for key, value in tree.items()) + "}"


def go_number(number: int | float) -> str:
    """As Go prints it, which gives a float of a million an exponent."""
    if isinstance(number, int) or not math.isfinite(number):
        return str(number)
    shortest = Decimal(repr(number)).normalize()
    if not number or -4 <= shortest.adjusted() < 6:
        return f"{shortest:f}"
    digits, _, exponent = f"{shortest:e}".partition("e")
    return f"{digits}e{int(exponent):+03d}"
