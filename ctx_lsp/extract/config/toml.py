"""TOML. `tomllib` gives no positions, drops comments and stops at the first fault, so it is of no use here."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.flow import key_name, read_value
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import Node, Outline, mark_replaced, nameless, token_at
from ctx_lsp.model.facts import Facts, Form

_STEP = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_KEY = rf"{_STEP}(?:[ \t]*+\.[ \t]*+{_STEP})*+"
_STATEMENT = re.compile(
    rf"""\s*+(?:
        (?P<mark>\#[ \t]*+)?\[(?P<array>\[)?[ \t]*+(?P<table>{_KEY})[ \t]*+\]\]?(?=[ \t]*+(?:\#|$))
        | (?P<comment>\#.*)
        | (?P<key>{_KEY})[ \t]*+=[ \t]*+
        | (?P<other>.+)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_REST_OF_LINE = re.compile(r"[ \t]*+(?P<stray>[^#\n]*+)(?P<comment>.*)")
_STEPS = re.compile(_STEP)


def read_toml(text: str) -> Facts:
    return build_facts(toml_outline(text))


def toml_outline(text: str) -> Outline:
    outline = Outline(text)
    outline.spacing_marks_examples = True
    plain = without_templates(text)
    table = commented_table = outline.root
    position = 0
    while statement := _STATEMENT.match(plain, position):
        position = statement.end()
        if statement["comment"]:
            if setting := commented_setting(outline, *statement.span("comment"), "="):
                commented_table.add(setting)
            continue
        if statement["table"]:
            commented_table = _open_table(outline, statement)
            table = table if statement["mark"] else commented_table
        elif statement["key"]:
            commented_table = table
            node = table.add(Node(key_name(token_at(text, *statement.span("key")))))
            if plain[position : position + 1] in ("", "\n", "#"):
                outline.report(node.start, "a key has no value")
            else:
                position = read_value(outline, plain, position, node, "=")
        else:
            is_header = statement["other"].startswith("[")
            cause = "a table's header is not closed" if is_header else "this is not `key = value`"
            outline.report(statement.start("other"), f"{cause}; the line was not read")
        if rest := _REST_OF_LINE.match(plain, position):
            position = rest.end()
            if rest["stray"].strip() and statement["key"]:
                node.value = None
                outline.report(rest.start(), "text follows the value; it needs quotes")
            if rest["comment"]:
                outline.comments.append(rest.span("comment"))
    if outline.has_branches:
        outline.problems.clear()
    else:
        _report_repeated_keys(outline)
    return outline


def _report_repeated_keys(outline: Outline) -> None:
    for table in (outline.root, *outline.root.descendants()):
        keys = [node for node in table.children if node.steps is None]
        mark_replaced(keys)
        for key in keys:
            if key.is_replaced:
                outline.report(key.start, "this key is set again below, which TOML forbids; the last value was read")


def _open_table(outline: Outline, header: re.Match[str]) -> Node:
    """The node that takes the keys below a header."""
    form = Form.COMMENTED if header["mark"] else Form.ENTRY
    name, tables = token_at(outline.text, *header.span("table")), outline.root.children
    if (
        header["array"]
        and tables
        and tables[-1].is_list
        and (tables[-1].name.text, tables[-1].form) == (name.text, form)
    ):
        return tables[-1].add(nameless(name.start, form=form))
    table = outline.root.add(Node(name, form=form))
    table.steps = tuple([step.strip("\"'") for step in _STEPS.findall(table.name.text)])
    if not header["array"]:
        return table
    table.is_list = True
    return table.add(nameless(table.start, form=form))
