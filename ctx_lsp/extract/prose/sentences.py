"""Where sentences end, in English and Chinese."""

import re

_BOUNDARY = re.compile(
    r"""[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!\bm[ai][xn]\.)["')]?\s++(?:(?![a-z])|(?=defaults?\b))
    | [。！？]\s*+
    | \n(?:\s*\n | (?=[A-Z][A-Za-z ]{1,24}:\s | Default | [Dd]efault(?:[ ]value)?: | 默认 | [-+][ ] | @\w | :\w
                   | (?:The|By)[ ]default | (?:En|Dis)abled[ ]by))""",
    re.VERBOSE,
)


def sentence_starts(plain: str) -> list[int]:
    """The start of each sentence, and then the end of the text. A line such as `Type: int` is a sentence."""
    return [0, *[found.end() for found in _BOUNDARY.finditer(plain)], len(plain)]


def first_sentence(plain: str) -> str:
    found = _BOUNDARY.search(plain)
    return plain[: found.end()] if found else plain
