"""Reads of other keys inside a value: the shell's `${KEY:-8000}` and Spring's `${key:8000}`."""

import re
from collections.abc import Iterator

from ctx_lsp.extract.config.tree import Token

_PLACEHOLDER = re.compile(
    r"""(?<!\$)\$\{(?=(?:env[:.]|sys:|\?)?
        (?P<key>[A-Z_][A-Z0-9_]*+(?=[-=])|[A-Za-z_][\w.-]*+)
        (?:(?P<operator>:?[-=?+]|:)(?P<fallback>(?:[^{}\n]|\{[^{}\n]{0,200}+\}){0,400}+))?\})""",
    re.VERBOSE,
)
_SUBSTRING = re.compile(r" -\d+(?::\d+)?|\d+:-?\d+")
_NUMBER_OR_BOOLEAN = re.compile(r"\d[\w.]*|true|false")


def placeholders(value: Token) -> Iterator[tuple[Token, Token | None]]:
    """Each key that the value reads, with its fallback. `value.text` must be as written."""
    for found in _PLACEHOLDER.finditer(value.text):
        key, operator = found["key"], found["operator"] or ""
        start, end = found.span("fallback")
        fallback = Token(value.text[start:end], value.start + start, value.start + end)
        name = Token(key, value.start + found.start("key"), value.start + found.end("key"))
        if not operator or operator[-1] in "?+" or _SUBSTRING.fullmatch(fallback.text):
            if key.isupper():
                yield name, None
        # One lower-case word before a colon is usually a namespace, as in `${config:editor.fontSize}`.
        elif operator != ":" or key.isupper() or re.search("[._-]", key) or _NUMBER_OR_BOOLEAN.fullmatch(fallback.text):
            yield name, fallback
