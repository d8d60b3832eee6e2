"""Java's .properties files."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import Node, Outline, Style, Token, mark_replaced, nameless, token_at
from ctx_lsp.model.facts import Facts
from ctx_lsp.text.values.strings import unescaped

_BREAK = r"\\\n[ \t\f]*+"
_LINE = re.compile(
    rf"""^[ \t\f]*+(?:
        (?P<document>[\#!]---$)
        | (?P<comment>[\#!].*)
        | (?P<key>(?:[^\s=:\\]|{_BREAK}|\\.)*+)(?:[ \t\f]|{_BREAK})*+(?P<separator>[=:])?(?:[ \t\f]|{_BREAK})*+
          (?P<value>(?:[^\\\n]++|\\[\s\S]?)*+)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_ESCAPABLE = "\\:=#! "
# Java drops a backslash that escapes nothing.
_DROPPED = re.compile(rf"(\\[\\:=#! tnrfu])|{_BREAK}|\\")
_MEANT_AS_COMMENT = re.compile(r"(?:-?\d[\w.]*+|true|false)[ \t]++#|\S++[ \t]++#[ \t]")
_NO_COMMENT = "Java takes the comment after a value for part of it; move the comment to a line of its own"


def read_properties(text: str) -> Facts:
    outline = Outline(text)
    outline.spacing_marks_examples = True
    documents = [outline.root]
    for line in _LINE.finditer(without_templates(text)):
        if line["document"]:  # Spring starts another profile here.
            documents.append(outline.root.add(nameless(line.start(), Style.DOCUMENT)))
        elif line["comment"]:
            if setting := commented_setting(outline, *line.span("comment"), "=:"):
                documents[-1].add(setting)
        elif "＝" in line["key"] or "：" in line["key"] or line["value"].startswith("＝"):
            outline.report(line.start(), "a full-width sign follows the key; the line was not read")
        elif line["key"]:
            key, value = _joined(text, *line.span("key")), _joined(text, *line.span("value"))
            key = key._replace(text=unescaped(key.text, _ESCAPABLE)) if "\\" in key.text else key
            documents[-1].add(Node(key, value if value.text or line["separator"] else None))
            if _MEANT_AS_COMMENT.match(line["value"]):
                outline.report(line.start(), _NO_COMMENT)
        elif line["separator"] and line["value"].strip("="):
            outline.report(line.start(), "a value has no key; the line was not read")
    for document in () if outline.has_branches else documents:
        mark_replaced(document.children)
    return build_facts(outline)


def _joined(text: str, start: int, end: int) -> Token:
    token = token_at(text, start, end)
    if "\\" not in token.text:
        return token
    return token._replace(text=_DROPPED.sub(r"\1", text[start:end]).strip())
