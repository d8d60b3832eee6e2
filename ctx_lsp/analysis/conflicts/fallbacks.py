"""A fallback against a defaults file (`stale-fallback`), and against another fallback (`default-mismatch`)."""

import re
from collections.abc import Iterable

from ctx_lsp.analysis.conflicts.standing import (
    CLEAR_LEAD,
    OWN_PROGRAM,
    TIE,
    Certainty,
    certainty_of,
    is_shipped_default,
)
from ctx_lsp.analysis.conflicts.verdicts import agrees, all_differ
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, value_of
from ctx_lsp.analysis.settings.matches import Match, best_of, candidates, matches_in_code, matches_on
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Flag, Number

_MAIN_FILE = re.compile(r"(?:^|/)_*main_*\.\w+$")


def differing_readers(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterable[Match]:
    """One component reads a key in two places, with two fallbacks."""
    if not _is_plain_read(snapshot, subject) or any(is_shipped_default(snapshot, match.other) for match in stated):
        return []
    namesakes = candidates(snapshot, subject.key, Shelf.READ, subject.file, subject.claim.qualifiers, is_keyed=False)
    if all(other.file == subject.file for other in namesakes):
        return []  # Weighing them costs far more than finding them.
    return (
        match
        for match in matches_on(snapshot, subject, Shelf.READ)
        if match.evidence.is_same_key
        and match.other.key.written == subject.key.written
        and match.other.file.scope == subject.file.scope
        and match.other.file != subject.file
        and agrees(snapshot, subject, match.other) is False
        and _is_plain_read(snapshot, match.other)
        # Two constants side by side were chosen apart.
        and site_of(snapshot, match.other).file != site_of(snapshot, subject).file
    )


def _is_plain_read(snapshot: Snapshot, read: Assertion) -> bool:
    if read.claim.form != Form.READ or read.is_stated or read.file.purpose != Purpose.MAIN:
        return False
    is_special = read.has(Trait.LOOSE | Trait.PARTIAL | Trait.CONDITIONAL | Trait.FLAG | Trait.SECONDARY)
    is_own_program = (
        read.file.format == "shell" or OWN_PROGRAM.search(read.file.path) or _MAIN_FILE.search(read.file.path)
    )
    # Two texts, such as hosts or names, are mostly chosen apart on purpose.
    value = value_of(snapshot, read)
    return not is_special and not is_own_program and isinstance(value, Number | Flag) and not is_sentinel(value)


def overriding_defaults(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    """A defaults file always overrides this fallback with something else."""
    if subject.is_stated or subject.file.purpose == Purpose.DEFAULTS or role_of(snapshot, subject) is not Role.DEFAULT:
        return []
    certainty = certainty_of(subject)
    is_keyed = subject.claim.form == Form.READ or bool(subject.claim.aliases)
    if certainty + is_keyed < Certainty.SURELY:
        return []
    shipped = [
        Match(other, evidence)
        for other, evidence in best_of([match for match in stated if is_shipped_default(snapshot, match.other)], TIE)
        if evidence.is_firm
        and (evidence.is_backed or evidence.is_same_key or (evidence.weight >= 1 and certainty is Certainty.SURELY))
    ]
    differing = all_differ(snapshot, subject, shipped)
    value = value_of(snapshot, subject)
    is_switch = value == Number(0) and all(value_of(snapshot, match.other) == Number(1) for match in differing)
    if (is_sentinel(value) and not is_switch) or any(_backs_another(snapshot, subject, match) for match in differing):
        return []
    return differing


def _backs_another(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    """Whether the defaults file's line belongs to another branch of this read, or to another place of a like name."""
    line, evidence = match
    for rival, its in matches_in_code(snapshot, line):
        is_branch = rival.file == subject.file and rival.claim.name_span == subject.claim.name_span
        is_as_good = not evidence.is_same_key and its.score >= evidence.score - TIE
        competes = is_branch or (is_as_good and certainty_of(rival) is Certainty.SURELY and value_of(snapshot, rival))
        if competes and (agrees(snapshot, rival, line) or its.score > evidence.score + CLEAR_LEAD):
            return True
    return False
