"""`.env` files, and the `CONFIG_X=y` files that Kconfig writes."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import Node, Outline, Token, mark_replaced, token_at
from ctx_lsp.model.facts import Facts

_LINE = re.compile(
    r"""^[ \t]*+(?:
        \#[ ](?P<unset>\w++)[ ](?P<off>is[ ]not[ ]set)$
        | (?P<comment>\#.*)
        | (?:(?:export|set|declare[ ]-x)[ \t]++)?(?P<key>[\w.-]++)[ \t]*+(?:[:?]?=|:(?=[ ]))[ \t]*+
          (?P<value>
            (?:"(?:[^"\\]|\\[\s\S])*+"|'(?:[^'\\]|\\[\s\S])*+'|'[^']*+'|`[^`]*+`)(?=[ \t;]*+(?:\#|$))
            | (?:[^\s\#]|(?<![ \t])\#|[ \t]++(?!\#))*+
          )[ \t;]*+(?P<remark>.*)
        | (?P<other>\S.*)
    )""",
    re.VERBOSE | re.MULTILINE,
)
# A bare name passes a variable through, and a file that a shell sources may hold commands.
_HARMLESS = re.compile(r"(?:[\w.•-]++\s*+$|(?:export|unset|source|set|if|then|else|elif|fi|\.)\s|[\[•]|//|;)")
_SHELL_BRANCH = re.compile(r"^[ \t]*+(?:fi|esac|endif)$|^\w++[ \t]*+\?=", re.MULTILINE)


def read_dotenv(text: str) -> Facts:
    outline = Outline(text)
    outline.spacing_marks_examples = True
    for line in _LINE.finditer(without_templates(text)):
        if line["unset"]:
            outline.root.add(Node(token_at(text, *line.span("unset")), Token("n", *line.span("off"))))
        elif line["comment"]:
            if setting := commented_setting(outline, *line.span("comment"), "="):
                outline.root.add(setting)
        elif line["key"]:
            node = outline.root.add(Node(token_at(text, *line.span("key")), token_at(text, *line.span("value"))))
            quote = line["value"][:1]
            if quote in ("'", '"', "`") and line["value"].count(quote) == 1:
                node.value = None
                outline.report(line.start(), "a quote is not closed; this value was not read")
            if line["remark"]:
                outline.comments.append(line.span("remark"))
        elif not _HARMLESS.match(line["other"]):
            outline.report(line.start(), "this is not KEY=value; the line was not read")
    if not outline.has_branches and not _SHELL_BRANCH.search(text):
        mark_replaced(outline.root.children)
    return build_facts(outline)
