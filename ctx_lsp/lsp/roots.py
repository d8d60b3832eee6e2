"""The workspace folders, each with its index. Nothing here imports pygls, so indexing can start before that."""

import os
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from queue import SimpleQueue

from ctx_lsp.config import CONFIG_FILES
from ctx_lsp.letter_case import spelled_as_on_disk
from ctx_lsp.lsp.uris import path_of
from ctx_lsp.model.errors import UserError
from ctx_lsp.workspace import Workspace

_NO_FOLDER = "no folder is open, so nothing is checked"
_REMEMBERED_PATHS = 1024


class Root:
    """One folder. It listens to its workspace's threads, notes what they say, and wakes whoever reads the notes."""

    def __init__(self, folder: Path, wake: Callable[[], None], notify: Callable[[str], None]) -> None:
        self.folder = folder
        """As the client names it, perhaps through a symbolic link."""
        self.uri = folder.as_uri()
        self.workspace = Workspace(folder)
        self.work: tuple[int, int] | None = (0, 0)
        """The files done and in all, or None between passes."""
        self.changes = 0
        self._prefixes = [os.path.normcase(os.path.join(each, "")) for each in (folder, self.workspace.root)]
        self._spelled = lru_cache(_REMEMBERED_PATHS)(partial(spelled_as_on_disk, self.workspace.root))
        self._wake = wake
        self.notice = notify

    def progress(self, done: int, total: int) -> None:
        self.work = (done, total)
        self._wake()

    def ready(self) -> None:
        self.work = None
        self._wake()

    def changed(self) -> None:
        self.changes += 1
        self._wake()

    def rebuild(self) -> None:
        """Blocks until it is done, and ends the progress, which a small workspace does not report by itself."""
        try:
            self.workspace.rebuild()
            self.workspace.wait_until_idle()
        except UserError as error:
            self.notice(str(error))
        finally:
            self.ready()

    def relative(self, file: Path) -> str | None:
        """With `/`. None for a file outside. Each request calls it for every open file, so it compares strings."""
        name = os.path.normcase(file)
        for prefix in self._prefixes:
            if name.startswith(prefix):
                return self._spelled(str(file)[len(prefix) :].replace(os.sep, "/"))
        return None


class Roots:
    def __init__(self) -> None:
        self.wake: Callable[[], object] = lambda: None
        """Called from any thread when a root has news or there is a notice."""
        self.notices: SimpleQueue[str] = SimpleQueue()
        self._by_folder: dict[Path, Root] = {}
        self._refused: dict[str, str] = {}
        """Why, by URI."""
        self._has_initial = False
        self._has_said_none = False

    def __iter__(self) -> Iterator[Root]:
        return iter(list(self._by_folder.values()))

    def add_initial(self, folders: list[str], root_uri: str | None) -> None:
        """Starts what `initialize` names, in the newer of its two forms. Only the first call counts."""
        if not self._has_initial:
            self._has_initial = True
            for uri in folders or ([root_uri] if root_uri else []):
                self.add(uri)

    def add(self, uri: str) -> None:
        folder = path_of(uri)
        if folder in self._by_folder:
            return
        try:
            if folder is None:
                raise UserError(f"{uri} is not a folder on this machine, so it is not indexed")
            _check_is_project(folder)
            root = Root(folder, self._wake, self._notify)
        except UserError as error:
            self._refused[uri] = str(error)
            self._notify(str(error))
            return
        self._refused.pop(uri, None)
        self._by_folder[folder] = root
        root.workspace.start(root)

    def remove(self, uri: str) -> Root | None:
        """The caller closes its workspace."""
        self._refused.pop(uri, None)
        folder = path_of(uri)
        return self._by_folder.pop(folder, None) if folder else None

    def refusals(self) -> list[str]:
        """Why folders are not indexed."""
        return list(self._refused.values()) if self._refused or self._by_folder else [_NO_FOLDER]

    def say_if_none(self) -> None:
        if self.refusals() == [_NO_FOLDER] and not self._has_said_none:
            self._has_said_none = True
            self._notify(_NO_FOLDER)

    def holding(self, file: Path) -> list[tuple[Root, str]]:
        """Each root around a file with the file's path in it, innermost first."""
        found = [(root, path) for root in self if (path := root.relative(file))]
        return sorted(found, key=lambda place: len(place[1]))

    def close(self) -> None:
        while self._by_folder:
            self._by_folder.popitem()[1].workspace.close()

    def _wake(self) -> None:
        self.wake()

    def _notify(self, message: str) -> None:
        self.notices.put(message)
        self.wake()


def _check_is_project(folder: Path) -> None:
    if not os.path.isdir(folder):
        raise UserError(f"{folder} is not a folder, so it is not indexed")
    # An editor that finds no project offers the folder it was started in.
    is_everything = folder in (Path(os.path.expanduser("~")), folder.parent)
    if is_everything and not (folder / CONFIG_FILES[0]).is_file():
        raise UserError(f"{folder} is not indexed; open a project's folder, or put a {CONFIG_FILES[0]} in this one")
