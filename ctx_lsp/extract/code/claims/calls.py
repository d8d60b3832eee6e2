"""Sorts a file's calls into reads, field defaults and setters. Most are none of these, and are dropped cheaply."""

import re
from collections import Counter, defaultdict
from itertools import islice

from tree_sitter import Node

from ctx_lsp.config import KEY_ASSIGNED, KEY_IN_CHAIN
from ctx_lsp.extract.code.claims.arguments import Call, call_at, named_aliases, named_help
from ctx_lsp.extract.code.claims.code_file import CodeFile
from ctx_lsp.extract.code.claims.comments import add_stated_defaults
from ctx_lsp.extract.code.claims.fallbacks import read_chain
from ctx_lsp.extract.code.claims.idioms import idioms_of
from ctx_lsp.extract.code.claims.nodes import bound_name, labels_of, name_in, string_content
from ctx_lsp.extract.code.claims.reads import Suspicion, read_key
from ctx_lsp.extract.code.claims.vocabulary import QUANTITY, Callee, classify_callee, speaks_of_defaults
from ctx_lsp.extract.code.rows import FEWEST_ROWS
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.words import compact

# Matched against the text before the arguments, read backwards: type arguments, the callee, its receiver.
_CALLEE_BACKWARDS = re.compile(rb"\s*(?:>(?:[^<>]|>[^<>]*<)*<(?:::)?)?(\w+)(?:\s*(?:\.|>-|::)\s*(?:\)\()?(\w+))?")
_MAY_HOLD_A_KEY = re.compile(rb"""["'`]|[A-Z]|efault""")
_MAY_HOLD_A_CLAIM = re.compile(rb"""["'`][A-Za-z-]\w*[._:-]\w|[dD]efault""")
_TABLE_ROW = re.compile(rb"""\(\s*["'][A-Za-z][\w.-]+["']\s*,[^;]{0,200}?(?:\b\d|\b[tT]rue|\b[fF]alse)""")
_NUMBER_FIRST = re.compile(rb"\((?:[\w&.>-]+,\s*)?(?:[\w.:]+\(|time\.\w+ ?\* ?)?\d")
_FILLS_IN = re.compile(r"(?:^|[a-z_])Or$|(?i:(?:^|_)or$|^or|default|coalesce|else|first|fallback|unset|empty|zero)")
_SETTER_PREFIX = re.compile(r"(?:(\w*)_)?(?:[sS]et|[wW]ith)(?:_|(?=[A-Z]))")
_BUILDER_STEP = re.compile(r"(?i)timeout|interval|max.|size|retr|port|ttl|baud")
_TIME_UNIT = re.compile(r"(?:TimeUnit\.)?(\w*SECONDS|MINUTES|HOURS|DAYS)")
_MAX_ARGUMENT_BYTES = 2000
_MOSTLY = 0.8


def read_calls(code: CodeFile) -> None:
    source, idioms = code.source, idioms_of(code.language)
    tables: dict[str, list[tuple[Node, str]]] = defaultdict(list)
    for node in code.nodes("claim.arguments"):
        start, end = node.byte_range
        if not 2 < end - start < _MAX_ARGUMENT_BYTES:
            continue
        before = _CALLEE_BACKWARDS.match(source[max(0, start - 90) : start][::-1])
        if before is None:
            continue
        callee = before[1][::-1].decode()
        idiom = idioms.get(callee)
        kind = Callee.READER if idiom and idiom.key.isdigit() else classify_callee(callee)
        if (kind is Callee.OTHER or callee.isupper()) and _TABLE_ROW.match(source, start, end):
            is_member = node.parent is not None and node.parent.type == "enum_constant"
            # The words of an enum member's name are those of its key, and tell nothing of the call.
            if is_member or kind is not Callee.UNRELATED:
                tables["" if is_member else callee].append((node, callee))
        if kind is Callee.UNRELATED:
            continue
        has_number = bool(_NUMBER_FIRST.match(source, start, end))
        gate = _MAY_HOLD_A_KEY if kind is Callee.READER else _MAY_HOLD_A_CLAIM
        if has_number or idiom or kind in (Callee.DEFAULT, Callee.COALESCE) or gate.search(source, start, end):
            call = call_at(code, node, callee, (before[2] or b"")[::-1].decode())
            _interpret(code, call, kind, start - before.end(1), has_number)
    for rows in tables.values():
        if len(rows) >= FEWEST_ROWS:
            _table(code, rows)


