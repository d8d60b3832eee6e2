"""Calls that read or declare a key, and setters that are given a literal."""

import re
from collections import defaultdict
from typing import NamedTuple

from tree_sitter import Node

from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.fallbacks import read_chain
from ctx_lsp.extract.code.claims.nodes import bound_name, labels_of, name_in, parts, string_content, unwrap
from ctx_lsp.extract.code.claims.sheet import MAX_VALUE_BYTES, Range, Sheet
from ctx_lsp.extract.code.claims.vocabulary import (
    Callee,
    classify_callee,
    is_constant_name,
    is_key,
    is_telling_key,
    speaks_of_defaults,
    speaks_of_settings,
)
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import compact, split_identifier

# Matched against the text before the arguments, read backwards.
_CALLEE_BACKWARDS = re.compile(rb"\s*(?:>(?:[^<>]|>[^<>]*<)*<(?:::)?)?(\w+)(?:\s*(?:\.|>-|::)\s*(?:\)\()?(\w+))?")
_MAY_HOLD_A_CLAIM = re.compile(rb"""["'`][A-Za-z-]\w*[._:-]\w|[dD]efault""")
_TABLE_ROW = re.compile(rb"""\(\s*["'][A-Za-z][\w.-]+["']\s*,[^;]{0,200}?(?:\b\d|\b[tT]rue|\b[fF]alse)""")
_NUMBER_OR_SWITCH = re.compile(r"""^\W*\d|\d\W*$|(?i:^["']?(?:true|false)["']?$)""")
_MAY_HOLD_A_KEY = re.compile(rb"""["'`]|[A-Z]|efault""")
_NUMBER_FIRST = re.compile(rb"\((?:[\w&.>-]+,\s*)?(?:[\w.:]+\(|time\.\w+ ?\* ?)?\d")
_LONG_FLAG = re.compile(rb"(?:-\w[, |]+)?--(\w[\w.-]+)(?:[ =][<\[].*)?$")
_KEY_TAIL = re.compile(rb"""\+\s*["'][._]?([A-Za-z][\w.]+)["']$""")
_CONSTANT_REFERENCE = re.compile(r"((?:\w+(?:\.|::))*)(\w+)")
_NOT_A_DEFAULT = re.compile(
    r"(?i)_?(?:doc|docs|desc|description|help|usage)$|^(?:\w+\.)?(?:type|importance|width|timeunit)\.|\.class$"
)
_TELLING_WEIGHT = 1.5
_ROWS_OF_A_TABLE = 5
_ALIAS_KEYWORDS = frozenset({"env", "envvar", "envname", "alias", "validationalias"})
_HELP_KEYWORDS = frozenset({"help", "description", "desc", "usage", "doc"})
_DEFAULT_KEYWORD = re.compile(r"default(?:value|val)?|fallback|defval|missing|loaddefault")


class _Key(NamedTuple):
    where: Range
    position: int
    traits: int = 0


class _Call(NamedTuple):
    node: Node
    """The list of arguments."""
    callee: str
    receiver: str
    positional: list[Node]
    named: dict[str, Node]


def read_calls(sheet: Sheet) -> None:
    source = sheet.source
    tables: dict[str, list[tuple[Node, str]]] = defaultdict(list)
    for node in sheet.nodes("claim.arguments"):
        start, end = node.byte_range
        before = _CALLEE_BACKWARDS.match(source[max(0, start - 90) : start][::-1]) if 2 < end - start < 2000 else None
        if before is None or (kind := classify_callee(callee := before[1][::-1].decode())) is Callee.UNRELATED:
            continue
        if (
            kind is not Callee.READER
            and (callee.isupper() or kind is Callee.OTHER)
            and _TABLE_ROW.match(source, start, end)
        ):
            is_member = node.parent is not None and node.parent.type == "enum_constant"
            tables["" if is_member else callee].append((node, callee))
        has_number = bool(_NUMBER_FIRST.match(source, start, end))
        gate = _MAY_HOLD_A_KEY if kind is Callee.READER else _MAY_HOLD_A_CLAIM
        if has_number or kind in (Callee.DEFAULT, Callee.COALESCE) or gate.search(source, start, end):
            call = _Call(node, callee, (before[2] or b"")[::-1].decode(), *_arguments(sheet, node))
            _interpret(sheet, call, kind, start - before.end(1), has_number)
    # A helper of any name that is called again and again with a key and a literal builds a table of settings.
    for rows in tables.values():
        for node, callee in rows if len(rows) >= _ROWS_OF_A_TABLE else ():
            _read(sheet, _Call(node, callee, "", *_arguments(sheet, node)), True, is_row=True)


