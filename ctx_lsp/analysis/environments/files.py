"""The workspace's files, as the platforms look for them."""

import posixpath
import re
import threading
import weakref
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from ctx_lsp.model.environments import Source
from ctx_lsp.model.files import Problem, Purpose
from ctx_lsp.store.claim_lookup import holds_code
from ctx_lsp.store.path_lookup import paths_and_hashes
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import purpose_of

_LIVE = (Purpose.MAIN, Purpose.DEPLOYMENT, Purpose.DEFAULTS)
_FOLDER_OF_AN_ENVIRONMENT = re.compile(r"(?<![^/])(?:overlays|envs?|env\.d|environments|clusters|boards)/.*")
_NEVER_READ = ("markdown", "rst", "asciidoc", "log", "commit", "c", "cpp", "java", "kotlin", "csharp", "go", "rust")
_ONLY_NAMED = ("javascript", "typescript", "php")
_MANIFEST = (
    r"pyproject\.toml|setup\.py|manage\.py|package\.json|composer\.json|Gemfile|go\.mod|Cargo\.toml|pom\.xml"
    r"|build\.gradle(?:\.kts)?|[^/]+\.(?:sln|csproj)|(?:LICEN[CS]E|COPYING)(?:\.txt)?"
)
SAMPLE = re.compile(r"(?i)(?:^|[._-])(?:examples?|samples?|templates?|tmpl|dist|schema|bak|backup|old|orig)(?:$|[._-])")
"""Names that look like an environment's, on files that nothing loads."""


class Contents(NamedTuple):
    """All that a platform's layers follow from. An edit of most source code leaves it as it is."""

    listing: str
    hashes: str
    listed: tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...]


def contents_of(snapshot: Snapshot) -> Contents:
    listed = tuple(
        (name, each.files, tuple(snapshot.text(joined("", path)) for path in each.files))
        for name, each in snapshot.config.environments.items()
    )
    return Contents(*paths_and_hashes(snapshot, _NEVER_READ, _ONLY_NAMED), listed)


class Files:
    """It serves all snapshots of equal `Contents`, in any thread. Each question first calls `use` with its own."""

    def __init__(self, snapshot: Snapshot, listing: str) -> None:
        self._current = threading.local()
        self.use(snapshot)
        self.problems: dict[Problem, None] = {}
        self._listing = listing

    def use(self, snapshot: Snapshot) -> None:
        self._current.snapshot = weakref.ref(snapshot)

    @property
    def snapshot(self) -> Snapshot:
        snapshot: Snapshot = self._current.snapshot()
        return snapshot

    def matching(self, pattern: str, folder: str = "") -> tuple[str, ...]:
        """The paths below a folder whose last steps match, sorted."""
        found = _matching(self._listing, pattern)
        return tuple(path for path in found if path.startswith(folder)) if folder else found

    def live(self, pattern: str) -> list[str]:
        """Without those of tests and vendored code. Examples count where there is nothing else."""
        found = self.matching(pattern)
        live = [path for path in found if _purpose(folder_of(path)) in _LIVE]
        return live or [path for path in found if _purpose(folder_of(path)) == Purpose.EXAMPLE and "doc" not in path]

    def project_around(self, folder: str) -> str:
        """The nearest folder with a manifest and code of its own, or else the root."""
        roots = _folders_of(self.matching(_MANIFEST))
        above = (each for each in folders_above(folder) if each and each in roots)
        return next((each for each in above if holds_code(self.snapshot, each.rstrip("/"))), "")

    def has(self, path: str) -> bool:
        return self.snapshot.file(path) is not None

    def first(self, folder: str, *names: str) -> str | None:
        return next((folder + name for name in names if self.has(folder + name)), None)

    def text(self, path: str) -> str:
        return self.snapshot.text(path)

    def report(self, path: str, line: int, cause: str) -> Source:
        """Notes a fault, and returns the gap that it leaves."""
        self.problems[Problem(path, f"line {line}: {cause}")] = None
        return Source("", None, path, line, cause)

    def missing(self, path: str, line: int, wanted: str) -> Source:
        return self.report(path, line, f"{wanted} is not in the workspace")


@lru_cache(maxsize=2)
def _split(listing: str) -> tuple[list[str], list[str]]:
    """The paths, and the last three steps of each, which are all that a pattern may span."""
    paths = sorted(listing.split("\n"))
    return paths, ["/" + "/".join(path.rsplit("/", 3)[-3:]) for path in paths]


@lru_cache(maxsize=48)
def _matching(listing: str, pattern: str) -> tuple[str, ...]:
    paths, tails = _split(listing)
    return tuple(compress(paths, map(re.compile(rf"/(?:{pattern})$").search, tails)))


@lru_cache(maxsize=2)
def _folders_of(paths: tuple[str, ...]) -> set[str]:
    return set(map(folder_of, paths))


@lru_cache(maxsize=1024)
def _purpose(folder: str) -> Purpose:
    """An environment may be called `test` or `demo`."""
    return purpose_of(_FOLDER_OF_AN_ENVIRONMENT.sub("", folder) + "a.yaml")


def folder_of(path: str) -> str:
    """With its closing slash; empty at the root."""
    return path[: path.rstrip("/").rfind("/") + 1]


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def joined(folder: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))


def joined_folder(folder: str, relative: str) -> str:
    path = joined(folder, relative)
    return "" if path == "." else f"{path}/"


def overlap(one: str, other: str) -> bool:
    """Whether one of two folders holds the other."""
    return one.startswith(other) or other.startswith(one)


def folders_above(path: str) -> list[str]:
    """The nearest first."""
    return [path[: slash.end()] for slash in re.finditer("^|/", path)][::-1]
