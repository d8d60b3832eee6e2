"""The questions that front ends ask about conflicts."""

from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.findings import findings_at, findings_of
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.remembered import remembered
from ctx_lsp.analysis.settings.assertions import assertions_in
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.claim_lookup import ASIDE_PURPOSES, paths_with_claims
from ctx_lsp.store.snapshot import Snapshot


@remembered
def findings_in_file(snapshot: Snapshot, path: str) -> list[Finding]:
    """The findings with a location in the file."""
    found = {finding for each in assertions_in(snapshot, path) for finding in findings_at(snapshot, each)}
    return in_order(finding for finding in found if any(at.path == path for at in finding.locations))


@remembered
def all_findings(snapshot: Snapshot) -> list[Finding]:
    files = filter(None, map(snapshot.file, paths_with_claims(snapshot)))
    subjects = (
        each for file in files if file.purpose not in ASIDE_PURPOSES for each in assertions_in(snapshot, file.path)
    )
    # Every subject of a finding gives the same object, whose hash would cost as much as it has locations.
    found = {
        id(finding): finding for each in filter(can_be_subject, subjects) for finding in findings_of(snapshot, each)
    }
    return in_order(set(found.values()))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: [(at.path, at.span) for at in finding.locations])
