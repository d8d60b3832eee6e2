"""Where a value ends, as its format delimits it."""

import re
from collections.abc import Iterator

from ctx_lsp.model.languages import languages_where
from ctx_lsp.text.secrets.values import FALLBACK, Belonging, Value

CODE = frozenset(languages_where(lambda language: language.has_expressions))
CONFIG = frozenset({"yaml", "toml", "json", "ini", "properties", "dotenv", "dockerfile"})
VALUE_LABEL = re.compile(r"(?:\w++[:-]|env|parameter)?(?:value|default(?:[_-]?value)?)", re.IGNORECASE)
"""The field that holds the value of a record."""


def _string(line_end: str) -> str:
    """The last group that matches is the content."""
    return rf"""(?:
        (?:[rbufLUNE$]|u8|[rb][rbf])?(?: (?P<fence>"{{3}}|'{{3}})(?P<long>[\s\S]*?)(?:(?P=fence)(?!["'])|\Z)
            | "(?P<double>(?:[^"\\{line_end}]|\\[\s\S])*+)"
            | '(?P<single>(?:[^'\\{line_end}]|\\[\s\S]|'')*+|[^'{line_end}]*+)' )
        | `(?P<back>[^`{line_end}]*+)` | \\"(?P<escaped>(?:[^"\\\n]|\\[^"\n])*+)\\"
        | [“‘「](?P<curly>[^“”‘’「」\n]*+)[”’」]
        | @"(?P<verbatim>(?:[^"]|"")*+)" | r\#++"(?P<hashed>[\s\S]*?)(?:"\#|\Z)
        | R"\w*+\((?P<raw>[\s\S]*?)(?:\)\w*+"|\Z)
        | (?:\$\(cat[ ])?<<[<~-]?[ ]?["']?(?P<tag>[A-Z_]++)["']?\n(?P<here>[\s\S]*?)(?:\n[ \t]*+(?P=tag)\b|\Z)
    )"""


_ON_ONE_LINE, _ON_MANY_LINES = re.compile(_string(r"\n"), re.VERBOSE), re.compile(_string(""), re.VERBOSE)
_IN_YAML = re.compile(r"""'(?P<single>(?:[^']|'')*+)'|"(?P<double>(?:[^"\\]|\\[\s\S])*+)\"""")
_ENDS_ENTRY = re.compile(r"[ \t]*+(?:[#;,}\]]|//|$)", re.MULTILINE)
_BARE = {
    format: re.compile(pattern, re.MULTILINE)
    for format, pattern in {
        "properties": r"(?:\\[\s\S]|[^ \t\n]|[ \t]++(?!$))*+",
        # Many of the programs that read these know no comments after a value.
        "ini": r"(?:\\\n|[^ \t\n;]|;(?![ \t]++#|[ \t]*+$)|[ \t]++(?![#;][ ]|$))*+",
        "json": r"[^\s,}\]]*+",
        "": r"(?:\\\n|[^ \t\n]|[ \t]++(?!#|$))*+",
    }.items()
}
_STARTS_ANOTHER = {"yaml": r"#|[^\s:]++:\s", "ini": r"[#;]|[^\s:=]++(?::\s|[ ]=)"}
_YAML_PROPERTIES = re.compile(r"(?:(?:&[\w-]++|!!\w++|!vault)(?:[ ]++|$))*+", re.MULTILINE)
_YAML_POINTER = re.compile(r"(?:![A-Za-z]++(?:[ ].*)?|\*[A-Za-z_.-]++\d?)")
_YAML_BLOCK = re.compile(r"[|>][+\d-]{0,2}")
_YAML_LINE = re.compile(
    r"""\n(?:[ \t]*+(?:\#.*)?\n)*+(?P<indent>[ \t]*+)(?P<dash>-(?:[ ]++|$))?
        (?:["']?(?P<label>[^\s"':\#]++)["']?[ ]*+:(?:[ ]++|$))?""",
    re.VERBOSE | re.MULTILINE,
)
_FLOW = re.compile(r"(?!\{\{)[\[{](?:[^\]}\n]*+(?:\n|[\]}][\s,\]}])|[^\n]*[\]}][ \t]*+(?:#.*)?$)", re.MULTILINE)
_IN_FLOW = re.compile(
    r"""\s*+(?:["']?(?P<label>[\w.-]++)["']?:[ ]++)?
        (?P<item>(?![\"'])(?:\$\{[^{}]*+\}|[^\s,\[\]{}]|\s++(?![,\]}\#]|\S++:\s))++)?""",
    re.VERBOSE,
)
_WORD = re.compile(
    r"""(?:<[^<>\n]*+>|(?:Basic|Bearer|[Tt]oken)[ ](?=\w)|[\u4e00-\u9fff]++)?
      (?: [^\s"'`<;&,\\()\[\]{}\u2018-\u201f\u2e80-\uffef] | <(?!/|br) | \\(?![nrt"'\s]) | (?<=\w)['"](?=\w++(?!\S))
        | [;&,](?![A-Za-z_][\w .-]{0,40}+=|[\s"'&]|amp;|$) | [)\]}](?=\w)
        | \$\((?:[^()\n]|\([^()\n]*+\))*+\) | \$?\{\{[^{}\n]*+\}\}
        | \{[^{}\n]*+\} | \([^()\s]*+\) | \[[^\[\]\s]*+\] | [(\[{] )*+""",
    re.VERBOSE | re.MULTILINE,
)
_SHELL_WORD = re.compile(
    r"""(?:\$\((?:[^()\n]|\([^()\n]*+\))*+\)|\$\{[^{}\n]*+\}|\\.|"[^"\n]*+"|'[^'\n]*+'|[^\s;&|)"'])*+"""
)


