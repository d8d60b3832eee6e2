"""Files that are made for passwords."""

import re
from collections.abc import Iterator

from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of

_LONGEST_SECRET = 2000
_COMMENTS = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+")
_LOGIN_LINES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^[^\s:#=]++:(?:\d{2,5}|\*):[^\s:]++:[^\s:]++:(\S.*)",  # .pgpass
        r"^[\w.@-]++:((?:\$\w++\$|\{S?SHA\w*+\})[^\s:]++)",  # .htpasswd and shadow
        r'^"[^"\n]++"[ \t]++"(.*)"$',  # PgBouncer's list of users
    )
]
_NETRC = re.compile(r"\s*+(?:machine\s++\S++|default)\s++(?:login|password|account|port)\s")
_NETRC_SECRET = re.compile(r"""(?<!\S)(?:password|account)\s++(?:"((?:[^"\\\n]|\\.)*+)"|(\S++))""")


def login_secrets(text: str, file_name: str) -> Iterator[tuple[int, int]]:
    """Such a file is told by its first entry, or by its name if it is one line."""
    start = comments.end() if (comments := _COMMENTS.match(text)) else 0
    patterns = [pattern for pattern in _LOGIN_LINES if pattern.match(text, start)]
    for pattern in [_NETRC_SECRET] if _NETRC.match(text, start) else patterns:
        yield from (found.span(found.lastindex or 0) for found in pattern.finditer(text))
    is_one_line = len(text) < _LONGEST_SECRET and "\n" not in text.rstrip()
    if is_one_line and sensitivity_of(file_name.removesuffix(".txt")) >= Sensitivity.KEY:
        yield 0, len(text.rstrip())
