"""Nests definitions into regions: qualified names, leading comments, and no local variables."""

import re
from typing import NamedTuple

from ctx_lsp.extract.code.declarators import PROTOTYPE, TYPEDEF
from ctx_lsp.extract.code.definitions import EXTENSION, INSTANCE_FIELD, TEST_CASE, Definition
from ctx_lsp.extract.code.parsing import Parsed
from ctx_lsp.model.facts import ContextType, Kind, Region

_KINDS = {kind.value: kind for kind in Kind} | {
    PROTOTYPE: Kind.FUNCTION,
    TEST_CASE: Kind.FUNCTION,
    TYPEDEF: Kind.TYPE,
    EXTENSION: Kind.TYPE,
    INSTANCE_FIELD: Kind.FIELD,
}
_CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD})
_VALUES = frozenset({Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD})
_CONSTRUCTORS = frozenset({"__init__", "__post_init__", "constructor"})
_PYTHON_ENUM = re.compile(r"\(.*(?:Enum|Flag)\)")


class _Open(NamedTuple):
    """A definition around the one at hand."""

    definition: Definition
    kind: Kind
    qualified_name: str
    is_test: bool


def nest(parsed: Parsed, definitions: list[Definition]) -> list[Region]:
    leads = _leads(parsed)
    test_marks = {node.start_point[0] for node in parsed.captures.get("test_mark", ())}
    regions: list[Region] = []
    prototypes: set[int] = set()
    values: set[str] = set()
    around: list[_Open] = []
    free_row = 0
    for definition in sorted(definitions, key=lambda each: (each.start, -each.end[0], -each.end[1], each.name_column)):
        while around and not _holds(around[-1].definition, definition):
            free_row = max(free_row, _last_row(around.pop().definition) + 1)
        placed = _place(parsed, definition, around)
        if placed is None or (placed[0] in _VALUES and placed[1] in values):
            continue
        kind, qualified_name = placed
        if kind in _VALUES:
            values.add(qualified_name)
        row = definition.start[0]
        while row > free_row and row - 1 in leads:
            row = max(leads[row - 1], free_row)
        is_test = (
            definition.role == TEST_CASE
            or (bool(around) and around[-1].is_test)
            or (bool(test_marks) and not test_marks.isdisjoint(range(row, definition.name_line)))
        )
        around.append(_Open(definition, kind, qualified_name, is_test))
        free_row = max(free_row, definition.start[0] + 1)
        if definition.role == PROTOTYPE:
            prototypes.add(len(regions))
        if definition.role != EXTENSION:
            place = (row + 1, _last_row(definition) + 1, definition.name_line, definition.name_column)
            regions.append(Region(kind, definition.name, qualified_name, *place, ContextType.TEST if is_test else ""))
    return _without_repeated(regions, prototypes) if prototypes else regions


def _holds(outer: Definition, inner: Definition) -> bool:
    """The names of one declaration, as in `int a, b;`, have the same extent and are siblings."""
    return inner.start < outer.end and inner.start != outer.start


def _last_row(definition: Definition) -> int:
    row, column = definition.end
    return max(row - (column == 0), definition.name_line - 1)


def _place(parsed: Parsed, definition: Definition, around: list[_Open]) -> tuple[Kind, str] | None:
    """The kind and the qualified name. None for what is local to a function or a value."""
    role, name, kind = definition.role, definition.name, _KINDS[definition.role]
    if kind is Kind.MACRO:
        return kind, name
    if role == INSTANCE_FIELD:
        is_own = (
            len(around) > 1 and around[-1].definition.name in _CONSTRUCTORS and definition.owner in ("self", "this", "")
        )
        return (kind, f"{around[-2].qualified_name}.{name}") if is_own else None
    parent = around[-1] if around else None
    if parent and kind is Kind.TYPE and (parent.definition.role == TYPEDEF or parent.kind in _VALUES):
        parent = around[-2] if len(around) > 1 else None
    if parent is None:
        if kind is Kind.FIELD:
            return None
    elif parent.kind in _CALLABLES:
        if kind in _VALUES or role == PROTOTYPE or (kind in _CALLABLES and parsed.language in ("c", "cpp")):
            return None
    elif parent.kind in _VALUES:
        if kind is Kind.VARIABLE and parsed.language == "python":  # The second name of `a = b = 1`.
            return _place(parsed, definition, around[:-1])
        if kind is Kind.VARIABLE or kind is Kind.CONSTANT:
            return None
    elif parent.kind is Kind.TYPE:
        kind = _member_kind(parsed, kind, parent.definition)
    if kind is Kind.FUNCTION and definition.owner:
        kind = Kind.METHOD
    elif kind in _VALUES and name.isupper() and len(name) > 1 and not (kind is Kind.FIELD and parsed.language == "go"):
        kind = Kind.CONSTANT
    if definition.owner:
        name = f"{definition.owner}.{name}"
        parent = parent if parent and parent.kind not in _CALLABLES else None
    elif kind is Kind.MODULE:
        name = name.replace("::", ".")
    return kind, f"{parent.qualified_name}.{name}" if parent else name


def _member_kind(parsed: Parsed, kind: Kind, owner: Definition) -> Kind:
    if kind is Kind.VARIABLE:
        return Kind.ENUM_MEMBER if _PYTHON_ENUM.search(parsed.lines[owner.name_line - 1]) else Kind.FIELD
    return Kind.METHOD if kind is Kind.FUNCTION else kind


def _leads(parsed: Parsed) -> dict[int, int]:
    """The first row of each comment, decorator or attribute that starts a line, by its last row."""
    leads = {}
    source = parsed.source
    for node in parsed.captures.get("comment", ()):
        (first, column), (last, end_column) = node.start_point, node.end_point
        if not column or source[node.start_byte - column : node.start_byte].isspace():
            leads[max(first, last - (end_column == 0))] = first
    for node in parsed.captures.get("lead", ()):
        leads[node.end_point[0]] = node.start_point[0]
    if source.startswith(b"#!"):
        leads.pop(0, None)
    return leads


def _without_repeated(regions: list[Region], prototypes: set[int]) -> list[Region]:
    """A function that the file defines keeps its id, instead of losing it to a prototype further up."""
    defined = {
        region.qualified_name
        for index, region in enumerate(regions)
        if region.kind in _CALLABLES and index not in prototypes
    }
    return [
        region
        for index, region in enumerate(regions)
        if index not in prototypes or region.qualified_name not in defined
    ]
