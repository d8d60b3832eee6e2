"""Defaults that follow a read: `env("X") or 5`, `x ?? 5`, `.default(5)`, `.unwrap_or(5)`."""

import re

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.extract.code.claims.nodes import CHAIN_LINKS, bound_name, labels_of, unwrap
from ctx_lsp.extract.code.claims.vocabulary import (
    CONSTRUCTORS,
    KEY,
    Callee,
    classify_callee,
    is_section,
    is_telling_key,
    speaks_of_settings,
)
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.setting_names import DISTINCTIVE, setting_name
from ctx_lsp.text.words import compact

_KEY_IN_TEXT = re.compile(
    rf"""(?P<callee>[\w.:]+)\s*(?:<[^<>]*>)?[(\[]\s*(?:["'`](?:--)?(?P<key>{KEY})["'`]|(?!(?:\w+\.)?env(?:iron(?:ment)?)?\.)(?P<constant>[\w.:]*[A-Z]{{2}}\w*)\s*\))"""
    r"|\benv(?:iron(?:ment)?)?\.(?P<variable>[A-Z][A-Z\d_]+)".encode()
)
_MEMBER = re.compile(rb"(?:(\w+)(?:\?\.|\.|->))?([A-Za-z_]\w*)(?:\.(?:as_ref|clone|as_deref)\(\))?\W*$")
_CLOSURE_HEAD = re.compile(rb"\|\w*\|\s*|\(\)\s*[-=]>\s*|lambda:\s*")


def read_operators(code: CodeFile) -> None:
    for node in code.nodes("claim.fallback"):
        operands = [child for child in node.named_children if "comment" not in child.type]
        if len(operands) == 2 and code.is_static(unwrap(operands[1])):
            _add(code, node, [operands[0].byte_range], unwrap(operands[1]).byte_range, False)
        elif len(operands) == 3:
            _ternary(code, node, operands)
    for value in code.nodes("claim.block_default"):  # `ENV.fetch("PORT") { 80 }`
        call = value.parent
        while call and call.type not in CHAIN_LINKS:
            call = call.parent
        if call and code.is_static(value):
            _add(code, call, [(call.start_byte, value.start_byte)], value.byte_range, False)


def _ternary(code: CodeFile, node: Node, operands: list[Node]) -> None:
    """`x ? x : 5`: one branch is static, and the other is what the condition tests."""
    test = operands.pop(1 if code.language == "python" else 0)
    for read, value in (operands, operands[::-1]):
        if read.end_byte - read.start_byte > 200 or not code.is_static(value):
            continue
        names = re.findall(r"[A-Za-z_][\w.]{2,}", code.text(read))
        condition = code.text(test)
        is_clamp = re.search(r"[^-][<>]=?\s*(?!0\b)[\w(]", condition)
        if names and names[-1] in condition and not is_clamp and not code.is_static(read):
            _add(code, node, [read.byte_range], value.byte_range, False)


def read_chain(code: CodeFile, arguments: Node, value: Node, declares: bool) -> None:
    """`declares` is true for a schema's `.default(5)`, which needs no key to be about the name it is bound to."""
    start, end = value.byte_range
    if head := _CLOSURE_HEAD.match(code.source, start, end):
        start = head.end()
    chain = arguments.parent
    if chain is None or not code.is_static((start, end)):
        return
    while chain.parent and chain.parent.type in CHAIN_LINKS and chain.parent.start_byte == chain.start_byte:
        chain = chain.parent
    callee_start = code.source.rfind(b".", chain.start_byte, arguments.start_byte)
    before = (chain.start_byte, max(chain.start_byte, callee_start))
    if chain.end_byte - chain.start_byte < 2000:
        _add(code, chain, [before, (arguments.end_byte, chain.end_byte)][: 1 + declares], (start, end), declares)


def _add(code: CodeFile, node: Node, subject: list[Range], value: Range, declares: bool) -> None:
    if subject[0][1] - subject[0][0] > 1000 or code.text(value) in ("None", "null", "undefined", "nil", "[]"):
        return
    keys = [key for where in subject for key in _keys_in(code, where)]
    target = bound_name(code, node)
    if keys:
        where, traits = keys[0]
        aliases = [code.text(other) for other, _ in keys[1:3]]
        if target and (code.text(target).isupper() or setting_name(code.text(target)).weight >= DISTINCTIVE):
            aliases.append(code.text(target))
        code.add(Form.READ, where, value, aliases=aliases, traits=traits)
    elif declares and target:
        code.add(Form.INITIAL, target, value, qualifiers=labels_of(code, node)[:-1], traits=Trait.GUARDED)
    elif member := _MEMBER.search(code.source, max(subject[0][0], subject[0][1] - 80), subject[0][1]):
        receiver, name = (member[1] or b"").decode(), member[2].decode()
        is_call = b"(" in code.source[member.end(2) : member.end(2) + 1]
        keeps_its_name = target and compact(code.text(target)) in (compact(name), f"k{compact(name)}")
        if not is_call and (speaks_of_settings(receiver) or keeps_its_name):
            owner = code.owner(node.start_point[0] + 1)
            is_kept = speaks_of_settings(receiver) or (owner is not None and owner.name in CONSTRUCTORS)
            traits = Trait.GUARDED if is_kept else Trait.PARAMETER
            traits |= Trait.SECONDARY if name.isupper() else 0
            code.add(Form.INITIAL, member.span(2), value, qualifiers=[receiver] if receiver else [], traits=traits)


def _keys_in(code: CodeFile, where: Range) -> list[tuple[Range, int]]:
    keys = []
    for match in _KEY_IN_TEXT.finditer(code.source, *where):
        callee = (match["callee"] or b"").decode()
        is_reader = speaks_of_settings(callee) or re.search(r"(?i)flag|\barg", callee)
        if match["variable"]:
            keys.append((match.span("variable"), 0))
        elif match["constant"] and is_reader:
            keys.append((match.span("constant"), int(Trait.INDIRECT)))
        elif match["key"]:
            kind = classify_callee(re.split(r"[.:]", callee)[-1])
            if kind is not Callee.UNRELATED and (is_reader or is_telling_key(match["key"].decode())):
                keys.append((match.span("key"), int(Trait.PARTIAL) if is_section(callee.partition(".")[0]) else 0))
    return keys
