"""Chooses the folders to watch. inotify needs a watch for each folder, and watchdog can leave none out of a tree."""

import os
import sys
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.indexing.discovery import Listing
from ctx_lsp.indexing.ignore import folders_above
from ctx_lsp.model import limits

MOST_WATCHES = 400
"""Each costs a thread."""
_FEW_FOLDERS = 100
"""Hearing an ignored tree of no more folders than this is cheaper than watching around it."""


class Watch(NamedTuple):
    folder: Path
    is_recursive: bool


class TooManyFolders(Exception):
    def __init__(self) -> None:
        super().__init__(f"there are more than {limits.MAX_WATCHED_FOLDERS:,} folders, or too many trees of them")


def plan_watches(root: Path, listing: Listing) -> set[Watch]:
    if sys.platform != "linux":
        return {Watch(root, True)}
    ignored = {path for path in listing.ignored if path.endswith("/")} | {".git/"}
    sizes = {folder: sum(1 for _ in islice(os.walk(root / folder), _FEW_FOLDERS + 1)) for folder in ignored}
    avoided = {folder for folder, size in sizes.items() if size > _FEW_FOLDERS} | {".git/"}
    around = {above for folder in avoided for above in folders_above(folder[:-1])}
    watches = {Watch(root / folder, False) for folder in around}
    for folder in around:
        for entry in os.scandir(root / folder):
            inner = f"{folder}{entry.name}/"
            if entry.is_dir(follow_symlinks=False) and inner not in ignored and inner not in around:
                watches.add(Watch(root / inner, True))
    holding_files = {path.rpartition("/")[0] + "/" for path in listing.files}
    count = len({above for folder in holding_files for above in folders_above(folder)})
    count += sum(sizes[folder] for folder in ignored - avoided)
    if count > limits.MAX_WATCHED_FOLDERS or len(watches) > MOST_WATCHES:
        raise TooManyFolders
    return watches