def _interpret(sheet: Sheet, call: _Call, kind: Callee, callee_start: int, has_number: bool) -> None:
    if kind is Callee.DEFAULT and len(call.positional) == 1:
        read_chain(sheet, call.node, call.positional[0], speaks_of_defaults(call.callee))
    elif kind is Callee.SETTER and not speaks_of_defaults(call.callee):
        _setter(sheet, call, callee_start)
    elif not _read(sheet, call, kind not in (Callee.OTHER, Callee.COALESCE)):
        _field_default(sheet, call)
        if has_number and (call.receiver or sheet.source[callee_start - 1 : callee_start] == b"."):
            _setter(sheet, call, callee_start)


def _arguments(sheet: Sheet, node: Node) -> tuple[list[Node], dict[str, Node]]:
    positional, named = [], {}
    for child in node.named_children:
        if child.type == "keyword_argument" or (child.type == "argument" and child.child_by_field_name("name")):
            pairs = [child]
        elif child.type == "object":
            pairs = [pair for pair in child.named_children if pair.type == "pair"]
        else:
            pairs = []
            if "comment" not in child.type:
                positional.append(unwrap(child))
        named |= {compact(sheet.text(found[0])): found[1] for found in map(parts, pairs) if found}
    return positional, named


def _named_default(call: _Call) -> Node | None:
    return next((value for name, value in call.named.items() if _DEFAULT_KEYWORD.fullmatch(name)), None)


def _key(sheet: Sheet, call: _Call, is_reader: bool) -> _Key | None:
    keys = []
    for position, node in enumerate(call.positional[:4]):
        start, end = node.byte_range
        if content := string_content(sheet, node):
            if flag := _LONG_FLAG.match(sheet.source, *content):
                return _Key(flag.span(1), position, Trait.FLAG)
            text = sheet.text(content)
            if is_key(text) and text[0] != "-" and (is_reader or is_telling_key(text) or _named_default(call)):
                keys.append(_Key(content, position))
            elif len(text) > 2:
                break
        elif is_reader and (tail := _KEY_TAIL.search(sheet.source, start, end)):
            keys.append(_Key(tail.span(1), position, Trait.PARTIAL))
        elif is_reader and not keys and (match := _CONSTANT_REFERENCE.fullmatch(sheet.text(node))):
            is_exported = match[1] and match[2][0].isupper() and re.search("(?i)key|env|flag|opt|conf", match[0])
            is_upper = match[2].isupper() and len(match[2]) > 3 and is_constant_name(match[1], match[2])
            if match[2] in sheet.constants or is_upper or (is_exported and not match[2].isupper()):
                keys.append(_Key((start, end), position, Trait.INDIRECT))
    named = next((call.named[name] for name in ("name", "key") if name in call.named), None)
    if not keys and named and _named_default(call) and (content := string_content(sheet, named)):
        return _Key(content, len(call.positional), Trait.FLAG) if is_key(sheet.text(content)) else None
    # An INI reader takes a section before the key.
    if len(keys) > 1 and keys[1].position == keys[0].position + 1 and _takes_section(sheet, call, keys[1]):
        return keys[1]
    return keys[0] if keys else None


def _takes_section(sheet: Sheet, call: _Call, second: _Key) -> bool:
    after = call.positional[second.position + 1 :]
    has_default = _named_default(call) or (len(after) == 1 and not string_content(sheet, after[0]))
    return bool(has_default) and second.where[1] - second.where[0] > 2 and not second.traits


