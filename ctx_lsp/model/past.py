"""An earlier state of the workspace, against which edits are seen."""

from collections.abc import Collection, Mapping
from typing import Any, Protocol

from ctx_lsp.model.files import Problem


class Past(Protocol):
    """It is replaced whenever a saved file or the commit changes. Its methods raise `UserError` with the cause."""

    memo: dict[Any, Any]
    """For what follows from it and the saved files, so that a keystroke need not work that out again."""

    def changed_paths(self) -> Collection[str]:
        """Those, besides the unsaved ones, that may have been added, changed or deleted since."""

    def texts(self, paths: Collection[str]) -> Mapping[str, str]:
        """As the index would hold them. Without the files that did not exist, or were no text."""

    def existed(self, path: str) -> bool: ...

    def complain(self, problem: Problem) -> None:
        """Tells the user of an editor, once, why edits are not followed."""
