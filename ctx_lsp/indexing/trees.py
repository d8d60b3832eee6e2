"""The files of a commit, of the staging area and of the work tree, in one form, so that any two can be compared.

Every function raises `GitError` with git's cause when git cannot answer. None of them takes a failure for "no change".
"""

import hashlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.git import COMPLETE_THE_CLONE, GitError, call_git, git_entries, git_line, read_blobs, run_git
from ctx_lsp.model.limits import MAX_FILE_BYTES

_NAMES = ("--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "--no-ext-diff", "--no-textconv")
_FILE_MODE, _SUBMODULE_MODE = "100", "160000"
_DEEPEN = "run `git fetch --unshallow`, or in GitHub Actions set `fetch-depth: 0`"


class Blob(NamedTuple):
    repository: Path
    id: str
    """Git's hash of the content. Empty for a file on disk that was not hashed, which equals no other."""


Tree = dict[str, Blob]
"""Regular files by their path from the root, with those of submodules.

A submodule whose files cannot be listed is one entry: its folder with a closing slash, and its commit.
"""


class WorkTree(NamedTuple):
    files: Tree
    left_out: Tree
    """Tracked files that a sparse checkout keeps off the disk."""


class MissingContent(GitError):
    """A tree has a file, but the clone lacks its content."""


def require_repository(root: Path, feature: str) -> None:
    try:
        is_inside = git_line(root, "rev-parse", "--is-inside-work-tree") == "true"
    except GitError as error:
        raise GitError(f"{feature} needs git and a repository, but {error}") from error
    if not is_inside:
        raise GitError(f"{feature} needs git and a repository, but {root} is no work tree; run it in one")
    if path_from_top(root) and git_line(root, "--no-literal-pathspecs", "check-ignore", "."):
        raise GitError(f"{feature} needs git and a repository, but the one around {root} ignores it; run `git init`")


def path_from_top(root: Path) -> str:
    """The root's folder within its repository, with a closing `/`. Empty at the top and outside git."""
    if prefix := run_git(root, "rev-parse", "--show-prefix"):
        return os.fsdecode(prefix).removesuffix("\n")
    # Git may be missing, or refuse a repository that belongs to someone else.
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), root)
    return "".join(f"{step}/" for step in root.relative_to(top).parts)


def commit_named(root: Path, revision: str) -> str | None:
    return git_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}") or None


def merged_commits(root: Path) -> list[str]:
    """The parents of the next commit besides HEAD."""
    file = root / git_line(root, "rev-parse", "--git-path", "MERGE_HEAD")
    return file.read_text("ascii").split() if file.is_file() else []


def branch_point(root: Path, revision: str) -> str:
    """Where HEAD left `revision`, so that what happened there since is not blamed on this branch."""
    commit = commit_named(root, revision)
    if commit is None:
        raise GitError(f"git knows no commit {revision!r}; correct the name, or fetch it if the clone is shallow")
    base = git_line(root, "merge-base", commit, "HEAD")
    if base != commit and git_line(root, "rev-parse", "--is-shallow-repository") == "true":
        # A commit still names the parents that a shallow clone cuts off, as the merge that CI makes does.
        if f"\nparent {commit}\n" in git_line(root, "cat-file", "commit", "HEAD").partition("\n\n")[0]:
            return commit
        # Behind a cut that is newer than the base, there may be a later one.
        if not base or git_line(root, "rev-list", "--max-parents=0", commit, "HEAD", f"^{base}", "--"):
            raise GitError(f"this shallow clone does not show where HEAD left {revision!r}; {_DEEPEN}")
    if not base:
        raise GitError(f"HEAD and {revision!r} have no commit in common; name the branch that this one left")
    return base


def commit_tree(root: Path, commit: str) -> Tree:
    entries = (entry.partition("\t") for entry in git_entries(root, "ls-tree", "-r", "-z", commit))
    return _tree(root, [(header[:6], header.rpartition(" ")[2], path) for header, _, path in entries])


def staged_tree(root: Path) -> Tree:
    """What the next commit would hold."""
    entries = _index_entries(root)
    if unmerged := next((path for tag, _, _, path in entries if tag in "Mm"), None):
        raise GitError(f"{unmerged} has a merge conflict, so nothing is staged for it; resolve it and `git add` it")
    return _tree(root, [entry[1:] for entry in entries])


