"""Lookup tables whose rows follow from one file's record."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ctx_lsp.model.files import FileRecord

ORDINAL_BITS = 16
"""A fact's id is its file's id shifted by this, plus its place in the file."""


class DerivedTable(NamedTuple):
    """Both statements take a row of `rows`, with its leading ordinal replaced by the fact's id.

    `rows` runs in a worker when a file is added, and again on the stored record when it is removed,
    so it must depend on nothing but the record, and not on its scope.
    """

    insert: str
    delete: str
    rows: Callable[[FileRecord], Iterable[tuple[Any, ...]]]

    @property
    def name(self) -> str:
        return self.insert.split()[2]
