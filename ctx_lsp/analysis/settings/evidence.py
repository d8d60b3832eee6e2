"""Whether two places speak of one setting, how surely, and why."""

from typing import NamedTuple

from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.components import nearness
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.analysis.settings.name_matching import NameMatch, best_name_match, is_called, is_global
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, GENERIC_WORDS, UNMISTAKABLE, context_words, folder_words, near_words

_JOINED_SCORE, _SAME_KEY_BONUS, _OTHER_COMPONENT_PENALTY = 100.0, 10.0, 8.0
_TOO_MANY_DROPPED = 3


class Evidence(NamedTuple):
    score: float
    """Comparable among the matches of one place."""
    reason: str
    weight: float
    """The `SettingName.weight` of the words that match."""
    is_firm: bool
    """Enough for a warning."""
    is_same_key: bool
    """Both spell out one key that is unique in a project."""
    is_whole: bool
    """No word of either name had to be dropped."""
    is_backed: bool
    """A qualifier, a file's name or a folder says the same as the names."""


class _Surroundings(NamedTuple):
    shared: list[str]
    """Words around both places that the names do not hold already."""
    is_backed: bool
    is_other_section: bool
    score: float


def evidence_for(snapshot: Snapshot, first: Assertion, second: Assertion) -> Evidence | None:
    """The same in either order."""
    code, stated = (first, second) if first.rank <= second.rank else (second, first)
    if stated.has(Trait.PARAMETER) and stated.is_stated and code.order[:2] != stated.order[:2]:
        return None  # A function's comment speaks of that function alone.
    if code.has(Trait.PARAMETER) and code.is_stated:
        return None
    conflicts = snapshot.config.conflicts
    if conflicts.different and are_parted(snapshot, code, stated):
        return None
    if conflicts.same and _listed_together(conflicts.same, code, stated):
        return Evidence(_JOINED_SCORE, "the settings join these names", UNMISTAKABLE, True, True, True, True)
    near = nearness(snapshot, stated, code)
    if near is None and code.is_stated == stated.is_stated:
        near = nearness(snapshot, code, stated)
    if near is None and stated.file.format == "kconfig" and f"CONFIG_{stated.claim.name}" in code.claim.aliases:
        near = 0  # A build's options are global.
    if near is None and max([name.weight for name in code.names]) < UNMISTAKABLE - 0.5:
        return None
    match = best_name_match(code, stated)
    return _weigh(code, stated, match, near) if match else None


def _weigh(code: Assertion, stated: Assertion, match: NameMatch, near: float | None) -> Evidence | None:
    own, key, weight, _, dropped = match
    is_keyed = code.is_stated or code.claim.form == Form.READ or own is not code.key
    is_spelled_alike = is_keyed and own.exact.removeprefix("config") == key.exact.removeprefix("config")
    is_spelled_out = own.exact == key.exact and is_global(own) and weight >= UNMISTAKABLE
    if near is None and is_spelled_out and stated.file.purpose == Purpose.DEFAULTS and not code.is_stated:
        near = 0  # One module ships the defaults of the others.
    if near is None and not (is_spelled_alike and weight >= UNMISTAKABLE):
        return None
    is_same_key = is_spelled_alike and is_global(own)

    is_read = is_spelled_alike and not code.is_stated and not code.has(Trait.LOOSE)
    around = _surroundings(code, stated, match)
    is_backed = around.is_backed or code.file.path == stated.file.path
    is_too_common = weight < (DISTINCTIVE if match.drops_a_section else 1)
    if is_too_common and not (is_backed or is_read or is_same_key):
        return None

    if len(dropped) + (min(own.weight, key.weight) < DISTINCTIVE) >= _TOO_MANY_DROPPED:
        is_enough = False
    elif match.drops_a_section:
        is_enough = weight + is_backed >= DISTINCTIVE + len(dropped) / 2 and not code.is_stated
    elif weight >= DISTINCTIVE or code.file.path == stated.file.path:
        is_enough = True
    elif is_code(stated.file) and stated.claim.form == Form.DOCUMENTED:
        # A comment on a field of another file is about the code that gives such a field its first value.
        is_own_name = not own.is_generic and own.exact == key.exact
        is_enough = (is_backed or is_own_name) and code.has(Trait.GUARDED | Trait.STARTING)
    else:
        is_enough = is_backed or not around.is_other_section
    score = 10 * weight - 4 * len(dropped) + 3 * (own.exact == key.exact)
    score += (-_OTHER_COMPONENT_PENALTY if near is None else 2 * near) + (
        _SAME_KEY_BONUS if is_same_key else around.score
    )
    reason = _reason(code, match, is_spelled_alike, around.shared)
    is_firm = near is not None and (is_same_key or is_enough)
    return Evidence(score, reason, weight, is_firm, is_same_key, not dropped, is_backed)


