"""Constants, macros, field initialisers, assignments and parameter defaults."""

import re
from collections import Counter
from itertools import takewhile

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import MAX_VALUE_BYTES, CodeFile
from ctx_lsp.extract.code.claims.nodes import BRANCHES, NULLS, labels_of, name_in, parts, receiver_of, unwrap
from ctx_lsp.extract.code.claims.vocabulary import (
    MAY_BE_A_CONSTANT,
    is_constant_name,
    speaks_of_defaults,
    speaks_of_settings,
)
from ctx_lsp.model.facts import Form, Kind, Region, Trait
from ctx_lsp.model.languages import LANGUAGES

_IMMUTABLE = re.compile(r"\b(?:const|constexpr|final|readonly)\b")
_MACRO_VALUE = re.compile(rb"""\s*((?:"(?:[^"\\\n]|\\.)*"|[^/\n"\\]|\\\n|/(?![/*]))*)""")
_UNLESS_DEFINED = re.compile(r"#\s*(?:ifndef\s+|if\s+!\s*defined\W+)(\w+)")
_DEFINITION = re.compile(r"#\s*define\s+(\w+)(.*)")
_OPTION = re.compile(r"\bCONFIG_\w+")
_CASES = ("case", "switch_section", "switch_block_statement_group", "match_arm", "switch_rule")
# In these two, § stands for the variable that is assigned.
_LIMIT = re.compile(r"§\)?\s*[<>]=?\s*(-?[\w.]+)")
_IS_UNSET = re.compile(
    r"""§\)?\s*(?:===?|<=|<|is)\s*"""
    r"""(?:0|0\.0|-?1|nil|null|NULL|nullptr|None|undefined|default|""|''|\w*UNSET\w*)(?![\w.])"""
    r"|(?:!|not\s+)[\w.>-]*§(?!\w)|[eE]mpty\([\w.]*§|§\.(?:is_?)?(?:[eE]mpty|[zZ]ero|none)"
    r"|typeof\s[\w.]*§\s*===?\s*.undef"
)
_MARKS_UNSET = re.compile(r"-1|nil|null|NULL|None|undefined|UNSET")
_AND = re.compile(r"&&|\band\b")
_NULL_CHECK = re.compile(r"[\s(]*[\w.>-]+\s*(?:!==?\s*(?:nil|null|NULL|nullptr)|is not None)?[\s)]*")
_NESTED_MEMBER = re.compile(r"\w+\.\w+\.")
_MOST_PLATFORMS = 3
_MODIFIER_BYTES = 200
_MAX_BRANCH_BYTES = 1500
_INITIALISING_RUN, _NEARBY_LINES = 3, 7


def read_constants(code: CodeFile) -> None:
    """Runs first, since the other readers take the names of constants for static values."""
    for node in code.nodes("claim.macro"):
        _macro(code, node)
    declared = [(node, True) for node in code.nodes("claim.constant")]
    declared += [(node, False) for node in code.nodes("claim.variable")]
    for node, is_constant in sorted(declared, key=lambda each: each[0].start_byte):
        _variable(code, node, is_constant)


def read_initial_values(code: CodeFile) -> None:
    for node in code.nodes("claim.assignment"):
        _assignment(code, node)
    for node in code.nodes("claim.initializer"):
        if (found := parts(node)) and found[1].named_child_count == 1:
            _add_if_static(code, Form.INITIAL, found[0], unwrap(found[1].named_children[0]), Trait.STARTING)
    for node in code.nodes("claim.parameter"):
        if found := parts(node):
            _add_if_static(code, Form.INITIAL, *found, Trait.PARAMETER)
    for node in code.nodes("claim.argument"):
        _named_argument(code, node)
    for node in code.nodes("claim.getter"):
        _getter(code, node)


def _add_if_static(code: CodeFile, form: Form, target: Node, value: Node, traits: int) -> None:
    if _says_something(code, value) and (name := name_in(code, target)):
        code.add(form, name, value, traits=traits)


def _says_something(code: CodeFile, value: Node) -> bool:
    return value.type not in NULLS and code.is_static(value)


