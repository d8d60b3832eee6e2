"""Records that stand for one setting: name and value pairs, schema entries, and values with a unit."""

import re

from ctx_lsp.extract.config.tree import Alternative, Node, Style, Token, quoted, unquoted
from ctx_lsp.model.facts import Form

_NAME = ("name", "key", "param-name", "paramname", "env-entry-name", "short-name", "propertyname", "parameterkey")
_VALUE = ("value", "val", "param-value", "paramvalue", "env-entry-value", "propertyvalue", "parametervalue")
_DEFAULT = ("default", "default_value", "defaultvalue", "default-value")
_DESCRIPTION = ("description", "markdowndescription", "desc", "doc", "help", "comment", "documentation", "summary")
_UNIT = ("unit", "units")
_BOUNDS = ("min", "max", "minimum", "maximum", "min_value", "max_value", "minvalue", "maxvalue")
_SCHEMA_SIGNS = frozenset({*_DESCRIPTION, *_BOUNDS, "type", "required", "enum", "title", "choices", "env", "format"})
_SCHEMA_PARENTS = frozenset({"properties", "inputs", "parameters", "params", "options", "arguments", "variables"})
_SCHEMA_PLUMBING = frozenset({"properties", "definitions", "$defs", "patternProperties", "schema"})
_ASSIGNMENT_LISTS = frozenset({"environment", "env", "args", "build-args", "literals", "sysctls"})
_ASSIGNMENT = re.compile(r"([A-Za-z_][\w.-]*+)=")
_BETWEEN_ITEMS = re.compile(r"[ \t,]++")
NUMBER_OR_BOOLEAN = re.compile(r"-?\d[\w.]*|true|false", re.IGNORECASE)
_KEY_LIKE = re.compile(r"[^\s{}•]{1,200}+(?: [^\s{}•]{1,40}+){0,3}")


def reshape(node: Node, parent: Node) -> None:
    """Rewrites `node`, which has children, so that its name and value are those of the setting it stands for."""
    if node.is_list:
        _reshape_list(node)
        return
    fields = {child.name.text.lower(): child for child in node.children if child.form is node.form}
    if node.style is Style.ELEMENT and _is_repetition(node):
        _join(node)
    elif not _as_declaration(node, parent, fields) and not _as_pair(node, fields):
        _as_parent(node, fields)


def _reshape_list(node: Node) -> None:
    items = [item for item in node.children if item.form is node.form]
    if node.name.text.lower() in _ASSIGNMENT_LISTS and any([_split_assignment(item) for item in items]):  # noqa: C419
        node.value = None
        return
    for item in items:
        if item.is_list and item.children:
            _reshape_list(item)
    if (
        items
        and all(item.value for item in items)
        and not any(each.children or each.name.text for each in node.children)
    ):
        node.children = items
        _join(node)


def _split_assignment(item: Node) -> bool:
    if item.value is None or not (key := _ASSIGNMENT.match((written := unquoted(item.value)).text)):
        return False
    item.name = Token(key[1], written.start, written.start + key.end(1))
    value = written.text[key.end() :]
    has_escapes = item.value.text[0] == '"' and "\\" in value
    item.value = Token(f'"{value}"' if has_escapes else value, written.start + key.end(), written.end)
    item.style, item.is_pair = Style.KEY, True
    return True


def _is_repetition(node: Node) -> bool:
    """`<hosts><host>a</host><host>b</host></hosts>`"""
    tag = node.children[0].name.text
    return len(node.children) > 1 and all(
        child.name.text == tag and child.value and not child.children and child.form is node.form
        for child in node.children
    )


def _join(node: Node) -> None:
    values = [item.value for item in node.children if item.value]
    if node.value is None or not _spells(node.value.text, values):
        start, end = (
            node.value[1:] if node.value else (min(value.start for value in values), max(value.end for value in values))
        )
        items = [_as_item(item.value.text, item.style) for item in node.children if item.value]
        node.value = Token(f"[{', '.join(items)}]", start, end)
    node.children = []


def _spells(written: str, items: list[Token]) -> bool:
    """Whether a list in brackets is only its items, without line breaks, comments or aliases."""
    rest = _BETWEEN_ITEMS.sub("", written[1:-1])
    return rest == _BETWEEN_ITEMS.sub("", "".join([item.text for item in items]))


def _as_item(text: str, style: Style) -> str:
    """A comma in an item must not pass for one between items."""
    if "," not in text or text[0] in "\"'`[{" or style is Style.LINE:
        return text
    return f'"{text}"' if style is Style.ELEMENT else quoted(text)


def _first(fields: dict[str, Node], names: tuple[str, ...]) -> Node | None:
    for name in names:
        if name in fields:
            return fields[name]
    return None


