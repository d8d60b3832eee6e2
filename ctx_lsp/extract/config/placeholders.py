"""Reads of other keys inside a value: the shell's `${KEY:-8000}`, Spring's `${key:8000}`, ERB's and Symfony's."""

import re
from collections.abc import Iterator

from ctx_lsp.extract.config.tree import Read, Token

_PLACEHOLDER = re.compile(
    r"""(?<!\$)\$\{(?=(?:env[:.]|sys:|\?)?
        (?P<key>[A-Z_][A-Z0-9_]*+(?=[-=])|[A-Za-z_][\w.-]*+)
        (?:(?P<operator>:?[-=?+]|:)(?P<fallback>(?:[^{}\n]|\{[^{}\n]{0,200}+\}){0,400}+))?\})""",
    re.VERBOSE,
)
_OTHER_READS = (
    re.compile(
        r"""ENV(?:\.fetch\(|\[)["'](?P<key>\w++)["']
            (?:(?:,|\)[ ]*+\{|\][ ]*+\|\|)[ ]*+
            (?P<fallback>[\d.]++|true|false|"[^"\#\n]*+"|'[^'\n]*+')(?=[ ]*+[)}%]))?""",
        re.VERBOSE,
    ),
    re.compile(r"%env\((?:[\w.]*+:)*+(?P<key>\w++)\)%"),
    re.compile(r"(?<![\w%])%(?P<key>[a-z]\w*+(?:\.\w++)++)%"),
)
_SUBSTRING = re.compile(r" -\d+(?::\d+)?|\d+:-?\d+")
_NUMBER_OR_BOOLEAN = re.compile(r"\d[\w.]*|true|false")


def placeholders(value: Token) -> Iterator[Read]:
    """Each key that the value reads, with its fallback. `value.text` must be as written."""
    for found in _PLACEHOLDER.finditer(value.text):
        key, operator = found["key"], found["operator"] or ""
        start, end = found.span("fallback")
        fallback = Token(value.text[start:end], value.start + start, value.start + end)
        name = Token(key, value.start + found.start("key"), value.start + found.end("key"))
        if not operator or operator[-1] in "?+" or _SUBSTRING.fullmatch(fallback.text):
            if key.isupper():
                yield Read(name)
        # One lower-case word before a colon is usually a namespace, as in `${config:editor.fontSize}`.
        elif operator != ":" or key.isupper() or re.search("[._-]", key) or _NUMBER_OR_BOOLEAN.fullmatch(fallback.text):
            yield Read(name, fallback)
    for pattern in _OTHER_READS if "%" in value.text else ():
        for found in pattern.finditer(value.text):
            has_fallback = found.lastgroup == "fallback"
            yield Read(_token(value, found, "key"), _token(value, found, "fallback") if has_fallback else None)


def _token(value: Token, found: re.Match[str], group: str) -> Token:
    return Token(found[group], value.start + found.start(group), value.start + found.end(group))
