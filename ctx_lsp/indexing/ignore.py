"""Which paths are read, and how."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ctx_lsp.config import Config, matches
from ctx_lsp.git import run_git
from ctx_lsp.indexing.tasks import Access
from ctx_lsp.text.decoding import decode_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

ALWAYS_SKIPPED = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj", "node_modules", "site-packages", ".venv", ".tox", ".nox", ".eggs"),
        *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints"),
        *(".cache", ".gradle", ".next", ".nuxt", ".parcel-cache", ".turbo", ".terraform", ".pnpm-store"),
    }
)
FOLDER_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")
"""A folder that holds one of these is a virtual environment or a cache, whatever its name."""
MAX_FOLDER_DEPTH = 100
"""Only a folder that was copied into itself is deeper."""
_DOTENV = re.compile(r"\.env(?:[._-].*)?|.+\.env", re.IGNORECASE)
_EDITOR_LEFTOVER = re.compile(r".*(?:~|\.sw[a-p]|\.bak|\.orig)")

Rules = tuple[tuple[str, "GitIgnoreSpec"], ...]
"""The `.gitignore` files above a path, outermost first, each with its folder."""


def folders_above(path: str) -> Iterator[str]:
    """Outermost first, each with a closing slash; the root is the empty string."""
    end = 0
    yield ""
    while end := path.find("/", end) + 1:
        yield path[:end]


def access_to(path: str, is_ignored: bool, config: Config) -> Access | None:
    """None for a file that is left out."""
    if matches(config.exclude, path):
        return None
    if matches(config.logs, path):
        return Access.LOG
    if config.include and not matches(config.include, path):
        return None
    if not is_ignored:
        return Access.FULL
    name = path.rpartition("/")[2]
    return Access.PRIVATE if _DOTENV.fullmatch(name) and not _EDITOR_LEFTOVER.fullmatch(name) else None


def with_rules_of(root: Path, folder: str, rules: Rules) -> Rules:
    file = root / folder / ".gitignore"
    try:
        lines = decode_text(file.read_bytes()).splitlines() if os.path.isfile(file) else []
    except OSError:
        lines = []
    patterns = [pattern for pattern in map(_pattern_of, lines) if pattern]
    return (*rules, (folder, _spec(patterns))) if patterns else rules


def _spec(lines: list[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and in a repository git applies the rules.

    return GitIgnoreSpec.from_lines(lines)


def _pattern_of(line: str) -> str | None:
    """Git judges each folder and file by itself, where pathspec lets a pattern also match all below a folder.

    So patterns and paths end in a NUL, which no name holds, and a letter for the kind of entry.
    """
    line = re.sub(r"(?<!\\) +$", "", line)
    stem = re.sub(r"/\*\*$", "/**/*", line.removesuffix("/"))
    pattern = stem + ("\0d" if line.endswith("/") else "\0?")
    try:
        _spec([line, pattern])
    except (ValueError, re.error):  # Git passes over a malformed line.
        return None
    return pattern if stem else None


def is_ignored_by(rules: Rules, path: str) -> bool:
    """By a rule for the entry itself. A folder's path has a closing slash."""
    marked = path[:-1] + "\0d" if path.endswith("/") else path + "\0f"
    for folder, spec in reversed(rules):
        if (verdict := spec.check_file(marked[len(folder) :]).include) is not None:
            return verdict
    return False


def is_in_skipped_folder(root: Path, path: str) -> bool:
    if path.count("/") > MAX_FOLDER_DEPTH or not ALWAYS_SKIPPED.isdisjoint(path.split("/")):
        return True
    return any(
        os.path.exists(root / folder / marker) for folder in folders_above(path) if folder for marker in FOLDER_MARKERS
    )


def git_governs(folder: Path) -> bool:
    """Whether git's view counts. It does not for a folder that the enclosing repository ignores."""
    if not any(os.path.exists(above / ".git") for above in (folder, *folder.parents)):
        return False
    return os.path.exists(folder / ".git") or not _git_ignores(folder, "")


def _git_ignores(folder: Path, path: str) -> bool:
    return run_git(folder, "--no-literal-pathspecs", "check-ignore", "--quiet", f"./{path}".rstrip("/")) is not None


def _git_works(folder: Path) -> bool:
    """It may be missing, or refuse a repository that belongs to someone else."""
    return run_git(folder, "rev-parse", "--git-dir") is not None


def access_to_path(root: Path, path: str, config: Config) -> Access | None:
    """How one path would be read if it were a file. It need not exist."""
    if is_in_skipped_folder(root, path):
        return None
    folders = list(folders_above(path))
    rules: Rules = ()
    repository = "" if git_governs(root) and _git_works(root) else None

    def is_ignored(entry: str) -> bool:
        if repository is None:
            return is_ignored_by(rules, entry)
        return _git_ignores(root / repository, entry[len(repository) :])

    for folder in folders:
        starts_repository = folder != "" and os.path.exists(root / folder / ".git") and _git_works(root / folder)
        if folder and (repository is None or starts_repository) and is_ignored(folder):
            return Access.LOG if access_to(path, True, config) is Access.LOG else None
        repository = folder if starts_repository else repository
        rules = with_rules_of(root, folder, rules) if repository is None else rules
    access = access_to(path, is_ignored(path), config)
    return None if access is Access.PRIVATE and folders[-1] and is_ignored(folders[-1]) else access
