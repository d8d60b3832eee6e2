"""Snapshots of the workspace as a commit or the staging area has it."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from functools import cache

from ctx_lsp.git import GitError
from ctx_lsp.indexing.buffers import HIDDEN
from ctx_lsp.indexing.past import TreePast
from ctx_lsp.indexing.tasks import Parsed
from ctx_lsp.indexing.tracked import readable
from ctx_lsp.indexing.trees import Blob, Tree, contents_of, differing, work_tree
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.workspace import Workspace

MAX_FILES_OFF_DISK = 20_000
"""They are parsed for each check, and held in memory."""
_FILES_PER_READ = 2_000


class Versions:
    """Lays over the index the files in which a tree differs from the disk, and parses each of them once."""

    def __init__(self, workspace: Workspace, only_tracked: bool) -> None:
        """Without `only_tracked`, the files that git ignores are part of every version, as they are on disk."""
        self._workspace = workspace
        self._on_disk, left_out = work_tree(workspace.root, with_untracked=not only_tracked)
        self.present = self._on_disk | left_out
        """The work tree, with what a sparse checkout leaves out."""
        self._parsed: dict[tuple[str, Blob], Parsed] = {}
        if len(left_out) > MAX_FILES_OFF_DISK and len(self._readable(left_out, left_out)) > MAX_FILES_OFF_DISK:
            raise GitError(
                f"this sparse checkout leaves out more than {MAX_FILES_OFF_DISK:,} files, which is too many to check "
                "a change against; name your part with --root, or with `include` in the settings"
            )
        with workspace.snapshot() as saved:
            indexed = saved.files() if only_tracked else ()
        self._hidden = {file.path: HIDDEN for file in indexed if file.path not in self._on_disk}

    def changed(self, before: Tree, after: Tree) -> set[str]:
        paths = differing(before, after)
        self._require_submodules([path for path in paths if path in after], after)
        return paths

    def snapshot(self, tree: Tree, since: Tree | None = None) -> AbstractContextManager[Snapshot]:
        """Edits are seen against the tree `since`."""
        paths = differing(self._on_disk, tree)
        folders = [path for path in paths if path.endswith("/") and path in tree]
        self._require_submodules([path for path in folders if (self._workspace.root / path / ".git").exists()], tree)
        wanted = self._readable(paths.intersection(tree).difference(folders), tree)
        self._parse(sorted(path for path in wanted if (path, tree[path]) not in self._parsed), tree)
        hidden = self._hidden | dict.fromkeys(self._readable(paths, ()), HIDDEN)
        past = (
            None if since is None else TreePast(self._workspace.config, cache(lambda: (since, differing(since, tree))))
        )
        return self._workspace.snapshot(
            parsed=hidden | {path: self._parsed[path, tree[path]] for path in wanted}, past=past
        )

    def _parse(self, paths: list[str], tree: Tree) -> None:
        for start in range(0, len(paths), _FILES_PER_READ):
            blobs = {path: tree[path] for path in paths[start : start + _FILES_PER_READ]}
            parsed = self._workspace.parse_tracked(contents_of(blobs))
            self._parsed |= {(path, blob): parsed.get(path, HIDDEN) for path, blob in blobs.items()}

    def _require_submodules(self, paths: Iterable[str], tree: Tree) -> None:
        for folder in sorted(self._readable([path for path in paths if path.endswith("/")], tree)):
            raise GitError(
                f"the submodule {folder[:-1]} lacks commit {tree[folder].id[:12]}; check it out with its history "
                "(`git submodule update --init`, `git fetch --unshallow` in it), or `exclude` it in the settings"
            )

    def _readable(self, paths: Iterable[str], tree: Collection[str]) -> set[str]:
        return readable(paths, tree, self._workspace.config)
