"""A call that reads or declares a key: which argument is the key, and which the fallback."""

import re
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ctx_lsp.extract.code.claims.arguments import Call, named_aliases, named_help
from ctx_lsp.extract.code.claims.code_file import MAX_NOTE_LENGTH, MAX_VALUE_BYTES, CodeFile, Range
from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.nodes import bound_name, name_in, string_content
from ctx_lsp.extract.code.claims.vocabulary import (
    is_constant_name,
    is_key,
    is_section,
    is_telling_key,
    speaks_of_defaults,
    speaks_of_settings,
)
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.setting_names import DISTINCTIVE, setting_name
from ctx_lsp.text.words import compact, split_identifier

_LONG_FLAG = re.compile(rb"(?:-\w[, |]+)?--(\w[\w.-]+)(?:[ =][<\[].*)?$")
_SHORT_FLAG = re.compile(r"""["']-?[A-Za-z]?["']""")
_KEY_TAIL = re.compile(rb"""\+\s*["'][._]?([A-Za-z][\w.]+)["']$""")
_CONSTANT_REFERENCE = re.compile(r"((?:\w+(?:\.|::))*)(\w+)")
_HOLDS_A_KEY = re.compile(r"(?i)key|env|flag|opt|conf")
_NUMBER_OR_SWITCH = re.compile(r"""^\W*\d|\d\W*$|(?i:^["']?(?:true|false)["']?$)""")
_PROSE_OR_FLAG = re.compile(r"""["'`](?:-\D|.*\s)""", re.DOTALL)
_NOT_A_DEFAULT = re.compile(
    r"(?i)_?(?:doc|docs|desc|description|help|usage)$|^(?:\w+\.)?(?:type|importance|width|timeunit)\.\w+$|\.class$"
)
_STANDS_FOR_A_VALUE = re.compile(r"None$|[\[({]|[A-Z][A-Z\d]*_[A-Z\d_]+$|[\w.]+\(")
_SENTENCE = re.compile(r'"[A-Z]\S*+(?: \S++){4,}(?<=\.")')
_CONSTANT_AND_BOUNDS = re.compile(
    r"(?!\w*(?:TYPE|INT|FLAG))[A-Z]+_[A-Z\d_]+,(?:-?\d[\w.]*|\w+_MIN),(?:\d[\w.]*|\w+_MAX)"
)
_TYPE_NAMES = frozenset({"str", "string", "int", "integer", "number", "float", "bool", "boolean", "list"})
_MAX_ALTERNATIVES = 4


class Suspicion(Enum):
    """Why a call may be a read."""

    ITS_NAME = auto()
    ITS_ARGUMENTS = auto()
    ITS_TABLE = auto()


class _Key(NamedTuple):
    where: Range
    position: int
    traits: int = 0


def read_key(code: CodeFile, call: Call, suspicion: Suspicion) -> bool:
    """Whether the call reads a key; its claims are then added."""
    if (key := _key(code, call, suspicion is not Suspicion.ITS_ARGUMENTS)) is None:
        return False
    written, values = code.text(key.where), _fallbacks(code, call, key)
    # Every Python dictionary has `setdefault`.
    is_declared = speaks_of_settings(f"{call.receiver} {call.callee.replace('setdefault', '')}")
    is_certain = is_declared or bool(key.traits & Trait.FLAG) or is_telling_key(written)
    if not (is_certain or _looks_like_a_read(code, call, key, values, suspicion)):
        return False
    has_text_alone = all(string_content(code, value) and not _is_number_or_switch(code, value) for value in values)
    if suspicion is Suspicion.ITS_ARGUMENTS and has_text_alone and not call.named_default:
        return False

    help = named_help(code, call) or _positional_help(code, call, key)
    traits = key.traits | (Trait.CONDITIONAL if len(values) > 1 else 0)
    traits |= Trait.PARTIAL if is_section(call.receiver) else 0
    if help or re.search("(?i)flag|argument", call.receiver + call.callee):
        traits |= Trait.FLAG
    elif not is_certain or suspicion is Suspicion.ITS_ARGUMENTS:
        traits |= Trait.LOOSE
    target = _target(code, call, key)
    aliases = named_aliases(code, call) + ([target] if target and is_constant_name("", target) else [])
    section = string_content(code, call.positional[key.position - 1]) if key.position else None
    qualifiers, note = [code.text(section)] if section else [], code.text(help)[:MAX_NOTE_LENGTH] if help else ""
    fallbacks: list[Node | None] = [*values] or [None]
    for value in fallbacks:
        claim = code.add(Form.READ, key.where, value, qualifiers=qualifiers, aliases=aliases, note=note, traits=traits)
    code.keys_of_variable.setdefault(target, []).append(claim)
    if help and not key.traits & Trait.INDIRECT:
        add_stated_defaults(code, key.where, help, written)
    return True


def _looks_like_a_read(code: CodeFile, call: Call, key: _Key, values: list[Node], suspicion: Suspicion) -> bool:
    """For a plain key under a name that says nothing of settings. `row.get("name", "")` is no read."""
    if _has_out_parameter(code, call, key) and not key.traits:
        return True
    if not values:
        return False
    written = code.text(key.where)
    is_typed = len(split_identifier(call.callee)) > 1 or code.language == "go"
    is_specific = setting_name(written).weight + key.position / 2 >= DISTINCTIVE
    if is_typed or is_specific or call.named_default or suspicion is Suspicion.ITS_TABLE:
        return True
    target = _target(code, call, key)
    return target.isupper() and target.endswith(written.upper())  # `EMAIL_PORT = email.get("port", 25)`


def _has_out_parameter(code: CodeFile, call: Call, key: _Key) -> bool:
    """`parse_int(line, "retries", &config->retries)`."""
    return any(code.text(node).startswith("&") for node in call.positional[key.position + 1 : key.position + 2])


