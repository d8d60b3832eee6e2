"""Whether two places speak of one setting, how surely, and why."""

import re
from typing import NamedTuple

from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.components import nearness
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import (
    DISTINCTIVE,
    FILLER_WORDS,
    GENERIC_WORDS,
    SettingName,
    context_words,
    folder_words,
    near_words,
    setting_name,
)
from ctx_lsp.text.words import compact

_UNMISTAKABLE = 2.5
_GLOBAL_KEY = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d*$]+)+|[\w-]+(?:[.:][\w-]+)+")
_CHANGES_THE_MEANING = frozenset("max min no not disable num total last old new prev next test init is has".split())
_JOINED_SCORE, _SAME_KEY_BONUS = 100.0, 10.0


class Evidence(NamedTuple):
    score: float
    """Comparable among the matches of one place."""
    reason: str
    is_firm: bool
    """Enough for a finding. Otherwise it is only worth showing."""
    weight: float
    """The `SettingName.weight` of the words that match."""
    is_same_key: bool
    """Both spell out one key that is unique in a project, as an environment variable is."""
    is_whole: bool
    """No word of either name had to be dropped."""
    is_backed: bool
    """A qualifier, a file's name or a folder says the same as the names."""


class _NameMatch(NamedTuple):
    weight: float
    explained: tuple[str, ...]
    """Leading words of the longer name that the other place has around it."""
    dropped: tuple[str, ...]
    """Leading words that it does not have: a project's prefix, or a section."""
    names: tuple[SettingName, SettingName]


def evidence_for(snapshot: Snapshot, first: Assertion, second: Assertion) -> Evidence | None:
    """The same in either order."""
    code, stated = (first, second) if first.rank <= second.rank else (second, first)
    conflicts = snapshot.config.conflicts
    if conflicts.different and _listed_together(conflicts.different, code, stated):
        return None
    if conflicts.same and _listed_together(conflicts.same, code, stated):
        return Evidence(_JOINED_SCORE, "the settings join these names", True, _UNMISTAKABLE, True, True, True)
    matches = [match for a in code.names for b in stated.names if (match := _match_names(code, a, stated, b))]
    if not matches:
        return None
    match = max(
        matches,
        key=lambda each: (each.weight - len(each.dropped), _is_key(each.names[0]), each.names[0] is not code.key),
    )
    own, key = match.names
    near = nearness(snapshot, stated, code)
    if near is None and (code.is_stated or not stated.is_stated):
        near = nearness(snapshot, code, stated)
    is_keyed = code.is_stated or code.claim.form == Form.READ or own is not code.key
    is_spelled_alike = is_keyed and own.exact.removeprefix("config") == key.exact.removeprefix("config")
    is_same_key = is_spelled_alike and _is_key(own)
    if near is None and not (is_spelled_alike and match.weight >= _UNMISTAKABLE):
        return None

    name_words = {*own.words, *key.words}
    around_code, around_stated = _closest_words(code), _closest_words(stated)
    in_section = frozenset().union(*map(context_words, stated.claim.qualifiers[-2:]))
    in_folder = folder_words(code.file.path)
    shared = (in_section & code.words) | (around_stated & (around_code | in_folder))
    telling = sorted(shared - name_words)
    section = context_words(stated.claim.qualifiers[-1]) if stated.claim.qualifiers else frozenset()
    foreign = section - code.words - name_words
    is_backed = bool(telling or match.explained or section & name_words & code.words) or near == 4
    if match.weight < 1 and not match.explained and near != 4:
        is_backed = _is_about_the_same_part(code, stated)
    is_flat_read = is_spelled_alike and not code.is_stated and not code.has(Trait.LOOSE)
    if match.weight < 1 and not is_backed and not is_flat_read and not is_same_key:
        return None
    if match.dropped and match.weight < DISTINCTIVE and not is_backed and not _is_project_prefix(match):
        return None

    is_other_section = bool(foreign) and not is_backed and stated.file.type == ContextType.CONFIG
    if match.dropped and not _is_project_prefix(match):
        is_enough = match.weight + is_backed >= DISTINCTIVE + len(match.dropped) / 2 and not code.is_stated
    else:
        is_enough = (
            match.weight >= DISTINCTIVE or is_backed or (not is_other_section and (match.weight >= 1 or is_flat_read))
        )
    if is_code(stated.file) and stated.claim.form == Form.DOCUMENTED and near != 4 and match.weight < DISTINCTIVE:
        is_enough = is_enough and (is_backed or not own.is_generic) and code.has(Trait.GUARDED | Trait.STARTING)
    is_firm = near is not None and (is_same_key or is_enough)
    score = (
        10 * match.weight - 4 * len(match.dropped) + 3 * (own.exact == key.exact) + (-8 if near is None else 2 * near)
    )
    if is_same_key:
        score += _SAME_KEY_BONUS
    else:
        score += 3 * len(shared & around_code) + 2 * len(shared - around_code) - min(len(foreign), 3)
        score -= 0.5 * min(len(around_code - stated.words - name_words), 3)
    return Evidence(
        score,
        _reason(code, match, is_spelled_alike, telling),
        is_firm,
        match.weight,
        is_same_key,
        not match.dropped,
        is_backed,
    )


