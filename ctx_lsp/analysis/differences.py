"""The findings around the statements in which two snapshots differ, at a cost that follows the difference."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from ctx_lsp.analysis.baseline import reordered
from ctx_lsp.analysis.catalog.queries import setting_at
from ctx_lsp.analysis.conflicts.findings import clashes_near, findings_at, with_edit_findings
from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.analysis.conflicts.rules import COMPARING_RULES
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in
from ctx_lsp.analysis.settings.constants import value_site
from ctx_lsp.model.facts import Claim, Form, Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Finding, Statement
from ctx_lsp.store.claim_lookup import paths_with_claims
from ctx_lsp.store.claim_users import claims_mentioning
from ctx_lsp.store.snapshot import Snapshot

MAX_FILES_CHECKED_WHOLE = 300
"""With no more files that state anything, checking them all is as quick as choosing among them."""
_MAX_CHANGED_FILES, _MAX_CHANGED_CLAIMS, _MAX_CONSTANTS, _MAX_FILES_ASKED_SINGLY = 200, 1_000, 100, 50
"""Past one of these, checking everything is quicker than following the change."""


def findings_near_change(before: Snapshot, after: Snapshot, changed: Collection[str]) -> list[Finding]:
    """Those of `after` that the edits in the `changed` files can have brought, and perhaps more."""
    reached = _reached(before, after, changed)
    if reached is None:
        return all_findings(after)
    # The rules about keys see all files: a mention, a schema or an enum anywhere can change their verdict.
    return with_edit_findings(after, clashes_near(after, _places_named(after, reached)))


def with_changed_side_first(before: Snapshot, finding: Finding, changed: Collection[str]) -> Finding:
    """Code scanning shows a finding in a pull request only if its first place is among the changed lines."""

    def is_unchanged(place: Statement) -> tuple[bool, bool]:
        is_stated = finding.rule in COMPARING_RULES and any(
            claim.value == place.value and claim.name == place.name for claim in before.claims(place.path)
        )
        return place.path not in changed, is_stated

    return reordered(finding, is_unchanged)


def earlier_findings(before: Snapshot, findings: Iterable[Finding], gone: Collection[str]) -> list[Finding]:
    """Those of `before` that can be these same ones. `gone` are the files that were since deleted or renamed."""
    names: dict[str, set[str]] = {}
    uncompared: set[str] = set()
    for finding in findings:
        for place in finding.locations:
            names.setdefault(place.path, set()).add(place.name)
            uncompared.update(() if finding.rule in COMPARING_RULES else (place.path,))
    everywhere = {name for wanted in names.values() for name in wanted}
    compared = findings_at(before, _places_named(before, names | dict.fromkeys(gone, everywhere)))
    paths = sorted(uncompared.union(gone)) if uncompared else []
    is_few = len(paths) <= _MAX_FILES_ASKED_SINGLY and len(paths_with_claims(before)) > MAX_FILES_CHECKED_WHOLE
    return compared + [each for path in (paths if is_few else [None]) for each in with_edit_findings(before, (), path)]


def _places_named(snapshot: Snapshot, names_by_path: Mapping[str, Collection[str]]) -> list[Assertion]:
    return [
        assertion
        for path, names in names_by_path.items()
        if names
        for assertion in assertions_in(snapshot, path)
        if assertion.claim.name in names
    ]


def _reached(before: Snapshot, after: Snapshot, changed: Collection[str]) -> dict[str, set[str]] | None:
    """The names, by path, of the statements whose verdict may differ. None stands for all."""
    if len(changed) > _MAX_CHANGED_FILES or len(paths_with_claims(after)) <= MAX_FILES_CHECKED_WHOLE:
        return None
    if any(before.file(path) != after.file(path) for path in changed) and _layout(before) != _layout(after):
        return None
    reached = defaultdict(set, {path: {claim.name for claim in after.claims(path)} for path in changed})
    for one, other in ((before, after), (after, before)):
        edited = _with_dependents(one, [(path, claim) for path in changed for claim in _said_only_by(one, other, path)])
        if edited is None:
            return None
        for path, claim in edited:
            reached[path].add(claim.name)
            # A statement also decides between others: take away the one profile that agreed, and the rest conflict.
            found = setting_at(one, path, claim.name_span.line, claim.name_span.column)
            for statement in found[1].statements if found else ():
                reached[statement.path].add(statement.name)
            # So does a read: it makes a fallback of the constant that it names.
            if file := one.file(path):
                site = value_site(one, PlacedClaim(file, claim))
                reached[site.file.path].add(site.claim.name)
    return reached


def _layout(snapshot: Snapshot) -> set[tuple[str, str, str]]:
    """What says which files belong together, also those that did not change."""
    return {(file.path.rpartition("/")[0], file.type, file.scope) for file in snapshot.files()}


def _said_only_by(one: Snapshot, other: Snapshot, path: str) -> list[Claim]:
    known = {_saying(claim) for claim in other.claims(path)} if one.file(path) == other.file(path) else set()
    return [claim for claim in one.claims(path) if _saying(claim) not in known]


def _saying(claim: Claim) -> Claim:
    return claim._replace(name_span=Span(0, 0, 0, 0), value_span=None)


def _with_dependents(snapshot: Snapshot, claims: list[tuple[str, Claim]]) -> list[tuple[str, Claim]] | None:
    """Adds those, in any file, whose key or value is computed from them. None when they are too many."""
    found = list(claims)
    constants: set[str] = set()
    for _, claim in found:  # It grows meanwhile.
        if len(found) > _MAX_CHANGED_CLAIMS or len(constants) > _MAX_CONSTANTS:
            return None
        if claim.form == Form.CONSTANT and claim.name not in constants:
            constants.add(claim.name)
            whole_name = re.compile(rf"(?<!\w){re.escape(claim.name)}(?!\w)")
            users = claims_mentioning(snapshot, claim.name)
            found += [(path, user) for path, user in users if whole_name.search(f"{user.name} {user.value}")]
    return found
