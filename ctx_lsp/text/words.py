"""The words inside identifiers and keys."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+|[^\W\d_A-Za-z]+")


@lru_cache(maxsize=32768)
def split_identifier(name: str) -> tuple[str, ...]:
    """Lower-case words in any case style: `vhostHTTPTimeout` and `vhost_http.timeout` give the same three."""
    return tuple([word.lower() for word in _WORD.findall(name)])


def compact(name: str) -> str:
    """A name without case and separators."""
    return "".join(split_identifier(name))
