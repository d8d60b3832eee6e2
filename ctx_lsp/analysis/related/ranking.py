"""Merges what links say of a subject with the places that write its name."""

import sys
from collections.abc import Iterator, Set

from ctx_lsp.analysis.graph.definitions import CALLABLES, nearness
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.graph.reads import Reading, places_of
from ctx_lsp.analysis.graph.remarked import remarked_edges
from ctx_lsp.analysis.graph.tested import tests_of
from ctx_lsp.analysis.graph.written import Meant, Stance, Written, written_places
from ctx_lsp.analysis.related.leads import (
    DEFINITION,
    IS_HEADING,
    NAMED,
    TESTED,
    Lead,
    Subject,
    best_leads,
    hit_of,
    is_shown,
)
from ctx_lsp.analysis.related.linked import written_leads
from ctx_lsp.analysis.related.ports import same_port_leads
from ctx_lsp.analysis.related.uses import use_leads
from ctx_lsp.model.contexts import Hit, Read
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.words import compact

MAX_HITS = 8
ENOUGH_PLACES = 6
MAX_OF_A_FILE = 2
_MOST_TESTS = 2
NEAR_LINES = 8
"""Two places of a doc that are closer than this are one passage."""
ALL_TYPES: frozenset[str] = frozenset(ContextType)
_BY_STANCE = {Stance.ENTRY: NAMED + IS_HEADING + 1, Stance.MARKED: NAMED - 1, Stance.PASSING: NAMED - 2}
_AROUND_CODE = (ContextType.CONFIG, ContextType.DOCUMENTATION)
_MOST_OF_A_TYPE: dict[str, int] = {ContextType.DOCUMENTATION: 4, ContextType.CONFIG: 3, ContextType.COMMIT: 1}
_VALUE_ROLES = (Role.CONFIGURED, Role.DEFAULT, Role.FIXED, Role.DOCUMENTED)


def ranked_hits(
    snapshot: Snapshot,
    origin: FileInfo | None,
    subject: Subject,
    names: tuple[str, ...],
    chief_types: Set[str],
    with_definition: bool,
    has_reads: bool,
) -> list[Hit]:
    """Best first; `origin` is the file to which nearness is measured.

    Other types than the chief ones only add to an answer, so without one their files are not read.
    """
    place, setting = subject.place, subject.setting
    leads = written_leads(snapshot, origin, [subject])[0] if origin else []
    if place and with_definition:
        leads.append(Lead(place, place.region.name_line, DEFINITION, f"defines {subject.name}"))
    # Each place found by its text costs a file's reading, so they fill only the room that the others leave.
    elsewhere = [each for each in setting.statements if not origin or each.path != origin.path] if setting else []
    stating = [each for each in elsewhere if each.value is not None and each.role in _VALUE_ROLES]
    leads += _written_leads(snapshot, origin, subject, names, frozenset(each.type for each in stating))
    if origin and setting and place and place.region.kind in CALLABLES:  # A getter has the docs of its key.
        leads += written_leads(snapshot, origin, [Subject(setting.name, None, None, setting)])[0]
    leads += same_port_leads(snapshot, origin, subject) if origin else []
    remarked = remarked_edges(snapshot, place) if place and not (setting or has_reads) else ()
    leads += [Lead(edge.target, line, _BY_STANCE[Stance.PASSING], edge.reason) for edge, line in remarked]
    types = ALL_TYPES if setting or any(lead.place.file.purpose != Purpose.HISTORY for lead in leads) else chief_types
    room = ENOUGH_PLACES - len({each.path for each in elsewhere} | {lead.place.path for lead in leads})
    tests = tests_of(snapshot, place, _MOST_TESTS) if place and ContextType.TEST in types else []
    leads += [Lead(edge.source, edge.line, TESTED, edge.reason) for edge in tests]
    is_testable = place is not None and place.region.kind in (*CALLABLES, Kind.TYPE)
    leads += use_leads(snapshot, origin, subject, names, types - {ContextType.TEST} if is_testable else types, room)
    best = best_leads([lead for lead in leads if not _is_known(subject, lead)], setting, 3 * MAX_HITS)
    return [hit_of(snapshot, lead) for lead in _varied(snapshot, best)]


def _written_leads(
    snapshot: Snapshot, origin: FileInfo | None, subject: Subject, names: tuple[str, ...], known: frozenset[str]
) -> Iterator[Lead]:
    sought, setting = subject.sought, subject.setting
    if sought is None or (sought.meant is Meant.SYMBOL and not names and not setting):
        return
    if known:
        sought = sought._replace(known=known, is_one_of_many=True)
    found = written_places(snapshot, sought)
    if setting and compact(setting.name) != compact(sought.name) and setting.name in names and not found:
        found = written_places(snapshot, sought._replace(name=setting.name, meant=Meant.KEY))
    for each in found:
        # A further key with these words, in a file that the setting shows, is another setting.
        is_a_key = each.file.type == ContextType.CONFIG and each.stance is Stance.ENTRY
        is_a_use = setting and each.file.type == ContextType.SOURCE_CODE and each.stance is not Stance.ENTRY
        if not is_a_use and not (is_a_key and is_shown(setting, each.file.path, 1, sys.maxsize)):
            yield _lead(snapshot, origin, each, f"names {each.at.written}")


def _lead(snapshot: Snapshot, origin: FileInfo | None, written: Written, reason: str) -> Lead:
    """Of two entries in one section, the longer explains and the shorter is a sample."""
    file, line = written.file, written.at.line
    score = _BY_STANCE[written.stance] + written.backing / 2 + (nearness(origin, file) if origin else 0)
    score += min(len(snapshot.lines(file.path)[line - 1]), 80) / 1000
    is_entry = written.stance is Stance.ENTRY or file.type == ContextType.SOURCE_CODE
    return Lead(place_at(snapshot, file, line), line, score, reason, is_entry)


def read_of(snapshot: Snapshot, file: FileInfo, reading: Reading) -> Read:
    """With the value that is configured, else the default, and the best places that state it."""
    valued = [each for role in _VALUE_ROLES for each in reading.stated if each.role is role and each.meaning]
    value = valued[0].meaning if valued else ""
    reason = f"reads {reading.key}" + f" = {value}" * bool(value)
    leads = [
        Lead(place_at(snapshot, there, line), line, DEFINITION, reason) for there, line in places_of(snapshot, reading)
    ]
    return Read(reading.key, value, tuple(hit_of(snapshot, lead) for lead in leads))


def _is_known(subject: Subject, lead: Lead) -> bool:
    place = subject.place
    if place is None or lead.score >= DEFINITION or place.region.kind == Kind.FILE:
        return False
    return place.path == lead.place.path and place.region.line <= lead.line <= place.region.end_line


def _varied(snapshot: Snapshot, leads: list[Lead]) -> list[Lead]:
    """Without copies of a line, and with room for each type and file."""
    kept: dict[tuple[str, str], Lead] = {}
    for lead in leads:
        type, lines = lead.place.type, snapshot.lines(lead.place.path)
        gaps = [abs(each.line - lead.line) for each in kept.values() if each.place.path == lead.place.path]
        is_beside = type == ContextType.DOCUMENTATION and any(gap < NEAR_LINES for gap in gaps)
        has_room = sum(each.place.type == type for each in kept.values()) < _MOST_OF_A_TYPE.get(type, 2)
        if has_room and not is_beside and len(gaps) < MAX_OF_A_FILE and len(kept) < MAX_HITS:
            kept.setdefault((type, lines[min(lead.line, len(lines)) - 1].strip()), lead)
    return list(kept.values())
