"""The parts that the grammars' nodes have in common under different names."""

import re

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.model.languages import LANGUAGES


def _named_in_any_grammar(kind: str) -> frozenset[str]:
    return frozenset(name for language in LANGUAGES.values() for name in language.nodes.get(kind, ()))


_NAME_FIELDS = ("name", "left", "key", "declarator", "designator", "field", "pattern", "property")
_VALUE_FIELDS = ("value", "right", "default_value")
_WRAPPERS = _named_in_any_grammar("wrappers")
"""They add nothing to the expression inside."""
_TARGETS = _named_in_any_grammar("targets")
"""They hold a name with its type or its sigil."""
PAIRS = _named_in_any_grammar("pairs")
BINDINGS = PAIRS | _named_in_any_grammar("bindings")
CHAIN_LINKS = _named_in_any_grammar("chain_links")
"""The calls and members of `a.b().c()`."""
BRANCHES = _named_in_any_grammar("branches")
ANNOTATED = _named_in_any_grammar("annotated")
"""The declarations that a tag or an annotation may belong to."""
NULLS = _named_in_any_grammar("nulls")
_BOUNDARIES = ("block", "statement", "body", "program", "module", "unit", "source_file")
_TARGET = re.compile(rb"""^this\[(k[A-Z]\w+)\]$|(?:^|[^\w$])([A-Za-z_$][\w$]*)(?:\[\w*\])?$|^["'`]([^"'`\s]+)["'`]$""")
_RECEIVER_STEP = re.compile(r"[A-Za-z_]\w+")


def unwrap(node: Node) -> Node:
    while node.type in _WRAPPERS and node.named_child_count:
        if node.type == "expression_list" and node.named_child_count > 1:
            break
        node = node.named_children[-1 if node.type.endswith("argument") else 0]
    return node


def parts(binding: Node) -> tuple[Node, Node] | None:
    """The target and the value of anything that binds one to the other."""
    target = next(filter(None, map(binding.child_by_field_name, _NAME_FIELDS)), None)
    value = next(filter(None, map(binding.child_by_field_name, _VALUE_FIELDS)), None)
    if value is None and binding.type == "parameter" and (sign := binding.next_sibling) and sign.type == "=":
        value = sign.next_named_sibling  # Kotlin's default stands after its parameter.
    if target is None or value is None:
        children = [child for child in binding.named_children if child.type != "modifiers"]
        if len(children) < 2:
            return None
        target, value = target or children[0], value or children[-1]
    if target == value:
        return None
    return target.named_children[0] if target.type in _TARGETS and target.named_child_count else target, unwrap(value)


def name_in(code: CodeFile, target: Node) -> Range | None:
    """The last identifier of a target such as `cfg->limit` or `*name[]`, or the content of a quoted key."""
    start, end = target.byte_range
    match = _TARGET.search(code.source[start:end]) if end - start < 160 else None
    return (start + match.start(match.lastindex or 1), start + match.end(match.lastindex or 1)) if match else None


def receiver_of(code: CodeFile, target: Node, name: Range) -> list[str]:
    steps = _RECEIVER_STEP.findall(code.text((target.start_byte, name[0])))
    return [step for step in steps if step not in ("self", "this")][-2:]


def enclosing_binding(node: Node, steps: int = 5) -> Node | None:
    """The assignment, declaration or pair whose value `node` is part of."""
    parent = node.parent
    for _ in range(steps):
        if parent is None or parent.type in BINDINGS:
            return parent
        if parent.type.endswith(_BOUNDARIES):
            return None
        parent = parent.parent
    return None


def bound_name(code: CodeFile, node: Node) -> Range | None:
    """The name that the expression around `node` is given."""
    binding = enclosing_binding(node)
    found = parts(binding) if binding else None
    return name_in(code, found[0]) if found and found[0].end_byte <= node.start_byte else None


def labels_of(code: CodeFile, node: Node) -> list[str]:
    """The names that lead to `node` through nested literals, outermost first."""
    labels: list[str] = []
    while len(labels) < 6 and (binding := enclosing_binding(node)):
        if (found := parts(binding)) and (name := name_in(code, found[0])):
            labels.append(code.text(name))
        node = binding
    return labels[::-1]


def string_content(code: CodeFile, node: Node) -> Range | None:
    start, end = node.byte_range
    quote = code.source[start : start + 1]
    is_string = quote in b"\"'`" and end - start >= 2 and code.source.find(quote, start + 1, end) == end - 1
    return (start + 1, end - 1) if is_string else None
