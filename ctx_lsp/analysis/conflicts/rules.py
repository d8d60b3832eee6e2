"""The rules. Each looks from one place, the subject, for the places that contradict it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.conflicts.references import is_reference_default, shows_defaults
from ctx_lsp.analysis.conflicts.verdicts import affinity, agrees, all_differ, holds_a_name, means_not_set
from ctx_lsp.analysis.settings.assertions import Assertion, is_fallback, role_of, site_of, users, value_of
from ctx_lsp.analysis.settings.evidence import DISTINCTIVE
from ctx_lsp.analysis.settings.matches import Match, best_of, matches_in_code, matches_on
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule
from ctx_lsp.store.claim_lookup import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Flag, Items, Number

_TIE = 0.25
_PROFILE_MARGIN = 1.75
_DOC_MARGIN = 6.0
_FEW_CLAIMS, _ENOUGH_SIGNALS = 8, 3
_QUANTITIES = frozenset(
    "timeout port size interval delay retry limit ttl count rate period threshold duration capacity speed freq".split()
)
_OWN_PROGRAM = re.compile(r"(?:^|/)(?:cmd|bin|scripts?|tools?|hack|commands?)/|(?:^|/)_*main_*\.\w+$")


class Clash(NamedTuple):
    rule: Rule
    subject: Assertion
    other: Assertion
    reason: str


def clashes_of(snapshot: Snapshot, subject: Assertion) -> Iterator[Clash]:
    if not can_be_subject(subject):
        return
    stated = matches_on(snapshot, subject, Shelf.STATED)
    if (not stated and subject.claim.form != Form.READ) or value_of(snapshot, subject) is None:
        return
    role = role_of(snapshot, subject)
    if role not in (Role.DEFAULT, Role.FIXED, Role.CONFIGURED) or (subject.is_stated and role is not Role.DEFAULT):
        return
    if subject.claim.form == Form.CONSTANT and not _speaks_for_itself(snapshot, subject):
        return
    for rule, check in _RULES:
        for other, evidence in check(snapshot, subject, stated):
            if site_of(snapshot, other) != site_of(snapshot, subject):
                yield Clash(rule, subject, other, evidence.reason)


def can_be_subject(assertion: Assertion) -> bool:
    """A test that needs no lookup."""
    file, claim = assertion.file, assertion.claim
    if claim.value is None or file.purpose not in (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT):
        return False
    if claim.form == Form.ENTRY:
        return file.purpose == Purpose.DEFAULTS or "values." in file.path
    return claim.form not in (Form.DOCUMENTED, Form.COMMENTED, Form.EXAMPLE, Form.BOUND) and not assertion.has(
        Trait.TEST
    )


def _speaks_for_itself(snapshot: Snapshot, constant: Assertion) -> bool:
    """A constant that a read falls back on is compared under the read's key, and one that holds a key never."""
    is_read = any(user.claim.form == Form.READ for user in users(snapshot, constant))
    return not is_read and not holds_a_name(snapshot, constant)


def _is_defaults_file(snapshot: Snapshot, assertion: Assertion) -> bool:
    is_shipped = assertion.is_stated or assertion.file.purpose == Purpose.DEFAULTS
    is_chart = assertion.file.purpose == Purpose.DEPLOYMENT
    return (
        is_shipped
        and not is_chart
        and assertion.claim.form != Form.READ
        and role_of(snapshot, assertion) is Role.DEFAULT
    )


