"""How git's staging area and commits differ from the work tree, as contents to lay over the index."""

import os
from collections.abc import Collection
from pathlib import Path

from ctx_lsp.git import read_blobs, run_git
from ctx_lsp.model.errors import UserError

Contents = dict[str, bytes | None]
STAGED = ""
"""The revision by which git names the staging area, as in `:./a.py`."""
_NAMES = ("--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "--no-ext-diff", "--no-textconv")


def require_repository(root: Path, feature: str) -> None:
    if _line(root, "rev-parse", "--is-inside-work-tree") != "true":
        raise UserError(f"{feature} needs git and a repository, but git finds none at {root}; run it in a work tree")


def path_from_top(root: Path) -> str:
    """The root's folder within its repository, with a closing `/`. Empty at the top and outside git."""
    return _line(root, "rev-parse", "--show-prefix")


def commit_named(root: Path, revision: str) -> str | None:
    return _line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}") or None


def branch_point(root: Path, revision: str) -> str:
    """Where HEAD left `revision`, so that what happened there since is not blamed on this branch."""
    commit = commit_named(root, revision)
    if commit is None:
        raise UserError(f"git knows no commit {revision!r}; correct the name, or fetch it if the clone is shallow")
    return _line(root, "merge-base", commit, "HEAD") or commit


def tracked_paths(root: Path) -> set[str]:
    return _paths(root, "ls-files", "-z")


def staged_paths(root: Path, commit: str | None) -> set[str]:
    """The files whose staged content is not that of `commit`: all of them before the first commit."""
    return _paths(root, "diff-index", "--cached", *_NAMES, commit, "--") if commit else tracked_paths(root)


def unstaged_paths(root: Path) -> set[str]:
    return _paths(root, *_without_filters(root), "diff-files", *_NAMES)


def paths_changed_since(root: Path, commit: str) -> set[str]:
    untracked = _paths(root, "ls-files", "-z", "--others", "--exclude-standard")
    return staged_paths(root, commit) | unstaged_paths(root) | untracked


def contents_at(root: Path, revision: str, paths: Collection[str]) -> Contents:
    """The files as `revision` has them, None for those that it lacks."""
    ordered = sorted(paths)
    blobs = read_blobs(root, [f"{revision}:./{path}" for path in ordered]) if ordered else []
    return dict(zip(ordered, blobs, strict=True))


def without_unchanged(root: Path, contents: Contents) -> Contents:
    """Git also lists files that were merely touched, and the index holds those already."""
    return {path: content for path, content in contents.items() if not _is_on_disk(root / path, content)}


def _is_on_disk(file: Path, content: bytes | None) -> bool:
    if file.is_symlink():  # Git stores the target's name, which is not the content.
        return content == os.fsencode(os.readlink(file))
    try:
        return (
            content is not None
            and file.is_file()
            and file.stat().st_size == len(content)
            and file.read_bytes() == content
        )
    except OSError:
        return False


def _without_filters(root: Path) -> list[str]:
    """Options that switch off each configured filter, a program that git would run to compare a file."""
    keys = os.fsdecode(run_git(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b"")
    filters = sorted({key.rpartition(".")[0] for key in keys.split("\0") if key})
    if any("=" in name for name in filters):
        raise UserError("a git filter has '=' in its name and cannot be switched off; rename it in git's config")
    settings = (f"{name}.{setting}" for name in filters for setting in ("clean=", "process=", "required=false"))
    return [word for setting in settings for word in ("-c", setting)]


def _line(root: Path, *arguments: str) -> str:
    return os.fsdecode(run_git(root, *arguments) or b"").removesuffix("\n")


def _paths(root: Path, *arguments: str) -> set[str]:
    output = run_git(root, *arguments)
    if output is None:
        raise UserError(f"git could not list the changes in {root}; run `git status` there to see why")
    # The index holds no file whose name is not UTF-8.
    return {path for path in output.decode(errors="replace").split("\0") if path and "\ufffd" not in path}
