"""A fixed number that stands where other code reads a setting."""

import re
from collections import defaultdict

from ctx_lsp.analysis.conflicts.certainty import OWN_PROGRAM, is_plain_read
from ctx_lsp.analysis.conflicts.verdicts import all_differ
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in, resolve, role_of
from ctx_lsp.analysis.settings.evidence import Evidence
from ctx_lsp.analysis.settings.matches import Match, paraphrased
from ctx_lsp.analysis.settings.name_matching import is_global, paraphrase
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf, shelf_of
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, TELLING, UNMISTAKABLE


@remembered
def bypassed_by(snapshot: Snapshot, subject: Assertion) -> list[Match]:
    """The reads of a setting whose place a fixed number takes: under its key, or in the function that has read it."""
    file, claim = subject.placed
    if not (claim.value or "")[:1].isdigit() or claim.form not in (Form.CONSTANT, Form.ARGUMENT):
        return []
    if claim.form == Form.CONSTANT:
        found = [resolve(snapshot, each) for each in _under_one_key(snapshot, subject, Shelf.READ) if each.file != file]
        reads = [read for read in found if read and read.file.scope == file.scope and is_plain_read(snapshot, read)]
        if reads and (role_of(snapshot, subject) is not Role.FIXED or OWN_PROGRAM.search(file.path)):
            return []
    else:
        reads = [each for each in _declared_in(snapshot, file).get(claim.name, ()) if _has_read_it(snapshot, subject)]
    if len({read.key.core for read in reads}) > 1:
        return []
    reason = f"the code also reads {reads[0].key.written} as a setting" if reads else ""
    evidence = Evidence(0, reason, UNMISTAKABLE, True, True, True, True)
    return all_differ(snapshot, subject, [Match(read, evidence) for read in reads])


def bypassing(snapshot: Snapshot, read: Assertion) -> list[Assertion]:
    """The constants of other files that `bypassed_by` may set against a read."""
    return [found for each in _under_one_key(snapshot, read, Shelf.CODE) if (found := resolve(snapshot, each))]


def _under_one_key(snapshot: Snapshot, place: Assertion, shelf: Shelf) -> list[PlacedClaim]:
    """The reads of a global key for a constant that spells or paraphrases it, and the other way round."""
    named = claims_named(snapshot, shelf, place.key.core, place.file) if is_global(place.key) else []
    found = [each for each in named if each.claim.name == place.claim.name]
    for each in paraphrased(snapshot, place):
        match = paraphrase(place.placed, each) if shelf_of(*each) is shelf and each not in found else None
        if match and is_global(match.key) and match.weight >= (TELLING if match.dropped else DISTINCTIVE):
            found.append(each)
    return found


@remembered
def _declared_in(snapshot: Snapshot, file: FileInfo) -> dict[str, list[Assertion]]:
    declared = defaultdict(list)
    for each in assertions_in(snapshot, file.path):
        if each.claim.form == Form.READ or (each.claim.form == Form.INITIAL and each.has(Trait.GUARDED)):
            declared[each.claim.name].append(each)
    return declared


def _has_read_it(snapshot: Snapshot, argument: Assertion) -> bool:
    """Whether its function has put the key of that name into a variable of that name."""
    line, name = argument.claim.name_span.line, re.escape(argument.claim.name)
    around = [each for each in snapshot.regions(argument.file.path) if each.line <= line <= each.end_line][-1]
    before = "\n".join(snapshot.lines(argument.file.path)[around.line - 1 : line - 1])
    return bool(re.search(rf"""(?<![\w.]){name}\s*:?=[^\n]*(?:["']{name}["']|\.{name}\b)""", before))