def _hardcoded_value(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """A value that no configuration can change differs from every profile."""
    if subject.is_stated or subject.claim.form not in (Form.CONSTANT, Form.ARGUMENT) or subject.has(Trait.CONDITIONAL):
        return []
    role = role_of(snapshot, subject)
    is_named_default = role is Role.DEFAULT and subject.key.says_default and not is_fallback(snapshot, subject)
    is_header = role is Role.CONFIGURED and subject.file.format == "cpp"
    if not (role is Role.FIXED or is_named_default or is_header) or is_sentinel(value_of(snapshot, subject)):
        return []

    def counts(other: Assertion) -> bool:
        if not other.is_stated and (
            role is not Role.FIXED or other.file == subject.file or holds_a_name(snapshot, other)
        ):
            return False
        if _is_defaults_file(snapshot, other):
            return True
        is_live = role_of(snapshot, other) is Role.CONFIGURED or (other.is_stated and other.claim.form == Form.READ)
        return is_live and other.file.purpose == Purpose.MAIN and (not is_named_default or other.key.says_default)

    nearest = best_of([match for match in stated if counts(match.other)], _PROFILE_MARGIN)
    if not nearest or not all(_is_enough_for_a_warning(snapshot, subject, match) for match in nearest[:1]):
        return []
    profiles = [match for match in stated if match.score >= nearest[0].score - _PROFILE_MARGIN]
    if any(agrees(snapshot, subject, other) for other, _ in profiles if role_of(snapshot, other) is Role.OVERRIDE):
        return []
    return all_differ(
        snapshot, subject, [match for match in nearest if not is_sentinel(value_of(snapshot, match.other))]
    )


def _is_enough_for_a_warning(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    """Names of texts, and of arguments, are used for many things: they need more evidence than a numeric constant."""
    own, theirs = value_of(snapshot, subject), value_of(snapshot, match.other)
    if type(own) is not type(theirs) and (isinstance(own, Items) or subject.key.weight < DISTINCTIVE):
        return False
    if subject.key.is_generic and subject.key.core not in _QUANTITIES:
        return False
    is_plain = subject.claim.form == Form.CONSTANT and isinstance(own, Number | Flag)
    return match.evidence.is_firm and (is_plain or match.evidence.is_backed or subject.key.weight > DISTINCTIVE)


def _documented_default(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """A doc states another default. Each doc is judged alone: agreement elsewhere does not excuse it."""
    if subject.claim.form == Form.ARGUMENT:
        return []
    docs = [
        match
        for match in stated
        if match.other.claim.form == Form.COMMENTED or role_of(snapshot, match.other) is Role.DOCUMENTED
    ]
    by_doc = defaultdict(list)
    for match in docs:
        is_own_comment = match.other.file == subject.file
        if match.evidence.is_firm and (
            match.evidence.is_same_key or is_own_comment or match.score >= _best_outside(subject, docs) - _DOC_MARGIN
        ):
            by_doc[match.other.file, match.other.claim.form].append(match)
    shadowing = {match.other.file for match in stated if _is_defaults_file(snapshot, match.other)}
    found = []
    for (file, form), matches in by_doc.items():
        if file in shadowing and not subject.is_stated and file != subject.file:
            continue  # That file's value is the default, and `stale-fallback` compares the code with it.
        if (
            file == subject.file
            and subject.claim.form == Form.CONSTANT
            and "conf" in file.path
            and not subject.key.says_default
            and file.format == "python"
        ):
            continue  # The comment tells what the value would be without this line.
        differing = all_differ(snapshot, subject, best_of(matches, _TIE))
        is_doubtful = form == Form.COMMENTED and not is_reference_default(snapshot, matches[0].other)
        if differing and (is_doubtful or differing[0].other.has(Trait.LOOSE)):
            # A sample line, or a remark in passing, is believed only where no plain statement agrees with the code.
            if any(
                agrees(snapshot, subject, other)
                for other, _ in docs
                if other.claim.form == Form.DOCUMENTED and not other.has(Trait.LOOSE)
            ):
                continue
            if is_doubtful and (
                is_sentinel(value_of(snapshot, subject)) or not isinstance(value_of(snapshot, subject), Number)
            ):
                continue
        if differing and (form != Form.COMMENTED or shows_defaults(snapshot, file)):
            found += differing if all(_is_described_by(snapshot, subject, match) for match in differing) else []
    return found


def _best_outside(subject: Assertion, matches: list[Match]) -> float:
    return next((match.score for match in matches if match.other.file != subject.file), 0)


def _strength(assertion: Assertion) -> int:
    """How surely a place in code gives the default of its setting: 2 for certain, 0 for hardly."""
    if assertion.claim.form == Form.READ or assertion.has(Trait.GUARDED) or assertion.is_stated:
        return 1 if assertion.has(Trait.LOOSE) else 2
    if assertion.claim.form == Form.CONSTANT:
        is_declared = assertion.key.says_default or assertion.file.purpose == Purpose.DEFAULTS
        return 0 if assertion.has(Trait.CONDITIONAL) else 1 + is_declared
    return 1 if assertion.has(Trait.STARTING) else 0


def _is_described_by(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    """Whether the doc is about this place, and not about another of a like name or another branch."""
    doc, evidence = match
    strength = _strength(subject)
    is_parameter = subject.has(Trait.PARAMETER) and evidence.is_backed
    if (strength == 0 and not is_parameter) or (not subject.is_stated and means_not_set(snapshot, subject)):
        return False
    is_list = isinstance(value_of(snapshot, subject), Items)
    if is_list and not isinstance(value_of(snapshot, doc), Items) and "," not in (doc.claim.value or ""):
        return False  # The allowed values, of which the doc names one.
    if not (evidence.is_same_key or doc.file == subject.file or subject.is_stated):
        signals = (
            subject.key.weight + (strength == 2) + evidence.is_backed + evidence.is_whole / 2 - doc.has(Trait.LOOSE)
        )
        is_only_doc = len(snapshot.claims(doc.file.path)) < _FEW_CLAIMS
        if signals + (is_only_doc or min(affinity(snapshot, subject.file, doc.file), 2)) < _ENOUGH_SIGNALS:
            return False
    shipped = [
        each for each in matches_on(snapshot, doc, Shelf.STATED) if each.other.is_stated and can_be_subject(each.other)
    ]
    return not any(_is_rival(snapshot, subject, match, rival) for rival in matches_in_code(snapshot, doc) + shipped)


def _is_rival(snapshot: Snapshot, subject: Assertion, match: Match, rival_match: Match) -> bool:
    """Whether another place has as good a right to the doc, so that the doc says nothing of the subject."""
    (doc, evidence), (rival, its) = match, rival_match
    if rival.claim.form == Form.ARGUMENT or site_of(snapshot, rival) == site_of(snapshot, subject) or not its.is_firm:
        return False
    strength = _strength(subject)
    lead = its.score - evidence.score + 3 * (_strength(rival) - strength)
    if rival.file == subject.file:
        if rival.claim.value is None or its.score < evidence.score - _DOC_MARGIN / 2:
            return False
        if _strength(rival) and is_sentinel(value_of(snapshot, subject)):
            return True
        return (lead >= -_TIE and bool(agrees(snapshot, rival, doc))) or (
            lead > _DOC_MARGIN / 2 and not evidence.is_same_key
        )
    if evidence.is_same_key and strength == 2:
        return False
    if not (rival.is_stated or subject.is_stated or doc.file == subject.file):
        own, theirs = (affinity(snapshot, each.file, doc.file) for each in (subject, rival))
        lead += _DOC_MARGIN * (theirs - own) / (max(own, theirs) + 2)
    if agrees(snapshot, rival, doc):
        return lead >= -1 - _TIE and (subject.is_stated or not rival.is_stated)
    return (
        lead > _DOC_MARGIN / 2
        and not rival.is_stated
        and not subject.is_stated
        and (rival.claim.value is not None or strength < 2 and lead > _DOC_MARGIN + 1)
    )


def _two_readers(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """One component reads a key in two places, with two fallbacks."""

    def is_plain_read(read: Assertion) -> bool:
        is_special = read.has(Trait.LOOSE | Trait.PARTIAL | Trait.CONDITIONAL | Trait.FLAG) or read.is_stated
        is_program = _OWN_PROGRAM.search(read.file.path) or read.file.format == "shell"
        is_plain = (
            read.claim.form == Form.READ and read.file.purpose == Purpose.MAIN and not is_special and not is_program
        )
        return is_plain and not is_sentinel(value_of(snapshot, read))

    if not is_plain_read(subject) or any(_is_defaults_file(snapshot, match.other) for match in stated):
        return []
    return [
        match
        for match in matches_on(snapshot, subject, Shelf.READ)
        if match.evidence.is_same_key
        and match.other.key.written == subject.key.written
        and match.other.file.scope == subject.file.scope
        and match.other.file != subject.file
        and agrees(snapshot, subject, match.other) is False
        and is_plain_read(match.other)
    ]


def _stale_fallback(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """A defaults file always overrides this fallback with something else."""
    if subject.is_stated or subject.file.purpose == Purpose.DEFAULTS or role_of(snapshot, subject) is not Role.DEFAULT:
        return []
    if _strength(subject) < 2 and not (
        (subject.claim.aliases or subject.claim.form == Form.READ) and _strength(subject)
    ):
        return []
    shipped = best_of([match for match in stated if _is_defaults_file(snapshot, match.other)], _TIE)
    differing = all_differ(
        snapshot,
        subject,
        [
            match
            for match in shipped
            if match.evidence.is_firm
            and (
                match.evidence.is_backed
                or (subject.key.weight >= 1 and _strength(subject) == 2)
                or match.evidence.is_same_key
            )
        ],
    )
    value = value_of(snapshot, subject)
    is_switch = value == Number(0) and all(value_of(snapshot, match.other) == Number(1) for match in differing)
    if is_sentinel(value) and not is_switch:
        return []
    for other, evidence in differing:
        for rival, its in matches_in_code(snapshot, other):
            is_branch = rival.claim.name_span == subject.claim.name_span and rival.file == subject.file
            is_better = (
                not evidence.is_same_key
                and value_of(snapshot, rival) is not None
                and its.score >= evidence.score - _TIE
                and _strength(rival) == 2
            )
            if (is_branch or is_better) and (
                agrees(snapshot, rival, other) or its.score > evidence.score + _DOC_MARGIN / 2
            ):
                return []
    return differing


_RULES = (
    (Rule.HARDCODED_VALUE, _hardcoded_value),
    (Rule.DEFAULT_MISMATCH, _documented_default),
    (Rule.DEFAULT_MISMATCH, _two_readers),
    (Rule.STALE_FALLBACK, _stale_fallback),
)
