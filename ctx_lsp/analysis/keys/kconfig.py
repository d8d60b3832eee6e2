"""The types, ranges and choices of Kconfig's options. They are read from the text on demand."""

import re
from itertools import chain
from typing import NamedTuple

from ctx_lsp.analysis.platforms.conditions import words_of
from ctx_lsp.analysis.platforms.kconfig import kconfig_entries
from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import files_of_format
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

_CONDITION = re.compile(
    r"""^[ \t]*+(?:-*+help-*+[ \t]*+\n(?:[ \t]*+\n)*+(?P<help>[ \t]++).*+(?:\n(?:(?P=help).*+|[ \t]*+$))*+
    | (?:depends[ ]on|select|imply|if)\b(?P<rest>[^\#\n]*+))""",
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
    """The line of the choice of which it is a member, or 0."""


@remembered
def options_in(snapshot: Snapshot, file: FileInfo) -> list[Option]:
    entries = kconfig_entries(file.path, snapshot.text(file.path))
    return [
        Option(
            each.name,
            each.type,
            [_bounds(clause.argument, each.type) for clause in each["range"]],
            each.member_of.line if each.member_of else 0,
        )
        for each in entries
        if each.keyword.endswith("config")
    ]


def _bounds(written: str, type: str) -> tuple[int, int] | None:
    if not (found := _RANGE.match(written)):
        return None
    low, high = (int(each, 16 if type == "hex" or "x" in each.lower() else 10) for each in found.groups())
    return low, high


def symbols_used_in(snapshot: Snapshot, file: FileInfo) -> list[Claim]:
    """Those that other options depend on or select."""
    text = snapshot.text(file.path)
    lines = LineIndex(text)
    conditions = (found for found in _CONDITION.finditer(text) if found["rest"])
    symbols = (symbol for found in conditions for symbol in _SYMBOL.finditer(text, *found.span("rest")))
    return [Claim(symbol[0], Form.READ, lines.span(*symbol.span())) for symbol in symbols]


@remembered
def kconfig_files(snapshot: Snapshot) -> list[FileInfo]:
    return files_of_format(snapshot, "kconfig")


@remembered
def symbols_at_work(snapshot: Snapshot, file: FileInfo) -> set[str]:
    """Those that count without any code: in a condition or a default, by selecting another, or in a choice."""
    found = set()
    for entry in kconfig_entries(file.path, snapshot.text(file.path)):
        if entry["select"] or entry["imply"] or entry.member_of:
            found.add(entry.name)
        for clause in chain.from_iterable(entry.clauses.values()):
            found.update(_SYMBOL.findall(clause.argument), words_of(clause.condition))
    return found
