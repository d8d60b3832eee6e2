"""The name that a literal in a doc, a comment or a help text stands under."""

import html
import re
from collections.abc import Sequence

from ctx_lsp.analysis.edits.owners import (
    LABEL,
    REACH,
    Owner,
    Tie,
    comment_text,
    indent_of,
    key_before,
    names_on,
    record_around,
)
from ctx_lsp.analysis.name_places import NAME
from ctx_lsp.text.values.kinds import Text
from ctx_lsp.text.values.literals import read_literal

_COMMENT_LINES = 20
_SUBJECT_DISTANCE = 40
_NAME_COLUMNS = 4
_TABLE_ROWS = 2_000
_ESCAPE = re.compile(r"\\f[BIRP]|\\&|\\(?=[-_*])")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?:\s|$)|[。！？；|]|\n\s*(?:\n|[-*+] |\.[A-Za-z])")
_DEFAULT_BEFORE = re.compile(r"(?i)(?:\bdefault|默认|缺省)(?:(?!\b(?:if|unless|when|set to|but)\b)[^\d;]){0,60}$")
_DEFAULT_AFTER = re.compile(r"(?i)[^\d,;]{0,20}?(?:by default|[(（](?:the )?(?:default|默认)[)）]|is the default)")
_NO_STATEMENT = re.compile(
    r"(?i)(?:\b(?:e\.g\.|for example|example|such as|was|were|previously|formerly|used to|changed from|version|since"
    r"|minimum|at least|between|range)|例如|比如|示例|以前|原来|原为|之前|至少|范围)(?:(?!default|默认).){0,30}$"
    r"|copyright|©|\bRFC ?$"
)
_PART_OF_SOMETHING_ELSE = re.compile(r"(?:\S[/#%^]|<[?\w][^<>]*=[^<>]*)$")
"""A link, an issue's number, or an attribute of a tag."""
_COPULA = re.compile(r"""(.*?)\s*(?:\b(?:is|are|of)\s|[为是])[\s`*"']*$""")
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|while|until)\b|如果|若|当")
_CODE_NAME = re.compile(rf"(?<![A-Za-z0-9_])(?=[\w.-]*?(?:[A-Za-z0-9][_.-][A-Za-z]|[a-z][A-Z])|(?<=[`*])){NAME}")
_HEAD = re.compile(
    r"(?P<lead>\s*+(?:\.\. [\w:-]+::|\.[A-Za-z]{1,2}(?: Fl)?(?=\s)|(?:<[^<>]*+>\s*+)++|[-*] [A-Z][a-z]+: (?=`))?"
    rf"""[\s#*+>=`_"'\[/-]*+)(?P<name>{NAME}(?:(?:/|\[@){NAME})*+)(?P<rest>.*)"""
)
_ENDS_A_TERM = re.compile(r"""[`*_"'\]]*+\s*+(?:$|[:：=(（<\[{|–—]|- |(?:,|and|or|/) *[`*_-])""")
_MARKED_ITEM = re.compile(r"""\s*[-*+] +[`*"']""")
_BULLET = re.compile(r"\s*[-*+] ")
_FIELD_OF_AN_ENTRY = re.compile(r"(?i)(?:types?|description|required|examples?|notes?|since|format|range|units?|br)")
_DEFAULT_TITLE = re.compile(r"(?i)default|默认|缺省")
_NOT_THE_DEFAULT_COLUMN = re.compile(
    r"(?i)example|\bmin|\bmax|range|since|version|allowed|required|必填|示例|范围|版本"
)


def owner_in_prose(lines: Sequence[str], index: int, start: int, end: int, top: int) -> Owner | None:
    """`top` is the index of the first line that can hold the name. None for an example, a bound or history."""
    line = lines[index]
    cells = re.split(r"(?<!\\)\|", line[:start])[:-1] if line.count("|") > 1 else []
    if in_row := [name for cell in cells[:_NAME_COLUMNS] for name in names_in_cell(cell)]:
        return _owner_in_row(lines, index, start, end, in_row, len(cells))
    if _PART_OF_SOMETHING_ELSE.search(line[:start][-200:]) and line[start].isalnum():
        return None
    before, after = _sentence(lines, index, start, end)
    if _NO_STATEMENT.search(before[-80:]):
        return None
    sentence = " ".join(f"{before}{line[start:end]}{after}".split())
    key = key_before(line, start, end)
    if key and not LABEL.fullmatch(key["name"]) and _is_a_setting_line(line[:start], key):
        return Owner((key["name"].replace("\\", ""),), index, Tie.DIRECT)
    is_default = _DEFAULT_BEFORE.search(before[-80:]) or _DEFAULT_AFTER.match(after)
    tie = Tie.CALLED_DEFAULT if is_default else Tie.PASSING
    # A name that runs into the literal is the start of its value, as the host of an address is.
    words_before = re.sub(r"[^\s`*]*$", "", before) if before.isascii() else before
    earlier = [name for name in _CODE_NAME.finditer(words_before) if not _is_no_name(name[0])]
    stated = None if _CONDITION.search(before) else _COPULA.search(before[-80:])
    subject = stated[1] if stated else ""
    if earlier and subject.rstrip("`*) ").endswith(earlier[-1][0]):
        return Owner((earlier[-1][0],), index, Tie.CALLED_DEFAULT, sentence)
    if earlier and len(before) - earlier[-1].end() < _SUBJECT_DISTANCE and not is_default and "-" not in earlier[-1][0]:
        return Owner((earlier[-1][0],), index, tie, sentence)
    named = [
        name[0].strip("_")
        for name in earlier[-1:] or [each for each in _CODE_NAME.finditer(after) if not _is_no_name(each[0])][:1]
    ]
    at, heads = _subject(lines, index, start, top)
    return Owner(tuple(dict.fromkeys(heads + named)), at, tie, sentence, subject)


