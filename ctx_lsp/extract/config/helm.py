"""The values that a Helm template reads: `.Values.a.b`, also through `with`, `range`, variables and `index`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ctx_lsp.extract.config.tree import MAX_NESTING, Outline, Read, Token
from ctx_lsp.model.facts import Facts

VALUES = ".Values"
"""The first qualifier of each read."""
ITEM = "*"
"""The step from a list or a map to what `range` takes from it."""

_ACTION = re.compile(
    r"""\{\{-?\s*+(?:(?P<keyword>else[ ]++with|if|with|range|define|block|else|end)\b\s*+)?
        (?:(?:\$\w++\s*+,\s*+)?(?P<variable>\$\w++)\s*+:?=\s*+)?(?P<body>(?:[^{}]|\}(?!\})){0,2000}+)\}\}""",
    re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""(?P<index>\b(?:index|get)[ ]++)?(?<![\w).])(?P<base>\$\w*+|(?=\.))(?P<steps>(?:\.\w++)++|\.?)
        (?(index)(?P<keys>(?:[ ]++"[\w./-]++")*+)) | "(?:[^"\\]|\\.)*+" """,
    re.VERBOSE,
)
_STEP = re.compile(r'(?<=")[\w./-]++(?=")|\w++')
_PASSES_ON = re.compile(r"\s*+(?:\|\s*+default\s++(?:dict|list|\(dict\))\s*+)?-?")
Path = tuple[str, ...] | None
"""From the template's root object. None where that cannot be told."""


@dataclass
class _Scope:
    dot: Path
    variables: dict[str, Path] = field(default_factory=dict)


def read_helm_helpers(text: str) -> Facts:
    from ctx_lsp.extract.config.builder import with_chunks  # Slow to import, and every check needs this module's names.

    outline = Outline(text)
    outline.reads += values_read(text)
    return with_chunks(outline)


def values_read(text: str) -> Iterator[Read]:
    scopes = [_Scope((), {"$": ()})]
    for action in _ACTION.finditer(text) if VALUES in text else ():
        keyword = " ".join((action["keyword"] or "").split())
        if keyword in ("end", "else", "else with") and len(scopes) > 1:
            scopes.pop()
        result: Path = None
        for reference in _REFERENCE.finditer(text, *action.span("body")):
            if reference["base"] is None:
                continue
            steps = list(_STEP.finditer(text, reference.start("steps"), reference.end()))
            path = _path(scopes, reference["base"], tuple(step[0] for step in steps))
            if path and path[0] == VALUES[1:] and len(path) > 1 and steps:
                name = Token(path[-1], *steps[-1].span())
                key = ".".join(step for step in path[1:] if step != ITEM)
                yield Read(name, steps=(VALUES, *path[1:-1]), aliases=(key,))
            if reference.start() == action.start("body") and _PASSES_ON.fullmatch(
                text, reference.end(), action.end("body")
            ):
                result = path
        if keyword == "range" and result:
            result = (*result, ITEM)
        if keyword not in ("", "end") and len(scopes) < MAX_NESTING:
            # A named template is nearly always given the root.
            dots: dict[str, Path] = {"with": result, "else with": result, "range": result, "define": (), "block": ()}
            scopes.append(_Scope(dots.get(keyword, scopes[-1].dot)))
        if action["variable"]:
            scopes[-1].variables[action["variable"]] = result


def _path(scopes: list[_Scope], base: str, steps: tuple[str, ...]) -> Path:
    if VALUES[1:] in steps:  # Helpers are also handed the root inside a dictionary.
        return steps[steps.index(VALUES[1:]) :]
    known = (scope.variables[base] for scope in reversed(scopes) if base in scope.variables)
    start = next(known, None) if base else scopes[-1].dot
    return None if start is None else (*start, *steps)
