"""Maps, struct literals and table rows that hold keys and their defaults."""

import re
from collections import Counter
from itertools import dropwhile, islice

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import MAX_NOTE_LENGTH, CodeFile, Range
from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.nodes import PAIRS, labels_of, name_in, parts, string_content, unwrap
from ctx_lsp.extract.code.claims.vocabulary import (
    CONSTRUCTORS,
    QUANTITY,
    is_key,
    is_telling_key,
    speaks_of_defaults,
    speaks_of_settings,
)
from ctx_lsp.extract.code.rows import tables_in
from ctx_lsp.extract.prose.names import is_compound
from ctx_lsp.model.facts import Form, Kind, Trait
from ctx_lsp.text.words import compact

_MAX_RECORD_BYTES = 100_000
_KEY_FIELDS = ("key", "name", "long", "flag", "option", "env", "envvar", "envvars", "sources")
_HELP_FIELDS = ("usage", "help", "description", "describe", "desc", "doc")
_DEFAULT_FIELD = re.compile(r"default(?:value|val)?|def(?:val|value)?|dflt|fallback")
_VALUE_FIELD = re.compile(r"(?!.*(?:min|max|type))\w*(?:value|val|duration|initial|list)")
_FIRST_KEY = re.compile(rb"""["'`](-{0,2}[A-Za-z][\w.:-]+)["'`]""")
_HOLDS_A_LITERAL = re.compile(rb"""[\d"'`]|[A-Z]|true|false""")
# A zero in a row is more often a null pointer or an empty set of flags.
_DEFAULT_CELL = re.compile(r'-?(?!0$)\d|"\d|true$|false$')
_COMMENTED_CELLS = (
    re.compile(
        rb"\n[ \t]++(?P<value>[1-9A-Z]\w*+),?[ \t]*+/[/*][ \t.]*+(?P<label>\w++(?: \w++){0,2})[ \t]*+(?:\*/|\n)"
    ),
    re.compile(rb"/\* ?(?P<label>\w++) ?= ?\*/ ?(?P<value>[1-9]\w*+)(?=\s*+[,)}])"),
)
_NUMBER = re.compile(r"\d")

Fields = dict[str, tuple[Range, Node]]


def read_records(code: CodeFile) -> None:
    before = len(code.claims)
    for node in code.nodes("claim.record"):
        start, end = node.byte_range
        if end - start > _MAX_RECORD_BYTES or not _HOLDS_A_LITERAL.search(code.source, start, end):
            continue
        children = node.named_children
        pairs = [found for child in children if child.type in PAIRS and (found := parts(child))]
        if not pairs:
            _row(code, node, children)
            continue
        fields = {compact(code.text(name)): (name, value) for key, value in pairs if (name := name_in(code, key))}
        if not _declaration(code, node, fields):
            _values(code, node, fields)
    # A field that row after row fills is a column of a table, and no setting.
    added = [(slot, claim) for slot, claim in islice(code.claims.items(), before, None) if claim.form == Form.INITIAL]
    repeats = Counter((claim.name, claim.qualifiers) for _, claim in added)
    for slot, claim in added:
        if repeats[claim.name, claim.qualifiers] > 2 and not code.owner(claim.name_span.line):
            del code.claims[slot]


def read_table_keys(code: CodeFile) -> None:
    """Runs last, for the keys that no other reader has found."""
    rows = [row for table in tables_in(code.decoded).values() for row in table]
    known = {claim.name_span[:2] for claim in code.claims.values()} if rows else set()
    for row in rows:
        if code.span(key := code.byte_range(*row.key))[:2] not in known:
            node = code.parsed.tree.root_node.descendant_for_byte_range(*key)
            code.add(Form.ROW, key, None, qualifiers=labels_of(code, node)[-3:-1] if node else ())


def read_commented_cells(code: CodeFile) -> None:
    """A value that a comment names, in a call, an initialiser or a macro: `9600, /* Baud rate */`, `/*port=*/80`."""
    found = [cell for pattern in _COMMENTED_CELLS for cell in pattern.finditer(code.source)]
    known = {claim.value_span for claim in code.claims.values()} if found else set()
    for cell in found:
        label, value = cell["label"].decode(), cell.span("value")
        if (span := code.span(value)) in known:
            continue
        node = code.parsed.tree.root_node.descendant_for_byte_range(*value) if is_compound(label) else None
        if node and speaks_of_settings(" ".join(labels := labels_of(code, node))):
            code.add(Form.INITIAL, cell.span("label"), value, qualifiers=labels, traits=Trait.STARTING)
        elif cell["value"][:1].isdigit() and QUANTITY.search(label):
            around = [region.name for region in code.regions if region.line <= span.line <= region.end_line]
            if code.parsed.lines[span.line - 1].endswith("\\"):  # The grammar loses a macro that holds comments.
                macro = max(code.source.rfind(b"#define", 0, cell.start()), 0)
                around += code.text((macro, min(macro + 80, cell.start()))).replace("(", " ").split()[1:2]
            code.add(Form.ARGUMENT, cell.span("label"), value, written=label, qualifiers=around[-1:])