def quoted(text: str, position: int, *, may_span_lines: bool = False) -> re.Match[str] | None:
    return (_ON_MANY_LINES if may_span_lines else _ON_ONE_LINE).match(text, position)


def content(string: re.Match[str], place: Belonging) -> Value:
    return Value(*string.span(string.lastgroup or 0), place)


def word(text: str, position: int, place: Belonging) -> Value:
    """A value inside a line: in a command, an address or a sentence."""
    if string := quoted(text, position):
        return content(string, place)
    found = FALLBACK.match(text, position) or _WORD.match(text, position)
    return Value(position, position + len(found[0].rstrip(".:") if found else ""), place)


def shell_word(text: str, position: int) -> Iterator[Value]:
    found = _SHELL_WORD.match(text, position)
    string = quoted(text, position, may_span_lines=True)
    if string and found and string.end() >= found.end():
        if string.lastgroup != "back":
            yield content(string, Belonging.CONFIG if string.lastgroup == "single" else Belonging.CODE)
    elif found:
        yield Value(*found.span(), Belonging.CODE)


def entry(text: str, format: str, position: int, indent: int, fields: Belonging = Belonging.STRAY) -> Iterator[Value]:
    """The value of a key that starts its line in a config file. `fields` is the place of those nested in it."""
    if format == "yaml":
        position = properties.end() if (properties := _YAML_PROPERTIES.match(text, position)) else position
        string = _IN_YAML.match(text, position)
    else:
        string = quoted(text, position, may_span_lines=format != "properties")
    if string and _ENDS_ENTRY.match(text, string.end()) and (format != "properties" or not _rest(text, string.end())):
        yield content(string, Belonging.CONFIG)
        return
    if format == "yaml" and _FLOW.match(text, position):
        yield from flow(text, position, fields)
        return
    is_empty = format == "yaml" and text.startswith("#", position)
    bare = _BARE.get(format, _BARE[""]).match(text, position)
    end = position if is_empty or bare is None else bare.end()
    if format == "yaml" and end == position:
        yield from _nested(text, text.find("\n", position), indent, fields)
    elif format == "yaml" and _YAML_BLOCK.fullmatch(text, position, end):
        start = position + len(_rest(text, position))
        block = text[start : _end_of_deeper_lines(text, start, indent)]
        yield Value(start + len(block) - len(block.lstrip()), start + len(block), Belonging.CONFIG)
    elif format == "yaml" and text.startswith("*", position) and (anchor := _anchored(text, position, end)):
        yield word(text, anchor, Belonging.CONFIG)
    elif format != "yaml" or not _YAML_POINTER.fullmatch(text, position, end):
        if format in _STARTS_ANOTHER:
            end = _end_of_deeper_lines(text, end, indent, _STARTS_ANOTHER[format])
            position = end - len(text[position:end].lstrip())
        yield Value(position, end, Belonging.CONFIG)


def _anchored(text: str, alias: int, end: int) -> int | None:
    """Where the value stands that an alias repeats."""
    found = text.rfind(anchor := f" &{text[alias + 1 : end]} ", 0, alias)
    return found + len(anchor) if found >= 0 else None


def _rest(text: str, position: int) -> str:
    end = text.find("\n", position)
    return text[position : end if end >= 0 else len(text)]


def _end_of_deeper_lines(text: str, position: int, indent: int, stop: str = "$") -> int:
    lines = re.compile(rf"(?:(?:[ \t]*+\n)++[ \t]{{{indent + 1},}}+(?!{stop})\S.*)*+").match(text, position)
    return lines.end() if lines else position


def yaml_lines(text: str, position: int) -> Iterator[re.Match[str]]:
    """The lines after the line end at `position`, without comments. Each match ends where its value starts."""
    while position >= 0 and (line := _YAML_LINE.match(text, position)):
        yield line
        position = text.find("\n", line.end())


def _nested(text: str, position: int, indent: int, fields: Belonging) -> Iterator[Value]:
    """What YAML nests one level below a key: a text, a list, or fields."""
    level = None
    for line in yaml_lines(text, position):
        depth = len(line["indent"])
        if text.startswith(("{{", "{%"), line.end("indent")):
            continue
        if depth < indent + (not line["dash"]):
            return
        level = depth if level is None else level
        if depth == level:
            is_field = line["label"] and not VALUE_LABEL.fullmatch(line["label"])
            if not (line["label"] or line["dash"]):
                yield from entry(text, "yaml", line.end(), indent)
                return
            if _rest(text, line.end()):
                values = entry(text, "yaml", line.end(), depth + len(line["dash"] or "") * bool(line["label"]))
                yield from (value._replace(place=fields) if is_field else value for value in values)


def flow(text: str, position: int, fields: Belonging) -> Iterator[Value]:
    """The items of YAML's `[a, b]` or `{a: b}`, or the one item at `position` inside it."""
    is_single = not text.startswith(("[", "{"), position) or text.startswith("{{", position)
    position += not is_single
    while found := _IN_FLOW.match(text, position):
        place = fields if found["label"] and not VALUE_LABEL.fullmatch(found["label"]) else Belonging.CONFIG
        string = None if found["item"] else _IN_YAML.match(text, found.end())
        position = (string or found).end()
        if string or found["item"]:
            yield content(string, place) if string else Value(*found.span("item"), place)
        if is_single or not text.startswith(",", position):
            return
        position += 1
