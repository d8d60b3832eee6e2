"""Keys and defaults in struct tags, annotations and attributes."""

import re

from tree_sitter import Node

from ctx_lsp.extract.code.claims.nodes import ANNOTATED, name_in
from ctx_lsp.extract.code.claims.sheet import Range, Sheet
from ctx_lsp.extract.code.claims.vocabulary import KEY, is_key, speaks_of_settings
from ctx_lsp.model.facts import Form, Trait

_WORTH_A_LOOK = re.compile(rb"(?i)default|env|\$\{|mapstructure|koanf|yaml:|toml:|ini:|json:|option|config|rename")
_PLACEHOLDER = re.compile(rb"\\?\$\{([\w.-]+)(?::([^{}$]*))?\}")
_VALUE = rb"""("(?:[^"\\]|\\.)*"|(?:[^,()\]\s"]|\([^()]*\)| [*+] )+)"""
_DEFAULT = re.compile(rb"(?i)(?<![a-z_])(?:env-?)?default(?:_?value(?:_t)?)?\s*[:=(]\s*" + _VALUE)
_KEY = re.compile(
    rb"""(?:\b(?:env|envconfig|mapstructure|koanf|yaml|toml|ini|json|flag|long|names?|key|rename|value)\s*[:=]\s*\{?"""
    rb"""|(?:Option|Key|KeyName|Property)\((?:'\w',\s*)?)(?:"-\w",\s*)?"(?:--)?(""" + KEY.encode() + rb')[",]'
)


def read_annotations(sheet: Sheet) -> None:
    for node in sheet.nodes("claim.annotation"):
        start, end = node.byte_range
        if end - start < 2000 and _WORTH_A_LOOK.search(sheet.source, start, end):
            _annotation(sheet, node)


def _annotation(sheet: Sheet, node: Node) -> None:
    if placeholder := _PLACEHOLDER.search(sheet.source, *node.byte_range):
        sheet.add(Form.READ, placeholder.span(1), _as_value(sheet, placeholder.span(2)) if placeholder[2] else None)
        return
    field = _annotated_name(sheet, node)
    keys = [match.span(1) for match in _KEY.finditer(sheet.source, *node.byte_range)]
    keys = [key for key in keys if is_key(sheet.text(key))]
    default = _DEFAULT.search(sheet.source, *node.byte_range)
    if default and re.search(r"Request|Query|Param\b|Column|Schema|Header", sheet.text(node).partition("(")[0]):
        return
    value = default.span(1) if default else None
    if value and sheet.text(node).startswith("#[serde"):
        value = (value[0] + 1, value[1] - 1)  # The name of the function that gives the default.
    owner = sheet.owner(node.start_point[0] + 1)
    is_about_settings = b"env" in sheet.source[node.start_byte : node.end_byte] or speaks_of_settings(
        owner.name if owner else ""
    )
    if keys and (value or is_about_settings):
        names = dict.fromkeys(sheet.text(name) for name in [*keys, *([field] if field else [])])
        claim = sheet.add(Form.READ, keys[0], value, aliases=list(names)[1:], traits=Trait.FLAG)
        if field:
            sheet.keys_of_variable.setdefault(sheet.text(field), []).append(claim)
    elif field and value:
        sheet.add(Form.INITIAL, field, value, traits=Trait.GUARDED)


def _as_value(sheet: Sheet, where: Range) -> Range | None:
    """A default inside a placeholder has no quotes of its own, so only what reads alike as code is kept."""
    return where if re.fullmatch(r"-?\d[\w.]*|true|false|[\w./:-]+", sheet.text(where)) else None


def _annotated_name(sheet: Sheet, node: Node) -> Range | None:
    declaration = _after_prefixes(node) if sheet.language == "rust" else node
    while declaration and declaration.type not in ANNOTATED:
        declaration = None if sheet.language == "rust" else declaration.parent
    declarator = declaration and (declaration.child_by_field_name("declarator") or declaration)
    name = declarator.child_by_field_name("name") if declarator else None
    return name_in(sheet, name) if name else None


def _after_prefixes(attribute: Node) -> Node | None:
    """What follows Rust's attributes and comments. `next_named_sibling` would pass all earlier ones at each step."""
    cursor = (attribute.parent or attribute).walk()
    cursor.goto_first_child_for_byte(attribute.start_byte)
    while cursor.goto_next_sibling():
        node = cursor.node
        if node and node.is_named and "attribute" not in node.type and "comment" not in node.type:
            return node
    return None
