"""The name under the cursor, and whether it stands in code or in prose."""

import re
from typing import NamedTuple

from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import ContextType, Span
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.text.tokens import CJK

_LETTER = rf"[^\W{CJK}]"
_IDENTIFIER = re.compile(r"[\w$]+")
_KEY = re.compile(rf"{_LETTER}+(?:(?:[.-]|::){_LETTER}+)*")
_STEP = r"(?:\(\))?\s*+(?:[?&!]?\.|->|::)\s*+"
_ACCESS = re.compile(rf"(?<!\w)(?:\w*+{_STEP})++$")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
_PROSE_WITH_HASH = re.compile(rf"{_STRING}|(?<![^\s])#.*")
_PROSE_WITH_SLASHES = re.compile(rf"{_STRING}|//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*)?$")
_PROSE_WITH_EITHER = re.compile(rf"(?<![^\s])#(?:\s.*)?$|{_PROSE_WITH_SLASHES.pattern}")
_INTERPOLATION = re.compile(r"\{[\w.]*$")
_PROSE_BY_MARK = {"#": _PROSE_WITH_HASH, "//": _PROSE_WITH_SLASHES, "--": re.compile(rf"{_STRING}|--.*")}
_NEAR_CHARS = 300


class Word(NamedTuple):
    text: str
    span: Span
    in_code: bool
    """False in a string, a comment, a doc or a config file."""
    qualifier: str | None = None
    """What stands before `.`, `->` or `::`: a name, or "" for an expression. None for a bare name."""
    is_marked: bool = False
    """It is all of a string or of a code span, so it is meant as a name."""
    is_called: bool = False
    owners: tuple[str, ...] = ()
    """The names of all the steps before it: `config` and `server` for `config.server.port`."""


def language_of(file: FileInfo) -> str | None:
    """None for a file that is not code, and `PLAIN` for code without a grammar."""
    is_plain_code = file.format == PLAIN and file.type in (ContextType.SOURCE_CODE, ContextType.TEST)
    return file.format if is_plain_code or file.format in LANGUAGES else None


def word_at(lines: list[str], line: int, column: int, language: str | None) -> Word | None:
    if not 0 < line <= len(lines):
        return None
    text, at = lines[line - 1], column - 1
    in_code = language is not None and not _is_in_prose(lines, line, at, language)
    near = (_IDENTIFIER if in_code else _KEY).finditer(text, max(0, at - _NEAR_CHARS), at + _NEAR_CHARS)
    match = next((match for match in near if match.start() <= at <= match.end()), None)
    if match is None or (match[0][0].isdigit() and (in_code or not re.search(r"[._-][A-Za-z]", match[0]))):
        return None
    start, end = match.span()
    start += language in ("shell", "php", PLAIN) and text[start] == "$"
    if start == end:  # The `$` of `$(date)`.
        return None
    before, after = text[max(0, start - _NEAR_CHARS) : start], text[end : end + 3]
    span = Span(line, start + 1, line, end + 1)
    if in_code:
        access = _ACCESS.search(before[-80:])
        owners = tuple(re.split(_STEP, access[0])[:-1]) if access else ()
        is_called = after.lstrip()[:1] == "("
        return Word(text[start:end], span, True, owners[-1] if owners else None, False, is_called, owners)
    is_marked = before.rstrip("-~")[-1:] in tuple("`\"'") and after.removeprefix("()")[:1] in tuple("`\"'=")
    return Word(match[0], span, False, None, is_marked)


def _is_in_prose(lines: list[str], line: int, at: int, language: str) -> bool:
    text = lines[line - 1]
    prose = _PROSE_WITH_EITHER if language == PLAIN else _PROSE_BY_MARK[LANGUAGES[language].comment]
    for match in prose.finditer(text):
        if match.start() < at < match.end() + (match[0][0] not in "\"'`"):
            return not _INTERPOLATION.search(text, match.start(), at) or language in ("java", "kotlin", PLAIN)
    if language != "python":
        return False
    return "\n".join([*lines[: line - 1], text[:at]]).count('"""') % 2 == 1
