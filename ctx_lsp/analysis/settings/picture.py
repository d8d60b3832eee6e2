"""All that is known of one setting, gathered from any one of its places."""

from collections import Counter
from dataclasses import replace

from ctx_lsp.analysis.conflicts.findings import findings_of
from ctx_lsp.analysis.conflicts.references import is_reference_default
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, users, value_of
from ctx_lsp.analysis.settings.evidence import DISTINCTIVE
from ctx_lsp.analysis.settings.matches import Match, matches_in_code, matches_on
from ctx_lsp.analysis.settings.remembered import remembered
from ctx_lsp.analysis.settings.statements import setting_key, statement_of
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.settings import Role, Setting, Statement
from ctx_lsp.store.claim_lookup import Shelf
from ctx_lsp.store.snapshot import Snapshot

_MARGIN = 6.0
_MARGIN_IN_A_FILE = 0.5
_MAX_USERS, _MAX_SUBJECTS = 4, 12
_ROLE_ORDER = list(Role)
_LEADING_ROLES = (Role.DEFAULT, Role.CONFIGURED, Role.FIXED, Role.DOCUMENTED)
_LEADING_PLACES = 2
_ASIDE_ROLES = (Role.EXAMPLE, Role.HISTORY, Role.TEST)


@remembered
def members_of(snapshot: Snapshot, seed: Assertion) -> dict[Assertion, str]:
    """The setting's places with the reason for each, best first; only the seed where it is no setting."""
    members = {seed: "the place asked about"}
    for user in users(snapshot, seed)[:_MAX_USERS]:
        members[user] = f"it uses {seed.claim.name}"
    reads = [user for user in members if user.claim.form == Form.READ]
    starts = reads[:_MAX_USERS] or list(members)
    stated = [match for start in starts for match in _nearest(start, matches_on(snapshot, start, Shelf.STATED))]
    stated = [match for match in stated if match.other.is_stated or match.evidence.is_firm]
    if not stated and not seed.is_stated and not reads and not seed.claim.aliases:
        # Equal names in code alone make no setting, but a read or a sample of that name does.
        others = [match for shelf in (Shelf.READ, Shelf.ASIDE) for match in matches_on(snapshot, seed, shelf)]
        if seed.key.weight < 1 or not any(match.evidence.is_firm and _names_a_key(match.other) for match in others):
            return {seed: members[seed]}
    code = [match for start in starts for match in _nearest(start, matches_in_code(snapshot, start)) if _belongs(match)]
    # A second look from the best place of the other kind makes the picture the same from either side.
    opposite = code if seed.is_stated else [match for match in stated if match.other.is_stated]
    if opposite and opposite[0].evidence.is_firm:
        pivot = opposite[0].other
        starts.append(pivot)
        stated += [
            match for match in _nearest(pivot, matches_on(snapshot, pivot, Shelf.STATED)) if match.evidence.is_firm
        ]
        through_pivot = [match for match in _nearest(pivot, matches_in_code(snapshot, pivot)) if _belongs(match)]
        code = through_pivot + [match for match in code if seed.is_stated or match.evidence.is_same_key]
    aside = [
        match
        for start in starts
        for match in _nearest(start, matches_on(snapshot, start, Shelf.ASIDE))
        if (match.evidence.is_firm or match.evidence.is_same_key)
        and (match.other.is_stated or match.other.key.weight >= DISTINCTIVE)
    ]
    # A doc that only mentions the name is shown among the related contexts instead.
    stated = [match for match in stated if match.other.claim.value is not None or not match.other.has(Trait.LOOSE)]
    for other, evidence in (*stated, *code, *aside):
        members.setdefault(other, evidence.reason)
    return members


def _names_a_key(assertion: Assertion) -> bool:
    return assertion.claim.form == Form.READ or assertion.file.type == ContextType.CONFIG


