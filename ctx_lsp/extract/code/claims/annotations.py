"""Keys and defaults in struct tags, annotations and attributes."""

import re

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.extract.code.claims.nodes import ANNOTATED, name_in
from ctx_lsp.extract.code.claims.vocabulary import KEY, is_key, speaks_of_settings
from ctx_lsp.model.facts import Form, Trait

_WORTH_A_LOOK = re.compile(rb"(?i)default|env|\$\{|mapstructure|koanf|yaml:|toml:|ini:|json:|option|config|rename")
_CONFIG_TAGS = (b'yaml:"', b'toml:"', b'mapstructure:"', b'koanf:"', b'ini:"')
_PLACEHOLDER = re.compile(rb"\\?\$\{([\w.-]+)(?::([^{}$]*))?\}")
_VALUE = rb"""("(?:[^"\\]|\\.)*"|(?:[^,()\]\s"]|\([^()]*\)| [*+] )+)"""
_DEFAULT = re.compile(rb"(?i)(?<![a-z_])(?<![a-z.] )(?:env-?)?default(?:_?value(?:_t)?)?\s*[:=(]\s*" + _VALUE)
_KEY = re.compile(
    rb"""(?:\b(?:env|envconfig|mapstructure|koanf|yaml|toml|ini|json|flag|long|names?|key|rename|value)\s*[:=]\s*\{?"""
    rb"""|(?:Option|Key|KeyName|Property)\((?:'\w',\s*)?)(?:"-\w",\s*)?"(?:--)?(""" + KEY.encode() + rb')[",]'
)


def read_annotations(code: CodeFile) -> None:
    sections = _section_types(code) if code.language == "go" else set()
    for node in code.nodes("claim.annotation"):
        start, end = node.byte_range
        if end - start < 2000 and _WORTH_A_LOOK.search(code.source, start, end):
            _annotation(code, node, sections)


def _section_types(code: CodeFile) -> set[str]:
    """Those that a config file's struct has as fields, at any depth: `Server` in `Config`."""
    if not any(tag in code.source for tag in _CONFIG_TAGS):
        return set()
    inside: dict[str, list[str]] = {}
    for node in code.nodes("claim.annotation"):
        type, owner = node.parent and node.parent.child_by_field_name("type"), code.owner(node.start_point[0] + 1)
        if type and owner and any(tag in code.source[node.start_byte : node.end_byte] for tag in _CONFIG_TAGS):
            inside.setdefault(owner.name, []).append(code.text(type).lstrip("*"))
    found = [name for name in inside if speaks_of_settings(name)]
    for name in found:  # It grows meanwhile.
        found += [each for each in inside[name] if each in inside and each not in found]
    return set(found)


def _annotation(code: CodeFile, node: Node, sections: set[str]) -> None:
    if placeholder := _PLACEHOLDER.search(code.source, *node.byte_range):
        code.add(Form.READ, placeholder.span(1), _as_value(code, placeholder.span(2)) if placeholder[2] else None)
        return
    field = _annotated_name(code, node)
    keys = [match.span(1) for match in _KEY.finditer(code.source, *node.byte_range)]
    keys = [key for key in keys if is_key(code.text(key))]
    default = _DEFAULT.search(code.source, *node.byte_range)
    if default and re.search(r"Request|Query|Param\b|Column|Schema|Header", code.text(node).partition("(")[0]):
        return
    value = default.span(1) if default else None
    if value and code.text(node).startswith("#[serde"):
        value = (value[0] + 1, value[1] - 1)  # The name of the function that gives the default.
    owner = code.owner(node.start_point[0] + 1)
    is_in_settings = owner is not None and (owner.name in sections or speaks_of_settings(owner.name))
    is_about_settings = is_in_settings or b"env" in code.source[node.start_byte : node.end_byte]
    if keys and (value or is_about_settings):
        names = dict.fromkeys(code.text(name) for name in [*keys, *([field] if field else [])])
        claim = code.add(Form.READ, keys[0], value, aliases=list(names)[1:], traits=Trait.FLAG)
        if field:
            code.keys_of_variable.setdefault(code.text(field), []).append(claim)
    elif field and value:
        code.add(Form.INITIAL, field, value, traits=Trait.GUARDED)


def _as_value(code: CodeFile, where: Range) -> Range | None:
    """Not one with escapes, spaces or an expression, which the string around it would give another meaning."""
    return where if re.fullmatch(r"[\w./:-]+", code.text(where)) else None


def _annotated_name(code: CodeFile, node: Node) -> Range | None:
    declaration = _after_prefixes(node) if code.language == "rust" else node
    while declaration and declaration.type not in ANNOTATED:
        declaration = None if code.language == "rust" else declaration.parent
    declarator = declaration and (declaration.child_by_field_name("declarator") or declaration)
    name = declarator.child_by_field_name("name") if declarator else None
    return name_in(code, name) if name else None


def _after_prefixes(attribute: Node) -> Node | None:
    """What follows Rust's attributes and comments. `next_named_sibling` would pass all earlier ones at each step."""
    cursor = (attribute.parent or attribute).walk()
    cursor.goto_first_child_for_byte(attribute.start_byte)
    while cursor.goto_next_sibling():
        node = cursor.node
        if node and node.is_named and "attribute" not in node.type and "comment" not in node.type:
            return node
    return None
