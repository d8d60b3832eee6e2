"""The name and kind inside a C or C++ declarator, such as `*(*handlers[4])(int)`."""

from tree_sitter import Node

from ctx_lsp.extract.code.parsing import Parsed
from ctx_lsp.model.facts import Kind

TYPEDEF, PROTOTYPE = "typedef", "prototype"
_WRAPPERS = frozenset(
    f"{shape}_declarator"
    for shape in ("init", "pointer", "reference", "array", "function", "parenthesized", "attributed")
)
_NAMES = frozenset(
    {
        "identifier",
        "field_identifier",
        "type_identifier",
        "primitive_type",
        "qualified_identifier",
        "template_function",
        "destructor_name",
        "operator_name",
    }
)


def read_declarator(parsed: Parsed, declaration: Node, declarator: Node) -> tuple[str, Node] | None:
    """The role and the name. None where the grammar took something else for a declaration."""
    name, innermost = declarator, None
    while name.type in _WRAPPERS:
        if name.type not in ("parenthesized_declarator", "attributed_declarator"):
            innermost = name
        inner = name.child_by_field_name("declarator") or _first_inner(name)
        if inner is None:
            return None
        name = inner
    if name.type not in _NAMES:
        return None
    if declaration.type == "type_definition":
        return TYPEDEF, name
    if innermost is not None and innermost.type == "function_declarator":
        return _function(declaration, innermost, name, parsed.text(name))
    if declaration.type == "function_definition":  # C reads `TEST(name) {` as a type and a name in parentheses.
        return (Kind.FUNCTION, name) if declarator.type == "parenthesized_declarator" else None
    has_value = declarator.type == "init_declarator" or declaration.child_by_field_name("default_value") is not None
    if has_value and any(child.type == "type_qualifier" and _is_const(child) for child in declaration.children):
        return Kind.CONSTANT, name
    return Kind.FIELD if declaration.type == "field_declaration" else Kind.VARIABLE, name


def _first_inner(wrapper: Node) -> Node | None:
    return next((child for child in wrapper.named_children if child.type in _WRAPPERS or child.type in _NAMES), None)


def _is_const(qualifier: Node) -> bool:
    return qualifier.children[0].type.startswith("const")


def _function(declaration: Node, declarator: Node, name: Node, written: str) -> tuple[str, Node] | None:
    is_macro_call = written.isupper() and len(written) > 2 and declaration.child_by_field_name("type") is None
    if declaration.type != "function_definition":
        return None if is_macro_call else (PROTOTYPE, name)
    arguments = declarator.child_by_field_name("parameters") if is_macro_call else None
    last = arguments.named_children[-1] if arguments and arguments.named_children else None
    # `TEST(Suite, Name) {` and `ISR(TIMER_vect) {` are known by their last argument.
    return Kind.FUNCTION, last if last and last.named_child_count == 1 else name
