"""The questions that front ends ask about conflicts."""

from collections.abc import Collection, Iterator

from ctx_lsp.analysis.conflicts.certainty import COMPARED_PURPOSES, can_be_subject
from ctx_lsp.analysis.conflicts.clashes import Clash, clashes_from, passed_against
from ctx_lsp.analysis.conflicts.drift import cells_in
from ctx_lsp.analysis.conflicts.findings import clashes_near, findings_of_workspace_rules, with_edit_findings
from ctx_lsp.analysis.conflicts.rules import EDIT_RULES
from ctx_lsp.analysis.edits.value_edits import edits_of
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in
from ctx_lsp.analysis.settings.calls import arguments_in
from ctx_lsp.analysis.settings.idioms import taught_files
from ctx_lsp.model.files import FileInfo, Problem
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.claim_lookup import expect_many_lookups, paths_with_claims
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


@remembered
def findings_in_file(snapshot: Snapshot, path: str) -> list[Finding]:
    """Quick enough for a keystroke. Of a finding with very many places, it gives the part around the file."""
    file = snapshot.file(path)
    places = (
        [*assertions_in(snapshot, path), *cells_in(snapshot, file), *_contradicted_arguments(snapshot, file)]
        if file
        else []
    )
    return _touching(with_edit_findings(snapshot, clashes_near(snapshot, places), path), {path})


def _contradicted_arguments(snapshot: Snapshot, file: FileInfo) -> Iterator[Assertion]:
    """Only those that the key leads back to, as a full check finds them from there."""
    for argument in arguments_in(snapshot, file):
        if any(argument in passed_against(snapshot, clash.other) for clash in clashes_from(snapshot, argument)):
            yield argument


def findings_in_files(snapshot: Snapshot, paths: Collection[str]) -> list[Finding]:
    """The whole findings that have a location in one of the files."""
    return _touching(all_findings(snapshot), paths)


def _touching(findings: list[Finding], paths: Collection[str]) -> list[Finding]:
    return [finding for finding in findings if any(at.path in paths for at in finding.locations)]


@remembered
def all_findings(snapshot: Snapshot) -> list[Finding]:
    files = sorted({*filter(None, map(snapshot.file, paths_with_claims(snapshot))), *taught_files(snapshot)})
    compared = [file for file in files if file.purpose in COMPARED_PURPOSES]
    clashes = snapshot.gather(_clashes_in, compared, lambda: findings_of_workspace_rules(snapshot, None))
    return with_edit_findings(snapshot, clashes)


def _clashes_in(snapshot: Snapshot, file: FileInfo) -> list[Clash]:
    expect_many_lookups(snapshot)
    return [clash for subject in _subjects_from(snapshot, file) for clash in clashes_from(snapshot, subject)]


def _subjects_from(snapshot: Snapshot, file: FileInfo) -> Iterator[Assertion]:
    """Calls are found from the keys that they may contradict, which spares reading every file."""
    for place in assertions_in(snapshot, file.path):
        yield from [place] if can_be_subject(place) else ()
        yield from passed_against(snapshot, place)
    yield from cells_in(snapshot, file)


def all_problems(snapshot: Snapshot) -> list[Problem]:
    """Why the findings may be incomplete."""
    follows_edits = any(rule.severity_under(snapshot.config) for rule in EDIT_RULES)
    return snapshot.problems() + (edits_of(snapshot).problems if follows_edits else [])
