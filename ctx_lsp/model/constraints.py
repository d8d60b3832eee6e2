"""Marks for `Annotated` that say what a value in the user's settings may be."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Must:
    be: str
    """It completes the message "KEY must be"."""
    holds: Callable[[Any], object]


@dataclass(frozen=True, eq=False)
class Table:
    """For a table that no dataclass describes: the type of each key, all optional, and what is built from them."""

    keys: Mapping[str, object]
    build: Callable[[dict[str, Any]], object] = dict
