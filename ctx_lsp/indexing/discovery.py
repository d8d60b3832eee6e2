"""Lists the files of a work tree: through git where there is a repository, else by walking."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from ctx_lsp.config import Config, matches
from ctx_lsp.git import GitError, call_git, git_line
from ctx_lsp.indexing.ignore import (
    ALWAYS_SKIPPED,
    FOLDER_MARKERS,
    MAX_FOLDER_DEPTH,
    Rules,
    access_to,
    folders_above,
    git_governs,
    is_ignored_by,
    with_rules_of,
)
from ctx_lsp.indexing.tasks import Access
from ctx_lsp.store.location import cache_folder

_SKIP_OPTIONS = tuple(f"--exclude={name}/" for name in sorted(ALWAYS_SKIPPED))
_SUBMODULE_MODE = "160000"
# Git cuts the line short where the path itself is too long.
_UNOPENED_FOLDER = re.compile(r"^warning: could not open directory '(.*/)(?:': (.*))?", re.MULTILINE)


@dataclass
class Listing:
    """The paths of folders have a closing slash."""

    files: dict[str, Access] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)
    """Files and folders that are left out, and whose changes are of no interest."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """Folders that could not be listed, each with the cause."""


def list_work_tree(root: Path, config: Config) -> Listing:
    finder = _Finder(root)
    if not (git_governs(root) and finder.ask_git("")):
        finder.walk("", ())
    cache = cache_folder().resolve()
    own_cache = {f"{cache.relative_to(root).as_posix()}/"} if cache.is_relative_to(root) else set()
    marked = marked_folders(finder.visible)
    skipped = SkippedFolders(marked | own_cache)
    listing = Listing()
    for folder, cause in finder.unreadable.items():
        if not skipped.holds(folder[:-1]) and not matches(config.exclude, folder):
            listing.unreadable[folder] = cause
    logs = [folder for folder in finder.ignored if folder.endswith("/") and _may_hold_logs(folder, config)]
    for folder in sorted(logs):
        if not skipped.holds(folder):
            finder.ignored.remove(folder)
            _find_logs(root, folder, config, listing)
    for paths, is_ignored in ((finder.visible, False), (finder.ignored, True)):
        for path in paths:
            if not path.endswith("/") and not skipped.holds(path) and (access := access_to(path, is_ignored, config)):
                listing.files[path] = access
            else:
                listing.ignored.add(path)
    listing.ignored |= marked | own_cache
    return listing


def marked_folders(paths: Iterable[str]) -> set[str]:
    """The root is read even if it holds a marker."""
    endings = tuple(f"/{marker}" for marker in FOLDER_MARKERS)
    return {path.rpartition("/")[0] + "/" for path in paths if path.endswith(endings)}


class SkippedFolders:
    """Dependency and cache folders and those that lie too deep, judged once for all the files in each."""

    def __init__(self, marked: set[str]) -> None:
        self._verdicts = {folder[:-1]: True for folder in marked} | {"": False}

    def holds(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        if (verdict := self._verdicts.get(folder)) is None:
            is_skipped = folder.rpartition("/")[2] in ALWAYS_SKIPPED or path.count("/") > MAX_FOLDER_DEPTH
            verdict = self._verdicts[folder] = is_skipped or self.holds(folder)
        return verdict


class _Finder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.visible: list[str] = []
        self.ignored: set[str] = set()
        self.unreadable: dict[str, str] = {}

    def ask_git(self, folder: str) -> bool:
        """Adds a repository's files, and those of the repositories in it. False when git cannot list it."""

        def entries(*options: str) -> list[str] | None:
            try:
                done = call_git(self.root / folder, "ls-files", "-z", "--exclude-standard", *_SKIP_OPTIONS, *options)
                if options == ("--others",):
                    self._note_unopened(folder, os.fsdecode(done.stderr))
            except GitError:
                return None
            return os.fsdecode(done.stdout).split("\0")[:-1]

        with ThreadPoolExecutor(1) as beside:
            ignored = beside.submit(entries, "--others", "--ignored", "--directory")
            tracked, untracked = entries("--format=%(objectmode)%(path)"), entries("--others")
        if tracked is None:  # Before 2.38, git has no --format.
            staged = entries("--stage")
            tracked = staged and [entry[:6] + entry.partition("\t")[2] for entry in staged]
        if tracked is None or untracked is None:
            return False
        # Git also names a folder that is not ignored itself but holds only what is, and then names that too.
        named = ignored.result() or []
        holders = {above for path in named for above in folders_above(path.rstrip("/"))}
        self.ignored.update(folder + path for path in named if path not in holders)
        paths = [entry[6:] + "/" if entry.startswith(_SUBMODULE_MODE) else entry[6:] for entry in tracked] + untracked
        for path in paths:
            if self._is_too_deep(folder + path):
                continue
            if not path.endswith("/"):
                self.visible.append(folder + path)
            elif not os.path.islink(self.root / folder / path):
                self._enter(folder + path, ())
        return True

    def _note_unopened(self, folder: str, warnings: str) -> None:
        """Git goes on past such a folder, and names it from the top of the repository."""
        if found := _UNOPENED_FOLDER.findall(warnings):
            prefix = git_line(self.root / folder, "rev-parse", "--show-prefix")
            for path, cause in found:
                if path.startswith(prefix) and not self._is_too_deep(unopened := folder + path[len(prefix) :]):
                    self._note_unreadable(unopened, cause or "a path in it is too long")

    def _note_unreadable(self, folder: str, cause: str | None) -> None:
        self.unreadable[folder or "./"] = f"the folder cannot be read: {cause}"

    def _is_too_deep(self, path: str) -> bool:
        """Notes the folder at which the limit is passed."""
        if path.count("/") <= MAX_FOLDER_DEPTH:
            return False
        folder = "".join(f"{step}/" for step in path.split("/")[: MAX_FOLDER_DEPTH + 1])
        self._note_unreadable(folder, f"it is nested past the limit of {MAX_FOLDER_DEPTH} folders")
        self.ignored.add(folder)
        return True

    def _enter(self, folder: str, rules: Rules) -> None:
        if self._is_too_deep(folder):
            return
        if not (os.path.exists(self.root / folder / ".git") and self.ask_git(folder)):
            self.walk(folder, rules)

    def walk(self, folder: str, rules: Rules) -> None:
        try:
            entries = list(os.scandir(self.root / folder))
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._note_unreadable(folder, error.strerror)
            return
        names = {entry.name for entry in entries}
        if folder and not names.isdisjoint(FOLDER_MARKERS):
            self.ignored.add(folder)
            return
        rules = with_rules_of(self.root, folder, rules) if ".gitignore" in names else rules
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + entry.name + "/" * is_folder
            if entry.name in ALWAYS_SKIPPED or is_ignored_by(rules, path):
                self.ignored.add(path)
            elif is_folder:
                self._enter(path, rules)
            else:
                self.visible.append(path)


def _may_hold_logs(folder: str, config: Config) -> bool:
    """Logs are mostly ignored by git, so the settings reach into ignored folders, but no further than they must."""
    for glob in config.logs:
        fixed = re.split(r"[*?\[\\]", glob.lstrip("/"))[0] if "/" in glob.rstrip("/") else ""
        if not glob.startswith("!") and (folder.startswith(fixed) or fixed.startswith(folder)):
            return True
    return False


def _find_logs(root: Path, top: str, config: Config, listing: Listing) -> None:
    for place, folders, names in os.walk(root / top):
        folder = f"{Path(place).relative_to(root).as_posix()}/"
        is_skipped = Path(place).name in ALWAYS_SKIPPED or "pyvenv.cfg" in names or folder.count("/") > MAX_FOLDER_DEPTH
        if is_skipped or not _may_hold_logs(folder, config):
            listing.ignored.add(folder)
            folders.clear()
            continue
        for path in (folder + name for name in names):
            if access_to(path, True, config) is Access.LOG:
                listing.files[path] = Access.LOG
            else:
                listing.ignored.add(path)
