"""The findings of all roots.

Checking a whole workspace takes seconds and much memory, so `ctx-lsp check` does it in a process of its own, on the
saved files. The findings of open files replace theirs, which lets the list follow unsaved edits.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ctx_lsp.children import child_group
from ctx_lsp.lsp.publisher import Checked
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.session import Session
from ctx_lsp.lsp.tasks import Chore
from ctx_lsp.model.settings import Severity

REST_FACTOR = 4
"""After a check, the next one that nobody waits for is put off by this many times its duration."""


class _Check(NamedTuple):
    changes: int
    """The root's when the check began."""
    findings: list[dict[str, Any]] | None
    """None when it failed."""


class AllConflicts:
    def __init__(self, session: Session, on_checked: Callable[[], None]) -> None:
        self._session = session
        self._on_checked = on_checked
        self._saved: dict[Root, _Check] = {}
        self._one_at_a_time = asyncio.Lock()
        self.update_soon = Chore(self._update_and_rest).ask

    async def update(self) -> None:
        """Checks each root that has changed, unless it is being indexed."""
        async with self._one_at_a_time:
            roots = list(self._session.roots)
            self._saved = {root: check for root, check in self._saved.items() if root in roots}
            for root in roots:
                last, changes = self._saved.get(root), root.changes
                if root.work is None and (last is None or last.changes != changes):
                    self._saved[root] = _Check(changes, await _saved_findings(root))
                    self._on_checked()

    def count(self, open_files: list[Checked]) -> int | None:
        if any(root not in self._saved or self._saved[root].findings is None for root in self._session.roots):
            return None
        return sum(finding["severity"] in (Severity.ERROR, Severity.WARNING) for finding in self.findings(open_files))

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
        for finding in self._saved.get(root, _Check(0, None)).findings or ():
            severity = self._session.options.severity_of(finding["rule"], finding["severity"])
            if severity and open_paths.isdisjoint(location["path"] for location in finding["locations"]):
                yield {**finding, "severity": str(severity)}

    async def _update_and_rest(self) -> None:
        started = time.monotonic()
        await self.update()
        await asyncio.sleep((time.monotonic() - started) * REST_FACTOR)


async def _saved_findings(root: Root) -> list[dict[str, Any]] | None:
    # -P keeps the current folder, which may be the workspace, off the import path.
    command = (sys.executable, "-P", "-m", "ctx_lsp", "check", "--root", root.workspace.root, "--format", "json")
    process = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, process_group=child_group()
    )
    try:
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    return list(json.loads(output)["findings"]) if output and process.returncode in (0, 1) else None