def _own_key(code: CodeFile, node: Node) -> Range | None:
    """The key under which a record stands in a map, or in a list of pairs."""
    parent = node.parent
    while parent and parent.type in ("literal_element", "composite_literal", "unary_expression"):
        parent = parent.parent
    if parent and parent.type in ("tuple", "array") and parent.named_child_count == 2:
        return string_content(code, parent.named_children[0])
    found = parts(parent) if parent and parent.type in PAIRS else None
    return name_in(code, found[0]) if found else None


def _declaration(code: CodeFile, node: Node, fields: Fields) -> bool:
    """A record that describes one setting: `{name: "port", default: 80}`, or `"PORT": {value: 80}`."""
    default = next((value for name, (_, value) in fields.items() if _DEFAULT_FIELD.fullmatch(name)), None)
    help = next((fields[name][1] for name in _HELP_FIELDS if name in fields), None)
    keys = [
        match.span(1)
        for name in _KEY_FIELDS
        if name in fields and (match := _FIRST_KEY.search(code.source, *fields[name][1].byte_range))
    ]
    value = next((value for name, (_, value) in fields.items() if _VALUE_FIELD.fullmatch(name)), None)
    if default is None and value is None and not (help and keys):
        return False
    if own := _own_key(code, node):
        keys.insert(len(keys) if "key" in fields or "name" in fields else 0, own)
    if not keys or not is_key(code.text(keys[0])):
        return False
    is_option = "usage" in fields or "help" in fields
    if default is None and not (is_option or is_telling_key(code.text(keys[0])) or code.text(keys[0]).isupper()):
        return False
    default = default or value
    content = string_content(code, help) if help else None
    code.add(
        Form.READ,
        keys[0],
        default if default and code.is_static(default) else None,
        qualifiers=labels_of(code, node)[: -1 if own else None],
        aliases=[code.text(key) for key in keys[1:]],
        note=code.text(content)[:MAX_NOTE_LENGTH] if content else "",
        traits=Trait.FLAG,
    )
    if content:
        add_stated_defaults(code, keys[0], content, code.text(keys[0]))
    return True


def _values(code: CodeFile, node: Node, fields: Fields) -> None:
    static = [(name, value) for name, value in fields.values() if code.is_static(value) and is_key(code.text(name))]
    if static and (spread := _spread_of_options(code, node)):
        static = [(name, value) for name, value in static if name[0] < spread.start_byte]
    if static and (meaning := _meaning_of_values(code, node, any(QUANTITY.search(code.text(n)) for n, _ in static))):
        form, traits, qualifiers = meaning
        for name, value in static:
            if form is Form.INITIAL or _NUMBER.match(code.text(value)):
                code.add(form, name, value, qualifiers=qualifiers, traits=traits)


def _meaning_of_values(code: CodeFile, node: Node, has_a_quantity: bool) -> tuple[Form, int, list[str]] | None:
    """A record of values is about settings when its name, its type, its function, its use or a field says so."""
    line = node.start_point[0] + 1
    owner, labels = code.owner(line), labels_of(code, node)
    head = re.findall(r"[A-Za-z_]\w+", code.text((code.line_start(line), node.start_byte)))
    type = head[-1:] if code.language in ("go", "rust") else []
    variable, function = "".join(labels[:1]), owner.name if owner else ""
    if "schema" in variable.lower():
        return None  # Its fields are keywords such as `minLength`.
    if _spread_of_options(code, node):
        return Form.INITIAL, Trait.GUARDED, labels
    if speaks_of_defaults(f"{variable} {function}") or "default" in head[-2:]:
        return Form.INITIAL, Trait.STARTING, [*labels, *type]
    if node.parent and node.parent.type in ("arguments", "argument_list", "argument"):
        return Form.ARGUMENT, 0, head[-2:]
    is_about_settings = speaks_of_settings(" ".join([variable, *type])) or variable == "exports"
    is_outside_functions = owner is None or owner.kind == Kind.TYPE
    if re.match("(?i)new", function) or (is_about_settings and (is_outside_functions or function in CONSTRUCTORS)):
        return Form.INITIAL, Trait.STARTING, [*labels, *type]
    is_built = has_a_quantity and code.language in ("c", "cpp", "go", "rust") and not is_outside_functions
    return (Form.ARGUMENT, 0, [*labels, *type]) if is_about_settings or is_built else None


def _spread_of_options(code: CodeFile, node: Node) -> Node | None:
    """As in `{retries: 3, ...options}`. It replaces the fields before it, and not those after it."""
    later = dropwhile(lambda child: child.type not in PAIRS, node.named_children)
    spreads = [child for child in later if child.type in ("spread_element", "dictionary_splat")]
    return next((spread for spread in reversed(spreads) if speaks_of_settings(code.text(spread))), None)


def _row(code: CodeFile, node: Node, children: list[Node]) -> None:
    """A row of a table of options: `{"retries", TYPE_INT, &retries, 3}`."""
    content = string_content(code, unwrap(children[0])) if 1 < len(children) <= 12 else None
    if content is None or not is_key(code.text(content)):
        return
    values = [cell for cell in map(unwrap, children[1:]) if _DEFAULT_CELL.match(code.text(cell))]
    if values and "_argument" not in code.text(node) and speaks_of_settings(" ".join(labels_of(code, node))):
        for value in values[:4]:
            traits = Trait.LOOSE | (Trait.CONDITIONAL if len(values) > 1 else 0)
            code.add(Form.READ, content, value, traits=traits)
