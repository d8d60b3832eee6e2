"""Joins the clashes of one setting into one finding."""

from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.clashes import Clash, clashes_around, in_groups
from ctx_lsp.analysis.conflicts.environments import with_environments
from ctx_lsp.analysis.conflicts.fixes import offered
from ctx_lsp.analysis.conflicts.rules import COMPARING_RULES, EDIT_RULES, PLATFORM_RULES
from ctx_lsp.analysis.conflicts.suppression import ignore_fix
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, users
from ctx_lsp.analysis.settings.statements import setting_key, statement_of
from ctx_lsp.model.facts import Form, Span
from ctx_lsp.model.settings import Finding, Severity
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_LOUDEST_FIRST = list(Severity)


def findings_at(snapshot: Snapshot, assertions: Iterable[Assertion]) -> list[Finding]:
    return findings_of(snapshot, clashes_near(snapshot, assertions))


def clashes_near(snapshot: Snapshot, assertions: Iterable[Assertion]) -> set[Clash]:
    """Those of the findings that these places take part in, themselves or as the constants behind fallbacks.

    Of a finding with very many places, only the part around them.
    """
    starts = {start for each in assertions for start in (each, *users(snapshot, each))}
    return {clash for start in starts for clash in clashes_around(snapshot, start)}


def with_edit_findings(snapshot: Snapshot, clashes: Iterable[Clash], path: str | None = None) -> list[Finding]:
    """A clash that a finding about an edit covers is left to that finding, which can say what changed."""
    edited, paired, about_keys = findings_of_workspace_rules(snapshot, path)
    covering = {(at.path, at.span.line): number for number, finding in enumerate(edited) for at in finding.locations}

    def is_covered(clash: Clash) -> bool:
        places = (_value_place(snapshot, end) for end in (clash.subject, clash.other))
        first, second = (covering.get((path, span.line)) for path, span in places)
        return first is not None and first == second

    paired = [
        with_environments(snapshot, each)
        for each in paired
        if sum((at.path, at.span.line) in covering for at in each.locations) < 2
    ]
    compared = findings_of(snapshot, [clash for clash in clashes if not (edited and is_covered(clash))])
    return _in_order(edited + paired + compared + about_keys)


@remembered
def findings_of_workspace_rules(snapshot: Snapshot, path: str | None) -> list[list[Finding]]:
    """Those about edits, about platforms and about keys."""
    from ctx_lsp.analysis.conflicts.rules.listing import KEY_RULES  # A hover needs none of them.

    return [
        [finding for rule in rules if rule.severity_under(snapshot.config) for finding in rule.findings(snapshot, path)]
        for rules in (EDIT_RULES, PLATFORM_RULES, KEY_RULES)
    ]


def findings_of(snapshot: Snapshot, clashes: Iterable[Clash]) -> list[Finding]:
    # Two reads that fall back on one constant give the same finding.
    return _in_order({_finding(snapshot, group) for group in in_groups(clashes)})


def _value_place(snapshot: Snapshot, assertion: Assertion) -> tuple[str, Span]:
    """Reads that fall back on one constant share it, and so do sections that inherit one value."""
    file, claim = site_of(snapshot, assertion)
    return file.path, claim.value_span or claim.name_span


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: [(at.path, at.span) for at in finding.locations])


def _severity(snapshot: Snapshot, clash: Clash) -> Severity:
    """Weak evidence never fails a check."""
    rule = COMPARING_RULES[clash.rule]
    severity = rule.severity_under(snapshot.config) or rule.severity
    return severity if clash.is_firm else max(severity, Severity.INFORMATION, key=_LOUDEST_FIRST.index)


@remembered
def _finding(snapshot: Snapshot, connected: frozenset[Clash]) -> Finding:
    def precedence(clash: Clash) -> tuple[object, ...]:
        loudness = _LOUDEST_FIRST.index(_severity(snapshot, clash))
        return (
            loudness,
            list(COMPARING_RULES).index(clash.rule),
            clash.subject.is_stated,
            clash.subject.order,
            clash.other.order,
        )

    clashes = sorted(connected, key=precedence)
    rule = COMPARING_RULES[clashes[0].rule]
    at_site: dict[tuple[str, Span], Assertion] = {}
    opponents: dict[Assertion, dict[Assertion, None]] = {}
    reasons: dict[Assertion, str] = {}
    for clash in clashes:
        subject, other = (at_site.setdefault(_value_place(snapshot, end), end) for end in (clash.subject, clash.other))
        for here, there in ((subject, other), (other, subject)):
            opponents.setdefault(here, {})[there] = None
            reasons.setdefault(here, clash.reason)
    fixes = [fix for here, others in opponents.items() for fix in rule.fixes(snapshot, here, list(others)[:3])]
    commentable = [
        here
        for here in opponents
        if here.claim.form not in (Form.DOCUMENTED, Form.COMMENTED, Form.LISTED, Form.EXAMPLE)
    ]
    fixes += filter(None, (ignore_fix(snapshot, site_of(snapshot, here), rule.name) for here in commentable))
    finding = Finding(
        rule.name,
        _severity(snapshot, clashes[0]),
        setting_key(list(opponents)),
        tuple(statement_of(snapshot, here, reasons[here]) for here in opponents),
        tuple(rule.message(snapshot, here, list(others)) for here, others in opponents.items()),
        clashes[0].reason,
        offered(snapshot, fixes),
    )
    return with_environments(snapshot, finding)
