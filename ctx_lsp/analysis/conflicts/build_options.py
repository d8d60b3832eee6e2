"""The number that code uses in the builds that lack a Kconfig option."""

from ctx_lsp.analysis.conflicts.suppression import is_suppressed
from ctx_lsp.analysis.conflicts.verdicts import all_differ
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_of
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.settings import Rule
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.kinds import Number


def defaults_of_optional(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """Kconfig overrides the fallback only where the option is defined, so the project has two defaults."""
    declared = [match for match in stated if match.evidence.is_same_key and match.other.claim.form == Form.DECLARED]
    if len(declared) != 1 or not declared[0].other.has(Trait.OPTIONAL) or declared[0].other.has(Trait.CONDITIONAL):
        return []
    value = value_of(snapshot, subject)
    # With none or one of a thing, the code does without the feature.
    if subject.is_stated or not isinstance(value, Number) or value.amount <= 1:
        return []
    ends = (subject.placed, site_of(snapshot, subject), declared[0].other.placed)
    is_accepted = any(is_suppressed(snapshot, end, Rule.STALE_FALLBACK) for end in ends)
    return [] if is_accepted else all_differ(snapshot, subject, declared)
