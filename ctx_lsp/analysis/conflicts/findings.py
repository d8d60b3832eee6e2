"""Joins the clashes of one setting into one finding, the same from whichever end it is found."""

from ctx_lsp.analysis.conflicts.rules import Clash, clashes_of
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.conflicts.suppression import ignore_fix, is_suppressed
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.conflicts.wording import message, value_fixes
from ctx_lsp.analysis.remembered import remembered
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, users
from ctx_lsp.analysis.settings.matches import matches_on
from ctx_lsp.analysis.settings.statements import setting_key, statement_of
from ctx_lsp.config import RULE_OFF, matches
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Finding, Rule, Severity
from ctx_lsp.store.claim_lookup import Shelf, shelf_of
from ctx_lsp.store.snapshot import Snapshot

_SEVERITIES = {
    Rule.HARDCODED_VALUE: Severity.WARNING,
    Rule.DEFAULT_MISMATCH: Severity.WARNING,
    Rule.STALE_FALLBACK: Severity.INFORMATION,
}


def findings_at(snapshot: Snapshot, assertion: Assertion) -> list[Finding]:
    """The findings that a place takes part in, itself or as the constant behind a fallback."""
    starts = [assertion, *users(snapshot, assertion)]
    return [_finding(snapshot, _connected(snapshot, start)) for start in starts if _clashes_at(snapshot, start)]


def findings_of(snapshot: Snapshot, subject: Assertion) -> list[Finding]:
    """The finding that starts from a place, if there is one. Every finding starts from some place."""
    return [_finding(snapshot, _connected(snapshot, subject))] if _clashes_from(snapshot, subject) else []


def _severity(snapshot: Snapshot, rule: Rule) -> str:
    return snapshot.config.conflicts.severity.get(rule, _SEVERITIES[rule])


@remembered
def _clashes_from(snapshot: Snapshot, subject: Assertion) -> list[Clash]:
    def is_silenced(placed: PlacedClaim, rule: Rule) -> bool:
        return matches(snapshot.config.conflicts.exclude, placed.file.path) or is_suppressed(snapshot, placed, rule)

    return [
        clash
        for clash in clashes_of(snapshot, subject)
        if _severity(snapshot, clash.rule) != RULE_OFF
        and not any(
            is_silenced(placed, clash.rule)
            for end in (clash.subject, clash.other)
            for placed in (end.placed, site_of(snapshot, end))
        )
    ]


@remembered
def _clashes_at(snapshot: Snapshot, assertion: Assertion) -> list[Clash]:
    """Those that it is the subject of, and those of other subjects that it is the other end of."""
    shelf = shelf_of(assertion.file, assertion.claim)
    if assertion.claim.value is None or shelf is Shelf.ASIDE:
        return []
    subjects = [
        other
        for each in ((Shelf.READ, Shelf.CODE, Shelf.STATED) if shelf is Shelf.STATED else ())
        for other, _ in matches_on(snapshot, assertion, each)
        if can_be_subject(other) and agrees(snapshot, other, assertion) is False
    ]
    incoming = [clash for subject in subjects for clash in _clashes_from(snapshot, subject) if clash.other == assertion]
    return _clashes_from(snapshot, assertion) + incoming


def _connected(snapshot: Snapshot, start: Assertion) -> frozenset[Clash]:
    known: dict[Assertion, frozenset[Clash]] = snapshot.memo.setdefault(_connected, {})
    if start not in known:
        clashes, visited, waiting = set(), {start}, [start]
        while waiting:
            for clash in _clashes_at(snapshot, waiting.pop()):
                clashes.add(clash)
                waiting += {clash.subject, clash.other} - visited
                visited |= {clash.subject, clash.other}
        known.update(dict.fromkeys(visited, frozenset(clashes)))
    return known[start]


@remembered
def _finding(snapshot: Snapshot, connected: frozenset[Clash]) -> Finding:
    def loudness(clash: Clash) -> tuple[object, ...]:
        severity = list(Severity).index(Severity(_severity(snapshot, clash.rule)))
        is_from_code = not clash.subject.is_stated
        return severity, list(Rule).index(clash.rule), not is_from_code, clash.subject.order, clash.other.order

    clashes = sorted(connected, key=loudness)
    rule = clashes[0].rule
    at_site: dict[PlacedClaim, Assertion] = {}
    opponents: dict[Assertion, dict[Assertion, None]] = {}
    reasons: dict[Assertion, str] = {}
    for clash in clashes:
        subject, other = (at_site.setdefault(site_of(snapshot, end), end) for end in (clash.subject, clash.other))
        for here, there in ((subject, other), (other, subject)):
            opponents.setdefault(here, {})[there] = None
            reasons.setdefault(here, clash.reason)
    fixes = [fix for here, others in opponents.items() for fix in value_fixes(snapshot, here, list(others)[:3])]
    commentable = [here for here in opponents if here.claim.form not in (Form.DOCUMENTED, Form.COMMENTED)]
    fixes += filter(None, (ignore_fix(snapshot, site_of(snapshot, here), rule) for here in commentable))
    return Finding(
        rule,
        Severity(_severity(snapshot, rule)),
        setting_key(list(opponents)),
        tuple(statement_of(snapshot, here, reasons[here]) for here in opponents),
        tuple(message(snapshot, here, list(others)) for here, others in opponents.items()),
        clashes[0].reason,
        tuple(dict.fromkeys(fixes)),
    )
