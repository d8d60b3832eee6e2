"""Java's .properties files."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import Node, Outline, token_at
from ctx_lsp.model.facts import Facts

# Java knows no comment after a value, but people write one, so `#` after a single word is taken for one.
_LINE = re.compile(
    r"""^[ \t\f]*+(?:
        (?P<comment>[\#!].*)
        | (?P<key>(?:[^\s=:\\]|\\.)*+)[ \t\f]*+(?P<separator>[=:])?[ \t\f]*+
          (?: (?P<word>[^\s\\]++)[ \t]++(?P<remark>\#.*) | (?P<value>(?:[^\\\n]++|\\[\s\S]?)*+) )
    )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"\\\n[ \t\f]*+")


def read_properties(text: str) -> Facts:
    outline = Outline(text)
    outline.spacing_marks_examples = True
    for line in _LINE.finditer(without_templates(text)):
        if line["comment"]:
            if setting := commented_setting(outline, *line.span("comment"), "=:"):
                outline.root.add(setting)
        elif "＝" in line["key"] or "：" in line["key"] or (line["value"] or "").startswith("＝"):
            outline.report(line.start(), "a full-width sign follows the key; the line was not read")
        elif line["key"]:
            value = token_at(text, *line.span("word" if line["word"] else "value"))
            if "\\" in value.text:
                value = value._replace(text=_LINE_BREAK.sub("", value.text))
            outline.root.add(
                Node(token_at(text, *line.span("key")), value if value.text or line["separator"] else None)
            )
            if line["remark"]:
                outline.comments.append(line.span("remark"))
        elif line["separator"] and line["value"] and line["value"].strip("="):
            outline.report(line.start(), "a value has no key; the line was not read")
    return build_facts(outline)
