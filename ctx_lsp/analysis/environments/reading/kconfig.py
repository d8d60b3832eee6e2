"""The options of Kconfig files, each with the conditions around it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.environments.layers import Layer, layer_of
from ctx_lsp.analysis.environments.reading.conditions import Condition, parse_condition
from ctx_lsp.model.environments import Source

_STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_CODE = re.compile(rf"(?:{_STRING}|[^#])*+")
_ARGUMENTS = re.compile(rf"((?:{_STRING}|(?!\bif\b).)*+)(?:if\b(.*))?")
_TYPES = ("bool", "tristate", "int", "hex", "string")
_ASSIGNMENT = re.compile(r"""(CONFIG_\w+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))|# (CONFIG_\w+) is not set""")


class Clause(NamedTuple):
    """A property, or a condition alone."""

    argument: str
    condition: Condition
    path: str
    line: int


@dataclass(eq=False)
class Entry:
    """An option, a choice, a menu, an `if`, or a `source`."""

    keyword: str
    name: str
    path: str
    line: int
    parent: "Entry | None"
    type: str = ""
    clauses: dict[str, list[Clause]] = field(default_factory=dict)
    """By keyword: `prompt`, `default`, `depends`, `visible`, `select`, `imply`, `range` and `optional`."""

    def __getitem__(self, keyword: str) -> list[Clause]:
        return self.clauses.get(keyword, [])

    def add(self, keyword: str, rest: str, line: int) -> None:
        found = _ARGUMENTS.match(rest)
        argument, condition = (found[1].strip(), found[2] or "y") if found else ("", "?")
        self.clauses.setdefault(keyword, []).append(Clause(argument, parse_condition(condition), self.path, line))


@lru_cache(maxsize=1024)
def kconfig_entries(path: str, text: str) -> list[Entry]:
    entries: list[Entry] = []
    block: Entry | None = None
    current: Entry | None = None
    lines = text.expandtabs().split("\n")
    number = 0
    while number < len(lines):
        line, first = lines[number], number + 1
        number += 1
        while line.endswith("\\") and number < len(lines):
            line, number = line[:-1] + lines[number], number + 1
        code = _CODE.match(line)
        keyword, rest = re.split(r"(?<=[\w-])(?![\w-])|$", code[0].strip() if code else "", maxsplit=1)
        rest = rest.strip()
        if keyword in ("config", "menuconfig", "configdefault", "choice", "menu", "if", "comment") or keyword.endswith(
            "source"
        ):
            current = Entry(keyword, rest.strip("\"'"), path, first, block)
            entries.append(current)
            if keyword == "if":
                current.add("depends", f"if {rest}", first)
            block = current if keyword in ("choice", "menu", "if") else block
        elif keyword in ("endchoice", "endmenu", "endif"):
            block, current = block.parent if block else None, None
        elif keyword.strip("-") == "help":
            number = _after_help(lines, number)
        elif current and keyword:
            _add_property(current, keyword, rest, first)
    return entries


def _add_property(entry: Entry, keyword: str, rest: str, line: int) -> None:
    if keyword.removeprefix("def_") in _TYPES:
        entry.type = keyword.removeprefix("def_")
        if rest:
            entry.add("default" if keyword.startswith("def_") else "prompt", rest, line)
    elif keyword == "depends":
        entry.add(keyword, "if" + rest.removeprefix("on"), line)
    elif keyword == "option" and rest.startswith("env"):
        entry.add("default", "$(env)", line)
    else:
        entry.add(keyword, rest, line)


def _after_help(lines: list[str], number: int) -> int:
    indent = 0
    for index in range(number, len(lines)):
        if text := lines[index].lstrip():
            width = len(lines[index]) - len(text)
            if width < max(indent, 1):
                return index
            indent = indent or width
    return len(lines)


@lru_cache(maxsize=1024)
def assignments(kind: str, path: str, text: str) -> Layer:
    sources = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _ASSIGNMENT.match(line):
            value = "n" if found[4] else found[3] if found[2] is None else re.sub(r"\\(.)", r"\1", found[2])
            sources.append(Source(found[1] or found[4], value, path, number, layer=kind))
    return layer_of(kind, sources, lambda name: name.removeprefix("CONFIG_"))
