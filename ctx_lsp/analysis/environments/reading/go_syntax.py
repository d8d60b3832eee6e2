"""Go templates as trees."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ctx_lsp.analysis.environments.reading.trees import Unreadable

_STRING = r""""(?:[^"\\\n]|\\.)*+"|`[^`]*+`"""
_ACTION = re.compile(rf"\{{\{{(-\s)?\s*+(?:/\*.*?\*/\s*?|((?:{_STRING}|[^\"`])*?))(\s-)?\}}\}}", re.DOTALL)
_TOKEN = re.compile(rf"{_STRING}|\)[\w.]*+|:=|[(|,=]|[^\s()|,=:\"`]++|\S")
_BLOCKS = ("if", "with", "range", "define", "block")
_MAX_DEPTH = 40


class Literal(NamedTuple):
    value: Any


class Access(NamedTuple):
    """Fields of the dot, of a variable or of a pipeline in brackets."""

    base: "str | Pipeline"
    fields: tuple[str, ...]


Operand = Literal | Access | str
"""A string is a function's name."""
Pipeline = list[list[Operand]]


@dataclass
class Action:
    line: int
    keyword: str = ""
    pipeline: Pipeline = field(default_factory=list)
    variables: tuple[str, ...] = ()
    declares: bool = True
    body: list["Node"] = field(default_factory=list)
    otherwise: list["Node"] = field(default_factory=list)


class Text(NamedTuple):
    line: int
    text: str


Node = Action | Text


class Template(NamedTuple):
    body: list[Node]
    defines: dict[str, list[Node]]


@lru_cache(maxsize=256)
def parse_template(text: str) -> Template:
    """Raises `Unreadable`."""
    template = Template([], {})
    open_blocks: list[tuple[Action, list[Node]]] = []
    """Each with the list that its `end` returns to."""
    nodes, position, line, trims = template.body, 0, 1, False
    while True:
        start = text.find("{{", position)
        found = _ACTION.match(text, start) if start >= 0 else None
        between = text[position : start if start >= 0 else None]
        kept = between.lstrip() if trims else between
        first_line = line + between.count("\n", 0, len(between) - len(kept))
        nodes.append(Text(first_line, kept.rstrip() if found and found[1] else kept))
        line += between.count("\n")
        if not found:
            if start >= 0 or open_blocks:
                raise Unreadable(line if start >= 0 else open_blocks[-1][0].line, "this action is not closed")
            return template
        try:
            nodes = _take(_TOKEN.findall(found[2] or ""), line, nodes, open_blocks, template)
        except (IndexError, ValueError, RecursionError) as error:
            raise Unreadable(line, "this action is not understood") from error
        position, trims, line = found.end(), bool(found[3]), line + found[0].count("\n")


def _take(
    tokens: list[str], line: int, nodes: list[Node], open_blocks: list[tuple[Action, list[Node]]], template: Template
) -> list[Node]:
    """Adds one action, and returns the list that takes what follows it."""
    if not tokens:
        return nodes
    if tokens[0] == "end":
        return open_blocks.pop()[1]
    if tokens[0] == "else":
        block, outer = open_blocks[-1]
        if len(tokens) == 1:
            return block.otherwise
        block.otherwise.append(action := _action(tokens[1:], line))
        open_blocks[-1] = (action, outer)
        return action.body
    action = _action(tokens, line)
    if action.keyword in ("define", "block"):
        template.defines[json.loads(tokens[1])] = action.body
    if action.keyword != "define":
        nodes.append(action)
    if action.keyword not in _BLOCKS:
        return nodes
    if len(open_blocks) > _MAX_DEPTH:
        raise ValueError
    open_blocks.append((action, nodes))
    return action.body


def _action(tokens: list[str], line: int) -> Action:
    action = Action(line, tokens[0] if tokens[0] in (*_BLOCKS, "break", "continue") else "")
    tokens = tokens[bool(action.keyword) :]
    if action.keyword == "block" or tokens[:1] == ["template"]:
        name, *rest = tokens[not action.keyword :]
        tokens = ["include", name, "(", *(rest or ["nil"]), ")"]
    sign = next((index for index, token in enumerate(tokens[:4]) if token in (":=", "=")), None)
    if sign is not None:
        action.variables, action.declares = tuple(tokens[:sign:2]), tokens[sign] == ":="
        tokens = tokens[sign + 1 :]
    pending = tokens[::-1]
    action.pipeline = _pipeline(pending) if pending else []
    if pending:
        raise ValueError
    return action


def _pipeline(pending: list[str]) -> Pipeline:
    commands: Pipeline = [[]]
    while pending and not pending[-1].startswith(")"):
        token = pending.pop()
        if token == "|":
            commands.append([])
        elif token == "(":
            inner = _pipeline(pending)
            commands[-1].append(Access(inner, tuple(pending.pop().split(".")[1:])))
        else:
            commands[-1].append(_operand(token))
    if not all(commands):
        raise ValueError
    return commands


def _operand(token: str) -> Operand:
    if token[0] == "`":
        return Literal(token[1:-1])
    if token[0] == '"' or token in ("true", "false") or re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", token):
        return Literal(json.loads(token, strict=False))
    if token[0] in "$.":
        base, *fields = token.split(".")
        return Access(base, tuple(filter(None, fields)))
    return Literal(None) if token == "nil" else token
