"""What version control knows, as the analysis may ask for it."""

from collections.abc import Iterator
from typing import Protocol

from ctx_lsp.model.contexts import Commit
from ctx_lsp.model.settings import Statement


class History(Protocol):
    def contents(self, path: str, revision: str) -> Iterator[tuple[Commit, bytes | None]]:
        """The file after each commit that changed it, newest first, along first parents and through renames."""

    def last_change(self, statement: Statement) -> Commit | None:
        """The commit that gave the statement its value. None where that is not committed, or cannot be told."""
