"""Roots and paths as users type them."""

import os
from collections.abc import Sequence
from pathlib import Path

from ctx_lsp.letter_case import resolved, spelled_as_on_disk
from ctx_lsp.model.errors import UserError
from ctx_lsp.workspace import Workspace, find_root

StrPath = str | os.PathLike[str]


def resolve_root(root: StrPath | None) -> Path:
    if root is None:
        return find_root(Path.cwd())
    folder = resolved(os.path.expanduser(root))
    if not folder.is_dir():
        raise UserError(f"the root {os.fspath(root)} is not a folder; name the project's folder")
    return folder


def workspace_path(root: Path, typed: StrPath, folder: Path | None = None) -> str | None:
    """The path from the root, empty for the root itself, or None outside it. The file need not exist.

    A relative path is tried from `folder` first and then from the root, so that printed paths can be pasted back.
    """
    spellings = dict.fromkeys([os.fspath(typed), os.fspath(typed).replace("\\", "/")])
    candidates = [_located(base / spelling) for spelling in spellings for base in (folder or root, root)]
    inside = [candidate for candidate in candidates if candidate.is_relative_to(root)]
    if not inside:
        return None
    best = next((candidate for candidate in inside if os.path.lexists(candidate)), inside[-1])
    return "/".join(best.relative_to(root).parts)


def required_path(root: Path, typed: StrPath, folder: Path | None = None) -> str:
    path = workspace_path(root, typed, folder)
    if path is None:
        raise UserError(f"{os.fspath(typed)} is outside the root {root}; name a path inside it, or another root")
    return path


def existing_path(workspace: Workspace, typed: StrPath, folder: Path | None = None) -> str:
    """A path that is on disk, or was when it was indexed."""
    path = required_path(workspace.root, typed, folder)
    if not os.path.lexists(workspace.root / path):
        with workspace.snapshot() as snapshot:
            if not any(is_within(file.path, [path]) for file in snapshot.files()):
                raise UserError(f"{os.fspath(typed)}: no such file or folder in {workspace.root}; correct the path")
    return path


def is_within(path: str, places: Sequence[str]) -> bool:
    """Whether `path` is one of the files or lies in one of the folders."""
    return any(not place or path == place or path.startswith(place + "/") for place in places)


def _located(path: Path) -> Path:
    """Links to folders are followed. A linked file keeps its own name, under which it is indexed."""
    if "\0" in str(path):
        raise UserError("a path holds a NUL character; correct it")
    if os.path.isdir(path):
        return resolved(path)
    folder = resolved(path.parent)
    return folder / spelled_as_on_disk(folder, path.name)