def _belongs(match: Match) -> bool:
    """A passing assignment or a parameter of the same name is not part of the setting."""
    other = match.other
    is_passing = other.claim.form == Form.INITIAL and not other.has(Trait.GUARDED | Trait.STARTING)
    if other.claim.form == Form.CONSTANT and not other.key.says_default and not match.evidence.is_whole:
        return False
    return match.evidence.is_firm and not (is_passing and other.key.weight < DISTINCTIVE and not other.claim.aliases)


def _nearest(seed: Assertion, matches: list[Match]) -> list[Match]:
    """The best matches of each kind, and of those the best in each file: its other rows are other settings."""
    best: dict[object, float] = {}

    def is_near(match: Match) -> bool:
        file, form = match.other.file, match.other.claim.form
        of_kind = best.setdefault((file.type, file == seed.file), match.score)
        in_file = best.setdefault((file.path, form, match.other.claim.value is None), match.score)
        return match.score >= max(
            of_kind - (_MARGIN if match.other.is_stated else _MARGIN / 2), in_file - _MARGIN_IN_A_FILE
        )

    has_firm = any(match.evidence.is_firm for match in matches)
    usable = [
        match
        for match in matches
        if match.evidence.is_firm or not has_firm or match.score > 0 and seed.key.weight >= DISTINCTIVE
    ]
    return [match for match in usable if is_near(match) or match.evidence.is_same_key]


def is_setting(snapshot: Snapshot, seed: Assertion) -> bool:
    return len(members_of(snapshot, seed)) > 1 or seed.is_stated or seed.claim.form == Form.READ


@remembered
def setting_of(snapshot: Snapshot, seed: Assertion) -> Setting:
    members = members_of(snapshot, seed)
    statements: dict[object, Statement] = {}
    for member, reason in members.items():
        role = Role.DOCUMENTED if is_reference_default(snapshot, member) else None
        statement = statement_of(snapshot, member, reason, role)
        statements.setdefault((statement.path, statement.span), statement)
        if site_of(snapshot, member) != member.placed and member.claim.form == Form.READ:
            place = {"path": member.file.path, "name": member.claim.name, "name_span": member.claim.name_span}
            read = replace(statement, **place, role=Role.READ, value=None, value_span=None, meaning="")  # type: ignore[arg-type]
            statements.setdefault((read.path, read.span), read)
    central = [member for member in members if role_of(snapshot, member) not in _ASIDE_ROLES]
    valued = [
        member
        for member in members
        if role_of(snapshot, member) not in (Role.TEST, Role.HISTORY) and value_of(snapshot, member)
    ]
    subjects = [member for member in valued if can_be_subject(member)][:_MAX_SUBJECTS]
    doubted = [subject for subject in subjects if any(agrees(snapshot, subject, other) is False for other in valued)]
    findings = dict.fromkeys(finding for subject in doubted for finding in findings_of(snapshot, subject))
    own = tuple(
        finding for finding in findings if sum((at.path, at.span) in statements for at in finding.locations) > 1
    )
    return Setting(setting_key(central or [seed]), _most_useful_first(list(statements.values())), own)


def _most_useful_first(statements: list[Statement]) -> tuple[Statement, ...]:
    """By role, but so that many places of one leading role cannot push the first of another off the screen."""
    seen: Counter[object] = Counter()

    def rank(statement: Statement) -> tuple[bool, int, bool]:
        in_code = statement.type == ContextType.SOURCE_CODE
        kind = (statement.role, statement.type)
        seen[kind] += 1
        quota = 1 if in_code else _LEADING_PLACES + (statement.role is Role.DOCUMENTED)
        is_sample = statement.role in (Role.EXAMPLE, Role.OVERRIDE) and statement.type == ContextType.CONFIG
        return (
            not (statement.role in _LEADING_ROLES or is_sample) or seen[kind] > quota,
            _ROLE_ORDER.index(statement.role),
            in_code,
        )

    with_values_first = sorted(statements, key=lambda statement: statement.value is None)
    return tuple(sorted(with_values_first, key=rank))
