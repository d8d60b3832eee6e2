"""Whether a place that holds an edit's old value is the same setting, as a sum of named evidence."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctx_lsp.analysis.edits.names import NESTING_FORMATS
from ctx_lsp.analysis.edits.owners import Tie
from ctx_lsp.analysis.edits.rarity import (
    TELLING,
    TRIVIAL,
    is_followed_without_a_name,
    is_telling_in_passing,
    value_points,
)
from ctx_lsp.analysis.edits.sightings import Sighting
from ctx_lsp.analysis.edits.value_edits import ValueEdit
from ctx_lsp.analysis.name_places import Likeness, likeness
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.analysis.settings.name_matching import is_global
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Role
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import (
    DISTINCTIVE,
    FILLER_WORDS,
    UNMISTAKABLE,
    context_words,
    setting_name,
)
from ctx_lsp.text.values.kinds import Number
from ctx_lsp.text.words import compact, split_identifier

ENOUGH = 1.5
"""On the scale of `SettingName.weight`: a telling word that two names share counts 1, and a common one a half."""

POINTS = {
    "a section or file explains the longer name": 0.5,
    "both are in a like section or file": 0.5,
    "the names are spelled alike": 0.5,
    "one reads, to the letter, the key that the other states": 0.5,
    "those words are its subject": 1.0,
    "both state a unit": 0.5,
    "one name has a further word": -0.5,
    "they are in unlike sections": -1.0,
    "they are in different components": -1.0,
    "the name is only words in a sentence": -0.5,
    "the old value is only mentioned": -0.5,
    "the edit is in passing": -0.5,
    "the other is code, in passing": -1.0,
    "both are code": -0.5,
    "the name is one common word, and the value trivial": -0.5,
}
_VARIABLE = re.compile(r"\b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++")


class Link(NamedTuple):
    name: str
    """The place's name that matches. Empty where the value alone is the evidence."""
    own_name: str
    fit: float
    """How well names and surroundings match, to choose among places."""
    is_partial: bool
    is_value_telling: bool


def link_between(snapshot: Snapshot, edit: ValueEdit, other: Sighting) -> Link | None:
    own = edit.place
    if _are_parted_by_settings(snapshot, own, other):
        return None
    if by_name := max(_links_by_name(snapshot, edit, other), key=lambda link: link.fit, default=None):
        return by_name
    if other.file != own.file and is_followed_without_a_name(snapshot, edit, other):
        return Link("", own.names[0] if own.names else "", 0, False, True)
    return None


def _links_by_name(snapshot: Snapshot, edit: ValueEdit, other: Sighting) -> Iterator[Link]:
    own, rarity = edit.place, value_points(edit.old)
    in_passing = [place for place in (own, other) if place.tie is Tie.PASSING]
    # The exception is a number within a string, such as the minute of a schedule, and the remark on it.
    is_a_part_in_prose = not own.sentence and other.sentence
    if (len(in_passing) == 2 and not is_a_part_in_prose) or (in_passing and not is_telling_in_passing(edit.old)):
        return
    for own_name in own.names:
        for name, alike, is_phrase in _matches(own_name, other):
            naming = _naming(snapshot, own, own_name, other, name, alike)
            if is_phrase:
                is_subject = _spoken(other.subject).endswith(f" {alike.shared.words[-1]} ")
                naming |= {"the name is only words in a sentence": 1, "those words are its subject": is_subject}
            fit = alike.shared.weight + _points(naming)
            standing = _standing(snapshot, own, other, alike, rarity == TRIVIAL)
            if fit + rarity + _points(standing) >= ENOUGH and _can_be_one_setting(own, other, name):
                is_partial = not alike.is_whole_step and bool(naming["one name has a further word"])
                yield Link(name, own_name, fit, is_partial, rarity == TELLING)


def _points(evidence: Mapping[str, int]) -> float:
    return sum(POINTS[feature] * count for feature, count in evidence.items())


def _are_parted_by_settings(snapshot: Snapshot, own: Sighting, other: Sighting) -> bool:
    return any(
        _is_called(own, first) and _is_called(other, second)
        for group in snapshot.config.conflicts.different
        for first in group
        for second in group
        if first != second
    )


def _is_called(place: Sighting, typed: str) -> bool:
    steps = place.claim.qualifiers if place.claim else ()
    prefixes = [".".join(steps[start:]) for start in range(len(steps) + 1)]
    return any(compact(typed) == compact(f"{prefix}.{name}") for name in place.names for prefix in prefixes)


