"""The defaults and bounds that a paragraph or comment states."""

import re
from typing import NamedTuple

from ctx_lsp.model.facts import Form


class StatedDefault(NamedTuple):
    value: str
    start: int
    end: int
    sentence: str
    subject: str
    unit: str
    form: str
    conditional: bool


_STATED = re.compile(
    r"(?:[Dd]efaults to|[Dd]efault(?: value)?(?: is|:)|默认值?[为是：])\s*`?(-?\d+(?:\.\d+)?\b|true\b|false\b)"
)


def stated_defaults(text: str) -> list[StatedDefault]:
    """Offsets are into `text`, which may still hold comment marks and markup."""
    if "efault" not in text and "默认" not in text:
        return []
    return [
        StatedDefault(found[1], *found.span(1), found[0], "", "", Form.DOCUMENTED, False)
        for found in _STATED.finditer(text)
    ]