def _table(code: CodeFile, rows: list[tuple[Node, str]]) -> None:
    """A helper of any name that is called again and again with a key and a literal builds a table of settings."""
    before = len(code.claims)
    for node, callee in rows:
        read_key(code, call_at(code, node, callee, ""), Suspicion.ITS_TABLE)
    added = {slot: claim for slot, claim in islice(code.claims.items(), before, None) if claim.value}
    if len(added) >= FEWEST_ROWS and max(Counter(claim.value for claim in added.values()).values()) > _MOSTLY * len(
        added
    ):
        # What most rows pass alike is a switch of the helper's, and no default.
        code.claims |= {slot: claim._replace(value=None, value_span=None) for slot, claim in added.items()}


def _interpret(code: CodeFile, call: Call, kind: Callee, callee_start: int, has_number: bool) -> None:
    suspicion = Suspicion.ITS_ARGUMENTS if kind in (Callee.OTHER, Callee.COALESCE) else Suspicion.ITS_NAME
    ends_a_chain = call.idiom.key == KEY_IN_CHAIN if call.idiom else kind is Callee.DEFAULT
    if ends_a_chain and len(call.positional) == 1:
        read_chain(code, call.node, call.positional[0], speaks_of_defaults(call.callee))
    elif kind is Callee.SETTER and not speaks_of_defaults(call.callee):
        _setter(code, call, callee_start)
    elif not read_key(code, call, suspicion):
        _field_default(code, call)
        if has_number and (call.receiver or code.source[callee_start - 1 : callee_start] == b"."):
            _setter(code, call, callee_start)


def _field_default(code: CodeFile, call: Call) -> None:
    """`port = Field(default=8080)`, and `timeout = or_default(timeout, 30)`."""
    default = call.named_default
    if default is None and call.idiom and call.idiom.key == KEY_ASSIGNED:
        default = call.argument(call.idiom.default)
    fills_in = default is None and len(call.positional) == 2 and _FILLS_IN.search(call.callee)
    if not (default or fills_in) or (name := bound_name(code, call.node)) is None:
        return
    first = name_in(code, call.positional[0]) if fills_in else None
    if first and compact(code.text(first)) == compact(code.text(name)):
        default = call.positional[1]
    if default and code.is_static(default) and default.type != "ellipsis":
        qualifiers, aliases = labels_of(code, call.node)[:-1], named_aliases(code, call)
        code.add(Form.INITIAL, name, default, qualifiers=qualifiers, aliases=aliases, traits=Trait.GUARDED)
        if help := named_help(code, call):
            add_stated_defaults(code, name, help, code.text(name))


def _setter(code: CodeFile, call: Call, callee_start: int) -> None:
    """`uart.set_timeout(500)`, `uart_set_timeout(port, 500)`, `WithTimeout(time.Second)`, `.timeout(5, SECONDS)`."""
    if call.named or not 1 <= len(call.positional) <= 2:
        return
    unit = _TIME_UNIT.fullmatch(code.text(call.positional[-1])) if len(call.positional) == 2 else None
    *handle, value = call.positional[: 1 if unit else 2]
    prefix = _SETTER_PREFIX.match(call.callee)
    if prefix:  # A constant before the value is a key, unless the function is named for its quantity.
        is_setter = not any(map(code.is_static, handle)) or (prefix[1] and QUANTITY.search(call.callee))
    else:
        is_setter = not handle and _BUILDER_STEP.search(call.callee)
    is_number = code.is_static(value) and not string_content(code, value) and re.search(r"\d", code.text(value))
    name = (callee_start + (prefix.end() if prefix else 0), callee_start + len(call.callee))
    if is_setter and is_number and name[0] < name[1]:
        qualifiers = [step for step in (call.receiver, prefix and prefix[1]) if step and step not in ("self", "this")]
        code.add(Form.ARGUMENT, name, value, qualifiers=qualifiers, unit=unit[1].lower() if unit else "")