def _macro(code: CodeFile, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("value")
    match = _MACRO_VALUE.match(code.source, body.start_byte, body.end_byte) if body else None
    if name is None or match is None or not 0 < len(match[1].rstrip()) <= MAX_VALUE_BYTES:
        return
    value = (match.start(1), match.start(1) + len(match[1].rstrip()))
    written = code.text(name)
    code.constants.add(written)
    if code.is_static(value):
        traits, aliases = _macro_condition(code, node, written)
        code.add(Form.CONSTANT, name, value, traits=traits, aliases=aliases)


def _macro_condition(code: CodeFile, node: Node, name: str) -> tuple[int, list[str]]:
    """A macro is a fallback under `#ifndef` of itself, or where the other branch takes a build option."""
    branch = node.parent
    if branch is None or not branch.type.startswith("preproc_"):
        return 0, []
    test = branch.parent if branch.type in ("preproc_else", "preproc_elif") and branch.parent else branch
    if test.end_byte - test.start_byte > _MAX_BRANCH_BYTES:
        return (Trait.CONDITIONAL if test != branch else 0), []  # An include guard, or a whole platform's part.
    block = code.text(test)
    condition = block.partition("\n")[0]
    unless = _UNLESS_DEFINED.match(condition)
    if test == branch and unless and unless[1] == name:
        return Trait.GUARDED, []
    definitions = [body for defined, body in _DEFINITION.findall(block) if defined == name]
    options = [option for body in definitions for option in _OPTION.findall(body) if option in condition]
    if options:
        return Trait.GUARDED, options[:1]
    is_forced = name.startswith("CONFIG_") and "CONFIG_" in condition and not unless
    if len(definitions) > 1 or test != branch or is_forced:
        return Trait.CONDITIONAL, []
    is_include_guard = unless and block.count(unless[1]) > 1
    return (0 if is_include_guard else Trait.OPTIONAL), []


def _variable(code: CodeFile, node: Node, is_constant: bool) -> None:
    line = node.start_point[0] + 1
    owner = code.owner(line)
    is_local = owner is not None and owner.kind != Kind.TYPE
    if is_local and not is_constant and not MAY_BE_A_CONSTANT.match(code.source, node.start_byte):
        return
    if (found := parts(node)) is None or (name := name_in(code, found[0])) is None:
        return
    value = found[1]
    if value.type == "initializer_list" and value.named_child_count == 1:
        value = value.named_children[0]
    written = code.text(name)
    looks_constant = is_constant_name("", written) and written != "default"
    if is_constant and code.language == "go" and not re.search(r"[\"`']|\biota\b", terms := code.text(value)):
        # Go's constants are made of constants alone, though their names look like any other.
        code.constants.update(re.findall(r"(?<![\w.])[A-Za-z]\w*+(?![.(])", terms))
    if (is_local and not (is_constant or looks_constant)) or not code.is_static(value):
        return
    modifiers = code.text((max(code.line_start(code.span(name).line), name[0] - _MODIFIER_BYTES), name[0]))
    is_fixed = _IMMUTABLE.search(modifiers) and (owner is None or "static" in modifiers or "const" in modifiers)
    if (
        owner
        and code.language == "python"
        and re.search(r"Enum|Choices|Flag\b", code.parsed.lines[owner.name_line - 1])
    ):
        return
    condition = _condition_around(node) if code.language == "python" else None
    traits = Trait.CONDITIONAL if condition else 0
    if is_constant or looks_constant or is_fixed:
        code.constants.add(written)
        code.add(Form.CONSTANT, name, value, traits=traits)
    elif _says_something(code, value) and (owner or node.start_point[1] < 40):
        code.add(Form.INITIAL, name, value, traits=traits or Trait.STARTING)


def _assignment(code: CodeFile, node: Node) -> None:
    found = parts(node)
    if found is None or not _says_something(code, found[1]) or (name := name_in(code, found[0])) is None:
        return
    target, value = found
    written, receiver = code.text(name), receiver_of(code, target, name)
    is_member = name[0] > target.start_byte or LANGUAGES[code.language].implicit_this or written.endswith("_")
    form, traits = _meaning_of_assignment(code, node, written, value)
    if form is Form.INITIAL and (is_member or traits & Trait.GUARDED or written in code.keys_of_variable):
        code.add(form, name, value, qualifiers=receiver, traits=traits)


def _meaning_of_assignment(code: CodeFile, node: Node, name: str, value: Node) -> tuple[Form, int]:
    if re.search(r"\?\?=|\|\|=", code.text((node.start_byte, value.start_byte))):
        return Form.INITIAL, Trait.GUARDED
    statement = node.parent if node.parent and node.parent.type == "expression_statement" else node
    condition = _condition_around(node)
    if condition and (test := condition.child_by_field_name("condition")) and name in (text := code.text(test)):
        text = text.replace(name, "§")
        if code.text(value) in _LIMIT.findall(text) or not _IS_UNSET.search(text):
            return Form.BOUND, 0
        has_other_condition = not all("§" in part or _NULL_CHECK.fullmatch(part) for part in _AND.split(text))
        # `if (!x) x = true` throws a switch, and `if (n == 0) n = 1` as often keeps a count usable.
        is_correction = code.text(value) in ("true", "True", "1") and not _MARKS_UNSET.search(text)
        return Form.INITIAL, Trait.CONDITIONAL if has_other_condition or is_correction else Trait.GUARDED
    owner = code.owner(node.start_point[0] + 1)
    steps = owner.qualified_name.split(".") if owner else [""]
    is_constructor = steps[-1] in steps[:-1] or re.search(r"(?i)init(?!iate)|^new|constructor|default", steps[-1])
    if node.parent and node.parent.type == "initializer_expression":
        # `new Options { Limit = 5 }` overrides what the type starts with, unless it is the default object itself.
        is_default = "".join(labels_of(code, node.parent)[-1:]).lstrip("_").lower().startswith("default")
        return Form.INITIAL, Trait.STARTING if is_default else 0
    target = code.text((node.start_byte, value.start_byte))
    # Elsewhere, reaching into a part of an object overrides what that part started with, and a zero clears a field.
    is_cleared = code.text(value) in ("0", "false") and not speaks_of_settings(steps[-1] + target.rpartition(name)[0])
    may_fill_in = is_constructor or not (is_cleared or _NESTED_MEMBER.match(target))
    if may_fill_in and _is_in_initialising_run(code, statement):
        return Form.INITIAL, Trait.STARTING
    if condition:
        return Form.INITIAL, Trait.CONDITIONAL
    return Form.INITIAL, Trait.STARTING if is_constructor else 0


def _condition_around(node: Node) -> Node | None:
    parent = node.parent
    for _ in range(4):
        if parent is None or "function" in parent.type or "method" in parent.type:
            return None
        if parent.type in BRANCHES or any(word in parent.type for word in _CASES):
            return parent
        parent = parent.parent
    return None


def _is_in_initialising_run(code: CodeFile, statement: Node) -> bool:
    """Whether its block sets several fields of one object in a row, as code that fills in defaults does."""
    row, lines = statement.start_point[0], code.parsed.lines
    prefix = re.match(r"(\s*)\w+(?:->|\.)", lines[row])
    if prefix is None or statement.start_point[1] > prefix.end():
        return False
    count = 0
    for side in (lines[max(0, row - _NEARBY_LINES) : row][::-1], lines[row + 1 : row + 1 + _NEARBY_LINES]):
        in_block = takewhile(lambda line: line.startswith((prefix[1], "#")) or not line.strip(), side)
        count += sum(line.startswith(prefix[0]) and " = " in line for line in in_block)
    return count >= _INITIALISING_RUN


def _named_argument(code: CodeFile, node: Node) -> None:
    found = parts(node)
    if found is None or not code.is_static(found[1]) or not re.search(r"\d", code.text(found[1])):
        return
    call = node.parent.parent if node.parent else None
    if call and node.parent and not speaks_of_defaults(code.text(found[0])):
        callee = re.findall(
            r"[A-Za-z_]\w+", code.text((max(call.start_byte, node.parent.start_byte - 60), node.parent.start_byte))
        )
        code.add(Form.ARGUMENT, found[0], found[1], qualifiers=callee[-2:])


def _getter(code: CodeFile, node: Node) -> None:
    """A function such as `fn default_port() -> u16 { 8080 }` is a constant in all but syntax."""
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or body is None:
        return
    written = code.text(name)
    if written != "default" and (speaks_of_defaults(written) or speaks_of_settings(written)):
        values = [child for child in body.named_children if "comment" not in child.type]
        if len(values) == 1 and code.is_static(values[0]):
            code.add(Form.CONSTANT, name, values[0])


def demote_variants(code: CodeFile) -> None:
    """The starting values of a variant: one of many that a function makes, or one made from another's object."""
    starting = {slot: claim for slot, claim in code.claims.items() if claim.traits == Trait.STARTING}
    makers: dict[str, Region] = {}
    repeats = Counter((claim.name, claim.qualifiers) for claim in starting.values())
    for slot, claim in starting.items():
        if (owner := code.owner(claim.name_span.line)) and owner.kind == Kind.FUNCTION:
            maker = makers.setdefault(claim.name, owner)
            head = code.parsed.lines[owner.name_line : owner.name_line + _NEARBY_LINES]
            is_derived = maker != owner and any(f"= {maker.name}(" in line for line in head)
            if is_derived or repeats[claim.name, claim.qualifiers] > _MOST_PLATFORMS:
                code.claims[slot] = claim._replace(traits=int(Trait.CONDITIONAL))


def link_variables_to_keys(code: CodeFile) -> None:
    """A field that receives a key's value starts with that key's default, whatever the two are called."""
    for slot, claim in code.claims.items():
        reads = code.keys_of_variable.get(claim.name, []) if claim.form == Form.INITIAL else []
        if len({read.name for read in reads}) > 1:
            reads = [read for read in reads if read.qualifiers[:2] == claim.qualifiers[:2]]
        if len({read.name for read in reads}) == 1 and not reads[0].traits & Trait.INDIRECT:
            # The read's own fallback replaces whatever the field started with.
            replaced = reads[0].value is not None and reads[0].value.strip("\"'") not in ("", claim.name)
            traits = claim.traits
            if replaced and not traits & Trait.GUARDED:
                traits = traits & ~Trait.STARTING | Trait.CONDITIONAL
            elif traits & Trait.STARTING and reads[0].traits & Trait.FLAG:
                traits |= Trait.GUARDED  # Only the flag changes it.
            code.claims[slot] = claim._replace(aliases=(*claim.aliases, reads[0].name), traits=int(traits))
