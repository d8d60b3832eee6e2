"""Replaces each character of a secret by `MASK`."""

import re
from collections.abc import Callable, Iterable
from functools import cache

MASK = "•"

# A long word that ends its line with `=` is the end of a Base64 text, not a key.
_DOTENV_LINE = re.compile(
    r"""^[ \t]*+(?:(?:\#++[ \t]*+)?(?:export[ \t]++)?[A-Za-z_][\w.-]*+[ \t]*+=(?!=*+[ \t]*+$(?<=[^ \t]{24}))[ \t]*+
        (?: "(?P<double>(?:[^"\\]|\\[\s\S])*+)" | '(?P<single>[^']*+)' | (?P<bare>(?:[^ \t\n]|[ \t]++(?!\#|$))*+) ))?
        [ \t]*+\#?(?P<rest>.*)""",
    re.MULTILINE | re.VERBOSE,
)
# Indentation and the backslash that continues a line stay, because the format depends on them.
_HIDDEN = re.compile(r"(?:\A|(?![ \t]))(?:[^\\\n]|\\(?!\n))++")
_NUMBER_OR_BOOLEAN = re.compile(r"[-+]?\d{1,12}(?:\.\d{1,12})?|true|false|yes|no|on|off", re.IGNORECASE)


def mask_secrets(text: str, format: str, file_name: str = "") -> str:
    """Hides values under secret names, passwords in URLs, and known token shapes, also inside comments."""
    return _masked(text, _finder()(text, format, file_name))


@cache
def _finder() -> Callable[[str, str, str], Iterable[tuple[int, int]]]:
    # Its patterns take long to compile, and most commands mask nothing.
    from ctx_lsp.text.secrets.finding import find_secrets

    return find_secrets


def mask_private_dotenv(text: str) -> str:
    """Keeps only the keys, numbers and booleans of a `.env` file that git ignores."""
    spans = [
        line.span(group)
        for line in _DOTENV_LINE.finditer(text)
        for group, value in line.groupdict().items()
        if value and (group == "rest" or not _NUMBER_OR_BOOLEAN.fullmatch(value))
    ]
    return _masked(mask_secrets(text, "dotenv"), spans)


def _masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        start = max(start, done)
        if end > start:
            parts += text[done:start], _HIDDEN.sub(lambda line: MASK * len(line[0]), text[start:end])
            done = end
    return "".join([*parts, text[done:]]) if parts else text
