"""The words inside identifiers and keys."""

import re
import sys
from functools import lru_cache

from ctx_lsp.text.tokens import CJK, spaced_at_humps

_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+")


@lru_cache(maxsize=8192)
def split_identifier(name: str) -> tuple[str, ...]:
    """Lower-case words in any case style: `vhostHTTPTimeout` and `vhost_http.timeout` give the same three.

    They end where those of the full-text index do, so `i2c` and `log4j` are one word each.
    """
    return tuple(map(sys.intern, _WORD.findall(spaced_at_humps(name).lower())))


def compact(name: str) -> str:
    """A name without case and separators."""
    return "".join(split_identifier(name))


def is_slip(first: str, second: str) -> bool:
    """Whether one letter was left out, added, mistyped, or swapped with the next."""
    if abs(len(first) - len(second)) > 1:
        return False
    same = next(
        (at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]),
        min(len(first), len(second)),
    )
    one, other = first[same:], second[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return first != second and (one[1:] == other[1:] or one[1:] == other or one == other[1:] or is_swap)
