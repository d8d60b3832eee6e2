"""All that is known of one setting, in the order in which a reader wants it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ctx_lsp.analysis.conflicts.certainty import can_be_subject
from ctx_lsp.analysis.conflicts.clashes import clashes_from
from ctx_lsp.analysis.conflicts.findings import findings_at
from ctx_lsp.analysis.conflicts.references import is_reference_default
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.name_places import likeness
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, value_of
from ctx_lsp.analysis.settings.members import members_of, stated_members
from ctx_lsp.analysis.settings.statements import setting_key, statement_of
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.model.settings import Finding, Role, Setting, Statement
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_NAME = re.compile(r"""(["']?)([A-Za-z_][\w.-]*)\1""")
_MAX_SUBJECTS = 12
_ROLE_ORDER = list(Role)
_LEADING_ROLES = (Role.DEFAULT, Role.CONFIGURED, Role.FIXED, Role.DOCUMENTED)
_LEADING_PLACES: dict[str, int] = {ContextType.CONFIG: 2, ContextType.DOCUMENTATION: 3}


@remembered
def setting_of(snapshot: Snapshot, seed: Assertion) -> Setting:
    members = members_of(snapshot, seed)
    statements: dict[object, Statement] = {}
    for member, reason in members.items():
        for statement in _statements(snapshot, member, reason):
            statements.setdefault((statement.path, statement.span), _unless_alias(members, member, statement))
    present = [member for member in members if role_of(snapshot, member) not in (Role.TEST, Role.HISTORY)]
    findings = [
        finding
        for finding in _findings_among(snapshot, present)
        if sum((at.path, at.span) in statements for at in finding.locations) > 1
    ]
    named = [member for member in present if role_of(snapshot, member) is not Role.EXAMPLE]
    return Setting(setting_key(named or [seed]), _most_useful_first(list(statements.values())), tuple(findings))


@remembered
def stated_entry(snapshot: Snapshot, seed: Assertion) -> Setting:
    """The part of `setting_of` that config and docs state, without findings. It takes a third of the time."""
    members = stated_members(snapshot, seed)
    statements = [
        _unless_alias(members, member, statement_of(snapshot, member, why)) for member, why in members.items()
    ]
    named = [member for member in members if role_of(snapshot, member) not in (Role.TEST, Role.HISTORY, Role.EXAMPLE)]
    return Setting(setting_key(named or [seed]), _most_useful_first(statements), ())


def _unless_alias(members: Iterable[Assertion], member: Assertion, statement: Statement) -> Statement:
    """`#define BAUD CONFIG_BAUD`, `limit = settings.LIMIT` and `KEY = "app.limit"` only name the setting."""
    value = statement.value
    if member.is_stated or value is None or not (name := _NAME.fullmatch(value)):
        return statement
    if name[1]:
        is_alias = not name[2].isalpha() and any(name[2] == each.key.written for each in members if each != member)
    else:
        is_alias = value in member.claim.aliases or any(likeness(value, each.written) for each in member.names)
    role = statement.role if statement.role in (Role.TEST, Role.EXAMPLE) else Role.READ
    return replace(statement, role=role, value=None, value_span=None, meaning="") if is_alias else statement


def _statements(snapshot: Snapshot, member: Assertion, reason: str) -> Iterator[Statement]:
    """A read that falls back on a constant is two places: the constant, and the read."""
    yield statement_of(snapshot, member, reason, Role.DOCUMENTED if is_reference_default(snapshot, member) else None)
    file, claim = member.placed
    if claim.form == Form.READ and site_of(snapshot, member) != member.placed:
        yield Statement(
            file.path, file.type, claim.name, claim.name_span, Role.READ, None, None, "", claim.note, reason
        )


def _findings_among(snapshot: Snapshot, members: list[Assertion]) -> list[Finding]:
    """The rules run only for a place that differs from another, which spares most hovers their cost."""
    valued = [member for member in members if value_of(snapshot, member)]
    subjects = [member for member in valued if can_be_subject(member)][:_MAX_SUBJECTS]
    doubted = [subject for subject in subjects if any(_may_contradict(snapshot, other, subject) for other in valued)]
    return findings_at(snapshot, [subject for subject in doubted if clashes_from(snapshot, subject)])


def _may_contradict(snapshot: Snapshot, other: Assertion, subject: Assertion) -> bool:
    """Samples and overrides differ from nearly every default. Only the agreement of whole lists can make one count,
    and that is too dear for a hover: such a finding shows as a diagnostic."""
    role = role_of(snapshot, other)
    is_a_fallback = subject.claim.form != Form.CONSTANT and role_of(snapshot, subject) is Role.DEFAULT
    is_free = role in (Role.EXAMPLE, Role.OVERRIDE, Role.BOUND) or (role is Role.CONFIGURED and is_a_fallback)
    return (not is_free or is_reference_default(snapshot, other)) and agrees(snapshot, subject, other) is False


def _most_useful_first(statements: list[Statement]) -> tuple[Statement, ...]:
    """By role, but so that many places of one kind cannot push the first of another off the screen."""
    seen: Counter[object] = Counter()

    def rank(statement: Statement) -> tuple[bool, int, bool]:
        role, type = statement.role, statement.type
        seen[role, type] += 1
        is_sample = role in (Role.EXAMPLE, Role.OVERRIDE) and type == ContextType.CONFIG
        leads = (role in _LEADING_ROLES or is_sample) and seen[role, type] <= _LEADING_PLACES.get(type, 1)
        return not leads, _ROLE_ORDER.index(role), type == ContextType.SOURCE_CODE

    with_values_first = sorted(statements, key=lambda statement: statement.value is None)
    return tuple(sorted(with_values_first, key=rank))
