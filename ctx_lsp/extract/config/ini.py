"""INI files and the many dialects of .conf: `key = value`, `key value`, and nginx, Apache or HOCON blocks."""

import re
from collections import Counter
from functools import cached_property

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.defines import macros_in
from ctx_lsp.extract.config.flow import read_value
from ctx_lsp.extract.config.inheritance import Inheritance
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import (
    MAX_NESTING,
    TOO_DEEP,
    Node,
    Outline,
    Style,
    Token,
    blanked,
    mark_replaced,
    nameless,
    token_at,
    unquoted,
)
from ctx_lsp.model.facts import Facts, Form

_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_KEY = rf"(?:{_QUOTED}|[\w$@%*/][\w$@%*/.+\[\]-]*+)"
_STATEMENT = re.compile(
    rf"""[\s,]*+(?:
        (?P<mark>[\#;][ ]?)?\[++(?P<section>(?(mark)[\w.:-]++|[^\]\n]++))\]++(?=[ \t]*+(?:[\#;]|$))
        | ^(?P<clause>[\w-]++):(?=(?:[ \t]*+(?:\#.*)?\n)++[ \t]++[\w-]++:[ ]|[ \t]*+\n++[ \t]++\#)
        | (?P<comment>(?:[\#;]|//).*|/\*[\s*](?:[^*]++|\*(?!/))*+(?:\*/)?)
        | (?P<close>\}}[;,]?|</\w++>)
        | <(?P<tag>\w++[^>\n]*+)>
        | (?P<block>{_KEY}(?:[ \t]++(?:{_QUOTED}|[^\s{{}};\#=$]++|=(?=[^\s{{])|\$(?!\{{)|=(?=[ ]/))++)*+)
            [ \t]*+(?:[=:]|(?<![$%]))[ \t]*+\n?[ \t]*+\{{(?=\s|$|\}}|[\w.-]++[ ]?[=:])
        | (?P<brace>\{{)
        | (?:export[ \t]++)?(?P<key>{_KEY}(?:(?::[\w.-]++)++(?=[ \t]*+=)|(?:[ ][A-Za-z]++){{1,4}}+(?=[ \t]++=[ \t]))?)
            (?:[ \t]*+(?P<separator>[+:?]?=|:(?!//))[ \t]*+|[ \t]++|(?=;|$))
        | (?P<other>.+)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_VALUE = re.compile(
    rf"""-?\d[\d.]*+(?=[\#;](?!\d|\w++[=;]))
      | (?: {_QUOTED} | \\[\n"] | [^\s\#;] | [ \t]++(?![\#;]|//|$)
        | (?<!\s)[\#;] | (?<==[ ])\#(?=[0-9A-Fa-f]{{3}}) )*+""",
    re.VERBOSE | re.MULTILINE,
)
_VALUE_IN_BLOCK = re.compile(
    rf"""(?: {_QUOTED} | \\[\n"] | \$?\{{[^{{}}\n]*+\}} | [^\s\#;,}}] | ,(?![ ]?[\w.-]++[ ]?[=:][ ]) | (?<!\s)\#
        | [ \t]++(?![\#;}}]|//|$) )*+ (?:[ \t]*+;)?""",
    re.VERBOSE | re.MULTILINE,
)
_COMMENTED_BRACE = re.compile(r"(?:#|//)[ \t]*+(?:(?P<block>[\w.-]++(?:[ ][^\s={]++){0,2}+)[ \t=:]*+\{|\}[;,]?)[ \t]*+")
_MAX_COMMENTED_NESTING = 8
_REMARK = re.compile(r"[ \t]*+((?:[#;]|//).*)")
_LIST_START = re.compile(r"\[[ \t]*+(?:\n|\"[^\n\]]*+\n)")
_CONTINUATION = re.compile(r"\n(?:[ \t]*+(?:[#;].*)?\n)*+([ \t]++)([^\s#;].*)")
_LINES_OF_VALUE = re.compile(r".*+(?:\n(?:[ \t]*+(?:[#;].*)?\n)*+[ \t]++\S.*+)*+")
_DEFINES_A_MACRO = re.compile(r"""(?:\A|\s)["']?-D[ ]?[A-Z_][A-Z\d_]++(?![^\s="'])""")
_COMMENT_AMONG_FLAGS = re.compile(r"(?<!\S)[#;].*")
_ASSIGNMENT = re.compile(r"^[ \t]*+[#;]?[\w.-]++[ \t]*+[=:]", re.MULTILINE)
_HABIT = re.compile(
    r"^[ \t]*+(?:[#;]?[\w.-]++|\#[ ][a-z]++[_-][\w.-]++(?=[ ]?[=:]|[ ]\S++$))(?:[ \t]*+([=:])|[ \t]++[^\s{])",
    re.MULTILINE,
)


def read_ini(text: str) -> Facts:
    outline = Outline(text)
    outline.spacing_marks_examples = True
    plain = without_templates(text)
    scanner = _Scanner(outline, plain)
    scanner.scan()
    if outline.has_branches:
        outline.problems.clear()
    else:
        for keys in scanner.assignments.values():
            mark_replaced(keys)
    if "[DEFAULT]" in text:
        _inherit_defaults(outline)
    return build_facts(outline)


def _inherit_defaults(outline: Outline) -> None:
    """As with Python's configparser, every section has the keys of `[DEFAULT]` that it doesn't set itself."""
    sections: dict[str, list[Node]] = {}
    for node in outline.root.children:
        if node.steps and node.form is Form.ENTRY:
            sections.setdefault(node.name.text, []).append(node)
    defaults = _live_keys(sections.pop("DEFAULT", []))
    inheritance = Inheritance(outline)
    for parts in sections.values():
        own = _live_keys(parts)
        parts[0].children += inheritance.copies((defaults[name] for name in defaults if name not in own), parts[0].name)


def _live_keys(sections: list[Node]) -> dict[str, Node]:
    return {key.name.text.lower(): key for section in sections for key in section.children if key.form is Form.ENTRY}


class _Scanner:
    def __init__(self, outline: Outline, plain: str) -> None:
        self._outline = outline
        self._plain = plain
        self._stack = [outline.root]
        """The section, then the blocks that are open inside it."""
        self._commented_stack: list[Node] = []
        """The commented-out section and blocks that commented-out keys now belong to."""
        self.assignments: dict[str | Node, list[Node]] = {}
        """Those of each section name and each block. A directive without `=`, such as `listen 80`, may be repeated."""
        self._has_flags = "build_flags" in plain or "src_flags" in plain
        habits = Counter(_HABIT.findall(plain))
        self._separators = "=" + max(("=", ":", ""), key=habits.__getitem__).ljust(1)
        """A commented-out setting must use `=`, or the separator that most lines of the file use."""

    def scan(self) -> None:
        outline, position = self._outline, 0
        while statement := _STATEMENT.match(self._plain, position):
            position = statement.end()
            if statement["comment"]:
                self._read_comment(*statement.span("comment"))
                continue
            self._commented_stack = []
            if statement["section"] or statement["clause"]:
                self._open_section(statement)
            elif statement["key"]:
                position = self._read_entry(statement)
            elif statement["close"]:
                if len(self._stack) > 1:
                    self._stack.pop().end = position
            elif statement["other"]:
                self._report(statement)
            elif len(self._stack) > MAX_NESTING:
                outline.report(position, TOO_DEEP)
                return
            else:
                self._open_block(statement)
            if remark := _REMARK.match(self._plain, position):
                outline.comments.append(remark.span(1))
                position = remark.end()
        if len(self._stack) > 1:
            outline.report(self._stack[-1].start, "this block is not closed")

    def _read_comment(self, start: int, end: int) -> None:
        outline, blocks = self._outline, self._commented_stack
        parent = (blocks or self._stack)[-1]
        brace = _COMMENTED_BRACE.fullmatch(self._plain, start, end)
        if brace and brace["block"] and len(blocks) < _MAX_COMMENTED_NESTING:
            blocks.append(parent.add(Node(token_at(outline.text, *brace.span("block")), form=Form.COMMENTED)))
            blocks[-1].steps = tuple(brace["block"].split())
        elif brace and not brace["block"] and blocks:
            blocks.pop().end = end
        elif setting := commented_setting(outline, start, end, self._separators):
            parent.add(setting)

    def _open_section(self, header: re.Match[str]) -> None:
        name = token_at(self._outline.text, *header.span("clause" if header["clause"] else "section"))
        section = self._outline.root.add(Node(name, form=Form.COMMENTED if header["mark"] else Form.ENTRY))
        section.steps = (name.text,)
        if header["mark"]:
            self._commented_stack = [section]
        else:
            self._stack = [section]

    def _open_block(self, header: re.Match[str]) -> None:
        if header["brace"]:
            block = nameless(header.start("brace"), Style.DOCUMENT)
        else:
            block = Node(unquoted(token_at(self._outline.text, *header.span("tag" if header["tag"] else "block"))))
            block.steps = tuple([step.strip("\"'") for step in block.name.text.split()[:4]])
        self._stack.append(self._stack[-1].add(block))

    def _read_entry(self, entry: re.Match[str]) -> int:
        text, start = self._outline.text, entry.end()
        node = Node(unquoted(token_at(text, *entry.span("key"))))
        if entry["separator"] or entry["key"][0].isalpha():  # Anything else continues the directive above.
            self._stack[-1].add(node)
        if entry["separator"] in ("=", ":", ":=") and not node.name.text.endswith("[]"):
            self.assignments.setdefault(self._stack[-1] if self._stack[1:] else self._stack[0].name.text, []).append(
                node
            )
        if entry["separator"] and _LIST_START.match(self._plain, start):
            return read_value(self._outline, self._plain, start, node, ":")
        if self._has_flags and entry["separator"] == "=" and (end := self._read_flags(node, start)):
            return end
        is_in_block = len(self._stack) > 1 or not entry["separator"]
        found = (_VALUE_IN_BLOCK if is_in_block else _VALUE).match(self._plain, start)
        end = found.end() if found else start
        value = token_at(text, start, start + len(text[start:end].rstrip(",;" if is_in_block else ";")))
        if value.text or entry["separator"]:
            node.value, node.end = value, max(node.end, value.end)
        if node.name.text == "Environment" and (
            assignment := re.match(r"(\w+)=(\S*)$", (inner := unquoted(value)).text)
        ):
            node.name = token_at(text, inner.start, inner.start + assignment.end(1))
            node.value = token_at(text, inner.start + assignment.start(2), inner.end)
        return self._read_continuation(node, end) if entry["separator"] and not is_in_block else end

    def _read_flags(self, node: Node, start: int) -> int | None:
        """PlatformIO's `build_flags`, and the keys that it is put together from. Each macro is a key of the section."""
        starts_its_line = self._plain[node.start - 1 : node.start] in ("\n", "") and len(self._stack) == 1
        lines = _LINES_OF_VALUE.match(self._plain, start) if starts_its_line else None
        if not lines or "unflags" in node.name.text or not _DEFINES_A_MACRO.search(lines[0]):
            return None
        node.end = lines.end()
        self._stack[-1].children += macros_in(self._without_comments, *lines.span())
        return lines.end()

    @cached_property
    def _without_comments(self) -> str:
        return blanked(_COMMENT_AMONG_FLAGS, self._plain)

    def _read_continuation(self, node: Node, position: int) -> int:
        """Lines that are indented further than their key list its values, as in setup.cfg."""
        indent = len(self._plain[max(0, node.start - 200) : node.start].rpartition("\n")[2])
        first = node.value if node.value and node.value.text else None
        values: list[Token] = [first] if first else []
        while (line := _CONTINUATION.match(self._plain, position)) and len(line[1]) > indent:
            if line[2].startswith("[") or (first and _ASSIGNMENT.match(line[2])):
                break
            values.append(token_at(self._outline.text, line.start(2), line.start(2) + len(line[2].partition(" #")[0])))
            position = line.end()
        if len(values) > bool(first):
            node.value, node.is_list, node.end = None, True, position
            for value in values:
                item = node.add(nameless(value.start, Style.LINE))
                item.value, item.end = value._replace(text=value.text.rstrip(",")), value.end
        return position

    def _report(self, statement: re.Match[str]) -> None:
        """Dialects abound, so only what is wrong in all of them is a problem."""
        line = statement["other"]
        if line.startswith("[") and "]" not in line:
            self._outline.report(statement.start("other"), "a section's header is not closed; the line was not read")
        elif re.match(r"=[ \t]*\w", line):
            self._outline.report(statement.start("other"), "a value has no key; the line was not read")
        elif re.match(r"[\w.-]+[ \t]*[＝：]", line):
            self._outline.report(statement.start("other"), "a full-width sign follows the key; the line was not read")
