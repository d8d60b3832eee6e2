"""Whether another place has as good a right to a doc, so that the doc says nothing of the subject."""

from collections import defaultdict
from itertools import islice

from ctx_lsp.analysis.conflicts.certainty import (
    CLEAR_LEAD,
    TIE,
    Certainty,
    can_be_subject,
    certainty_of,
    declares_settings,
)
from ctx_lsp.analysis.conflicts.verdicts import affinity, agrees
from ctx_lsp.analysis.name_places import files_spelling
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_of
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.analysis.settings.matches import Match, matches_in_code, matches_on
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.name_lookup import FileKind
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import UNMISTAKABLE
from ctx_lsp.text.values.compare import is_sentinel

_MOST_FILES = 40


def has_rival(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    return any(_is_rival(snapshot, subject, match, rival) for rival in _contenders(snapshot, match.other))


@remembered
def _contenders(snapshot: Snapshot, doc: Assertion) -> list[Match]:
    """Two of each run of copies in one file, so that one is left when the other is the subject."""
    in_config = [each for each in matches_on(snapshot, doc, Shelf.STATED) if each.other.is_stated]
    copies: dict[tuple[object, ...], list[Match]] = defaultdict(list)
    for match in matches_in_code(snapshot, doc) + [each for each in in_config if can_be_subject(each.other)]:
        file, claim = match.other.placed
        copies[file.path, claim._replace(name_span=doc.claim.name_span, value_span=None), match.evidence].append(match)
    return [match for alike in copies.values() for match in alike[:2]]


def is_another_packages(snapshot: Snapshot, subject: Assertion, stated: Assertion) -> bool:
    """Whether the subject only resembles a key that other packages spell out, as a front end may the server's."""
    key = stated.key.written
    if not subject.file.scope or is_code(stated.file) or stated.key.is_generic or is_spelled_as(subject, stated):
        return False
    paths = (path for kind, paths in files_spelling(snapshot, key).items() if _is_program(kind) for path in paths)
    scopes = {
        file.scope for file in snapshot.files_at([*islice(paths, _MOST_FILES)]) if key in snapshot.text(file.path)
    }
    return bool(scopes) and subject.file.scope not in scopes


def _is_program(kind: FileKind) -> bool:
    return kind.format in LANGUAGES and kind.format != "shell" and kind.purpose in (Purpose.MAIN, Purpose.DEFAULTS)


def is_spelled_as(place: Assertion, doc: Assertion) -> bool:
    return any(own.written == theirs.written for own in place.names for theirs in doc.names)


def _is_rival(snapshot: Snapshot, subject: Assertion, match: Match, rival_match: Match) -> bool:
    (doc, evidence), (rival, its) = match, rival_match
    if rival.claim.form == Form.ARGUMENT or not its.is_firm or site_of(snapshot, rival) == site_of(snapshot, subject):
        return False
    certainty, is_right = certainty_of(subject), bool(agrees(snapshot, rival, doc))
    lead = its.score - evidence.score + CLEAR_LEAD * (certainty_of(rival) - certainty)
    if rival.file == subject.file:
        if rival.claim.value is None or its.score < evidence.score - CLEAR_LEAD:
            return False
        replaces = certainty_of(rival) > Certainty.HARDLY and is_sentinel(value_of(snapshot, subject))
        is_twin = certainty < Certainty.SURELY and rival.key == subject.key  # A second constructor, or platform.
        return replaces or (is_right and lead >= -is_twin - TIE) or (lead > CLEAR_LEAD and not evidence.is_same_key)
    if evidence.is_same_key and certainty is Certainty.SURELY:
        is_lesser = subject.has(Trait.SECONDARY) or subject.claim.form == Form.INITIAL
        return is_right and (
            is_lesser or is_sentinel(value_of(snapshot, subject)) or subject.file.purpose == Purpose.DEPLOYMENT
        )
    if subject.is_stated or rival.is_stated:
        return subject.is_stated and is_right and lead >= -1 - TIE
    if doc.file != subject.file:
        own, theirs = (affinity(snapshot, each.file, doc.file) for each in (subject, rival))
        lead += 2 * CLEAR_LEAD * (theirs - own) / (max(own, theirs) + 2)
        lead += CLEAR_LEAD * (declares_settings(rival) - declares_settings(subject))
    if rival.claim.value is None:
        is_read = rival.claim.form == Form.READ
        if rival.file.scope == doc.file.scope != subject.file.scope:
            return is_read and evidence.weight < UNMISTAKABLE  # The doc's own package has such an option.
        is_declared = is_read and is_spelled_as(subject, doc) and declares_settings(subject)
        return certainty < Certainty.SURELY and lead > 1.5 * CLEAR_LEAD and not is_declared
    return lead >= -1 - TIE if is_right else lead > CLEAR_LEAD
