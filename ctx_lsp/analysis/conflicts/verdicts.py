"""Whether the values of two places differ in a way that someone would want to hear of."""

import re

from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_of
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.compare import agree, is_sentinel
from ctx_lsp.text.values.kinds import Number, Text


def agrees(snapshot: Snapshot, first: Assertion, second: Assertion) -> bool | None:
    """None when they cannot be compared."""
    is_one_read = first.key.exact == second.key.exact and all(
        each.claim.form == Form.READ or (each.file.type == ContextType.CONFIG and each.claim.form != Form.DOCUMENTED)
        for each in (first, second)
    )
    dimension = first.key.dimension or second.key.dimension
    return agree(value_of(snapshot, first), value_of(snapshot, second), dimension, exact=is_one_read)


def all_differ(snapshot: Snapshot, subject: Assertion, matches: list[Match]) -> list[Match]:
    """The matches that have a value, if each of those differs from the subject's."""
    valued = [match for match in matches if match.other.claim.value is not None]
    return valued if all(agrees(snapshot, subject, match.other) is False for match in valued) else []


def holds_a_name(snapshot: Snapshot, constant: Assertion) -> bool:
    """Whether a constant's value is a key or a label, as in `TIMEOUT = "net.timeout"`, and no value of a setting."""
    value = value_of(snapshot, constant)
    if not isinstance(value, Text):
        return False
    own, held = setting_name(site_of(snapshot, constant).claim.name), setting_name(value.text)
    shared = set(own.words) & set(held.words)
    return held.core.endswith(own.words[-1]) or 2 * len(shared) > len(own.words)


def means_not_set(snapshot: Snapshot, subject: Assertion) -> bool:
    """Whether a value in code only marks the setting as unset. A zero does when the code tests for it."""
    value = value_of(snapshot, subject)
    if not isinstance(value, Number) or value.amount != 0:
        return is_sentinel(value)
    names = "|".join("[_-]?".join(map(re.escape, name.words)) for name in subject.names)
    replaced = rf"(?i)(?:{names})\w{{0,3}}\)?\s*(?:===?\s*0|<=\s*0|<\s*1)\b[^\n]*\n?[^\n]*(?:{names})\w{{0,3}}\s*=[^=]"
    return bool(re.search(replaced, snapshot.text(subject.file.path)))
