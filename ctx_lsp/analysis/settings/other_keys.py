"""Which of the places that match a setting's name are other keys all the same."""

import re

from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.text.setting_names import (
    DISTINCTIVE,
    FILLER_WORDS,
    GENERIC_WORDS,
    KEY_STEP,
    SettingName,
    context_words,
    setting_name,
)
from ctx_lsp.text.words import compact

_VARIABLE = re.compile(r"[A-Z][A-Z\d]*(?:_+[A-Z\d]+)+")


def other_keys(own: list[Assertion], matches: list[Assertion], direct: set[Assertion]) -> set[Assertion]:
    """`own` are the places asked about, and `matches` come best first. Each pair may fit, and yet the whole not."""
    everyone = [*own, *matches]
    rivals: set[Assertion] = set()
    if key := next(filter(_is_keyed, everyone), None):
        is_spelled_so = any(each != key and each.key.exact == key.key.exact for each in everyone if _is_keyed(each))
        rivals |= {each for each in matches if _is_keyed(each) and _is_other_name(key, each, is_spelled_so)}
    entries = [each for each in everyone if _is_nested(each) and each not in rivals]
    if entries and (entries[0] in own or entries[0] in direct or not own[0].is_stated):
        paths = {_path(each) for each in entries if each in direct} | {_path(entries[0])}
        homes = {each.file.path for each in entries if _path(each) in paths}
        rivals |= {
            each
            for each in entries
            if _path(each) not in paths
            and (each.file.path in homes or all(_is_other_section(path, _path(each)) for path in paths))
        }
    return rivals


def _is_keyed(place: Assertion) -> bool:
    return place.is_stated or place.claim.form == Form.READ


def _is_nested(place: Assertion) -> bool:
    """An entry of config whose sections are part of its name, as those of an environment variable are not."""
    is_entry = place.file.type == ContextType.CONFIG and place.file.format not in ("kconfig", "sql")
    return is_entry and not place.key.written.isupper() and len(_path(place)) > 1


def _path(place: Assertion) -> tuple[str, ...]:
    return tuple(
        compact(step) for part in (*place.claim.qualifiers, place.key.written) for step in KEY_STEP.split(part)
    )


def _is_other_section(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """A common word is told from its namesakes by the section that it stands in."""
    is_common = first[-1] == second[-1] and first[-1] in GENERIC_WORDS
    return is_common and first[-2] not in second and second[-2] not in first


def _is_other_name(key: Assertion, other: Assertion, is_spelled_so: bool) -> bool:
    if any(one.exact == another.exact for one in key.names for another in other.names):
        return False
    (short, at_short), (long, _) = sorted(((key.key, key), (other.key, other)), key=lambda each: len(each[0].exact))
    are_variables = _VARIABLE.fullmatch(short.written) and _VARIABLE.fullmatch(long.written)
    if (is_spelled_so or are_variables) and _differ_in_number(short, long):
        return True
    if not _VARIABLE.fullmatch(long.written) or short.weight >= DISTINCTIVE or len(short.words) >= len(long.words):
        return False
    # What is left of a variable's name is a common word, so its sections must say the rest: `mail: {host: x}`.
    around = context_words(" ".join([*at_short.claim.qualifiers, at_short.file.path.rpartition("/")[2]]))
    leading = [word for word in long.words[: -len(short.words)] if word not in FILLER_WORDS]
    telling = [word for word in leading if word not in GENERIC_WORDS and setting_name(word).weight == 1] or leading
    return short.is_generic and at_short.is_stated and bool(telling) and telling[-1] not in around and len(leading) > 1


def _differ_in_number(short: SettingName, long: SettingName) -> bool:
    """`LANGUAGE` and `LANGUAGES`."""
    is_plural = short.exact.endswith("s") != long.exact.endswith("s") and not (short.unit or long.unit)
    return is_plural and long.exact.removesuffix("s").endswith(short.exact.removesuffix("s"))
