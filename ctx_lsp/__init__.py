"""A language server for the config, docs, tests, CI logs and commits around code."""

import importlib
from typing import TYPE_CHECKING, Any

from ctx_lsp.model.errors import UserError
from ctx_lsp.version import __version__

if TYPE_CHECKING:
    from ctx_lsp.api.indexed import IndexedWorkspace, open_workspace

__all__ = ["IndexedWorkspace", "UserError", "__version__", "open_workspace"]


def __getattr__(name: str) -> Any:
    """Every command and worker imports this package, and most need none of the API."""
    if name in __all__:
        return getattr(importlib.import_module("ctx_lsp.api.indexed"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
