"""The places of one setting, gathered from any one of them."""

from ctx_lsp.analysis.platforms.partners import partners_of
from ctx_lsp.analysis.settings.assertions import Assertion, resolve, users
from ctx_lsp.analysis.settings.matches import Match, matches_in_code, matches_on
from ctx_lsp.analysis.settings.name_matching import is_global
from ctx_lsp.analysis.settings.other_keys import other_keys
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE

ASKED_ABOUT = "the place asked about"
_MARGIN_IN_DOCS, _MARGIN_IN_CODE, _MARGIN_IN_A_FILE = 6.0, 3.0, 0.5
_MAX_USERS = 4


@remembered
def members_of(snapshot: Snapshot, seed: Assertion) -> dict[Assertion, str]:
    """Each with its reason, best first; only the seed where it is no setting."""
    members, starts, stated = _first_look(snapshot, seed)
    reads = [member for member in members if member.claim.form == Form.READ]
    direct = {match.other for match in stated} if not seed.is_stated else set()
    if not (stated or reads or seed.is_stated or seed.claim.aliases or _is_named_as_a_key(snapshot, seed)):
        return {seed: ASKED_ABOUT} | _partners(snapshot, seed)
    # A second look from the best place of the other kind makes the picture the same from either side.
    code = _in_code_from(snapshot, starts) if seed.is_stated else []
    opposite = code if seed.is_stated else [match for match in stated if match.other.is_stated]
    if opposite and opposite[0].evidence.is_firm:
        pivot = opposite[0].other
        stated += [match for match in _in_config_and_docs(snapshot, pivot) if match.evidence.is_firm]
        if not seed.is_stated:
            keyed = [start for start in starts if any(map(is_global, start.names))]
            code = [match for match in _in_code_from(snapshot, keyed) if match.evidence.is_same_key]
        code = _in_code(snapshot, pivot) + code
        starts = [*starts, pivot]
    elif not seed.is_stated:
        code = _in_code_from(snapshot, starts)
    aside = [match for start in starts for match in _aside(snapshot, start)]
    return _joined(members, [*stated, *code, *aside], direct) | _partners(snapshot, seed)


@remembered
def stated_members(snapshot: Snapshot, seed: Assertion) -> dict[Assertion, str]:
    """Those of `members_of` that one look at config and docs finds; samples only where nothing else states it."""
    members, starts, stated = _first_look(snapshot, seed)
    is_key = seed.is_stated or starts[0].claim.form == Form.READ
    aside = _aside(snapshot, starts[0]) if is_key and not stated else []
    return _joined(members, [*stated, *aside], {match.other for match in stated} if not seed.is_stated else set())


def _partners(snapshot: Snapshot, seed: Assertion) -> dict[Assertion, str]:
    """The places that a platform joins to it under other names."""
    found = ((resolve(snapshot, place), reason) for place, reason in partners_of(snapshot, seed.placed))
    return {partner: reason for partner, reason in found if partner and partner != seed}


def _first_look(snapshot: Snapshot, seed: Assertion) -> tuple[dict[Assertion, str], list[Assertion], list[Match]]:
    """The seed with its users, those of them from which to look further, and their places in config and docs."""
    members = {seed: ASKED_ABOUT} | dict.fromkeys(users(snapshot, seed)[:_MAX_USERS], f"it uses {seed.claim.name}")
    starts = [member for member in members if member.claim.form == Form.READ] or list(members)
    return members, starts, [match for start in starts for match in _in_config_and_docs(snapshot, start)]


def _joined(members: dict[Assertion, str], matches: list[Match], direct: set[Assertion]) -> dict[Assertion, str]:
    """Without the matches that are other keys. Code may well read one name in several sections: those are `direct`."""
    rivals = other_keys(list(members), [match.other for match in matches], direct)
    for other, evidence in matches:
        if other not in rivals:
            members.setdefault(other, evidence.reason)
    return members


def is_setting(snapshot: Snapshot, seed: Assertion) -> bool:
    if seed.is_stated or seed.claim.form == Form.READ:
        return True
    is_read = any(user.claim.form == Form.READ for user in users(snapshot, seed)[:_MAX_USERS])
    is_stated = any(member.is_stated for member in stated_members(snapshot, seed))
    return is_read or is_stated or len(members_of(snapshot, seed)) > 1


def _is_named_as_a_key(snapshot: Snapshot, seed: Assertion) -> bool:
    """Equal names in code alone make no setting, but a read or a sample config of that name does."""
    return seed.key.weight >= 1 and any(
        evidence.is_firm and (other.claim.form == Form.READ or other.file.type == ContextType.CONFIG)
        for shelf in (Shelf.READ, Shelf.ASIDE)
        for other, evidence in matches_on(snapshot, seed, shelf)
    )


def _in_config_and_docs(snapshot: Snapshot, start: Assertion) -> list[Match]:
    """Without docs that only mention the name: those are shown among the related contexts."""
    return [
        Match(other, evidence)
        for other, evidence in _nearest(start, matches_on(snapshot, start, Shelf.STATED))
        if (other.is_stated or evidence.is_firm) and (other.claim.value is not None or not other.has(Trait.LOOSE))
    ]


def _in_code_from(snapshot: Snapshot, starts: list[Assertion]) -> list[Match]:
    return [match for start in starts for match in _in_code(snapshot, start)]


def _in_code(snapshot: Snapshot, start: Assertion) -> list[Match]:
    return [match for match in _nearest(start, matches_in_code(snapshot, start)) if _is_more_than_a_namesake(match)]


def _is_more_than_a_namesake(match: Match) -> bool:
    other, evidence = match
    if other.claim.form == Form.CONSTANT and not other.key.says_default and not evidence.is_whole:
        return False
    is_passing = other.claim.form == Form.INITIAL and not other.has(Trait.GUARDED | Trait.STARTING)
    return evidence.is_firm and not (is_passing and other.key.weight < DISTINCTIVE and not other.claim.aliases)


def _aside(snapshot: Snapshot, start: Assertion) -> list[Match]:
    return [
        Match(other, evidence)
        for other, evidence in _nearest(start, matches_on(snapshot, start, Shelf.ASIDE))
        if (evidence.is_firm or evidence.is_same_key) and (other.is_stated or other.key.weight >= DISTINCTIVE)
    ]


def _nearest(start: Assertion, matches: list[Match]) -> list[Match]:
    """The best matches of each kind, and of those the best in each file: its other rows are other settings."""
    if start.key.weight < DISTINCTIVE:
        matches = [match for match in matches if match.evidence.is_firm] or matches
    best: dict[object, float] = {}
    nearest = []
    for match in matches:
        other, score = match.other, match.score
        of_kind = best.setdefault((other.file.type, other.file == start.file), score)
        in_file = best.setdefault((other.file.path, other.claim.form, other.claim.value is None), score)
        margin = _MARGIN_IN_DOCS if other.is_stated else _MARGIN_IN_CODE
        if match.evidence.is_same_key or score >= max(of_kind - margin, in_file - _MARGIN_IN_A_FILE):
            nearest.append(match)
    return nearest
