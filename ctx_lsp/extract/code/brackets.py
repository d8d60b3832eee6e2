"""Closes the brackets that a half-typed line leaves open, which would cost the definitions after it.

Closers go at the end of a line's code, so every token before them keeps its line and column.
"""

import re
from typing import NamedTuple

from ctx_lsp.extract.code.preparation import TO_SPACES
from ctx_lsp.model.languages import LANGUAGES

_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_BRACKET = re.compile(rb"[()\[\]{}]")
# An escaped quote opens nothing. Else each one in an unclosed string would be scanned to its end.
_STRINGS = rb""""(?<!\\")(?:[^"\\\n]|\\.)*+"|'(?<!\\')(?:[^'\\\n]|\\.)*+\'"""
_NOT_CODE_IN_PYTHON = re.compile(rb'(#[^\n]*)|""".*?"""|' + rb"'''.*?'''|" + _STRINGS, re.DOTALL)
_NOT_CODE_IN_RUST = re.compile(rb"""(//[^\n]*|/\*.*?(?:\*/|\Z))|"(?<!\\")(?:[^"\\]|\\.)*+"|'\\?.'""", re.DOTALL)
_NOT_CODE = re.compile(rb"(//[^\n]*|/\*.*?(?:\*/|\Z)|\n[ \t]*#[^\n]*)|`[^`]*+`|" + _STRINGS, re.DOTALL)
_PYTHON_BLOCK = re.compile(rb"\s*(?:async|def|class|if|elif|for|while|with|except)\b")
_TO_FILLER = bytes(byte if byte == ord("\n") else ord("_") for byte in range(256))
_MAX_OPEN = 8
"""More than a few unclosed brackets are not a line being typed."""


class _Open(NamedTuple):
    bracket: bytes
    row: int
    indent: int


def with_brackets_closed(language: str, source: bytes) -> bytes | None:
    """None where no bracket is left open."""
    has_known_comments = language == "python" or LANGUAGES[language].comment == "//"
    if not has_known_comments or all(source.count(each) == source.count(closer) for each, closer in _CLOSERS.items()):
        return None
    pattern = {"python": _NOT_CODE_IN_PYTHON, "rust": _NOT_CODE_IN_RUST}.get(language, _NOT_CODE)
    code = pattern.sub(lambda match: match[0].translate(TO_SPACES if match[1] else _TO_FILLER), source)
    surplus = {opener: code.count(opener) - code.count(closer) for opener, closer in _CLOSERS.items()}
    if not 0 < sum(max(count, 0) for count in surplus.values()) <= _MAX_OPEN:
        return None
    code_lines, lines = code.split(b"\n"), source.split(b"\n")
    endings: dict[int, bytes] = {}
    for bracket, row, indent in _unclosed(code_lines, surplus):
        last, ending = _last_row_under(code_lines, row, indent), _CLOSERS[bracket]
        if language == "python" and _PYTHON_BLOCK.match(code_lines[row]):
            last, ending = row, ending + (b":" if last > row else b":0")
        elif bracket == b"(" and surplus[b"{"] < 0:
            last, ending = row, b"){"
        elif bracket == b"(" and language != "python":
            ending = b");"
        endings[last] = endings.get(last, b"").rstrip(b";:0{") + ending
    for row, ending in endings.items():
        end = len(code_lines[row].rstrip())
        lines[row] = lines[row][:end] + ending + lines[row][end:]
    return b"\n".join(lines)


def _unclosed(lines: list[bytes], surplus: dict[bytes, int]) -> list[_Open]:
    """Innermost first. An opener is unclosed when it meets a closer of another kind, or one further out."""
    missing = dict(surplus)
    stack: list[_Open] = []
    found = []
    for row, line in enumerate(lines):
        indent = _indent(line)
        for bracket in _BRACKET.findall(line):
            if bracket in _CLOSERS:
                stack.append(_Open(bracket, row, indent))
                continue
            opener = _OPENERS[bracket]
            while (
                stack and missing[stack[-1].bracket] > 0 and (stack[-1].bracket != opener or stack[-1].indent > indent)
            ):
                found.append(stack.pop())
                missing[found[-1].bracket] -= 1
            if stack and stack[-1].bracket == opener and not (found and found[-1].indent == indent > stack[-1].indent):
                stack.pop()
    for each in reversed(stack):
        if missing[each.bracket] > 0:
            found.append(each)
            missing[each.bracket] -= 1
    return found


def _last_row_under(lines: list[bytes], row: int, indent: int) -> int:
    last = row
    for following in range(row + 1, len(lines)):
        if lines[following].strip():
            if _indent(lines[following]) <= indent:
                break
            last = following
    return last


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
