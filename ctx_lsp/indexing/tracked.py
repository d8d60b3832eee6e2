"""Reads files as git holds them, to lay them over the index. No ignore rule applies to a tracked file."""

from collections.abc import Collection, Iterable

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import is_storable
from ctx_lsp.indexing.discovery import SkippedFolders, marked_folders
from ctx_lsp.indexing.ignore import access_to
from ctx_lsp.indexing.tasks import Access


def readable(paths: Iterable[str], tree: Collection[str], config: Config) -> set[str]:
    """Those of the `paths` in `tree` that an index of it would read in full."""
    skipped = SkippedFolders(marked_folders(tree))
    return {
        path
        for path in paths
        if is_storable(path) and not skipped.holds(path) and access_to(path, False, config) is Access.FULL
    }
