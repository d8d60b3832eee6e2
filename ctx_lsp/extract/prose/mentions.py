"""The identifiers, keys and files that a text names."""

import re
from functools import lru_cache

from ctx_lsp.extract.prose.names import is_compound, is_file_name
from ctx_lsp.model.facts import Reference, ReferenceKind

MAX_MENTIONS = 500
_MAX_TOKEN_LENGTH = 200
# Cutting bytes into words with `translate` and `split` is several times faster than any regular expression.
_SPACE_OUT = bytes(
    byte if byte < 128 and (chr(byte).isalnum() or chr(byte) in "\n`_./:-#?=&%") else ord(" ") for byte in range(256)
)
_PIECE = re.compile(r":[\w:+-]++(?=`)|#[\w-]++|(`*+)([\w./:-]++)")
_NAME = re.compile(r"_*+[A-Za-z]\w*+(?:(?:[.-]|::)\w++)*+")
_TICKET = re.compile(r"(?!(?:UTF|SHA|ISO|AES|GPL|BSD)-)[A-Z]{2,10}-\d++")
_PATH = re.compile(r"([\w./-]++)(?::(\d++)(?::\d++)?)?")
_NOT_A_NAME = re.compile(r"(?i:true|false|null|none)|GitHub|JavaScript|TypeScript|macOS|[\w.-]+\.(?:com|org|net|io|cn)")


def mentions(text: str, first_line: int = 1) -> list[Reference]:
    """Each name and path once, at its first line: those in code spans, and those that no English word looks like."""
    words = text.encode(errors="replace").translate(_SPACE_OUT)
    found: dict[str, Reference] = {}
    offset, line = 0, first_line
    for token in dict.fromkeys(words.split()):
        letters = token.rstrip(b".:")
        if (letters.isalpha() and letters[1:].islower()) or not 2 < len(token) <= _MAX_TOKEN_LENGTH or b"//" in token:
            continue
        for kind, target, detail in _named_in(token):
            if target not in found:
                start = _find_word(words, token, offset)
                offset, line = start, line + words.count(b"\n", offset, start)
                found[target] = Reference(kind, target, line, detail)
        if len(found) >= MAX_MENTIONS:
            break
    return list(found.values())


def _find_word(words: bytes, token: bytes, offset: int) -> int:
    start = words.find(token, offset)
    while words[start - 1 : start].strip() or words[start + len(token) : start + len(token) + 1].strip():
        start = words.find(token, start + 1)
    return start


@lru_cache(maxsize=16384)
def _named_in(token: bytes) -> tuple[tuple[str, str, str], ...]:
    """The kind, target and detail of each reference in a run of text without spaces."""
    text, named = token.decode(), []
    for piece in _PIECE.finditer(text):
        word = (piece[2] or "").rstrip(".:-")
        if (path := _PATH.fullmatch(word)) and is_file_name(path[1]):
            named.append((ReferenceKind.PATH.value, path[1], path[2] or ""))
            continue
        is_marked = word.startswith("--") or (piece[1] and text.startswith(("`", "="), piece.end()))
        name = word.lstrip(".:-")
        is_name = len(name) > 2 and _NAME.fullmatch(name) and not _NOT_A_NAME.fullmatch(name)
        if is_name and (is_marked or is_compound(name) or _TICKET.fullmatch(name)):
            named.append((ReferenceKind.MENTION.value, name, ""))
    return tuple(named)
