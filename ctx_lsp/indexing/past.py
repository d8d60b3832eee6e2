"""What the files were before the present edits: in a commit, or without git when the editor opened them."""

import os
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ctx_lsp.config import Config
from ctx_lsp.git import GitError
from ctx_lsp.indexing.tasks import Access
from ctx_lsp.indexing.trees import Blob, Tree, commit_named, commit_tree, contents_of, differing, work_tree
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import Problem
from ctx_lsp.model.past import Past

MAX_CHANGED_FILES = 5_000


@dataclass(eq=False)
class TreePast:
    """Git is asked only when a rule wants to know, and once."""

    config: Config
    trees: Callable[[], tuple[Tree, Collection[str]]]
    """The earlier files, and the paths in which the saved ones differ from them."""
    report: Callable[[Problem], None] = lambda problem: None
    saved_since: frozenset[str] = frozenset()
    memo: dict[Any, Any] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    known_texts: dict[tuple[str, Blob], str | None] = field(default_factory=dict)

    def changed_paths(self) -> Collection[str]:
        return self.saved_since.union(self.trees()[1])

    def texts(self, paths: Collection[str]) -> Mapping[str, str]:
        tree = self.trees()[0]
        blobs = {path: tree[path] for path in paths if path in tree}
        if len(blobs) > MAX_CHANGED_FILES:
            raise UserError(f"{len(blobs):,} changed files are over the limit of {MAX_CHANGED_FILES:,}")
        unknown = {path: blob for path, blob in blobs.items() if (path, blob) not in self.known_texts}
        contents = contents_of(unknown)
        for path, blob in unknown.items():
            self.known_texts[path, blob] = self._text(path, contents.get(path))
        return {path: text for path, blob in blobs.items() if (text := self.known_texts[path, blob]) is not None}

    def existed(self, path: str) -> bool:
        return path in self.trees()[0]

    def complain(self, problem: Problem) -> None:
        if self.problems.get(problem.path) != problem:
            self.problems[problem.path] = problem
            self.report(problem)

    def _text(self, path: str, content: bytes | None) -> str | None:
        from ctx_lsp.indexing.reading import Skipped, decode, masked_text  # A start should not wait for it.

        with suppress(Skipped):
            if content is not None:
                text = decode(content, self.config.encoding_of(path))[0]
                return masked_text(path, text, Access.FULL, self.config.format_of(path))[1]
        return None


@dataclass(eq=False)
class OpenedPast:
    opened: Mapping[str, str]
    report: Callable[[Problem], None]
    memo: dict[Any, Any] = field(default_factory=dict)

    def changed_paths(self) -> Collection[str]:
        return self.opened.keys()

    def texts(self, paths: Collection[str]) -> Mapping[str, str]:
        return {path: self.opened[path] for path in paths if path in self.opened}

    def existed(self, path: str) -> bool:
        return path in self.opened

    def complain(self, problem: Problem) -> None:
        self.report(problem)


class Pasts:
    """Keeps a workspace's past in step with its commit, its saved files and its open ones."""

    def __init__(self, root: Path, report: Callable[[Problem], None]) -> None:
        self.current: Past | None = None
        self._root = root
        self._report = report
        self._head: str | GitError | None = None
        self._opened: dict[str, str] = {}
        self._changing = threading.Lock()

    def follow(self, config: Config, paths: Collection[str] | None, have_files_changed: bool) -> bool:
        """After a pass over `paths`, or over everything. Returns whether the commit is another."""
        with self._changing:
            past = self.current
            if isinstance(past, TreePast) and paths is not None and not any((self._root / p).is_dir() for p in paths):
                # Another process may have indexed them already.
                if have_files_changed or not past.saved_since.issuperset(paths):
                    self.current = replace(past, saved_since=past.saved_since.union(paths), memo={})
                return False
            head = self._commit()
            has_moved, self._head = str(head) != str(self._head), head
            if head is None:
                self._compare_with_opened()
            elif has_moved or have_files_changed:
                self.current = TreePast(config, self._trees_at(head), self._report)
                if isinstance(past, TreePast) and not has_moved:
                    self.current.problems = past.problems
            return has_moved

    def open(self, path: str, text: str, access: Callable[[], Access | None], format: str) -> None:
        from ctx_lsp.indexing.reading import Skipped, masked_text

        with self._changing, suppress(Skipped):
            if not isinstance(self._head, str) and (granted := access()):
                self._opened = self._opened | {path: masked_text(path, text, granted, format)[1]}
                self._compare_with_opened()

    def close(self, path: str) -> None:
        with self._changing:
            if path in self._opened:
                self._opened = {other: text for other, text in self._opened.items() if other != path}
                self._compare_with_opened()

    def _compare_with_opened(self) -> None:
        if self._head is None:
            self.current = OpenedPast(self._opened, self._report) if self._opened else None

    def _commit(self) -> str | GitError | None:
        """None outside git, and before the first commit."""
        if not any(os.path.exists(folder / ".git") for folder in (self._root, *self._root.parents)):
            return None
        try:
            return commit_named(self._root, "HEAD")
        except GitError as error:
            return error

    def _trees_at(self, head: str | GitError) -> Callable[[], tuple[Tree, Collection[str]]]:
        @cache
        def listed() -> tuple[Tree, Collection[str]] | GitError:
            try:
                if isinstance(head, GitError):
                    return head
                base, (on_disk, left_out) = commit_tree(self._root, head), work_tree(self._root)
            except GitError as error:
                return error
            return base, differing(base, on_disk | left_out)

        def trees() -> tuple[Tree, Collection[str]]:
            if isinstance(found := listed(), GitError):
                raise GitError(str(found))
            return found

        return trees