def _key(code: CodeFile, call: Call, is_reader: bool) -> _Key | None:
    keys = []
    for position, node in enumerate(call.positional[:4]):
        if content := string_content(code, node):
            if flag := _LONG_FLAG.match(code.source, *content):
                return _Key(flag.span(1), position, Trait.FLAG)
            text = code.text(content)
            if is_key(text) and text[0] != "-" and (is_reader or is_telling_key(text) or call.named_default):
                keys.append(_Key(content, position))
            elif len(text) > 2:
                break
        elif is_reader and (tail := _KEY_TAIL.search(code.source, *node.byte_range)):
            keys.append(_Key(tail.span(1), position, Trait.PARTIAL))
        elif is_reader and not keys and _may_hold_a_key(code, code.text(node)):
            keys.append(_Key(node.byte_range, position, Trait.INDIRECT))
    if len(keys) > 1 and _follows_a_section(code, call, *keys[:2]):
        return keys[1]
    return keys[0] if keys else _named_key(code, call)


def _named_key(code: CodeFile, call: Call) -> _Key | None:
    """`Option(name="retries", default=3)`."""
    node = call.named.get("name") or call.named.get("key")
    content = string_content(code, node) if node and call.named_default else None
    return _Key(content, len(call.positional), Trait.FLAG) if content and is_key(code.text(content)) else None


def _may_hold_a_key(code: CodeFile, text: str) -> bool:
    if (match := _CONSTANT_REFERENCE.fullmatch(text)) is None:
        return False
    owner, name = match.groups()
    if name.isupper():
        return name in code.constants or (len(name) > 3 and is_constant_name(owner, name))
    return name in code.constants or bool(owner and name[0].isupper() and _HOLDS_A_KEY.search(text))


def _follows_a_section(code: CodeFile, call: Call, first: _Key, second: _Key) -> bool:
    """An INI reader takes a section and a key. A fallback after them, or the variable's name, gives it away."""
    after, written = call.positional[second.position + 1 :], code.text(second.where)
    if second.position != first.position + 1 or second.traits or len(written) <= 2:
        return False
    has_default = call.named_default or (len(after) == 1 and not string_content(code, after[0]))
    return bool(has_default) or compact(_target(code, call, second)).endswith(compact(written))


def _fallbacks(code: CodeFile, call: Call, key: _Key) -> list[Node]:
    """The argument that is the default, or all that could be where their order doesn't tell."""
    if named := call.named_default:
        return [named] if named.end_byte - named.start_byte <= MAX_VALUE_BYTES else []
    if _has_out_parameter(code, call, key) and not speaks_of_settings(call.receiver + call.callee):
        return []  # What follows an out-parameter is usually a switch of the reader's.
    after = _without_texts(code, call.positional[key.position + 1 :], key)
    if code.language == "java" and call.callee.endswith("Option") and len(call.positional) > 2:
        after = [node for node in after if node.type not in ("true", "false")]  # Whether the option takes a value.
    if len(after) > 1 and code.language == "python" and _STANDS_FOR_A_VALUE.match(code.text(after[0])):
        after = after[:1]  # `declare("key", None, "scope")`
    if len(after) == 3 and _CONSTANT_AND_BOUNDS.fullmatch(",".join(map(code.text, after))):
        after = after[:1]
    static = [node for node in after if code.is_static(node) and not _NOT_A_DEFAULT.search(code.text(node))]
    if len(static) <= 1:
        return static
    if chosen := [node for node in static if speaks_of_defaults(code.text(node))]:
        return chosen[:_MAX_ALTERNATIVES]
    quoted = [node for node in static if string_content(code, node)]
    if literals := [node for node in static if _is_number_or_switch(code, node)]:
        return [node for node in literals if node in quoted][:1] or literals[:_MAX_ALTERNATIVES]
    takes_a_list = call.callee.endswith(("s", "List", "Slice", "Array"))
    is_described = bool(quoted) and code.text(quoted[0])[1:-1].lower() in _TYPE_NAMES
    return [] if takes_a_list or is_described else (quoted or static)[:1]


def _without_texts(code: CodeFile, after: list[Node], key: _Key) -> list[Node]:
    """The arguments after a key, less a flag's short form and its help."""
    if len(after) == 1 and not key.traits & Trait.FLAG:
        return [] if _SENTENCE.fullmatch(code.text(after[0])) else after
    if len(after) > 2 and _SHORT_FLAG.fullmatch(code.text(after[0])):
        after = after[1:]
    if len(after) == 2 and code.language == "go" and string_content(code, after[-1]):
        return after[:-1]
    return [node for node in after if not _PROSE_OR_FLAG.match(code.text(node))]


def _is_number_or_switch(code: CodeFile, node: Node) -> bool:
    return bool(_NUMBER_OR_SWITCH.search(code.text(node)))


def _positional_help(code: CodeFile, call: Call, key: _Key) -> Range | None:
    """Prose after the fallback, or for a flag also before it."""
    for node in call.positional[key.position + (1 if key.traits & Trait.FLAG else 2) :]:
        if (text := code.text(node))[:1] in ('"', "'", "`") and " " in text:
            return node.start_byte + 1, node.end_byte - 1
    return None


def _target(code: CodeFile, call: Call, key: _Key) -> str:
    """The variable that receives the value: an out-parameter, or the one that the call is assigned to."""
    for node in call.positional[max(0, key.position - 1) : key.position + 2][::-1]:
        text = code.text(node)
        is_out = text.startswith("&") or (code.language == "cpp" and text.endswith("_"))
        if is_out and (name := name_in(code, node)):
            return code.text(name)
    name = bound_name(code, call.node)
    return code.text(name) if name else ""
