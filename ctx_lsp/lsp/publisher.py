"""Keeps the client's diagnostics, lenses and hints current."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from ctx_lsp.lsp.diagnostics import diagnostics_in
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.session import Session
from ctx_lsp.lsp.tasks import Chore
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Finding

logger = logging.getLogger(__name__)
Published = tuple[int | None, list[types.Diagnostic]]
"""A document's version, which a closed one lacks, and its diagnostics."""


class Checked(NamedTuple):
    """An open file and its findings."""

    root: Root
    path: str
    findings: tuple[Finding, ...]
    by_uri: dict[str, Published]
    """For the file, and for the closed files at the other ends."""


class Publisher:
    def __init__(self, session: Session, on_checked: Callable[[], None]) -> None:
        self.checked: list[Checked] = []
        self._session = session
        self._on_checked = on_checked
        self._published: dict[str, Published] = {}
        self._checking = Chore(self._check_open_files)

    def update(self) -> None:
        self._checking.ask()

    async def settled(self) -> list[Checked]:
        await self._session.buffers.settled(hurry=True)
        await self._checking.finished()
        return self.checked

    async def _check_open_files(self) -> None:
        """Any change can touch any open file. The one that changed last goes first."""
        buffers = self._session.buffers
        checked = []
        for file in reversed(list(buffers.documents)):
            if result := await self._check(file):
                checked.append(result)
        current = _merge(checked)
        open_uris = {document.uri for document in buffers.documents.values()}
        for uri in self._published.keys() - current.keys():
            self._publish(uri, (None, []))
            del self._published[uri]
        for uri in current.keys() - open_uris:
            self._publish(uri, (None, current[uri][1]))
        self.checked = checked
        if open_uris:
            self._session.client.refresh_annotations()
        self._on_checked()

    async def _check(self, file: Path) -> Checked | None:
        documents = self._session.buffers.documents
        if (document := documents.get(file)) is None:
            return None
        try:
            result = await self._session.ask_file(document.uri, self._findings_of, quick=False)
        except Exception:  # One file's failure must not leave the others stale.
            logger.exception("could not check %s", file)
            return None
        newest = documents.get(file)
        if result and newest and (own := result.by_uri.get(newest.uri)) and own[0] == newest.version:
            self._publish(newest.uri, own)
        return result

    def _findings_of(self, view: View, path: str) -> Checked | None:
        from ctx_lsp.analysis.conflicts.queries import findings_in_file

        if (document := view.document(path)) is None:
            return None
        findings = self._session.options.shown(findings_in_file(view.snapshot, path))
        by_uri: dict[str, Published] = {document.uri: (document.version, diagnostics_in(view, path, findings))}
        for other in sorted({statement.path for finding in findings for statement in finding.locations}):
            if view.document(other) is None:
                by_uri[view.uri(other)] = (None, diagnostics_in(view, other, findings))
        return Checked(view.root, path, findings, by_uri)

    def _publish(self, uri: str, content: Published) -> None:
        if self._published.get(uri) != content:
            self._published[uri] = content
            if not self._session.client.pulls_diagnostics:
                params = types.PublishDiagnosticsParams(uri, content[1], content[0])
                self._session.client.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def _merge(checked: list[Checked]) -> dict[str, Published]:
    merged: dict[str, Published] = {}
    for result in checked:
        for uri, (version, diagnostics) in result.by_uri.items():
            known = merged.setdefault(uri, (version, []))[1]
            known.extend(diagnostic for diagnostic in diagnostics if diagnostic not in known)
    return merged
