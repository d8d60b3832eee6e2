"""A call that reads or declares a key: which argument is the key, and which the fallback."""

import re
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ctx_lsp.config import Idiom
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
_KEY_TAIL = re.compile(rb"""\+\s*["'][._]?([A-Za-z][\w.]+)["']$""")
_CONSTANT_REFERENCE = re.compile(r"((?:\w+(?:\.|::))*)(\w+)")
_HOLDS_A_KEY = re.compile(r"(?i)key|env|flag|opt|conf")
_NUMBER_OR_SWITCH = re.compile(r"""^\W*\d|\d\W*$|(?i:^["']?(?:true|false)["']?$)""")
_PROSE_OR_FLAG = re.compile(r"""["'`](?:-\D|.*\s)""", re.DOTALL)
_NOT_A_DEFAULT = re.compile(r"(?i)_?(?:doc|docs|desc|description|help|usage)$|\.class$")
_SENTENCE = re.compile(r'"[A-Z]\S*+(?: \S++){4,}(?<=\.")')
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
    idiom = call.idiom if _fits_its_idiom(code, call) else None
    documented = idiom and _key_at(code, call, int(idiom.key) - 1)
    if (key := documented or _key(code, call, suspicion is not Suspicion.ITS_ARGUMENTS)) is None:
        return False
    written, values = (
        code.text(key.where),
        _fallbacks(code, call, key, idiom if documented or (idiom and not idiom.default.isdigit()) else None),
    )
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
    is_typed = len(split_identifier(call.callee)) > 1 or _fits_its_idiom(code, call)
    is_specific = setting_name(written).weight + key.position / 2 >= DISTINCTIVE
    if is_typed or is_specific or call.named_default or suspicion is Suspicion.ITS_TABLE:
        return True
    target = _target(code, call, key)
    return target.isupper() and target.endswith(written.upper())  # `EMAIL_PORT = email.get("port", 25)`


def _has_out_parameter(code: CodeFile, call: Call, key: _Key) -> bool:
    """`parse_int(line, "retries", &config->retries)`."""
    return any(code.text(node).startswith("&") for node in call.positional[key.position + 1 : key.position + 2])


def _fits_its_idiom(code: CodeFile, call: Call) -> bool:
    """A project may have a function of its own under a library's name."""
    if not call.idiom or not call.idiom.key.isdigit():
        return False
    before = filter(None, (string_content(code, node) for node in call.positional[: int(call.idiom.key) - 1]))
    lacks_the_default = call.idiom.default.isdigit() and not call.argument(call.idiom.default)
    return not lacks_the_default and not any(is_telling_key(code.text(content)) for content in before)


def _key_at(code: CodeFile, call: Call, position: int) -> _Key | None:
    key = _key(code, call._replace(positional=call.positional[position : position + 1]), is_reader=True)
    return key and key._replace(position=position)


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


def _fallbacks(code: CodeFile, call: Call, key: _Key, idiom: Idiom | None) -> list[Node]:
    """The argument that is the default, or all that could be where their order doesn't tell."""
    if named := call.named_default:
        return [named] if named.end_byte - named.start_byte <= MAX_VALUE_BYTES else []
    if idiom:
        return [node for node in [call.argument(idiom.default)] if node and code.is_static(node)]
    if _has_out_parameter(code, call, key) and not speaks_of_settings(call.receiver + call.callee):
        return []  # What follows an out-parameter is usually a switch of the reader's.
    after = call.positional[key.position + 1 :]
    after = after[:1] if after and after[0].type == "none" else after  # `get("key", None, 0)`
    is_text = _SENTENCE.fullmatch if len(after) == 1 and not key.traits & Trait.FLAG else _PROSE_OR_FLAG.match
    written = {node: code.text(node) for node in after if code.is_static(node)}
    static = [node for node, text in written.items() if not is_text(text) and not _NOT_A_DEFAULT.search(text)]
    if chosen := [node for node in static if speaks_of_defaults(written[node])]:
        return chosen[:_MAX_ALTERNATIVES]
    quoted = [node for node in static if string_content(code, node)]
    if literals := [node for node in static if _is_number_or_switch(code, node)]:
        return [node for node in literals if node in quoted][:1] or literals[:_MAX_ALTERNATIVES]
    return [] if len(quoted) > 1 else quoted or static[:1]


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
