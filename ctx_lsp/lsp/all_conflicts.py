"""The findings of all roots.

Checking a whole workspace takes seconds and much memory, so `ctx-lsp check` does it in a process of its own, on the
saved files. The findings of open files replace theirs, which lets the list follow unsaved edits.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ctx_lsp.children import child_group
from ctx_lsp.lsp.publisher import Checked
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.session import Session
from ctx_lsp.lsp.tasks import Chore
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.settings import Severity

REST_FACTOR = 4
"""After a check, the next one that nobody waits for is put off by this many times its duration."""
NICENESS = 10
"""Low, but at 19 a build that fills every core would keep the check from ending."""


class _Check(NamedTuple):
    changes: int
    """The root's when the check began."""
    findings: Sequence[dict[str, Any]] = ()
    problems: Sequence[dict[str, Any]] = ()
    """Of the files that were not read in full."""
    failure: str = ""


class AllConflicts:
    def __init__(self, session: Session, on_checked: Callable[[], None]) -> None:
        self._session = session
        self._on_checked = on_checked
        self._saved: dict[Root, _Check] = {}
        self._one_at_a_time = asyncio.Lock()
        self.update_soon = Chore(self._update_and_rest).ask

    async def update(self, *, retry: bool = False) -> None:
        """Checks each root that has changed, unless it is being indexed. With `retry`, also each whose check failed."""
        async with self._one_at_a_time:
            roots = list(self._session.roots)
            self._saved = {root: check for root, check in self._saved.items() if root in roots}
            for root in roots:
                last, changes = self._saved.get(root), root.changes
                if root.work is None and (last is None or last.changes != changes or (retry and last.failure)):
                    self._saved[root] = await _check(root, changes)
                    self._on_checked()

    def count(self, open_files: list[Checked]) -> int | None:
        """Never 0 while anything is unchecked."""
        if any(root not in self._saved for root in self._session.roots):
            return None
        # Fixes are tried when they are first listed, which the event loop must not wait for.
        bare = [
            file._replace(findings=tuple(replace(finding, fixes=(), fix_all=()) for finding in file.findings))
            for file in open_files
        ]
        found = sum(finding["severity"] in (Severity.ERROR, Severity.WARNING) for finding in self.findings(bare))
        return None if not found and self.unchecked() else found

    def unchecked(self) -> list[str]:
        """Why folders were not checked."""
        return self._session.roots.refusals() + [check.failure for _, check in self._checks() if check.failure]

    def problems(self) -> list[dict[str, Any]]:
        return [{"rootUri": root.uri, **problem} for root, check in self._checks() for problem in check.problems]

    def _checks(self) -> list[tuple[Root, _Check]]:
        return [(root, self._saved[root]) for root in self._session.roots if root in self._saved]

    def findings(self, open_files: list[Checked]) -> list[dict[str, Any]]:
        def place(finding: Mapping[str, Any]) -> tuple[str, int]:
            return finding["locations"][0]["path"], finding["locations"][0]["line"]

        return [
            {"rootUri": root.uri, **finding}
            for root in self._session.roots
            for finding in sorted(self._of(root, [each for each in open_files if each.root is root]), key=place)
        ]

    def _of(self, root: Root, open_files: list[Checked]) -> Iterator[Mapping[str, Any]]:
        from ctx_lsp.wire import finding_json

        yield from map(finding_json, dict.fromkeys(finding for file in open_files for finding in file.findings))
        open_paths = {file.path for file in open_files}
        for finding in self._saved.get(root, _Check(0)).findings:
            severity = self._session.options.severity_of(finding["rule"], finding["severity"])
            if severity and open_paths.isdisjoint(location["path"] for location in finding["locations"]):
                yield {**finding, "severity": str(severity)}

    async def _update_and_rest(self) -> None:
        started = time.monotonic()
        await self.update()
        await asyncio.sleep((time.monotonic() - started) * REST_FACTOR)


async def _check(root: Root, changes: int) -> _Check:
    try:
        report = await _run_check(root)
    except (UserError, OSError, ValueError) as error:
        return _Check(changes, failure=f"{root.folder.name} was not checked: {error}")
    return _Check(changes, report["findings"], report["problems"])


async def _run_check(root: Root) -> Any:
    # -P keeps the current folder, which may be the workspace, off the import path.
    command = (sys.executable, "-P", "-m", "ctx_lsp", "check", "--root", root.workspace.root, "--format", "json")
    process = await asyncio.create_subprocess_exec(
        *command,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        process_group=child_group(),
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},  # A pipe on Windows would get the system's code page.
    )
    try:
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
        output, log = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if output and process.returncode in (0, 1):
        return json.loads(output)
    cause = log.decode(errors="replace").partition("ctx-lsp: error: ")[2].strip()
    raise UserError(cause or f"`ctx-lsp check` ended with status {process.returncode}")
