"""The findings around the statements in which two snapshots differ, at a cost that follows the difference."""

import re
from collections.abc import Collection, Iterable, Mapping

from ctx_lsp.analysis.conflicts.findings import findings_at
from ctx_lsp.analysis.settings.assertions import assertions_in
from ctx_lsp.analysis.settings.queries import setting_at
from ctx_lsp.model.facts import Claim, Span
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.snapshot import Snapshot

_WORD = re.compile(r"\w+")


def findings_near_change(before: Snapshot, after: Snapshot, changed: Iterable[str]) -> list[Finding]:
    """Those of `after` that the edits in the `changed` files can have brought."""
    touched: dict[str, set[str]] = {}
    for path in changed:
        touched.setdefault(path, set()).update(_with_dependents(after, path, _said_only_by(after, before, path)))
        # Taking a statement away, such as the one profile that agreed, sets the others against each other.
        for claim in _said_only_by(before, after, path):
            found = setting_at(before, path, claim.name_span.line, claim.name_span.column)
            for statement in found[1].statements if found else ():
                if statement.value is not None:
                    touched.setdefault(statement.path, set()).add(statement.name)
    return _findings_named(after, touched)


def earlier_findings(before: Snapshot, findings: Iterable[Finding], gone: Collection[str]) -> list[Finding]:
    """Those of `before` that can be these same ones. `gone` are the files that were since deleted or renamed."""
    names: dict[str, set[str]] = {}
    for finding in findings:
        for place in finding.locations:
            names.setdefault(place.path, set()).add(place.name)
    everywhere = {name for wanted in names.values() for name in wanted}
    return _findings_named(before, names | dict.fromkeys(gone, everywhere))


def _findings_named(snapshot: Snapshot, names_by_path: Mapping[str, Collection[str]]) -> list[Finding]:
    named = [
        assertion
        for path, names in names_by_path.items()
        if names
        for assertion in assertions_in(snapshot, path)
        if assertion.claim.name in names
    ]
    return findings_at(snapshot, named)


def _said_only_by(one: Snapshot, other: Snapshot, path: str) -> list[Claim]:
    known = {_saying(other, path, claim) for claim in other.claims(path)}
    return [claim for claim in one.claims(path) if _saying(one, path, claim) not in known]


def _saying(snapshot: Snapshot, path: str, claim: Claim) -> tuple[object, ...]:
    """All of a claim but its position, with the lines on which an ignore comment can stand."""
    lines, spans = snapshot.lines(path), (claim.name_span, claim.value_span or claim.name_span)
    around = tuple(line for span in spans for line in lines[max(span.line - 2, 0) : span.line])
    return claim._replace(name_span=Span(0, 0, 0, 0), value_span=None), around


def _with_dependents(snapshot: Snapshot, path: str, claims: Iterable[Claim]) -> set[str]:
    """Their names, and those of the file's claims whose values are computed from them."""
    users: dict[str, set[str]] = {}
    for claim in snapshot.claims(path):
        for word in _WORD.findall(claim.value or ""):
            users.setdefault(word, set()).add(claim.name)
    names = {claim.name for claim in claims}
    waiting = list(names)
    while waiting:
        further = users.get(waiting.pop(), set()) - names
        names |= further
        waiting += further
    return names
