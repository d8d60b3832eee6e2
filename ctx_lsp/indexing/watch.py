"""Turns the file system's events into hints."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from ctx_lsp.config import CONFIG_FILES
from ctx_lsp.git import run_git
from ctx_lsp.indexing.discovery import Listing
from ctx_lsp.indexing.ignore import ALWAYS_SKIPPED, folders_above
from ctx_lsp.indexing.watch_plan import Watch, plan_watches

# Without a filter, every read is an event.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent, events.EventsLostEvent),
]
_GIT_STATE = ("HEAD", "index", "logs/HEAD", "info/exclude")
_IGNORED_FOLDERS_BEFORE_REPLANNING = 500


class Watcher(events.FileSystemEventHandler):
    """`hint` gets paths relative to the root, or None when anything may have changed."""

    def __init__(self, root: Path, hint: Callable[[Iterable[str] | None], None]) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._hint = hint
        self._ignored: set[str] = set()
        self._git_state: set[str] = set()
        self._watches: dict[Watch, ObservedWatch] = {}
        self._gone: set[Path] = set()
        """A watch does not pass to a new folder of the same name."""
        self._new_ignored_folders = 0
        self._observer = Observer()
        self._observer.start()

    def follow(self, listing: Listing) -> bool:
        """Returns whether a watch was added: what happened there before now has not been heard."""
        self._ignored, self._new_ignored_folders = listing.ignored, 0
        if not self._git_state and (found := run_git(self._root, "rev-parse", "--absolute-git-dir")):
            self._git_state = {str(Path(os.fsdecode(found.rstrip(b"\n")), name)) for name in _GIT_STATE}
        git_folders = {Path(file).parent for file in self._git_state}
        wanted = plan_watches(self._root, listing) | {Watch(folder, False) for folder in git_folders if folder.is_dir()}
        gone, self._gone = self._gone, set()
        running = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for watch, handle in list(self._watches.items()):
            is_gone = not gone.isdisjoint((watch.folder, *watch.folder.parents))
            if is_gone or watch not in wanted or handle not in running:
                self._observer.unschedule(self._watches.pop(watch))
        added = False
        for watch in wanted - self._watches.keys():
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                handle = self._observer.schedule(self, watch.folder, recursive=watch.is_recursive, event_filter=_EVENTS)
                self._watches[watch], added = handle, True
        return added

    def is_working(self) -> bool:
        return self._observer.is_alive() and all(emitter.is_alive() for emitter in self._observer.emitters)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        places = [os.fsdecode(place) for place in (event.src_path, event.dest_path) if place]
        if isinstance(event, events.EventsLostEvent):
            self._gone.add(self._root)
            self._hint(None)
        elif not self._git_state.isdisjoint(places):
            self._hint(None)
        elif not event.is_synthetic:
            inside = [place[len(self._prefix) :] for place in places if place.startswith(self._prefix)]
            paths = [path.replace(os.sep, "/") for path in inside]
            if event.is_directory:
                self._on_folder(event, places, paths)
            elif heard := [path for path in paths if not self._is_ignored(path)]:
                self._hint(heard)

    def _on_folder(self, event: events.FileSystemEvent, places: list[str], paths: list[str]) -> None:
        if paths and all(self._is_ignored(f"{path}/") for path in paths):
            self._new_ignored_folders += 1
            if self._new_ignored_folders != _IGNORED_FOLDERS_BEFORE_REPLANNING:
                return
        elif not isinstance(event, events.DirCreatedEvent):
            self._gone.update(map(Path, places))
        self._hint(None)

    def _is_ignored(self, path: str) -> bool:
        """A new dependency folder is heard once, so that the watches can be laid around it."""
        if path in CONFIG_FILES:
            return False
        name = path.rstrip("/").rpartition("/")[2]
        return (
            (path in self._ignored and name != ".gitignore")
            or not ALWAYS_SKIPPED.isdisjoint(path.rstrip("/").split("/")[:-1])
            or not self._ignored.isdisjoint(folders_above(path.rstrip("/")))
        )

    def stop(self) -> None:
        self._observer.stop()