def _matches(own_name: str, other: Sighting) -> list[tuple[str, Likeness, bool]]:
    """Each name of the place that matches, and whether it is only words in a sentence."""
    found = [(name, alike, False) for name in other.names if (alike := likeness(own_name, name))]
    name = setting_name(own_name)
    if not found and other.sentence:
        phrase = f" {' '.join(name.words)} "
        if _spoken(other.subject).endswith(phrase) or (len(name.words) > 1 and phrase in _spoken(other.sentence)):
            return [(own_name, Likeness(name, (), True, False), True)]
    return found


def _spoken(text: str) -> str:
    return f" {' '.join(setting_name(word).core for word in split_identifier(text))} "


def _naming(
    snapshot: Snapshot, own: Sighting, own_name: str, other: Sighting, name: str, alike: Likeness
) -> dict[str, int]:
    is_own_longer = len(setting_name(own_name).core) > len(setting_name(name).core)
    around = other.words - context_words(name) if is_own_longer else own.words - context_words(own_name)
    leading = [word for word in alike.leading if word not in FILLER_WORDS]
    if leading and _is_a_namespace(snapshot, (own if is_own_longer else other).file.path, leading[0]):
        del leading[0]
    explained = leading if "".join(leading) in around else [word for word in leading if word in around]
    in_names = context_words(own_name) | context_words(name)
    is_shared = bool(((own.section & other.words) | (other.section & own.words)) - in_names)
    # A key's section is a part of its name, and the shorter the name the more it needs it.
    unmatched = [
        place
        for place, rest in ((own, other), (other, own))
        if _is_a_key(place) and place.section - in_names and not place.section & rest.words
    ]
    needs_its_section = alike.shared.weight < DISTINCTIVE or (bool(leading) and not explained)
    dropped = len(leading) - len(explained)
    return {
        "a section or file explains the longer name": min(len(explained), 2) + bool(explained),
        "both are in a like section or file": is_shared,
        "one name has a further word": min(dropped, 1 - bool(explained)) if alike.is_whole_step else dropped,
        "they are in unlike sections": not is_shared and len(unmatched) + needs_its_section > 1,
    }


@remembered
def _is_a_namespace(snapshot: Snapshot, path: str, word: str) -> bool:
    """Whether most of a file's variables start with the word, which then tells none from another."""
    variables = set(_VARIABLE.findall(snapshot.text(path)))
    starting = sum(variable.startswith(f"{word.upper()}_") for variable in variables)
    return starting > 1 and 2 * starting > len(variables)


def _is_a_key(place: Sighting) -> bool:
    is_sample = place.file.type == ContextType.DOCUMENTATION and place.role is Role.EXAMPLE and place.is_nested
    return not place.sentence and (is_sample or place.file.format in NESTING_FORMATS)


def _standing(snapshot: Snapshot, own: Sighting, other: Sighting, alike: Likeness, is_trivial: bool) -> dict[str, int]:
    are_declared = own.is_declared and other.is_declared
    return {
        "the names are spelled alike": not alike.leading and alike.is_spelled_alike and are_declared,
        "one reads, to the letter, the key that the other states": are_declared
        and own.is_code != other.is_code
        and (own.is_a_read if own.is_code else other.is_a_read)
        and any(name.isupper() for name in {*own.names} & {*other.names}),
        "both state a unit": all(isinstance(place.value, Number) and place.value.unit for place in (own, other)),
        "they are in different components": alike.shared.weight < UNMISTAKABLE and _are_apart(snapshot, own, other),
        "the old value is only mentioned": not other.is_declared,
        "the edit is in passing": (not own.is_declared) * (1 + 2 * is_trivial),
        "the other is code, in passing": other.is_code and not other.is_declared,
        "both are code": own.is_code and other.is_code,
        "the name is one common word, and the value trivial": is_trivial
        and alike.shared.is_generic
        and bool(alike.leading),
    }


def _can_be_one_setting(own: Sighting, other: Sighting, name: str) -> bool:
    """Code is full of equal names with equal values: properties of styles, fields of messages, headers of files."""
    if name == other.written:
        return False
    if own.file == other.file:
        return True
    remarks = [place for place in (own, other) if place.file.type == ContextType.SOURCE_CODE and place.sentence]
    if any(place.tie is Tie.PASSING for place in remarks):
        return False
    if not own.file.type == other.file.type == ContextType.SOURCE_CODE:
        return True
    if own.is_code and other.is_code:
        is_one_language = own.file.path.rpartition(".")[2] == other.file.path.rpartition(".")[2]
        if own.is_a_read and other.is_a_read:
            return is_global(setting_name(name)) or not is_one_language
        return all(place.is_a_constant or place.is_a_read for place in (own, other))
    return own.is_code != other.is_code and bool(remarks)


def _are_apart(snapshot: Snapshot, own: Sighting, other: Sighting) -> bool:
    return not any(
        second.file.path.startswith(home_of(snapshot, first.file))
        for first, second in ((own, other), (other, own))
        if not first.is_code or second.is_code
    )
