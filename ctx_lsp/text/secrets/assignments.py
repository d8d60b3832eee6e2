"""Values that are given to a secret name."""

import re
from collections.abc import Iterator

_ASSIGNED = re.compile(rb"""(?:password|passwd|secret|token|api_?key)["']?[ \t]*[:=][ \t]*["']([^"'\n$]+)["']""")


def assigned_secrets(text: str, lowered: bytes, format: str) -> Iterator[tuple[int, int]]:
    return (match.span(1) for match in _ASSIGNED.finditer(lowered))
