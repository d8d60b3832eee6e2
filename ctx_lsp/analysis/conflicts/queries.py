"""The questions that front ends ask about conflicts."""

from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.findings import finding_of_subject, findings_at
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in
from ctx_lsp.analysis.settings.remembered import remembered
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.claim_lookup import ASIDE_PURPOSES, paths_with_claims
from ctx_lsp.store.snapshot import Snapshot


@remembered
def findings_in_file(snapshot: Snapshot, path: str) -> list[Finding]:
    """The findings with a location in the file."""
    found = {finding for each in assertions_in(snapshot, path) for finding in findings_at(snapshot, each)}
    return _in_order(finding for finding in found if any(at.path == path for at in finding.locations))


@remembered
def all_findings(snapshot: Snapshot) -> list[Finding]:
    seen: set[Assertion] = set()
    files = filter(None, map(snapshot.file, paths_with_claims(snapshot)))
    subjects = (
        each for file in files if file.purpose not in ASIDE_PURPOSES for each in assertions_in(snapshot, file.path)
    )
    return _in_order(filter(None, (finding_of_subject(snapshot, subject, seen) for subject in subjects)))


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: [(at.path, at.span) for at in finding.locations])
