"""Renames a key everywhere, or says why it cannot. It reads every text, since the index's lists are cut."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ctx_lsp.analysis.keys.bindings import schema_fields
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.obstacles import obstacles
from ctx_lsp.analysis.keys.occurrences import SETTING_USAGES, Occurrence, Usage
from ctx_lsp.analysis.keys.places import Survey, survey_of
from ctx_lsp.analysis.keys.spelling import gap_of, respelled, steps_from_variable
from ctx_lsp.analysis.keys.texts import Texts
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import Span
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import Steps, is_variable, path_of, split_key

_KEY = re.compile(r"_*[^\W\d_][^\W_]*+(?:(?:[-.:/]|_++)[^\W_]++)*+")
_MAX_KEY_LENGTH = 120
_REASONS_SHOWN = 3
_TAKES_A_NAME = (*SETTING_USAGES, Usage.READ, Usage.LOOKUP, Usage.MEMBER)


class Edit(NamedTuple):
    path: str
    span: Span
    new_text: str


class Renaming(NamedTuple):
    edits: list[Edit]
    spellings: set[str]
    """By which the key can be told in a file that is not indexed."""


def rename(snapshot: Snapshot, origin: Occurrence, new_name: str, texts: Texts) -> Renaming:
    """Raises `UserError` with the reason."""
    typed = new_name.strip().removeprefix("--" if origin.is_flag else "")
    if len(typed) > _MAX_KEY_LENGTH or not _KEY.fullmatch(typed):
        raise UserError(f"a key has up to {_MAX_KEY_LENGTH} letters and digits, with '_', '-', '.' or ':' between them")
    survey = survey_of(snapshot, origin, texts)
    reasons: dict[str, None] = {}
    for reason in obstacles(snapshot, survey, texts):
        reasons[reason] = None
        if len(reasons) == _REASONS_SHOWN:
            break
    if reasons:
        raise UserError("; ".join(reasons))
    steps = _new_steps(survey, typed)
    places = [each for each in survey.places if each.usage is not Usage.INHERITED]
    spelled = {each: _spelled_at(survey, each, steps, typed) for each in places}
    _check_is_free(snapshot, survey, spelled, texts)
    edits = [_edit(each, text) for each, text in spelled.items() if text != each.spelling]
    spellings = {each.spelling for each in places if each.usage is Usage.ENTRY or each.is_telling} | {origin.spelling}
    return Renaming(edits + _links_to_headings(spelled), spellings)


def _new_steps(survey: Survey, typed: str) -> Steps:
    """The new name stands for what is written at the origin, or for the whole key."""
    origin, old = survey.origin, survey.steps
    if survey.keys.symbol:
        return (typed.removeprefix(OPTION_PREFIX),)
    prefix = survey.keys.prefix_at(origin)
    if is_variable(origin.spelling) and not typed.startswith(prefix):
        raise UserError(f"code puts {prefix} before it, so the new name must start with that too")
    typed = typed.removeprefix(prefix)
    if is_variable(origin.spelling) and not all(map(is_variable, old)):
        return steps_from_variable(old, typed, _usual_gap(survey))
    given, kept = split_key(typed), old[: -len(split_key(origin.spelling.removeprefix(prefix)))]
    is_whole = len(given) == len(old) and path_of(given[: len(kept)]) == path_of(kept)
    return given if is_whole else (*kept, *given)


def _usual_gap(survey: Survey) -> str:
    """What the key's config has between the words of a step."""
    entries = [each for each in survey.places if each.usage in SETTING_USAGES and not is_variable(each.spelling)]
    for names in (survey.steps, [region.name for each in entries[:1] for region in each.text.regions]):
        if (gap := gap_of(names)) is not None:
            return gap
    return "-" if any(each.file.format in ("java", "kotlin", "properties") for each in survey.places) else "_"


def _spelled_at(survey: Survey, place: Occurrence, steps: Steps, typed: str) -> str:
    prefix = survey.keys.prefix_at(place)
    text = respelled(place.spelling.removeprefix(prefix), survey.steps, steps)
    if text is None:
        raise UserError(f"{place.where} has it inside a section, out of which the new name would move it")
    if place.spelling == survey.origin.spelling and is_variable(place.spelling) and not survey.keys.symbol:
        text = typed.removeprefix(prefix)
    is_a_member = place.before.endswith(".") and place.usage is not Usage.ENTRY
    is_an_identifier = is_variable(place.spelling) or place.is_shorthand or is_a_member
    if is_an_identifier and not text.isidentifier():
        raise UserError(f"{place.where} can take only letters, digits and '_', and so not {text}")
    return prefix + text


def _edit(place: Occurrence, text: str) -> Edit:
    for mark in "_-":
        text = text.replace(mark, f"\\{mark}") if f"\\{mark}" in place.written else text
    return Edit(place.file.path, place.span, f"{text}: {place.written}" if place.is_shorthand else text)


def _check_is_free(snapshot: Snapshot, survey: Survey, spelled: dict[Occurrence, str], texts: Texts) -> None:
    """By a survey from the place that says most of the key, as if that had the new name already."""
    place = max(spelled, key=lambda each: (each.usage in _TAKES_A_NAME, len(survey.keys.steps_at(each))))
    later = survey_of(snapshot, replace(place, written=spelled[place]), texts)
    own = {(each.file, each.span) for each in survey.places}
    is_read_by_its_end = not all(map(survey.is_whole, survey.reads))
    doubted = [each.at for each in later.doubts]
    rivals = [each for each in (*later.places, *doubted) if is_read_by_its_end or later.is_whole(each)]
    if survey.keys.symbol:  # An SDK or a header may have the option, which no Kconfig file here declares.
        option = OPTION_PREFIX + spelled[place].removeprefix(OPTION_PREFIX)
        rivals += [each for each in later.occurrences if each.spelling == option]
    for other in rivals:
        is_in_use = other.usage in _TAKES_A_NAME or (other.is_telling and other.usage is not Usage.MENTION)
        if is_in_use and not other.text.is_doc and (other.file, other.span) not in own:
            raise UserError(f"{other.spelling} is taken, at {other.where}")
    for field in schema_fields(snapshot, later):
        if not survey.shares_a_statement_with_a_read(field):
            raise UserError(f"{spelled[place]} is taken, by {field.spelling} at {field.where}")


def _links_to_headings(spelled: dict[Occurrence, str]) -> list[Edit]:
    """A heading that is the key has it as its anchor, in lower case."""
    links = {edit[:2]: edit for place, text in spelled.items() for edit in _links_to(place, text)}
    done = {(each.file.path, each.span) for each in spelled}
    return [edit for where, edit in links.items() if where not in done]


def _links_to(place: Occurrence, text: str) -> Iterator[Edit]:
    old, new = (name.lower().replace(".", "") for name in (place.spelling, text))
    is_a_heading = re.fullmatch(r"#+ +`?", place.before) and not place.after.strip("` ")
    if place.file.format == "markdown" and is_a_heading and old != new:
        for link in re.finditer(rf"(?<=\]\(#){re.escape(old)}(?=\))", place.text.content):
            yield Edit(place.file.path, place.text.index.span(*link.span()), new)
