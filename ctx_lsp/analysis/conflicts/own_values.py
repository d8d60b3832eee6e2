"""Tells code that sets options, such as a test or a sample under an unusual name, from code that declares them."""

from ctx_lsp.analysis.conflicts.standing import can_be_subject
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.settings.assertions import assertions_in, role_of
from ctx_lsp.analysis.settings.matches import matches_on
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MANY_DIFFERENCES = 25
_ENOUGH_AGREEMENTS = 8


@remembered
def chooses_its_own_values(snapshot: Snapshot, file: FileInfo) -> bool:
    """Whether it differs from the docs on many settings before it has agreed on a few. Drift is never that thorough."""
    if len(snapshot.claims(file.path)) < _MANY_DIFFERENCES:
        return False
    places = {each.key.core: each for each in assertions_in(snapshot, file.path) if can_be_subject(each)}
    agreements = differences = 0
    for place in places.values() if len(places) >= _MANY_DIFFERENCES else ():
        verdicts = {
            agrees(snapshot, place, other)
            for other, evidence in matches_on(snapshot, place, Shelf.STATED)
            if evidence.is_firm and role_of(snapshot, other) is Role.DOCUMENTED
        }
        agreements += True in verdicts
        differences += verdicts - {None} == {False}
        if agreements == _ENOUGH_AGREEMENTS or differences == _MANY_DIFFERENCES:
            break
    return differences == _MANY_DIFFERENCES