def work_tree(root: Path, with_untracked: bool = True) -> WorkTree:
    """Without ignored files, and without nested repositories that are no submodules."""
    touched = set(git_entries(root, *_without_filters(root), "diff-files", *_NAMES))
    untracked = git_entries(root, "ls-files", "-z", "--others", "--exclude-standard") if with_untracked else []
    found = WorkTree({path: Blob(root, "") for path in untracked if not path.endswith("/")}, {})
    for tag, mode, id, path in _index_entries(root):
        if mode == _SUBMODULE_MODE and _is_checked_out(root / path):
            for whole, part in zip(found, work_tree(root / path, with_untracked), strict=True):
                whole.update(_below(path, part))
        elif mode == _SUBMODULE_MODE:
            found.files[f"{path}/"] = Blob(root, id)
        elif tag == "H" and path not in touched:
            if mode.startswith(_FILE_MODE):
                found.files[path] = Blob(root, id)
        # Git does not look at a file that is marked skip-worktree or assume-unchanged, and also lists a touched one.
        elif (on_disk := _hash_of(root / path, like=id)) is not None:
            found.files[path] = Blob(root, on_disk)
        elif tag in "Ss" and mode.startswith(_FILE_MODE):
            found.left_out[path] = Blob(root, id)
    return found


def differing(one: Tree, other: Tree) -> set[str]:
    return {path for path, _ in one.items() ^ other.items()}


def contents_of(blobs: Mapping[str, Blob]) -> dict[str, bytes]:
    """Without the files that are too large to be indexed. Raises `MissingContent`."""
    by_repository: dict[Path, dict[str, str]] = {}
    for path, blob in sorted(blobs.items()):
        by_repository.setdefault(blob.repository, {})[path] = blob.id
    contents = {}
    for repository, ids in by_repository.items():
        wanted = [path for path, size in _sizes(repository, ids).items() if size <= MAX_FILE_BYTES]
        for path, content in zip(wanted, read_blobs(repository, [ids[path] for path in wanted]), strict=True):
            if content is None:
                raise MissingContent(f"git cannot read a version of {path}; run `git fsck` in {repository}")
            contents[path] = content
    return contents


def _sizes(repository: Path, ids: Mapping[str, str]) -> dict[str, int]:
    request = "".join(f"{id}\n" for id in ids.values()).encode()
    try:
        sizes = call_git(repository, "cat-file", "--batch-check=%(objectsize)", stdin=request).stdout.splitlines()
        if not (lacking := [path for path, size in zip(ids, sizes, strict=True) if not size.isdigit()]):
            return dict(zip(ids, map(int, sizes), strict=True))
    except GitError as error:  # Some versions of git stop at the first content that they may not fetch.
        if not (lacking := [path for path, id in ids.items() if id in str(error)]):
            raise
    raise MissingContent(f"the clone in {repository} lacks a version of {lacking[0]}; {COMPLETE_THE_CLONE}")


def _index_entries(root: Path) -> list[tuple[str, str, str, str]]:
    """Tag, mode, id and path. The tag is H for a plain file, S for skip-worktree, M for unmerged; small if assumed."""
    entries = (entry.partition("\t") for entry in git_entries(root, "ls-files", "-z", "-v", "--stage"))
    return [(header[0], header[2:8], header[9:-2], path) for header, _, path in entries]


def _tree(root: Path, entries: list[tuple[str, str, str]]) -> Tree:
    tree = {path: Blob(root, id) for mode, id, path in entries if mode.startswith(_FILE_MODE)}
    for mode, commit, path in entries:
        if mode == _SUBMODULE_MODE:
            repository = _submodule_with(root, path, commit)
            tree |= _below(path, commit_tree(repository, commit)) if repository else {f"{path}/": Blob(root, commit)}
    return tree


def _submodule_with(root: Path, path: str, commit: str) -> Path | None:
    """One whose folder is gone may have been moved."""
    moved = () if os.path.lexists(root / path) else _index_entries(root)
    folders = [root / path, *(root / other for _, mode, _, other in moved if mode == _SUBMODULE_MODE)]
    return next((each for each in folders if _is_checked_out(each) and commit_named(each, commit)), None)


def _is_checked_out(submodule: Path) -> bool:
    return os.path.exists(submodule / ".git") and not submodule.is_symlink()


def _below(folder: str, tree: Tree) -> Tree:
    return {f"{folder}/{path}": blob for path, blob in tree.items()}


def _hash_of(file: Path, like: str) -> str | None:
    """As git would hash it, by the algorithm of the hash `like`. None where there is no regular file."""
    try:
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > MAX_FILE_BYTES:
            return ""
        content = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return ""
    algorithm = hashlib.sha1 if len(like) == 40 else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _without_filters(root: Path) -> list[str]:
    """Options that switch off each configured filter, a program that git would run to compare a file."""
    keys = git_line(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.")
    filters = sorted({key.rpartition(".")[0] for key in keys.split("\0") if key})
    if any("=" in name for name in filters):
        raise GitError("a git filter has '=' in its name and cannot be switched off; rename it in git's config")
    settings = (f"{name}.{setting}" for name in filters for setting in ("clean=", "process=", "required=false"))
    return [word for setting in settings for word in ("-c", setting)]
