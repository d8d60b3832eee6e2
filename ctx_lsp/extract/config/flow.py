"""Values in brackets and braces, as JSON, JSON5, TOML and HOCON write them. Broken text is read as far as it goes."""

import re

from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.tree import MAX_NESTING, TOO_DEEP, Node, Outline, Token, mark_replaced, nameless, unquoted
from ctx_lsp.text.values.strings import unescaped

_STRING = r"""(?:\"\"\"(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}+|'''(?:[^']++|'(?!''))*+'{3,5}+
    |"(?:[^"\\\n]++|\\[\s\S])*+"|'(?:[^'\n]|(?<=\\)'(?![ \t]*+(?:[,\]}\#]|$)))*+')"""
_TOKEN = re.compile(
    rf"""[\s,]*+(?:
        (?P<key>(?:{_STRING}|[\w$-]++)(?:[ \t]*+\.[ \t]*+(?:{_STRING}|[\w$-]++))*+)(?<!\d\d)\s*+(?P<named>[:=])(?!//)
        | (?P<numbered>(?!\d\d:\d\d|\d{{4}}-\d\d-\d\dT)[\w$.-]++)[ \t]*+[:=]
        | (?P<string>{_STRING})
        | (?P<open>[\[{{]) | (?P<close>[\]}}])
        | (?P<comment>(?:\#|//).*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)
        | (?P<unclosed>["'].*)
        | (?P<word>\d{{4}}-\d\d-\d\d[ ]\d\d:[\w:.+-]++|(?:\$\{{[^}}\n]*+\}}|[^\s,\[\]{{}}\#/]|/(?![/*])|(?<=:)//)++)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"(\\\S)|\\[ \t]*+\n\s*+")
_TABLE_OR_KEY = re.compile(r"\n(?:\[\[?[A-Za-z][\w.-]*+\]\]?[ \t]*+\n|[\w.-]++[ \t]*+=)")


def read_value(outline: Outline, plain: str, position: int, target: Node, separator: str) -> int:
    """Reads one value into `target`, and returns the offset after it. `plain` is the text without templates."""
    text = outline.text
    stack: list[tuple[Node, int]] = []
    key: Node | None = target
    while token := _TOKEN.match(plain, position):
        kind = token.lastgroup or ""
        if separator == "=" and stack and stack[-1][0].is_list and _TABLE_OR_KEY.match(plain, token.start()):
            break
        start, position = token.span("key" if kind == "named" else kind)[0], token.end()
        if kind == "comment":
            _comment(outline, stack[-1][0] if stack else target, start, position, separator)
        elif kind in ("named", "numbered"):
            if not stack:
                return start
            if key is not None:
                outline.report(key.start, "a key has no value")
            end = token.end("key" if kind == "named" else kind)
            key = stack[-1][0].add(Node(key_name(Token(text[start:end], start, end))))
        elif kind == "close":
            if not stack:
                outline.report(start, f"{token[kind]} closes nothing")
                return position
            node, opened = stack.pop()
            if key is not None:
                outline.report(key.start, "a key has no value")
            if node.is_list != (token[kind] == "]"):
                outline.report(start, f"{token[kind]} does not match the bracket that is open")
            node.end, key = position, None
            if not node.is_list and not outline.has_branches:
                mark_replaced(node.children)
            if node.has_only_values():
                node.value = Token(text[opened:position], opened, position)
        else:
            if key is None and not stack[-1][0].is_list and kind != "unclosed":
                outline.report(start, "a key or its colon is missing")
            node, key = key or stack[-1][0].add(nameless(start)), None
            if kind == "open":
                if len(stack) >= MAX_NESTING:
                    outline.report(start, TOO_DEEP)
                    return len(plain)
                node.is_list = token[kind] == "["
                stack.append((node, start))
            elif kind == "unclosed":
                outline.report(start, "a quote is not closed; this value was not read")
            else:
                node.value, node.end = Token(_joined(text[start:position]), start, position), position
        if not stack and key is None:
            return position
    if stack:
        outline.report(stack[-1][1], f"{plain[stack[-1][1]]} is not closed")
    return position


def key_name(written: Token) -> Token:
    name = unquoted(written)
    return name._replace(text=unescaped(name.text)) if "\\" in name.text and written.text[0] == '"' else name


def _joined(string: str) -> str:
    """In one pair of quotes where they suffice, and without the line breaks that are no part of the string."""
    quote = string[0]
    if quote not in "\"'":
        return string
    if len(string) >= 6 and string.startswith(quote * 3):
        inner = string[3:-3].removeprefix("\n")
        quotes = quote * 3 if quote in inner else quote
        string = quotes + inner + quotes
    return _LINE_BREAK.sub(r"\1", string) if quote == '"' and "\n" in string else string


def _comment(outline: Outline, parent: Node, start: int, end: int, separator: str) -> None:
    has_own_line = not outline.text[max(0, start - 200) : start].rpartition("\n")[2].strip()
    if not has_own_line or parent.is_list:
        outline.comments.append((start, end))
    elif setting := commented_setting(outline, start, end, separator):
        parent.add(setting)
