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


def paths_and_hashes(snapshot: Snapshot, left_out: tuple[str, ...], unhashed: tuple[str, ...]) -> tuple[str, str]:
    """The paths, one a line, and the joined hashes of their texts. Each argument names two formats or more."""
    query = (
        f"SELECT group_concat(path, char(10)), group_concat(hash) FILTER (WHERE format NOT IN {unhashed})"
        f" FROM files WHERE format NOT IN {left_out} AND {FILE_SHOWN}"
    )
    parts = [(paths, hashes or "") for paths, hashes in snapshot.select(query) if paths]
    return "\n".join(paths for paths, _ in parts), "".join(hashes for _, hashes in parts)
