"""Turns the query's matches into a flat list of definitions.

A pattern captures the `name`, and the whole definition under its `Kind` or one of these:

- `declarator`: a C declaration, whose name and kind lie inside the declarator that was captured as the name
- `extension`: a block that adds members to a type defined elsewhere
- `instance_field`: an assignment that defines a field when it stands in a constructor
- `test_case`: a test that is named by a string
- `ignored`: what a later pattern would wrongly take for a definition

`owner` captures the type or object that a function is attached to. The first pattern that finds a name wins.
"""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ctx_lsp.extract.code.declarators import read_declarator
from ctx_lsp.extract.code.parsing import Match, Parsed
from ctx_lsp.model.facts import Kind

EXTENSION, INSTANCE_FIELD, TEST_CASE = "extension", "instance_field", "test_case"
_ROLES = frozenset({*Kind, EXTENSION, INSTANCE_FIELD, TEST_CASE, "declarator", "ignored"})
_NOT_AN_OWNER = re.compile(
    r"^(?:module\.)?exports\b\.?|\.prototype$|^[*&(\s]+(?:(?:mut|dyn|'\w+)\s+)*|\s*[<\[(){].*", re.S
)
_MAX_NAME_LENGTH = 200


@dataclass(slots=True)
class Definition:
    role: str
    name: str
    owner: str
    start: tuple[int, int]
    end: tuple[int, int]
    """Rows and byte columns from 0, as tree-sitter counts."""
    name_line: int
    name_column: int


def find_definitions(parsed: Parsed) -> list[Definition]:
    by_name: dict[int, tuple[int, Match]] = {}
    for entry in parsed.definitions:
        offset = entry[1]["name"][0].start_byte
        if offset not in by_name or entry[0] < by_name[offset][0]:
            by_name[offset] = entry
    found = (_definition(parsed, match) for _, match in by_name.values())
    return [definition for definition in found if definition]


def _definition(parsed: Parsed, match: Match) -> Definition | None:
    (role,) = _ROLES.intersection(match)
    if role == "ignored":
        return None
    whole, name_node = match[role][0], match["name"][0]
    owner = _plain_owner(parsed.text(match["owner"][0])) if "owner" in match else ""
    if role == "declarator":
        declared = read_declarator(parsed, whole, name_node)
        if declared is None:
            return None
        role, name_node = declared
    name_node, scopes = _unqualified(name_node)
    name = parsed.text(name_node)
    if role == EXTENSION:
        name = _plain_owner(name)
    elif not name.isidentifier():
        name = " ".join(name.strip("\"'`").split())[:_MAX_NAME_LENGTH]
    if not name or name == "_":
        return None
    if scopes:
        owner = ".".join(_plain_owner(parsed.text(scope)) for scope in scopes)
    line, column = parsed.position(name_node.start_byte, name_node.start_point)
    is_quoted = parsed.source[name_node.start_byte] in b"\"'`"
    return Definition(role, name, owner, whole.start_point, whole.end_point, line, column + is_quoted)


def _unqualified(name: Node) -> tuple[Node, list[Node]]:
    """The last step of `Port::open` or `Buffer<T>`, and the steps before it."""
    scopes = []
    while name.type in ("qualified_identifier", "template_type", "template_function"):
        inner = name.child_by_field_name("name")
        if inner is None:
            break
        if scope := name.child_by_field_name("scope"):
            scopes.append(scope)
        name = inner
    return name, scopes


def _plain_owner(written: str) -> str:
    return (
        written
        if written.isidentifier() and written != "exports"
        else _NOT_AN_OWNER.sub("", written).replace("::", ".")
    )