def _is_key(name: SettingName) -> bool:
    return bool(_GLOBAL_KEY.fullmatch(name.written))


def _is_about_the_same_part(code: Assertion, stated: Assertion) -> bool:
    """The second signal for a generic word: the key's section or file is named as the code's file or type is."""
    around = [
        words
        for words in (*map(context_words, stated.claim.qualifiers[::-1][:2]), near_words(stated.file.path, ()))
        if words
    ]
    parts = [near_words(code.file.path, ()), *map(context_words, code.claim.qualifiers[-2:])]
    if parts[0] <= GENERIC_WORDS:  # `uart/driver.c` is about its folder; `net/http_client.c` is not.
        parts.append(folder_words(code.file.path))
    # A doc's page is about one thing; a config file has a section for each.
    return any(
        (section - GENERIC_WORDS or section) & part and 2 * len(section & part) >= max(len(part), len(section))
        for section in (around[:1] if stated.file.type == ContextType.CONFIG else around)
        for part in parts
    )


def _closest_words(assertion: Assertion) -> frozenset[str]:
    return near_words(assertion.file.path, assertion.claim.qualifiers)


def _match_names(code: Assertion, own: SettingName, stated: Assertion, key: SettingName) -> _NameMatch | None:
    if own.unit and key.unit and own.unit.dimension != key.unit.dimension:
        return None
    if (
        len(own.words) == 1 == len(key.words)
        and own.exact.endswith("s") != key.exact.endswith("s")
        and not (own.unit or key.unit)
    ):
        return None  # A list of `types` is not a `type`.
    if own.core == key.core or own.plain == key.plain:
        return _NameMatch(
            (min if len(own.words) == len(key.words) else max)(own.weight, key.weight)
            + 0.5 * bool(own.unit and key.unit and len(own.words) > 1),
            (),
            (),
            (own, key),
        )
    (short, at_short), (long, at_long) = sorted(((own, code), (key, stated)), key=lambda each: len(each[0].core))
    if not long.core.endswith(short.core) or (leading := _leading_words(long, short)) is None:
        return None
    explained, dropped = _split_explained(leading, at_short.words)
    if _CHANGES_THE_MEANING.intersection(dropped) or leading[-1] in _CHANGES_THE_MEANING:
        return None
    # Only a whole section of a dotted key, or the first word of an environment variable, may go unexplained.
    last_step = setting_name(re.split(r"[.:/]|__", long.written)[-1])
    is_section = len(last_step.core) <= len(short.core) + len("".join(explained))
    is_variable = long.written.isupper() and (at_long.is_stated or at_long.claim.form == Form.READ)
    is_prefix = dropped == leading[:1] and (is_variable or at_long.has(Trait.PREFIXED))
    if dropped and not is_section and not is_prefix:
        return None
    return _NameMatch(short.weight + 0.75 * len(explained), explained, dropped, (own, key))


def _leading_words(long: SettingName, short: SettingName) -> tuple[str, ...] | None:
    """The words of `long` before `short`, or None when `short` starts in the middle of one."""
    length = len(long.core) - len(short.core)
    for count in range(1, len(long.words)):
        if len("".join(long.words[:count])) == length:
            return long.words[:count]
    return None


def _split_explained(leading: tuple[str, ...], around: frozenset[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if "".join(leading) in around:
        return leading, ()
    telling = [word for word in leading if word not in FILLER_WORDS]
    return tuple(word for word in telling if word in around), tuple(word for word in telling if word not in around)


def _is_project_prefix(match: _NameMatch) -> bool:
    longer = max(match.names, key=lambda name: len(name.core))
    return (longer.written.isupper() or "_" in longer.written[:4]) and match.weight >= 1 and len(longer.words) > 2


def _reason(code: Assertion, match: _NameMatch, is_spelled_alike: bool, shared: list[str]) -> str:
    own, key = match.names
    if is_spelled_alike:
        return f"both name the key {key.written}" if code.is_stated else f"the code reads the key {own.written}"
    alike = (
        f"both are named {own.written}"
        if own.written == key.written
        else f"{own.written} and {key.written} have the same words"
    )
    if match.dropped:
        alike += f" after {' '.join(match.dropped)}"
    context = [*match.explained, *shared][:2]
    return f"{alike}, and both belong to {' '.join(context)}" if context else alike


def _listed_together(groups: tuple[tuple[str, ...], ...], first: Assertion, second: Assertion) -> bool:
    return any(is_called(first, a) and is_called(second, b) for group in groups for a in group for b in group if a != b)


def is_called(assertion: Assertion, name: str) -> bool:
    """Whether a name from the settings is the assertion's, with any number of its qualifiers before it."""
    steps = [compact(qualifier) for qualifier in assertion.claim.qualifiers]
    return any(
        compact(name) == "".join(steps[start:]) + own.exact
        for own in assertion.names
        for start in range(len(steps) + 1)
    )
