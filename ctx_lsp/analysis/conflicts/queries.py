"""The questions that front ends ask about conflicts."""

from collections.abc import Collection

from ctx_lsp.analysis.conflicts.clashes import clashes_from
from ctx_lsp.analysis.conflicts.findings import findings_at, findings_of
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.settings.assertions import assertions_in
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.claim_lookup import paths_with_claims
from ctx_lsp.store.claim_terms import ASIDE_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MAX_FILES_CHECKED_SINGLY = 200


@remembered
def findings_in_file(snapshot: Snapshot, path: str) -> list[Finding]:
    return findings_in_files(snapshot, {path})


def findings_in_files(snapshot: Snapshot, paths: Collection[str]) -> list[Finding]:
    """The findings with a location in one of the files."""
    if len(paths) > _MAX_FILES_CHECKED_SINGLY:
        found = all_findings(snapshot)
    else:
        found = findings_at(snapshot, (each for path in paths for each in assertions_in(snapshot, path)))
    return [finding for finding in found if any(at.path in paths for at in finding.locations)]


@remembered
def all_findings(snapshot: Snapshot) -> list[Finding]:
    files = filter(None, map(snapshot.file, paths_with_claims(snapshot)))
    paths = [file.path for file in files if file.purpose not in ASIDE_PURPOSES]
    places = (each for path in paths for each in assertions_in(snapshot, path))
    return findings_of(
        snapshot, (clash for subject in filter(can_be_subject, places) for clash in clashes_from(snapshot, subject))
    )
