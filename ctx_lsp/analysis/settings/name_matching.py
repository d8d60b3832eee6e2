"""Whether two names have the same words, given what stands around each."""

import re
from itertools import pairwise
from typing import NamedTuple

from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.store.claim_terms import outlines_of
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import (
    CHANGES_THE_MEANING,
    FILLER_WORDS,
    KEY_STEP,
    TELLING,
    SettingName,
    context_words,
    folder_words,
    gist_of,
    near_words,
    setting_name,
)
from ctx_lsp.text.words import compact

_GLOBAL_KEY = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d*$]+)+|[\w-]+(?:[.:][\w-]+)+")
_EXPLAINED_WEIGHT = 0.75
_MOST_LOST = 2


class NameMatch(NamedTuple):
    own: SettingName
    key: SettingName
    weight: float
    explained: tuple[str, ...] = ()
    """Leading words of the longer name that the other place has around it."""
    dropped: tuple[str, ...] = ()
    """Leading words that it does not have: a project's prefix, or a section."""

    @property
    def drops_a_section(self) -> bool:
        longer = max(self.own, self.key, key=lambda name: len(name.core))
        is_prefix = (longer.written.isupper() or "_" in longer.written[:4]) and len(longer.words) > 2
        return bool(self.dropped) and not (is_prefix and self.weight >= 1)


def best_name_match(code: Assertion, stated: Assertion) -> NameMatch | None:
    """Of all their names and aliases. Among equals, the key that the code reads goes before its own name."""
    matches = [match for own in code.names for key in stated.names if (match := _match(code, own, stated, key))]
    if len(matches) < 2:
        return matches[0] if matches else None
    return max(matches, key=lambda each: (each.weight - len(each.dropped), is_global(each.own), each.own != code.key))


def is_global(name: SettingName) -> bool:
    """Whether a key is unique in a project, as an environment variable or a dotted key is."""
    return bool(_GLOBAL_KEY.fullmatch(name.written))


def is_called(assertion: Assertion, name: str) -> bool:
    """Whether a name that a user typed is the assertion's, with any number of its qualifiers before it."""
    steps = [compact(qualifier) for qualifier in assertion.claim.qualifiers]
    prefixes = ["".join(steps[start:]) for start in range(len(steps) + 1)]
    return any(compact(name) == prefix + own.exact for own in assertion.names for prefix in prefixes)


def _match(code: Assertion, own: SettingName, stated: Assertion, key: SettingName) -> NameMatch | None:
    if own.unit and key.unit and own.unit.dimension != key.unit.dimension:
        return None
    if own.core == key.core or own.plain == key.plain:
        return _equal_names(own, key)
    longer = None
    if own.core.endswith(key.core):
        longer = _longer_name(own, key, code, own, stated, key)
    elif key.core.endswith(own.core):
        longer = _longer_name(own, key, stated, key, code, own)
    return longer or (paraphrase(code.placed, stated.placed) if (own, key) == (code.key, stated.key) else None)


def paraphrase(first: PlacedClaim, second: PlacedClaim) -> NameMatch | None:
    """A number's constant that has only words of a key and its section, though fewer or in another order."""
    constant, entry = (first, second) if first.claim.form == Form.CONSTANT else (second, first)
    if constant.claim.form != Form.CONSTANT or entry.claim.form == Form.CONSTANT:
        return None
    own, key = setting_name(constant.claim.name), setting_name(entry.claim.name)
    (topic, aspects), (its_topic, its_aspects) = gist_of(own), gist_of(key)
    # A limit is of a size or a count, and a count is what a plural says.
    if aspects ^ its_aspects not in ([set(), {"count"}, {"size"}] if aspects & {"max", "min"} else [set(), {"count"}]):
        return None
    added = _missing_from(its_topic, topic)
    if not context_words("_".join(entry.claim.qualifiers[-1:])).issuperset(added) or not topic or not its_topic:
        return None
    lost = [word for word in _missing_from(topic, its_topic) if word not in own.exact]
    in_last_step = set(lost).intersection(setting_name(KEY_STEP.split(key.written)[-1]).words)
    if its_topic[-1] in lost or in_last_step & CHANGES_THE_MEANING or len(in_last_step) > _MOST_LOST:
        return None
    weight = own.weight - len(set(own.words) - {*topic, *key.words}) / 2
    if weight < (TELLING if lost or added else 1) or outlines_of(*constant).isdisjoint(outlines_of(*entry)):
        return None
    return NameMatch(own, key, weight, (), tuple(lost))


def _missing_from(words: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    """Either side may write two words as one."""
    known = {*words, *map("".join, pairwise(words))}
    known.update([word for pair in pairwise(wanted) if "".join(pair) in known for word in pair])
    return [word for word in wanted if word not in known]


def _equal_names(own: SettingName, key: SettingName) -> NameMatch | None:
    is_one_word = len(own.words) == 1 == len(key.words) and not (own.unit or key.unit)
    if is_one_word and own.exact.endswith("s") != key.exact.endswith("s"):
        return None  # A list of `types` is not a `type`.
    shares_a_unit = bool(own.unit and key.unit and len(own.words) > 1)
    return NameMatch(own, key, max(own.weight, key.weight) + shares_a_unit / 2)


def _longer_name(
    own: SettingName, key: SettingName, at_long: Assertion, long: SettingName, at_short: Assertion, short: SettingName
) -> NameMatch | None:
    leading = _leading_words(long, short)
    if leading is None or leading[-1] in CHANGES_THE_MEANING:
        return None
    explained, dropped = _split_explained(leading, at_short.words)
    if dropped:
        # Beside a section that is not this place's, a word of its farther folders is just the project's name.
        near = near_words(at_short.file.path, at_short.claim.qualifiers) | folder_words(at_short.file.path)
        # Only whole sections of a dotted key, or a first word that is a namespace, may go unexplained.
        last_step = setting_name(KEY_STEP.split(long.written)[-1])
        is_section = len(last_step.core) <= len(short.core) + len("".join(explained))
        is_module_prefix = is_config_module(at_long.file.path) and leading[0] in near_words(at_long.file.path, ())
        is_variable = long.written.isupper() and (
            at_long.is_stated or at_long.claim.form == Form.READ or is_module_prefix
        )
        is_prefix = dropped == leading[:1] and (is_variable or at_long.has(Trait.PREFIXED))
        if not (is_section or is_prefix) or CHANGES_THE_MEANING.intersection(dropped):
            return None
        explained = tuple([word for word in explained if word in near])
    return NameMatch(own, key, short.weight + _EXPLAINED_WEIGHT * len(explained), explained, dropped)


def _leading_words(long: SettingName, short: SettingName) -> tuple[str, ...] | None:
    """The words of `long` before `short`, or None when `short` starts in the middle of one."""
    missing = len(long.core) - len(short.core)
    for count, word in enumerate(long.words, 1):
        if (missing := missing - len(word)) <= 0:
            return long.words[:count] if missing == 0 else None
    return None


def _split_explained(leading: tuple[str, ...], around: frozenset[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if "".join(leading) in around:
        return leading, ()
    telling = [word for word in leading if word not in FILLER_WORDS]
    return tuple([word for word in telling if word in around]), tuple([word for word in telling if word not in around])
