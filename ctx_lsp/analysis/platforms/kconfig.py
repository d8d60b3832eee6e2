"""The options of Kconfig files, each with the conditions around it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.platforms.conditions import Condition, parse_condition

_STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_CODE = re.compile(rf"(?:{_STRING}|[^#])*+")
_ARGUMENTS = re.compile(rf"((?:{_STRING}|(?!\bif\b).)*+)(?:if\b(.*))?")
_TYPES = ("bool", "tristate", "int", "hex", "string")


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
    choice: "Entry | None" = None
    """That around it in its own file."""
    is_suboption: bool = False
    """It needs the option before it, so Kconfig files it under that one. It is then no member of their choice."""

    @property
    def member_of(self) -> "Entry | None":
        return None if self.is_suboption else self.choice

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
            current.choice = block if block and block.keyword == "choice" else block and block.choice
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
    _mark_suboptions([each for each in entries if each.choice])
    return entries


def _mark_suboptions(in_choices: list[Entry]) -> None:
    above: list[Entry] = []
    for entry in in_choices:
        needed = {name for each in (*entry["depends"], *entry["prompt"]) for name in _needed_by(each.condition)}
        while above and (above[-1].choice is not entry.choice or above[-1].name not in needed):
            above.pop()
        entry.is_suboption = bool(above) or bool(entry.parent and entry.parent.is_suboption)
        above.append(entry)


def _needed_by(condition: Condition) -> list[str]:
    if isinstance(condition, str):
        return [condition]
    sign, *operands = condition
    if sign == "&&":
        return [name for each in operands for name in _needed_by(each)]
    return operands[:1] if (sign, operands[-1]) in (("=", "y"), ("=", "m"), ("!=", "n")) else []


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
