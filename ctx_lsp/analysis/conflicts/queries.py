"""The questions that front ends ask about conflicts."""

from collections.abc import Collection

from ctx_lsp.analysis.conflicts.clashes import clashes_from
from ctx_lsp.analysis.conflicts.findings import clashes_near, with_edit_findings
from ctx_lsp.analysis.conflicts.rules import EDIT_RULES
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.edits.value_edits import edits_of
from ctx_lsp.analysis.settings.assertions import assertions_in
from ctx_lsp.model.files import Problem
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.claim_lookup import paths_with_claims
from ctx_lsp.store.claim_terms import ASIDE_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


@remembered
def findings_in_file(snapshot: Snapshot, path: str) -> list[Finding]:
    """Quick enough for a keystroke. Of a finding with very many places, it gives the part around the file."""
    return _touching(with_edit_findings(snapshot, clashes_near(snapshot, assertions_in(snapshot, path)), path), {path})


def findings_in_files(snapshot: Snapshot, paths: Collection[str]) -> list[Finding]:
    """The whole findings that have a location in one of the files."""
    return _touching(all_findings(snapshot), paths)


def _touching(findings: list[Finding], paths: Collection[str]) -> list[Finding]:
    return [finding for finding in findings if any(at.path in paths for at in finding.locations)]


@remembered
def all_findings(snapshot: Snapshot) -> list[Finding]:
    files = filter(None, map(snapshot.file, paths_with_claims(snapshot)))
    paths = [file.path for file in files if file.purpose not in ASIDE_PURPOSES]
    places = (each for path in paths for each in assertions_in(snapshot, path))
    return with_edit_findings(
        snapshot, (clash for subject in filter(can_be_subject, places) for clash in clashes_from(snapshot, subject))
    )


def all_problems(snapshot: Snapshot) -> list[Problem]:
    """Why the findings may be incomplete."""
    follows_edits = any(rule.severity_under(snapshot.config) for rule in EDIT_RULES)
    return snapshot.problems() + (edits_of(snapshot).problems if follows_edits else [])
