"""The places where the old value of an edit still stands, under the same name."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.edits.evidence import Link, link_between
from ctx_lsp.analysis.edits.holders import files_to_search, holders_in, may_apply, may_hold_old
from ctx_lsp.analysis.edits.owners import Tie
from ctx_lsp.analysis.edits.sightings import Sighting
from ctx_lsp.analysis.edits.value_edits import ValueEdit
from ctx_lsp.analysis.name_places import places_in
from ctx_lsp.model.settings import Role
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import UNMISTAKABLE, setting_name

_EQUAL_FIT = 0.25
_MOST_RIVALS = 30


class Remnant(NamedTuple):
    place: Sighting
    link: Link
    holds_old: bool
    """Else the new value. Such a place only speaks against others."""


@remembered
def remnants_of(snapshot: Snapshot, edit: ValueEdit) -> list[Remnant]:
    """The places that seem to be the same setting, and have the old value."""
    own, rivals = edit.place, []
    found: list[Remnant] = []
    for file in files_to_search(snapshot, edit):
        # In another file, the new value alone speaks only after an edit of a doc.
        if own.role is not Role.DOCUMENTED and file != own.file and not may_hold_old(snapshot, edit, file):
            continue
        if not may_apply(snapshot, edit, file):
            continue
        linked = []
        for place, holds_old in holders_in(snapshot, edit, file):
            if link := link_between(snapshot, edit, place):
                names = tuple(dict.fromkeys(filter(None, (link.name, *place.names))))
                linked.append(Remnant(place._replace(names=names), link, holds_old))
            is_of_its_kind = file == own.file or (place.is_code and own.is_code and not link)
            if holds_old and is_of_its_kind and place.is_declared and place.role not in (Role.DOCUMENTED, Role.EXAMPLE):
                rivals.append(ValueEdit(place, edit.old, edit.old_written))
        found += _best_in_file(snapshot, own, linked) if linked else ()
    updated = [each for each in found if not each.holds_old] if own.role is Role.DOCUMENTED else []
    return [
        each
        for each in found
        if each.holds_old
        and not any(_is_the_likelier_subject(own, other, each) for other in updated[:_MOST_RIVALS])
        and (each.place.file == own.file or not _fits_another_better(snapshot, each, rivals[:_MOST_RIVALS]))
    ]


def _is_the_likelier_subject(doc: Sighting, updated: Remnant, stale: Remnant) -> bool:
    """A doc is about the place of a kind that fits it best. If that has the new value, the others are namesakes."""
    if (
        not stale.link.name
        or stale.place.role is Role.DOCUMENTED
        or updated.place.file.format != stale.place.file.format
    ):
        return False
    first, second = (each.link.fit + shared_folders(doc.file.path, each.place.file.path) for each in (updated, stale))
    return updated.place.role is stale.place.role and first > second + _EQUAL_FIT


def _fits_another_better(snapshot: Snapshot, remnant: Remnant, rivals: list[ValueEdit]) -> bool:
    """The rivals are other settings of a like name, which still have the value."""
    weight = min(setting_name(name).weight for name in (remnant.link.name, remnant.link.own_name))
    if weight >= UNMISTAKABLE or remnant.link.fit > weight:
        return False  # The name, or what stands around it, leaves no doubt.
    links = (link_between(snapshot, rival, remnant.place) for rival in rivals if rival.place.file != remnant.place.file)
    return any(link and link.fit > remnant.link.fit + _EQUAL_FIT for link in links)


def _best_in_file(snapshot: Snapshot, own: Sighting, linked: list[Remnant]) -> list[Remnant]:
    """A file's other entries of a like name are other settings."""
    file = linked[0].place.file
    places = (place for name in own.names[:1] for place in places_in(snapshot, file.path, name))
    has_whole_name = file != own.file and any(not place.likeness.leading for place in places)
    named = [each for each in linked if each.link.name and not (has_whole_name and each.link.is_partial)]
    entries = [each for each in named if each.place.tie is not Tie.PASSING and each.place.role is not Role.EXAMPLE]
    best = max((each.link.fit for each in entries or named), default=0)
    by_entry = defaultdict(list)
    for each in named:
        if each.link.fit >= best - _EQUAL_FIT:
            by_entry[each.place.name_line].append(each)
    kept = [each for entry in by_entry.values() for each in _statements_of(own, entry)]
    return list(_values_of_their_lines([each for each in linked if not each.link.name] + kept))


def _statements_of(own: Sighting, entry: list[Remnant]) -> list[Remnant]:
    """What an entry states outweighs its remarks."""
    stated = [each for each in entry if each.place.tie is not Tie.PASSING]
    is_edited = own.role is Role.DOCUMENTED and (own.file, own.name_line) == (
        entry[0].place.file,
        entry[0].place.name_line,
    )
    if is_edited or not all(each.holds_old for each in stated or entry):
        return stated
    remarks = [each for each in entry if each.place.tie is Tie.PASSING]
    return stated + [each for each in remarks if not stated or each.link.is_value_telling]


def _values_of_their_lines(found: list[Remnant]) -> Iterator[Remnant]:
    """A sentence with both values tells of the change. Of a row's equal numbers, all but the last are flags."""
    with_new = {each.place.span.line for each in found if not each.holds_old and each.place.sentence}
    last = {each.place.span.line: each for each in found if each.holds_old}
    for each in found:
        line = each.place.span.line
        tells_of_the_change = line in with_new and each.place.tie is not Tie.DIRECT
        is_a_flag = each.link.name and not each.place.sentence and last.get(line) is not each
        if not (each.holds_old and (tells_of_the_change or is_a_flag)):
            yield each