def _is_no_name(word: str) -> bool:
    return bool(LABEL.fullmatch(word)) or not isinstance(read_literal(word), Text)


def _is_a_setting_line(before: str, key: re.Match[str]) -> bool:
    """Whether it is a sample such as `# port: 80` or `-e PORT=80`, and not a sentence with a colon."""
    starts_the_line = not re.search(r"\w", before[: len(before) - len(key.string) + key.start("name")])
    is_a_word = key["name"].istitle() and key["name"].isalpha() and not key.groupdict().get("sign")
    return (
        (starts_the_line and not is_a_word)
        or key.groupdict().get("sign") == "="
        or key["name"] in _CODE_NAME.findall(key.string)
    )


def _plain(line: str) -> str:
    return html.unescape(_ESCAPE.sub("", line))


def _sentence(lines: Sequence[str], index: int, start: int, end: int) -> tuple[str, str]:
    """Its parts before and after the literal."""

    is_comment = comment_text(lines[index]) is not None

    def text(at: int) -> str:
        """A sentence does not run from a comment into what is none."""
        line = lines[at] if 0 <= at < len(lines) else ""
        comment = comment_text(line)
        return (comment or "") if is_comment else line if comment is None else ""

    own = lines[index][:start]
    before = _plain("\n".join([text(index - 2), text(index - 1), comment_text(own) or own]))
    after = _plain("\n".join([lines[index][end:], text(index + 1)]))
    return _SENTENCE_END.split(before)[-1].replace("\n", " "), _SENTENCE_END.split(after)[0].replace("\n", " ")


def _owner_in_row(
    lines: Sequence[str], index: int, start: int, end: int, names: list[str], column: int
) -> Owner | None:
    line = lines[index]
    first = index
    while first > max(index - _TABLE_ROWS, 0) and lines[first - 1].count("|") > 1:
        first -= 1
    titles = lines[first].split("|")
    title = titles[column] if first < index and column < len(titles) else ""
    before, after = line[:start].rpartition("|")[2], line[end:].partition("|")[0]
    is_default = _DEFAULT_BEFORE.search(title + before[-80:]) or _DEFAULT_AFTER.match(after)
    is_other_column = _NOT_THE_DEFAULT_COLUMN.search(title) or (
        title and not before.strip() and _DEFAULT_TITLE.search(lines[first])
    )
    if not is_default and (is_other_column or _NO_STATEMENT.search(before[-80:])):
        return None
    if not re.search(r"\w", re.sub(r"<[^<>]*>", "", before)) and (is_default or len(after.strip()) < 20):
        return Owner(tuple(names), index, Tie.DIRECT)
    sentence = f"{before}{line[start:end]}{after}".strip()
    return Owner(tuple(names), index, Tie.CALLED_DEFAULT if is_default else Tie.PASSING, sentence)


def names_in_cell(cell: str) -> list[str]:
    text = re.sub(r"\]\([^()]*\)|</?(?:code|br|b|a|tt)\b[^<>]*>|[`*\[\]]", " ", _plain(cell))
    parts = [re.sub(r"<\w+>", "_", part).strip("-") for part in re.split(r"[\s,/]+", text.strip())]
    names = [part for part in parts if re.fullmatch(NAME, part)]
    return names if len(parts) == 1 else [name for name in names if _CODE_NAME.fullmatch(name)] * (len(parts) <= 3)


