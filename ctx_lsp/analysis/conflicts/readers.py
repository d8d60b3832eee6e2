"""One component reads a key in two places, with two fallbacks."""

from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.certainty import is_plain_read, is_shipped_default
from ctx_lsp.analysis.conflicts.environments import is_override
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.settings.assertions import Assertion, site_of
from ctx_lsp.analysis.settings.matches import Match, candidates, matches_on
from ctx_lsp.analysis.settings.name_matching import is_global
from ctx_lsp.model.facts import Form
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot


def may_be_read_otherwise(snapshot: Snapshot, subject: Assertion) -> bool:
    """It only finds the other reads, which costs far less than weighing them."""
    if subject.claim.form != Form.READ or not any(map(is_global, subject.names)):
        return False
    named = candidates(snapshot, subject.key, Shelf.READ, subject.file, subject.claim.qualifiers, is_keyed=False)
    return is_plain_read(snapshot, subject) and any(
        file != subject.file and claim.value not in (None, subject.claim.value) for file, claim in named
    )


def differing_readers(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterable[Match]:
    if any(is_shipped_default(snapshot, other) for other, _ in stated) or not may_be_read_otherwise(snapshot, subject):
        return []
    return (
        match
        for match in matches_on(snapshot, subject, Shelf.READ)
        if match.evidence.is_same_key
        and match.other.key.written == subject.key.written
        and match.other.file.scope == subject.file.scope
        and match.other.file != subject.file
        and agrees(snapshot, subject, match.other) is False
        and is_plain_read(snapshot, match.other)
        # Two constants side by side were chosen apart.
        and site_of(snapshot, match.other).file != site_of(snapshot, subject).file
        and not (is_override(snapshot, subject) or is_override(snapshot, match.other))
    )
