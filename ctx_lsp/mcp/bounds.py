"""Keeps an answer small enough for a model's context."""

import json
from collections.abc import Mapping
from typing import Any

MAX_ANSWER_CHARACTERS = 24_000
MAX_STRING_CHARACTERS = 1_000
_LIST_LENGTHS = (50, 30, 20, 12, 8, 5, 3, 2)
"""A finding keeps both of its ends even at the last."""


def bounded(answer: Mapping[str, Any]) -> Any:
    """Shortens every list, whose best items come first, until the answer fits. `truncated` tells if any was cut."""
    for length in _LIST_LENGTHS:
        cut = _cut(answer, length)
        if len(json.dumps(cut, ensure_ascii=False)) <= MAX_ANSWER_CHARACTERS:
            break
    return cut | {"truncated": cut != answer or answer.get("truncated", False)}


def _cut(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, length) for key, item in value.items()}
    if isinstance(value, list):
        return [_cut(item, length) for item in value[:length]]
    return value[:MAX_STRING_CHARACTERS] if isinstance(value, str) else value
