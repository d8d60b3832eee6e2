"""Dockerfiles: stages, ENV and ARG."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.tree import Node, Outline, Token, mark_replaced, nameless, token_at
from ctx_lsp.model.facts import Facts, Form

_INSTRUCTION = re.compile(
    r"""\s*+(?:
        (?P<mark>\#[ \t]*+(?=(?:ENV|ARG)[ \t]++\w++(?:=|[ \t]++\S++[ \t]*+$)))?(?P<keyword>\w++)
        (?P<rest>(?:[\\`][ \t]*+\n(?:[ \t]*+(?:\#.*)?\n)*+|.)*+)
        | (?P<comment>\#.*) | .+
    )""",
    re.VERBOSE | re.MULTILINE,
)
_WORD = r"""(?:"(?:[^"\\]|\\[\s\S])*+"|'[^']*+'|\$\{[^}\n]*+\}|\\[^\n]|[^\s\\"'])*+"""
_PAIR = re.compile(rf"""(?P<comment>(?<!\S)\#.*)|(?P<key>[\w.-]++)(?:=(?P<value>{_WORD})(?P<unclosed>["'])?)?""")
_LEGACY_PAIR = re.compile(r"[ \t]++([\w.-]++)[ \t]++(?![\\=])((?:[^ \t]|[ \t]++(?!#))++)")
_STAGE = re.compile(r"\sas\s++([\w.-]++)", re.IGNORECASE)
_HEREDOC = re.compile(r"""<<-?["']?([A-Za-z_]\w*+)""")


def read_dockerfile(text: str) -> Facts:
    outline = Outline(text)
    stage = outline.root
    variables: list[Node] = []
    position = 0
    while instruction := _INSTRUCTION.match(text, position):
        position = instruction.end()
        keyword = (instruction["keyword"] or "").upper()
        if instruction["comment"]:
            outline.comments.append(instruction.span("comment"))
        elif keyword in ("ENV", "ARG"):
            known = len(stage.children)
            _read_variables(outline, stage, instruction)
            variables += stage.children[known:] if keyword == "ENV" else []
        elif keyword:
            if keyword == "FROM":
                mark_replaced(variables)
                variables = []
                name = _STAGE.search(text, *instruction.span("rest"))
                stage = outline.root.add(Node(Token(name[1], *name.span(1)))) if name else outline.root
                stage.steps = (name[1],) if name else None
            if heredoc := _HEREDOC.search(instruction["rest"]):
                closing = re.compile(rf"^[ \t]*+{heredoc[1]}[ \t]*+$|\Z", re.MULTILINE).search(text, position)
                position = closing.end() if closing else position
            # Only what it reads with a fallback matters; a bare `${NAME}` is mostly the script's own variable.
            if ":-" in instruction["rest"]:
                stage.add(nameless(instruction.start("rest"))).value = token_at(text, *instruction.span("rest"))
        if keyword:
            stage.end = position
    mark_replaced(variables)
    return build_facts(outline)


def _read_variables(outline: Outline, stage: Node, instruction: re.Match[str]) -> None:
    text = outline.text
    form = Form.COMMENTED if instruction["mark"] else Form.ENTRY
    if instruction["keyword"].upper() == "ENV" and (pair := _LEGACY_PAIR.match(text, *instruction.span("rest"))):
        stage.add(Node(token_at(text, *pair.span(1)), token_at(text, *pair.span(2)), form=form))
        return
    for pair in _PAIR.finditer(text, *instruction.span("rest")):
        if pair["comment"]:
            outline.comments.append(pair.span())
        elif pair["unclosed"]:
            outline.report(pair.start(), "a quote is not closed; the rest of the instruction was not read")
            return
        else:
            value = None if pair["value"] is None else token_at(text, *pair.span("value"))
            stage.add(Node(token_at(text, *pair.span("key")), value, form=form))