def _subject(lines: Sequence[str], index: int, start: int, top: int) -> tuple[int, list[str]]:
    """The line and the names of what the prose describes."""
    line = lines[index]
    if comment_text(line) is not None and (found := _commented(lines, index, top >= 0)):
        return found
    if top >= 0:
        return _entry_above(lines, index, top)
    code = re.split(r"""\s(?:#|//|/\*|<!--)|"(?=[^"]*$)""", line[:start])[0]
    flags = re.findall(rf"""^\W*["']\s*(?:-\w,? )?--({NAME})""", line[:start])
    if code != line[:start] and (names := flags or _declared(code)):
        return index, names
    return record_around(lines, index)


def _commented(lines: Sequence[str], index: int, is_doc: bool) -> tuple[int, list[str]] | None:
    """A comment is about the key that it is indented under, or else about the first one below it."""
    indent = indent_of(comment_text(lines[index]) or "")
    for at in range(index - 1, max(index - _COMMENT_LINES, -1), -1):
        text = comment_text(lines[at])
        if indent < 2 or not lines[at].strip():
            break
        if indent_of(text or "") < indent - 1:
            if key := re.match(rf"\s*(?![A-Z][a-z]+\b)({NAME})\s*[:=]", lines[at] if text is None else text):
                return at, [key[1]]
            break
    for at in range(index + 1, min(index + _COMMENT_LINES, len(lines))):
        text = comment_text(lines[at])
        if not lines[at].strip():
            is_key_next = at + 1 < len(lines) and re.match(rf"{NAME}=", lines[at + 1])
            if is_key_next:
                continue
            break
        if text is None and not lines[at].lstrip().startswith(("@", "[", "#[")):
            return (at, _declared(lines[at])) if not is_doc or re.match(rf"\s*{NAME}\s*[:=]", lines[at]) else None
        sample = re.match(rf"\s?({NAME})(?:\s*=|:(?:\s*$| \S+$))|({NAME})(?:\s+\S+)?$", text or "")
        if sample and not LABEL.fullmatch(sample[1] or sample[2]) and not _FIELD_OF_AN_ENTRY.fullmatch(sample[1] or ""):
            return at, [sample[1] or sample[2]]
    return None


def _declared(line: str) -> list[str]:
    """What a line of code or config declares."""
    if key := re.match(rf"""[\s<"'-]*({NAME})["']?\s*[:=>]""", line):
        return [key[1], *names_on(line)]
    function = re.search(r"(?:\b(?:[Gg]et|[Ss]et|is)_?)?(\w+)\s*[({]", line) if "=" not in line else None
    return names_on(line) + ([function[1]] if function else []) or re.findall(NAME, line)[:1]


def _entry_above(lines: Sequence[str], index: int, top: int) -> tuple[int, list[str]]:
    """The nearest heading, term or item that the line is part of."""
    indent, is_fenced = indent_of(lines[index]), False
    is_apart = bool(_BULLET.match(lines[index])) and not re.match(r"(?i)\W*(?:default|默认)", lines[index])
    for at in range(index, max(index - REACH, top - 1), -1):
        line = lines[at]
        is_fenced ^= line.lstrip().startswith("```")
        if not line.strip() or is_fenced:
            is_apart = True
            continue
        is_item = at < index and bool(_BULLET.match(line))
        is_nested = indent_of(line) > indent and not line.lstrip().startswith("<")
        is_earlier_item = is_item and is_apart and indent_of(line) == indent
        if not (is_nested or is_earlier_item) and (names := names_introduced(line, "".join(lines[at + 1 : at + 2]))):
            return at, names
        indent, is_apart = min(indent, indent_of(line)), is_apart or (is_item and not _is_a_field(line))
    return index, []


def _is_a_field(item: str) -> bool:
    return bool(re.match(r"\W*[A-Z][a-z]+\W*:", item))


def names_introduced(line: str, below: str) -> list[str]:
    """The names that a line introduces."""
    if (head := _HEAD.match(_plain(line))) is None:
        return []
    if not (_ENDS_A_TERM.match(head["rest"]) or (_MARKED_ITEM.match(line) and head["rest"][0] in "`*\"'")):
        return []
    name = re.sub(r"/|\[@", ".", head["name"]).strip("_")
    if LABEL.fullmatch(name) or _FIELD_OF_AN_ENTRY.fullmatch(name):
        return []
    is_marked = head["lead"].strip() or re.fullmatch(r"\s*([-=~^])\1{2,}\s*", below)
    is_explained = head["rest"].strip().startswith((":", "：", "=", "-")) or indent_of(below) > indent_of(line)
    if not (is_marked or (is_explained and _CODE_NAME.fullmatch(name))):
        return []
    others = re.split(r"[:：(（–—]| - ", head["rest"])[0]
    return [name, *(other.strip("_") for other in _CODE_NAME.findall(re.sub(r"<[^<>]*>", "", others)))]
