"""Opens the workspace of a call and updates its index, with a progress bar when that takes a while."""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.api.paths import existing_path, resolve_root
from ctx_lsp.workspace import Workspace

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_BAR = 0.3


class ProgressBar(ExitStack):
    """Call it with `done` and `total`. It draws on a terminal's standard error only, and leaves no trace."""

    def __init__(self, title: str, quiet: bool = False) -> None:
        super().__init__()
        self._title = title
        self._due = time.monotonic() + _SECONDS_BEFORE_BAR if sys.stderr.isatty() and not quiet else float("inf")
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None:
            if time.monotonic() < self._due:
                return
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

            columns = (self._title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(self._title, completed=done, total=total)
            self.enter_context(self._bar)
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)


def root_of(arguments: argparse.Namespace) -> Path:
    return resolve_root(arguments.root)


@contextmanager
def updated_workspace(arguments: argparse.Namespace, only: Sequence[str] = ()) -> Iterator[Workspace]:
    with Workspace(root_of(arguments), getattr(arguments, "rev", None)) as workspace:
        paths = [existing_path(workspace, path, Path.cwd()) or "." for path in only]
        with ProgressBar("Indexing", getattr(arguments, "quiet", False)) as bar:
            workspace.refresh(paths or None, bar)
        yield workspace


@contextmanager
def queried_workspace(arguments: argparse.Namespace) -> Iterator[IndexedWorkspace]:
    with updated_workspace(arguments) as workspace:
        yield IndexedWorkspace(workspace, Path.cwd())
