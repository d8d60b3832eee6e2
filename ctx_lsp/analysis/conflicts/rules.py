"""The rules. Each looks from one place, the subject, for the places that contradict it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.conflicts.documented import contradicting_docs
from ctx_lsp.analysis.conflicts.fallbacks import differing_readers, overriding_defaults
from ctx_lsp.analysis.conflicts.hardcoded import contradicted_config
from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.conflicts.verdicts import MANY_PLACES, holds_a_name
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, users, value_of
from ctx_lsp.analysis.settings.matches import matches_on
from ctx_lsp.model.facts import Form
from ctx_lsp.model.settings import Role, Rule
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

_LISTS_OF_CODES = {
    (word,) for word in ("code", "status", "error", "errno", "event", "opcode", "reg", "register", "enum")
}
# Each takes the subject and its matches in config and docs, and gives the matches that contradict it.
_RULES = (
    (Rule.HARDCODED_VALUE, contradicted_config),
    (Rule.DEFAULT_MISMATCH, contradicting_docs),
    (Rule.DEFAULT_MISMATCH, differing_readers),
    (Rule.STALE_FALLBACK, overriding_defaults),
)


class Clash(NamedTuple):
    rule: Rule
    subject: Assertion
    other: Assertion
    reason: str


def clashes_of(snapshot: Snapshot, subject: Assertion) -> Iterator[Clash]:
    if not can_be_subject(subject):
        return
    stated = matches_on(snapshot, subject, Shelf.STATED)
    if (stated or subject.claim.form == Form.READ) and _gives_a_value(snapshot, subject):
        for rule, check in _RULES:
            for other, evidence in islice(check(snapshot, subject, stated), MANY_PLACES):
                if site_of(snapshot, other) != site_of(snapshot, subject):
                    yield Clash(rule, subject, other, evidence.reason)


def _gives_a_value(snapshot: Snapshot, subject: Assertion) -> bool:
    if value_of(snapshot, subject) is None:
        return False
    role = role_of(snapshot, subject)
    if subject.is_stated or subject.claim.form == Form.READ:
        return role is Role.DEFAULT
    if subject.claim.form == Form.CONSTANT and not subject.key.says_default and _is_in_a_list_of_codes(subject):
        return False
    # A constant that a read falls back on is compared under the read's key.
    is_read = any(user.claim.form == Form.READ for user in users(snapshot, subject))
    return role in (Role.DEFAULT, Role.FIXED, Role.CONFIGURED) and not is_read and not holds_a_name(snapshot, subject)


def _is_in_a_list_of_codes(constant: Assertion) -> bool:
    """`FLUSH_TIMEOUT = 10` in `ResponseCode` is a code, not a time."""
    owner = constant.claim.qualifiers[-1] if constant.claim.qualifiers else constant.file.path.rpartition(".")[0]
    return setting_name(owner).words[-1:] in _LISTS_OF_CODES