def _surroundings(code: Assertion, stated: Assertion, match: NameMatch) -> _Surroundings:
    in_names = {*match.own.words, *match.key.words}
    near_code = near_words(code.file.path, code.claim.qualifiers)
    near_stated = near_words(stated.file.path, stated.claim.qualifiers)
    in_sections = near_words("", stated.claim.qualifiers)
    shared = (in_sections & code.words) | (near_stated & (near_code | folder_words(code.file.path)))
    section = near_words("", stated.claim.qualifiers[-1:])
    foreign = section - code.words - in_names
    if match.weight < 1 and not match.explained:
        is_backed = _is_about_the_same_part(code, stated)
    else:
        is_backed = bool(shared - in_names or match.explained or section & in_names & code.words)
    score = 3 * len(shared & near_code) + 2 * len(shared - near_code) - min(len(foreign), 3)
    penalty = min(len(near_code - stated.words - in_names), 3) / 2
    is_other_section = bool(foreign) and stated.file.type == ContextType.CONFIG
    return _Surroundings(sorted(shared - in_names), is_backed, is_other_section, score - penalty)


def _is_about_the_same_part(code: Assertion, stated: Assertion) -> bool:
    """The second signal for a generic word: the key's section or file is named as the code's file or type is."""
    around = [*map(context_words, stated.claim.qualifiers[::-1][:2]), near_words(stated.file.path, ())]
    sections = [words for words in around if words]
    parts = [near_words(code.file.path, ()), *map(context_words, code.claim.qualifiers[-2:])]
    if parts[0] <= GENERIC_WORDS:  # `uart/driver.c` is about its folder; `net/http_client.c` is not.
        parts.append(folder_words(code.file.path))
    # A doc's page is about one thing; a config file has a section for each.
    return any(
        (section - GENERIC_WORDS or section) & part and 2 * len(section & part) >= max(len(part), len(section))
        for section in (sections[:1] if stated.file.type == ContextType.CONFIG else sections)
        for part in parts
    )


def _reason(code: Assertion, match: NameMatch, is_spelled_alike: bool, shared: list[str]) -> str:
    own, key = match.own.written, match.key.written
    if is_spelled_alike:
        return f"both name the key {key}" if code.is_stated else f"the code reads the key {own}"
    alike = f"both are named {own}" if own == key else f"{own} and {key} have the same words"
    if match.dropped:
        alike += f" after {' '.join(match.dropped)}"
    context = list(dict.fromkeys([*match.explained, *shared]))[:2]
    return f"{alike}, and both belong to {' '.join(context)}" if context else alike


def are_parted(snapshot: Snapshot, first: Assertion, second: Assertion) -> bool:
    """Whether the user's settings say that they are two settings."""
    return _listed_together(snapshot.config.conflicts.different, first, second)


def _listed_together(groups: tuple[tuple[str, ...], ...], first: Assertion, second: Assertion) -> bool:
    return any(is_called(first, a) and is_called(second, b) for group in groups for a in group for b in group if a != b)
