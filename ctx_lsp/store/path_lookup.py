"""Finds files by the pattern of their path."""

from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.records import FILE_COLUMNS, FILE_SHOWN
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


@remembered
def files_like(snapshot: Snapshot, folder: str, *globs: str) -> list[FileInfo]:
    """Those below a folder, given with its closing slash, whose path ends as one of SQLite's `globs`. By path."""
    is_like = " OR ".join(["path GLOB ?"] * len(globs))
    query = f"SELECT {FILE_COLUMNS} FROM files WHERE path > ? AND path < ? AND ({is_like}) AND {FILE_SHOWN}"
    rows = snapshot.select(query, folder, folder + "\U0010ffff", *(f"*{glob}" for glob in globs))
    return sorted(map(snapshot.file_from_row, rows))
