"""Joins the clashes of one setting into one finding."""

from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.clashes import clashes_around, in_groups
from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.rules import Clash
from ctx_lsp.analysis.conflicts.suppression import ignore_fix
from ctx_lsp.analysis.conflicts.wording import message
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, users
from ctx_lsp.analysis.settings.statements import setting_key, statement_of
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Finding, Rule, Severity
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_SEVERITIES = {
    Rule.HARDCODED_VALUE: Severity.WARNING,
    Rule.DEFAULT_MISMATCH: Severity.WARNING,
    Rule.STALE_FALLBACK: Severity.INFORMATION,
}


def findings_at(snapshot: Snapshot, assertions: Iterable[Assertion]) -> list[Finding]:
    """The findings that these places take part in, themselves or as the constants behind fallbacks.

    Of a finding with very many places, only the part around them.
    """
    starts = {start for each in assertions for start in (each, *users(snapshot, each))}
    return findings_of(snapshot, {clash for start in starts for clash in clashes_around(snapshot, start)})


def findings_of(snapshot: Snapshot, clashes: Iterable[Clash]) -> list[Finding]:
    """In the order of their places."""
    # Two reads that fall back on one constant give the same finding.
    found = {_finding(snapshot, group) for group in in_groups(clashes)}
    return sorted(found, key=lambda finding: [(at.path, at.span) for at in finding.locations])


@remembered
def _finding(snapshot: Snapshot, connected: frozenset[Clash]) -> Finding:
    severities = {rule: snapshot.config.conflicts.severity.get(rule, usual) for rule, usual in _SEVERITIES.items()}
    loudest_first = [rule for severity in Severity for rule in Rule if severities[rule] == severity]
    clashes = sorted(
        connected,
        key=lambda each: (loudest_first.index(each.rule), each.subject.is_stated, each.subject.order, each.other.order),
    )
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
        Severity(severities[rule]),
        setting_key(list(opponents)),
        tuple(statement_of(snapshot, here, reasons[here]) for here in opponents),
        tuple(message(snapshot, here, list(others)) for here, others in opponents.items()),
        clashes[0].reason,
        tuple(dict.fromkeys(fixes)),
    )