def _read(sheet: Sheet, call: _Call, is_reader: bool, is_row: bool = False) -> bool:
    if (key := _key(sheet, call, is_reader)) is None:
        return False
    written = sheet.text(key.where)
    # Every Python dictionary has `setdefault`.
    is_about_settings = (
        speaks_of_settings(f"{call.receiver} {call.callee.replace('setdefault', '')}") or key.traits & Trait.FLAG
    )
    values = _fallbacks(sheet, call, key)
    is_plain_lookup = len(split_identifier(call.callee)) == 1 and sheet.language != "go" and not _named_default(call)
    is_plain_lookup = (
        is_plain_lookup and not is_row and setting_name(written).weight + key.position / 2 < _TELLING_WEIGHT
    )
    if not is_about_settings and not is_telling_key(written) and (not values or is_plain_lookup):
        if not _is_out_parameter_read(sheet, call, key):
            return False
    if (
        not is_reader
        and not any(_is_number_or_switch(sheet, value) or not string_content(sheet, value) for value in values)
        and not _named_default(call)
    ):
        return False
    help = _help(sheet, call, key)
    is_flag = help is not None or re.search("(?i)flag|argument", call.receiver + call.callee)
    traits = key.traits | (Trait.FLAG if is_flag else 0) | (Trait.CONDITIONAL if len(values) > 1 else 0)
    traits |= 0 if is_reader and (is_about_settings or is_telling_key(written)) or is_flag else Trait.LOOSE
    target = _target(sheet, call, key)
    aliases = [
        sheet.text(text)
        for name in _ALIAS_KEYWORDS & call.named.keys()
        if (text := string_content(sheet, call.named[name]))
    ]
    aliases = sorted(aliases) + ([target] if is_constant_name("", target or "_") and target != written else [])
    section = call.positional[key.position - 1] if key.position else None
    qualifiers = [sheet.text(content)] if section and (content := string_content(sheet, section)) else []
    note = sheet.text(help)[:240] if help else ""
    for value in values or [None]:
        claim = sheet.add(Form.READ, key.where, value, qualifiers=qualifiers, aliases=aliases, note=note, traits=traits)
    if target:
        sheet.keys_of_variable.setdefault(target, []).append(claim)
    if help and not key.traits & Trait.INDIRECT:
        add_stated_defaults(sheet, key.where, help, written)
    return True


def _is_out_parameter_read(sheet: Sheet, call: _Call, key: _Key) -> bool:
    """`parse_int(line, "retries", &config->retries)`."""
    after = call.positional[key.position + 1 : key.position + 2]
    return bool(after) and sheet.text(after[0]).startswith("&") and not key.traits


def _fallbacks(sheet: Sheet, call: _Call, key: _Key) -> list[Node]:
    """The argument that is the default, or all that could be where their order doesn't tell."""
    if named := _named_default(call):
        return [named] if named.end_byte - named.start_byte <= MAX_VALUE_BYTES else []
    after = call.positional[key.position + 1 :]
    if after and sheet.text(after[0]).startswith("&") and not speaks_of_settings(call.receiver + call.callee):
        return []  # What follows an out-parameter is usually a switch of the reader's.
    if sheet.language == "java" and call.callee.endswith("Option") and len(after) > 1:
        after = [node for node in after if node.type not in ("true", "false")]  # Whether the option takes a value.
    static = [
        node
        for node in _without_texts(sheet, after, key)
        if sheet.is_static(node) and not _NOT_A_DEFAULT.search(sheet.text(node))
    ]
    if len(static) <= 1:
        return static
    if chosen := [node for node in static if speaks_of_defaults(sheet.text(node))]:
        return chosen[:4]
    if literals := [node for node in static if _is_number_or_switch(sheet, node)]:
        return [node for node in literals if string_content(sheet, node)][:1] or literals[:4]
    takes_a_list = re.search(r"(?:s|List|Slice|Array)$", call.callee)
    return [] if takes_a_list else ([node for node in static if string_content(sheet, node)] or static)[:1]


def _without_texts(sheet: Sheet, after: list[Node], key: _Key) -> list[Node]:
    """The arguments after a key, less a flag's short form and its help."""
    if len(after) > 2 and re.fullmatch(r"""["']-?[A-Za-z]?["']""", sheet.text(after[0])):
        after = after[1:]
    if len(after) == 1 and not key.traits & Trait.FLAG:
        return after
    ends_with_help = len(after) == 2 and sheet.language == "go" and string_content(sheet, after[-1])
    return [
        node
        for node in (after[:-1] if ends_with_help else after)
        if not re.match(r"""["'`](?:-\D|.*\s)""", sheet.text(node), re.DOTALL)
    ]


