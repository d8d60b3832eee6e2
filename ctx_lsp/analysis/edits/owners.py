"""The name that a literal stands under, told from the layout of the lines around it."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.name_places import NAME
from ctx_lsp.text.words import split_identifier

REACH = 45
"""How many lines a name may stand above its value."""
_RECORD_LINES = 8
_PARENT_LINES = 400
_BRANCH_LINES = 4

LABEL = re.compile(
    r"(?i)(?:env|with|set|create_?with|field)?_?defaults?(?:_?val(?:ue)?(?:_t)?)?|val(?:ue)?|默认值?|缺省值?"
)
"""What stands before a value in place of its name."""
_NAME_LABEL = re.compile(r"(?i)(?:\w*_)?(?:name|key|param(?:eter)?|id|env|flag|option|property|long|sources)s?|env\w*")
_WORD_OF_SYNTAX = re.compile(
    r"return|else|or|and|not|in|is|then|case|new|do|if|else?if|while|for|try|null|NULL|nil|None"
)
_NAME = re.compile(rf"(?<![A-Za-z0-9_]){NAME}")
_KEYED = re.compile(
    rf"""(?<![\w.-])(?P<name>{NAME}|[^\x00-\x7f]++)(?:["'`*\]]*+(?:\s*+:\s*+[\w.<>\[\]|&? ]{{1,30}}?(?=\s*=))?\s*+"""
    r"""(?P<sign>:?=>?|\?=|:(?!\d)|(?<=["']):|：)|(?:\s[^<>]*+)?(?P<tag>>))\s*+(?::\w+:)?["'`*(<:]*+$"""
)
_ALONE = re.compile(rf"""\W*+(?:\w+ +)?\W*+(?P<name>{NAME})[\s(]++["']?""")
_ENDS_A_VALUE = re.compile(r"""["'`*]*+\s*+(?:$|[,;)\]}<#|\\]|//|/\*|\.\w+\(|-->)""")
_COMPUTES = re.compile(r"(?:[=!<>]=|[^=,\s]\s[<>]|[\w)\]] ?[-+/%&^]=?|\w\[|\bcase)\s*+[\"']?$")
_QUOTED_KEY = re.compile(rf"""(?:["'`]-{{0,2}}(?={NAME}["'`])|\$\{{|(?<![\w:\"']):)(?P<name>{NAME})(?=["'`:}}\],)])""")
_SENTENCE_STRING = re.compile(r'"[^"]*\s[^"]*"')
_SECTION = re.compile(r"[#;]?\s*\[+([^\[\]]+)\]+\s*$")
_COMMENT_MARKS = re.compile(
    r"\s*+(?:#++(?!\s*+(?:define|ifn?def|if|else|elif|include|undef|endif)\b|\[)|//+!?|/\*+|\*(?=\s|/|$)|;+|--(?=\s)|<!--)"
)


class Tie(IntEnum):
    """How surely a literal is the value of its name."""

    PASSING = 0
    """It stands somewhere in the name's sentence, entry or expression."""
    CALLED_DEFAULT = 1
    DIRECT = 2
    """Syntax joins the two."""


class Owner(NamedTuple):
    names: tuple[str, ...]
    """Empty where the literal has none."""
    line: int
    """The index of the line with the first name."""
    tie: Tie
    sentence: str = ""
    """Where the literal is part of one."""
    subject: str = ""
    """The words before "is", where the sentence says that they are the literal."""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def comment_text(line: str) -> str | None:
    """What follows the marks of a line that is a comment."""
    return line[marks.end() :] if (marks := _COMMENT_MARKS.match(line)) else None


def key_before(line: str, start: int, end: int) -> re.Match[str] | None:
    """The key of `key = VALUE`, `<key>VALUE` or a line that is just `key VALUE`."""
    before = line[max(start - 200, 0) : start]
    is_address = re.search(r"\w:$", before) and line[start].isdigit() and "${" not in before
    if is_address or _COMPUTES.search(before):
        return None
    if keyed := _KEYED.search(before):
        return keyed if not keyed["tag"] or before[: keyed.start()].endswith("<") else None
    alone = _ALONE.fullmatch(before)
    is_value = alone and "(" not in before and _ENDS_A_VALUE.match(line, end)
    return alone if alone and is_value and not _WORD_OF_SYNTAX.fullmatch(alone["name"]) else None


def owner_in_syntax(lines: Sequence[str], index: int, start: int, end: int) -> Owner | None:
    """For code and config. None for a literal that is a key, or is only computed with or compared."""
    line = lines[index]
    if _COMPUTES.search(line[:start][-20:]) or re.match(r"""["']\s*:\s""", line[end:]):
        return None
    key = key_before(line, start, end)
    is_whole = key or (re.search(r"""(?:^|[(,{=?|:]|:-|\b(?:or|else|return))\s*+["'`]?$""", line[:start][-20:]))
    tie = Tie.DIRECT if is_whole and (key or _ENDS_A_VALUE.match(line, end)) else Tie.PASSING
    if key and not LABEL.fullmatch(key["name"]):
        around = names_on(line[: start - len(key[0])]) if "${" in line[:start] else []
        return Owner((re.sub(r"^(?:self|this|cls)\.", "", key["name"]), *around), index, tie)
    names = names_on(line[:start]) + _quoted_keys(line[end:])
    is_continued = not line[:start].strip(" \t\"'") or key is not None
    if names and not (is_continued and not names_on(line[:start])):
        return Owner(tuple(dict.fromkeys(names)), index, tie)
    if not is_continued and not re.search(
        rf"(?<!\w)(?:{LABEL.pattern.removeprefix('(?i)')})\W+$", line[:start], re.IGNORECASE
    ):
        return Owner((), index, tie)
    at, outer = record_around(lines, index)
    return Owner(tuple(dict.fromkeys(outer + names)), at, tie)


def names_on(text: str) -> list[str]:
    """The names in a statement, the likeliest first: keys in quotes, what is assigned to, then the arguments."""
    text = _SENTENCE_STRING.sub(lambda string: string[0] if "${" in string[0] else '""', text)
    assigned: list[str] = []
    passed: list[str] = []
    called: list[str] = []
    for match in _NAME.finditer(text):
        name, rest = match[0].rpartition(".")[2], text[match.end() :].lstrip()
        is_compound = len(split_identifier(name)) > 1
        if LABEL.fullmatch(name) or _WORD_OF_SYNTAX.fullmatch(name):
            continue
        if re.match(r"\s*=(?!=)|:(?!:|$)", text[match.end() :]):
            if not _NAME_LABEL.fullmatch(name) or not re.match(r"""[=:]\s*(?:["'\[]|[\w.]+\(")""", rest):
                passed *= bool(assigned)  # What stands before the target is its type.
                assigned.append(name)
        elif not rest.startswith(("(", "{", "<")):
            passed += [name] * (is_compound or name.isupper() or bool(re.match(r"\?\?|\|\||or\b", rest)))
        elif setter := re.fullmatch(r"(?:[Ss]et|[Ww]ith)_?(\w+)", name):
            called.append(setter[1])
        elif is_compound and rest.rstrip("\"'") == "(" and not (assigned or passed):
            called.append(name)  # A builder's method, or a macro, whose first argument the literal is.
    return _quoted_keys(text) + (assigned[:1] + passed[::-1] or called[-1:]) + called[-1:]


def _quoted_keys(text: str) -> list[str]:
    return [key["name"] for key in _QUOTED_KEY.finditer(text) if not LABEL.fullmatch(key["name"])]


def record_around(lines: Sequence[str], index: int) -> tuple[int, list[str]]:
    """The names of the block that a line is a field of: those that its other fields give, else its first line's."""
    found = [(at, name) for at in _fields_beside(lines, index) for name in _names_in_field(lines[at])]
    for parent in islice(parents_of(lines, index), 2):
        line = lines[parent]
        if index - parent > REACH or (found and not line.rstrip().endswith(("(", "="))):
            break
        last = _NAME.findall(line)[-1:] if re.fullmatch(r"\s*#?\w+\s+\w+\s*", line) else []
        if names := _names_in_field(line) or names_on(line) or last:
            found += [(parent, name) for name in names]
            break
    return (found[0][0] if found else index), [name for _, name in found]


def _fields_beside(lines: Sequence[str], index: int) -> Iterator[int]:
    """The lines of the same block, up to one that starts as this one does, which belongs to the next record."""
    indent, label = indent_of(lines[index]), _NAME.findall(lines[index])[:1]
    for step in (-1, 1):
        for at in range(index + step, max(-1, min(index + step * (_RECORD_LINES + 1), len(lines))), step):
            line = lines[at]
            if not line.strip() or indent_of(line) < indent or (label and _NAME.findall(line)[:1] == label):
                break
            if indent_of(line) == indent:
                yield at


def _names_in_field(line: str) -> list[str]:
    """As in `name: retry_limit`, `<name>retry.limit</name>` and `Env: []string{"RETRY_LIMIT"}`."""
    field = re.match(rf"""[\s<"'.-]*+(\w++)["']?\s*+[:=>(]\s*+(?:({NAME})\s*+(?:$|<))?""", line)
    if field is None or not _NAME_LABEL.fullmatch(field[1]):
        return []
    return [field[2]] if field[2] else _quoted_keys(line[field.end(1) + 1 :])


def parents_of(lines: Sequence[str], index: int) -> Iterator[int]:
    """The lines above that are indented ever less, and the `[section]` line. An `#ifdef` counts only close above."""
    indent = indent_of(lines[index])
    for at in range(index - 1, max(index - _PARENT_LINES, -1), -1):
        line = lines[at]
        if line.endswith("]") and not indent_of(line) and _SECTION.match(line):
            yield at
            return
        if line.startswith("```"):
            return
        if line[:indent].strip() and re.search(r"\w", line) and comment_text(line) is None:
            if re.match(r"#\s*(?:else|endif)", line) or (line.startswith("#") and index - at > _BRANCH_LINES):
                continue
            indent = indent_of(line)
            yield at
