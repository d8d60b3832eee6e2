"""Devicetree sources and overlays. A node goes by its label, which is how overlays and code name it."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.tree import MAX_NESTING, TOO_DEEP, Node, Outline, token_at
from ctx_lsp.model.facts import Facts

_COMMENT = r"//.*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_STATEMENT = re.compile(
    rf"""[\s;]*+(?:
        (?P<comment>{_COMMENT})
        | \#[ \t]*+(?:include|define|undef|if|ifn?def|elif|else|endif|pragma|error)\b(?!-)(?:\\\n|.)*+
        | /[a-z\d-]++/[^;:{{\n]*+(?![:{{]) | (?P<close>\}})
        | (?:(?P<label>\w++):\s*+(?:\w++:\s*+){{0,4}}+)?&?(?P<node>[\w,.+/-]++|\{{[^{{}}\n]*+\}})(?:@[\w,]++)?\s*+\{{
        | (?P<key>[\w,.+?\#-]++)\s*+
          (?:=\s*+(?P<value>(?:"(?<!\\")(?:[^"\\\n]|\\.)*+"|{_COMMENT}|[^;={{}}])*+))?(?P<end>;)?
        | \S
    )""",
    re.VERBOSE,
)
_CELL = re.compile(r"<\s*+(\w++|\([^<>()]*+\))\s*+>")
_ADDRESS_AND_SIZE = re.compile(r"<\s*+(\w++)\s++(\w++(?:\(\d++\))?)\s*+>")
_TEXT = re.compile(r'"[^"\n]*+"')
_WIRING = re.compile(r"#.*|compatible|status|label|device_type|ranges|phandle|pinctrl-.*|.*-names|interrupt.*")
# What code calls the properties of the specification's standard bindings.
_ALSO_CALLED = {
    "current-speed": ("baud_rate", "baud"),
    "clock-frequency": ("frequency", "speed"),
    "spi-max-frequency": ("spi_frequency", "spi_speed"),
}


def read_devicetree(text: str) -> Facts:
    outline = Outline(text)
    nodes = [outline.root]
    for statement in _STATEMENT.finditer(text):
        if statement["comment"]:
            outline.comments.append(statement.span("comment"))
        elif statement["node"]:
            if len(nodes) > MAX_NESTING:
                outline.report(statement.start("node"), TOO_DEEP)
                break
            node = nodes[-1].add(Node(token_at(text, *statement.span("label" if statement["label"] else "node"))))
            node.steps = () if node.name.text == "/" else (node.name.text,)
            nodes.append(node)
        elif statement["close"] and len(nodes) > 1:
            nodes.pop().end = statement.end()
        elif statement["end"] and not _WIRING.fullmatch(statement["key"]):
            _read_property(text, nodes[-1], statement)
    return build_facts(outline)


def _read_property(text: str, owner: Node, statement: re.Match[str]) -> None:
    name, label = token_at(text, *statement.span("key")), owner.name.text
    value = token_at(text, *statement.span("value")) if statement["value"] else None
    if name.text == "reg":
        cells = value and _ADDRESS_AND_SIZE.fullmatch(text, value.start, value.end)
        for number, meaning in enumerate(("address", "size") if cells else (), 1):
            assert cells
            owner.add(Node(name, token_at(text, *cells.span(number)))).aliases = (f"{label}_{meaning}",)
        return
    if value and (cell := _CELL.fullmatch(text, value.start, value.end)):
        value = token_at(text, *cell.span(1))
    elif value and not _TEXT.fullmatch(value.text):
        value = None
    node = owner.add(Node(name, value))
    node.aliases = tuple(f"{label}_{other}" for other in _ALSO_CALLED.get(name.text, ()))
    node.end = statement.end()
