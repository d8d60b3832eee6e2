"""The types, ranges and choices of Kconfig's options. They are read from the text on demand."""

import re
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import files_of_format
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

_STATEMENT = re.compile(
    r"""^(?P<indent>[ \t]*+)(?:-*+help-*+[ \t]*+\n(?:[ \t]*+\n)*+(?P<help>[ \t]++).*+(?:\n(?:(?P=help).*+|[ \t]*+$))*+
    | (?P<keyword>(?:menu)?config|(?:end)?choice|(?:def_)?(?:bool|tristate|int|hex|string)|range
      |depends[ ]on|select|imply|if|default|visible|prompt)\b
      [ \t]*+(?P<rest>[^\#\n]*+))""",
    re.VERBOSE | re.MULTILINE,
)
_SYMBOL = re.compile(r'(?<![\w"$(])[A-Z][A-Z\d_]++(?![\w")]*")')
_RANGE = re.compile(r"(-?(?:0[xX][\da-fA-F]+|\d{1,30}))\s+(-?(?:0[xX][\da-fA-F]+|\d{1,30}))(?!\S)")


class Option(NamedTuple):
    name: str
    type: str
    ranges: list[tuple[int, int] | None]
    """None for one that another symbol gives."""
    choice: int
    """Where the choice starts of which it is a member, or 0."""


def options_in(snapshot: Snapshot, file: FileInfo) -> list[Option]:
    return _options(snapshot.text(file.path))


@lru_cache(maxsize=32)
def _options(text: str) -> list[Option]:
    options: list[Option] = []
    choice, is_in_option = 0, False
    for found in _STATEMENT.finditer(text):
        keyword, rest = found["keyword"] or "", found["rest"]
        if keyword.endswith("config"):
            options.append(Option(rest.strip(), "", [], choice))
            is_in_option = True
        elif keyword.endswith("choice"):
            choice, is_in_option = found.end() if keyword == "choice" else 0, False
        elif keyword == "range" and is_in_option:
            base = 16 if options[-1].type == "hex" else 10
            bounds = _RANGE.match(rest)
            low, high = (
                (int(each, 16 if "x" in each.lower() else base) for each in bounds.groups()) if bounds else (0, 0)
            )
            options[-1].ranges.append((low, high) if bounds else None)
        elif keyword.endswith(("bool", "tristate", "int", "hex", "string")) and is_in_option:
            options[-1] = options[-1]._replace(type=keyword.removeprefix("def_"))
    return options


def symbols_used_in(snapshot: Snapshot, file: FileInfo) -> list[Claim]:
    """Those that other options depend on or select."""
    text = snapshot.text(file.path)
    lines = LineIndex(text)
    conditions = (
        found for found in _STATEMENT.finditer(text) if found["keyword"] in ("depends on", "select", "imply", "if")
    )
    symbols = (symbol for found in conditions for symbol in _SYMBOL.finditer(text, *found.span("rest")))
    return [Claim(symbol[0], Form.READ, lines.span(*symbol.span())) for symbol in symbols]


@remembered
def kconfig_files(snapshot: Snapshot) -> list[FileInfo]:
    return files_of_format(snapshot, "kconfig")


@remembered
def symbols_at_work(snapshot: Snapshot, file: FileInfo) -> set[str]:
    """Those that count without any code: in a condition or a default, by selecting another, or in a choice."""
    text, option = snapshot.text(file.path), ""
    found = {each.name for each in _options(text) if each.choice}
    for statement in _STATEMENT.finditer(text):
        if (statement["keyword"] or "").endswith("config"):
            option = statement["rest"].strip()
        elif statement["keyword"]:
            found.update(_SYMBOL.findall(statement["rest"]), [option] * (statement["keyword"] in ("select", "imply")))
    return found
