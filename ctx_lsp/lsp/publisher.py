"""Keeps the client's diagnostics, lenses and hints current."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from ctx_lsp.lsp.diagnostics import diagnostics_in
from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.session import Session
from ctx_lsp.lsp.tasks import Chore
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Finding

logger = logging.getLogger(__name__)
_PAUSE_SECONDS = 0.25


class Report(NamedTuple):
    uri: str
    document: Document | None
    """None for a closed file. A document that was edited or opened again differs, so it gets its report again."""
    diagnostics: list[types.Diagnostic]


class Checked(NamedTuple):
    """An open file and its findings."""

    root: Root
    path: str
    findings: tuple[Finding, ...]
    reports: dict[Path, Report]
    """For the file, and for the closed files at the other ends. Not by URI, which a client may spell its own way."""


class Publisher:
    def __init__(self, session: Session, on_checked: Callable[[], None]) -> None:
        self.checked: list[Checked] = []
        self._session = session
        self._on_checked = on_checked
        self._published: dict[Path, Report] = {}
        self._checked_environment = ""
        self._checking = Chore(lambda: session.buffers.edits.repeat(self._check_open_files))
        self._preparing = Chore(lambda: session.buffers.edits.repeat(self._prepare_hover))

    def update(self) -> None:
        self._checking.ask()

    async def settled(self) -> list[Checked]:
        await self._session.buffers.settled()
        await self._checking.finished()
        return self.checked

    async def _check_open_files(self) -> None:
        """Any change can touch any open file. The one that changed last goes first."""
        documents = self._session.buffers.documents
        results = [await self._check(file) for file in reversed(list(documents))]
        self.checked = [result for result in results if result]
        current = _merge(self.checked)
        for file in sorted(self._published.keys() - current.keys()):
            self._publish(file, Report(self._published[file].uri, None, []))
            del self._published[file]
        for file, report in current.items():
            if report.document is None and file not in documents:
                self._publish(file, report)
        if documents:
            self._session.client.refresh_annotations()
        self._on_checked()
        self._preparing.ask()
        await self._check_environment()

    async def _prepare_hover(self) -> None:
        """For the file that was opened or changed last, once the typing has paused."""
        from ctx_lsp.lsp.environments import prepare

        for document in list(self._session.buffers.documents.values())[-1:]:
            await asyncio.sleep(_PAUSE_SECONDS * document.is_changed)
            await self._session.ask_file(document.uri, lambda view, path: prepare(view.snapshot, path), quick=False)

    async def _check_environment(self) -> None:
        """Says once that no root has the environment that the user chose."""
        chosen, roots = self._session.options.environment, list(self._session.roots)
        if not chosen or chosen == self._checked_environment or any(root.work for root in roots):
            return
        from ctx_lsp.lsp.environments import fault_of

        faults = [
            await self._session.ask_root(root, lambda view: fault_of(view, chosen), quick=False) for root in roots
        ]
        self._checked_environment = chosen
        if faults and all(faults):
            self._session.client.warn(f"the option environment has no effect: {faults[0]}")

    async def _check(self, file: Path) -> Checked | None:
        documents = self._session.buffers.documents
        if (document := documents.get(file)) is None:
            return None
        try:
            result = await self._session.ask_file(document.uri, self._findings_of, quick=False)
        except Exception:  # One file's failure must not leave the others stale.
            logger.exception("could not check %s", file)
            return None
        if result:
            own = result.root.folder / result.path
            if result.reports[own].document is documents.get(file):
                self._publish(own, result.reports[own])
        return result

    def _findings_of(self, view: View, path: str) -> Checked | None:
        from ctx_lsp.analysis.conflicts.queries import findings_in_file
        from ctx_lsp.lsp.environments import faded_in

        if view.document(path) is None:
            return None
        view.snapshot.regions(path)  # Loaded now, so that the first hover in the file need not wait for them.
        findings = self._session.options.shown(findings_in_file(view.snapshot, path))
        closed = {each.path for finding in findings for each in finding.locations if not view.document(each.path)}
        reports = {
            view.root.folder / each: Report(view.uri(each), view.document(each), diagnostics_in(view, each, findings))
            for each in (path, *sorted(closed))
        }
        reports[view.root.folder / path].diagnostics.extend(faded_in(view, path, self._session.options.environment))
        return Checked(view.root, path, findings, reports)

    def _publish(self, file: Path, report: Report) -> None:
        if self._published.get(file) != report:
            self._published[file] = report
            if not self._session.client.pulls_diagnostics:
                is_versioned = self._session.client.capability("text_document.publish_diagnostics.version_support")
                version = report.document.version if report.document and is_versioned else None
                params = types.PublishDiagnosticsParams(report.uri, report.diagnostics, version)
                self._session.client.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def _merge(checked: list[Checked]) -> dict[Path, Report]:
    merged: dict[Path, Report] = {}
    for result in checked:
        for file, report in result.reports.items():
            known = merged.setdefault(file, report._replace(diagnostics=[])).diagnostics
            known.extend(diagnostic for diagnostic in report.diagnostics if diagnostic not in known)
    return merged
