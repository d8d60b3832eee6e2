"""Terraform's modules and `.tfvars`: blocks, attributes, declared variables, and the uses of `var.` and `local.`."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.tree import MAX_NESTING, TOO_DEEP, Node, Outline, Read, Token, token_at, unquoted
from ctx_lsp.model.facts import Facts, Form

_COMMENT = r"(?:\#|//).*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_STRING = r'''"(?<!\\")(?:[^"\\\n$]|\\.|\$\{[^{}\n]{0,400}+\}|\$)*+"'''
_STATEMENT = re.compile(
    rf"""[\s,]*+(?:
        (?P<comment>{_COMMENT}) | (?P<close>\}})
        | (?P<key>[\w-]++|"[^"\n]*+")(?:
            [ \t]*+[=:][ \t]*+(?P<map>\{{(?!\s*+for\s))?
            | (?P<labels>(?:[ \t]++(?:"[^"\n]*+"|[\w-]++)){{0,3}}+)[ \t]*+\{{ )
        | .+
    )""",
    re.VERBOSE,
)
_IN_EXPRESSION = re.compile(
    rf"""{_STRING}|<<-?(?P<tag>\w++)\n[\s\S]*?(?:^[ \t]*+(?P=tag)$|\Z)|(?P<comment>{_COMMENT})
        |(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>[\n,])""",
    re.VERBOSE | re.MULTILINE,
)
_SCALAR = r'''-?\d[\d.]*+|true|false|"(?:[^"\\\n$%]|\\.|[$%](?!\{))*+"'''
_LITERAL = re.compile(rf"{_SCALAR}|\[(?:[ ]*+(?:{_SCALAR})[ ]*+,?)*+[ ]*+\]")
_USE = re.compile(r"(?<![\w.])(var|local)\.([A-Za-z_][\w-]*+)")
_LABEL = re.compile(r"[\w.-]++")


def read_hcl(text: str) -> Facts:
    outline = Outline(text)
    blocks, position = [outline.root], 0
    while statement := _STATEMENT.match(text, position):
        position = statement.end()
        if statement["comment"]:
            outline.comments.append(statement.span("comment"))
        elif statement["close"] and len(blocks) > 1:
            blocks.pop().end = position
        elif statement["key"]:
            node = blocks[-1].add(Node(unquoted(token_at(text, *statement.span("key")))))
            if statement["labels"] is None and not statement["map"]:
                position = _read_expression(outline, node, position)
                continue
            if len(blocks) > MAX_NESTING:
                outline.report(node.start, TOO_DEEP)
                break
            labels = list(_LABEL.finditer(text, *statement.span("labels"))) if statement["labels"] else []
            node.steps = (node.name.text, *(label[0] for label in labels))
            node.name = Token(labels[-1][0], *labels[-1].span()) if labels else node.name
            blocks.append(node)
    if len(blocks) > 1:
        outline.report(blocks[-1].start, "this block is not closed")
    for block in outline.root.children:
        if block.steps and len(block.steps) == 2 and block.steps[0] == "variable":
            _declare(text, block)
    return build_facts(outline)


def _read_expression(outline: Outline, node: Node, start: int) -> int:
    """Only a literal is a value. Returns where the expression ends."""
    text, depth = outline.text, 0
    end = len(text)
    for token in _IN_EXPRESSION.finditer(text, start):
        depth += bool(token["open"]) - bool(token["close"])
        if depth < 0 or (depth == 0 and (token["end"] or token["comment"])):
            end = token.start()
            break
    if depth > 0:
        outline.report(start, "a bracket is not closed; the rest was not read")
    written = token_at(text, start, end)
    node.value, node.end = written if _LITERAL.fullmatch(written.text) else None, max(node.end, written.end)
    outline.reads += [Read(Token(use[2], *use.span(2)), steps=(use[1],)) for use in _USE.finditer(text, start, end)]
    return end


def _declare(text: str, variable: Node) -> None:
    fields = {field.name.text: field for field in variable.children}
    default, description = fields.get("default"), fields.get("description")
    variable.form, variable.steps, variable.children = Form.DECLARED, None, []
    variable.value = default.value if default else None
    variable.description = unquoted(description.value) if description and description.value else None
