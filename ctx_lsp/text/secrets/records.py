"""The value of a record that holds a secret name as one of its fields, in whatever order they stand."""

import re
from collections.abc import Iterator

from ctx_lsp.text.secrets.extents import VALUE_LABEL, entry, quoted, word, yaml_lines
from ctx_lsp.text.secrets.values import Belonging, Value

_MAX_FIELDS = 16
_RECORD_LENGTH = 600
_NAME_LABEL = re.compile(r"(?:\w++[:-])?(?:name|key|parameter_?key|id)", re.IGNORECASE)
_GROUP = r"[{\[(](?:[^{}\[\]()]|[{\[(][^{}\[\]()]{0,400}+[}\])]){0,400}+[}\])]"
_FIELD = re.compile(
    rf"""(?:[ \t,;]|\n(?![ \t]*+\n\[|\[)|(?:\#|//).*)*+
        (?:["']?(?P<label>[\w:-]+)["']?[ \t]*+(?::|=>?)\s*+|(?=["'])|(?P<block>\w++[ ]{_GROUP}))""",
    re.VERBOSE,
)
_BARE = re.compile(rf"""(?:[^\s,;{{}}\[\]()<>"'`]|{_GROUP})*+""")
_EARLIER = re.compile(
    r"""(?<![\w:-])([\w:-]+)["']?[ \t]*+[:=]\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|([\w.-]++))[\s,]*+["']?$"""
)
_COMMENT = r"(?:\s|<!--(?:[^-]|-(?!->)){0,2000}+-->)*+"
_CONTENT = r"\s*+(?:<!\[CDATA\[(?P<data>(?:[^\]<]|\](?!\]>)|<(?!!\[))*+)\]\]>\s*+|(?P<text>(?:[^<\s]|\s++(?!<))*+)\s*+)"
_REST_OF_ELEMENT = re.compile(rf"[^<>]{{0,400}}+(?<!/)>{_CONTENT}</")
_ELEMENT = re.compile(rf"{_COMMENT}<(?P<label>[\w:-]++)[^<>]*+(?:(?<=/)>|>{_CONTENT}</[\w:-]++>)")
_EARLIER_ELEMENT = re.compile(rf"<([\w:-]++)>([^<]*+)</[\w:-]++>{_COMMENT}$")
_YAML_KEY = re.compile(r"[ ]*+(?:-[ ]++)?([\w-]++):[ ]*+")


def is_name_label(label: str) -> bool:
    return bool(_NAME_LABEL.fullmatch(label))


def _mentions_a_value(text: str) -> bool:
    return "value" in (lowered := text.lower()) or "default" in lowered


def later_fields(text: str, position: int, place: Belonging) -> Iterator[Value]:
    """Attributes, keyword arguments, a struct's tags, or the members of an object."""
    for _ in range(_MAX_FIELDS if _mentions_a_value(text[position : position + _RECORD_LENGTH]) else 0):
        if not (field := _FIELD.match(text, position)) or is_name_label(field["label"] or ""):
            return
        string = quoted(text, field.end())
        if VALUE_LABEL.fullmatch(field["label"] or ""):
            value = word(text, field.end(), place)
            # A bare word is a variable, except inside the name's own string, as in `env:"TOKEN,default=x"`.
            is_literal = string or text[value.start : value.end].isdigit() or text.startswith('"', value.end)
            if is_literal or place is Belonging.CONFIG:
                yield value
        found = string or _BARE.match(text, field.end())
        position = found.end() if found else field.end()


def earlier_fields(text: str, position: int, place: Belonging, field: re.Pattern[str] = _EARLIER) -> Iterator[Value]:
    start = max(0, position - _RECORD_LENGTH)
    if not _mentions_a_value(text[start:position]):
        return
    while (found := field.search(text, start, position)) and not is_name_label(found[1]):
        if VALUE_LABEL.fullmatch(found[1]):
            yield Value(*found.span(found.lastindex or 0), place)
        position = found.start()


def element_content(text: str, position: int, place: Belonging, tag: str = "") -> Iterator[Value]:
    """`position` is inside the opening tag. The content may be wrapped in a `<value>`."""
    if found := _REST_OF_ELEMENT.match(text, position):
        if tag in text[found.end() : found.end() + len(tag) + 20]:
            yield Value(*found.span(found.lastgroup or 0), place)
    elif (end := text.find(">", position, position + _RECORD_LENGTH)) > 0 and text[end - 1] != "/":
        yield from _later_elements(text, end + 1, place)


def sibling_elements(text: str, start: int, end: int, place: Belonging) -> Iterator[Value]:
    """The `<value>` beside the element from `start` to `end`."""
    later = list(_later_elements(text, end, place))
    return iter(later) if later else earlier_fields(text, start, place, _EARLIER_ELEMENT)


def _later_elements(text: str, position: int, place: Belonging) -> Iterator[Value]:
    for _ in range(_MAX_FIELDS):
        if not (element := _ELEMENT.match(text, position)) or is_name_label(element["label"]):
            return
        is_in_plist = element["label"] == "string" and text.endswith("</key>", 0, position)
        if (is_in_plist or VALUE_LABEL.fullmatch(element["label"])) and element.lastgroup != "label":
            yield Value(*element.span(element.lastgroup or 0), place)
        position = element.end()


def sibling_lines(text: str, line_start: int, column: int) -> Iterator[Value]:
    """The `value:` of the YAML mapping that has a key at this column of this line."""
    for _, line in zip(range(4 * _MAX_FIELDS), yaml_lines(text, text.find("\n", line_start)), strict=False):
        if len(line["indent"]) < column or (len(line["indent"]) == column and is_name_label(line["label"] or "")):
            break
        if len(line["indent"]) == column and VALUE_LABEL.fullmatch(line["label"] or ""):
            yield from entry(text, "yaml", line.end(), column)
    for _ in range(_MAX_FIELDS):
        if not line_start or text[line_start : line_start + column].partition("#")[0].partition("\n")[0].strip():
            return
        line_start = text.rfind("\n", 0, line_start - 1) + 1
        found = _YAML_KEY.match(text, line_start)
        if found and found.start(1) - line_start == column and VALUE_LABEL.fullmatch(found[1]):
            yield from entry(text, "yaml", found.end(), column)