def _text_of(fields: dict[str, Node], names: tuple[str, ...]) -> Token | None:
    field = _first(fields, names)
    return unquoted(field.value) if field and field.value else None


def _own_name(node: Node, fields: dict[str, Node]) -> Token | None:
    """Only a list item or an element takes its name from a field; a key already has one."""
    name = None if node.style is Style.KEY else _text_of(fields, _NAME)
    return name if name and _KEY_LIKE.fullmatch(name.text) else None


def _as_declaration(node: Node, parent: Node, fields: dict[str, Node]) -> bool:
    default = _first(fields, _DEFAULT)
    name = _own_name(node, fields)
    schema = fields.get("schema")
    if default is None and schema:  # An OpenAPI parameter keeps its default one level down.
        fields = {child.name.text.lower(): child for child in schema.children} | fields
        default = _first(fields, _DEFAULT)
    if default is None:
        is_leaf = "type" in fields and "properties" not in fields and "items" not in fields
        if not (is_leaf and parent.name.text == "properties" and node.style is Style.KEY):
            return False
    elif (default.children and not default.is_list) or "properties" in fields or not (name or node.name.text):
        return False
    elif node.style is Style.ELEMENT:
        if any(child.children for child in node.children if child.name.text.lower() not in _SCHEMA_SIGNS):
            return False
        if not name and default.style is not Style.ATTRIBUTE:
            return False
    elif not name and _SCHEMA_SIGNS.isdisjoint(fields) and parent.name.text.lower() not in _SCHEMA_PARENTS:
        return False
    if default and default.is_list:
        _reshape_list(default)
    text, configured = node.value, _first(fields, _VALUE)
    _collapse(node, name, default.value if default else None, fields)
    if text and node.style is Style.ELEMENT and " " in text.text:
        node.description = node.description or text
    elif node.form is Form.ENTRY and (live := configured.value if configured else text):
        node.alternatives += (Alternative(Form.ENTRY, live),)
    if node.form is Form.ENTRY:
        node.form = Form.DECLARED
    return True


def _as_pair(node: Node, fields: dict[str, Node]) -> bool:
    name, field = _own_name(node, fields), _first(fields, _VALUE)
    if field and field.children:
        if not field.is_list:
            return False
        _reshape_list(field)
    if field is None and node.value is None:
        is_valueless = len(fields) == 2 and _first(fields, _DESCRIPTION) and node.name.text == "property"
        if not (name and (is_valueless or "valuefrom" in fields)):
            return False
    elif not name:
        others = fields.keys() - {*_VALUE, *_UNIT, *_DESCRIPTION, *_BOUNDS, "type"}
        if others or not fields or not node.name.text:
            if node.value and (unit := _text_of(fields, _UNIT)):
                node.unit = unit.text
            return False
    elif any(child.children and child.name.text.lower() not in _SCHEMA_SIGNS for child in node.children):
        return False
    if name and (source := fields.get("valuefrom")):  # Kubernetes takes the value from a key of a ConfigMap.
        keys = [unquoted(each.value).text for each in source.descendants() if each.name.text == "key" and each.value]
        node.aliases = tuple(key for key in keys if key != name.text and "{" not in key)
    _collapse(node, name, field.value if field else node.value, fields)
    # XML also repeats a name to list several texts under it.
    is_single = node.style is not Style.ELEMENT or bool(node.value and NUMBER_OR_BOOLEAN.fullmatch(node.value.text))
    node.is_pair = bool(name) and is_single and fields.keys() <= {*_NAME, *_VALUE, *_DESCRIPTION}
    return True


def _collapse(node: Node, name: Token | None, value: Token | None, fields: dict[str, Node]) -> None:
    node.name, node.value, node.children = name or node.name, value, []
    node.description = _text_of(fields, _DESCRIPTION) or _text_of(fields, ("title",))
    if unit := _text_of(fields, _UNIT):
        node.unit = unit.text
    bounds = [fields[bound].value for bound in _BOUNDS if bound in fields]
    node.alternatives = tuple([Alternative(Form.BOUND, bound) for bound in bounds if bound])


def _as_parent(node: Node, fields: dict[str, Node]) -> None:
    if node.style is Style.KEY and node.steps is None and node.name.text in _SCHEMA_PLUMBING:
        node.steps = ()
    elif node.style in (Style.ITEM, Style.ELEMENT) and node.value is None:
        label = _text_of(fields, ("name", "id", "short-name"))
        if label and 0 < len(label.text) <= 80 and "\n" not in label.text:
            node.steps = (node.name.text, label.text) if node.name.text else (label.text,)
            node.name = label
    # `<timeouts unit="ms">` gives its unit to the keys inside it.
    if (unit := _first(fields, _UNIT)) and unit.value and unit.style is Style.ATTRIBUTE:
        for child in node.children:
            child.unit = child.unit or unit.value.text
        node.children.remove(unit)
