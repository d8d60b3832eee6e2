"""The state of a workspace's index."""

from collections.abc import Mapping
from dataclasses import dataclass

from ctx_lsp.model.files import Problem


@dataclass(frozen=True, slots=True)
class Status:
    root: str
    database: str
    size: int
    """Bytes on disk, with the write-ahead log."""
    files: int
    """Indexed files, without commits."""
    contexts: Mapping[str, int]
    """Counts by `ContextType`."""
    skipped: tuple[Problem, ...]
    """Files that are not in the index, each with its cause."""
    damaged: tuple[Problem, ...]
    """Files that are in the index but were not read in full."""
    indexing: bool = False