def _is_number_or_switch(sheet: Sheet, node: Node) -> bool:
    return bool(_NUMBER_OR_SWITCH.search(sheet.text(node)))


def _help(sheet: Sheet, call: _Call, key: _Key) -> Range | None:
    named = [call.named[name] for name in sorted(_HELP_KEYWORDS & call.named.keys())]
    after = call.positional[key.position + 1 :]
    for node in named or (after if len(after) > 1 or key.traits & Trait.FLAG else []):
        text = sheet.text(node)
        if text[:1] in "\"'`" and text.count(" ") >= (0 if named else 1) and (named or node != after[0] or key.traits):
            return node.start_byte + 1, node.end_byte - 1
    return None


def _target(sheet: Sheet, call: _Call, key: _Key) -> str:
    """The variable that receives the value: an out-parameter, or the one that the call is assigned to."""
    for node in call.positional[max(0, key.position - 1) : key.position + 2][::-1]:
        text = sheet.text(node)
        is_out = text.startswith("&") or (sheet.language == "cpp" and text.endswith("_"))
        if is_out and (name := name_in(sheet, node)):
            return sheet.text(name)
    name = bound_name(sheet, call.node)
    return sheet.text(name) if name else ""


def _field_default(sheet: Sheet, call: _Call) -> None:
    """`port = Field(default=8080)`, and `timeout = or_default(timeout, 30)`."""
    default = _named_default(call)
    if (
        default is None
        and call.positional
        and re.fullmatch(r"Field|Option|Int|Integer|Float|Bool|Unicode", call.callee)
    ):
        default = call.positional[0] if sheet.language == "python" else None
    if (default is None and len(call.positional) != 2) or (name := bound_name(sheet, call.node)) is None:
        return
    if default is None:
        first = name_in(sheet, call.positional[0])
        is_clamp = re.search(r"(?i)min|max|clamp|add|sub|mul|div|pow|round|shift|append|trim|pad", call.callee)
        if first is None or compact(sheet.text(first)) != compact(sheet.text(name)) or is_clamp:
            return
        if not re.search(r"(?i)or$|^or|default|coalesce|else|first|fallback|unset|empty|zero|nil|null", call.callee):
            return
        default = call.positional[1]
    if sheet.is_static(default):
        aliases = [
            sheet.text(text)
            for key in sorted(_ALIAS_KEYWORDS & call.named.keys())
            if (text := string_content(sheet, call.named[key]))
        ]
        qualifiers = labels_of(sheet, call.node)[:-1]
        sheet.add(Form.INITIAL, name, default, qualifiers=qualifiers, aliases=aliases, traits=Trait.GUARDED)
        if help := _help(sheet, call, _Key(name, len(call.positional))):
            add_stated_defaults(sheet, name, help, sheet.text(name))


def _setter(sheet: Sheet, call: _Call, callee_start: int) -> None:
    """`uart.set_timeout(500)`, `uart_set_timeout(port, 500)`, `WithTimeout(5 * time.Second)`, `.timeout(500)`."""
    value = call.positional[-1] if call.positional else None
    if value is None or call.named or len(call.positional) > 2 or not sheet.is_static(value):
        return
    prefix = re.match(r"(?:(\w*)_)?(?:[sS]et|[wW]ith)(?:_|(?=[A-Z]))", call.callee)
    has_handle = len(call.positional) == 2
    if (has_handle and (prefix is None or sheet.is_static(call.positional[0]))) or not re.search(
        r"\d", sheet.text(value)
    ):
        return
    if string_content(sheet, value) or (
        prefix is None and not re.search(r"(?i)timeout|interval|max.|size|retr|port|ttl", call.callee)
    ):
        return
    name = (callee_start + (prefix.end() if prefix else 0), callee_start + len(call.callee))
    if name[0] < name[1]:
        qualifiers = [step for step in (call.receiver, prefix and prefix[1]) if step and step not in ("self", "this")]
        sheet.add(Form.ARGUMENT, name, value, qualifiers=qualifiers)
