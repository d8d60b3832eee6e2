"""Merges what links say of a subject with the contexts whose text speaks of it."""

import re
import sys
from collections.abc import Set
from dataclasses import replace

from ctx_lsp.analysis.graph.naming import is_telling, is_widespread
from ctx_lsp.analysis.related.leads import DEFINITION, Lead, Subject, best_leads, hit_of, is_shown
from ctx_lsp.analysis.related.linked import written_leads
from ctx_lsp.analysis.search.engine import rank_for_name
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words, setting_name
from ctx_lsp.text.words import split_identifier

MAX_HITS = 8
ENOUGH_PLACES = 6
MAX_LEADS = 6
MAX_OF_A_FILE = 2
NEAR_LINES = 8
"""Two places of a doc that are closer than this are one passage."""
CHIEF_MATCHES = 5
FURTHER_MATCHES = 3
ALL_TYPES: frozenset[str] = frozenset(ContextType)
BY_TEXT = 3.0
"""The score of the best match by text; the others get their share of it."""
_IMPORT = re.compile(r"(?:import|using|use|#\s*include)\b|from \S+ import |[\w.]+,$")
_BY_TYPE: dict[str, float] = {ContextType.CONFIG: 2.0, ContextType.DOCUMENTATION: 2.0}
_MOST_OF_A_TYPE: dict[str, int] = {ContextType.DOCUMENTATION: 4, ContextType.CONFIG: 3, ContextType.COMMIT: 1}


def ranked_hits(
    snapshot: Snapshot, origin: FileInfo | None, subject: Subject, chief_types: Set[str], with_definition: bool
) -> list[Hit]:
    """Best first; `origin` is the file to which nearness is measured.

    Other types than the chief ones only add to an answer, so without one their files are not read.
    """
    leads = written_leads(snapshot, origin, [subject])[0] if origin else []
    if subject.place and with_definition:
        leads.append(Lead(subject.place, subject.place.region.name_line, DEFINITION, f"defines {subject.name}"))
    linked = [hit_of(snapshot, lead) for lead in best_leads(leads, subject.setting, MAX_LEADS)]
    hits = {hit.context.id: hit for hit in linked}
    # Each match by text costs a file's reading, so they fill only the room that the setting and its links leave.
    room = ENOUGH_PLACES - len(linked) - _places_elsewhere(subject, origin) if subject.setting else MAX_HITS
    matches = _matches(snapshot, origin, subject, chief_types, min(room, CHIEF_MATCHES)) if room > 0 else []
    matches += _docs_on_topic(snapshot, origin, subject)
    if room > len(matches) and (subject.setting or any(not is_history(snapshot, hit) for hit in linked + matches)):
        matches += _matches(snapshot, origin, subject, ALL_TYPES - chief_types, FURTHER_MATCHES)
    matches = [hit for hit in matches if not _is_known(subject, hit)]
    best = max((hit.score for hit in matches), default=0) or 1
    for match in {hit.context.id: hit for hit in matches}.values():
        share = BY_TEXT * match.score / best
        if known := hits.get(match.context.id):
            hits[match.context.id] = replace(known, score=known.score + share)
        else:
            score, reason = share + _BY_TYPE.get(match.context.type, 0), f"speaks of {subject.name}"
            hits[match.context.id] = replace(match, score=score, reason=match.reason or reason, parts=())
    ordered = sorted(hits.values(), key=lambda hit: (-hit.score, hit.context.id))
    current = [hit for hit in ordered if not is_history(snapshot, hit)]
    return _varied(current if subject.setting or any(hit.context.type in _BY_TYPE for hit in current) else ordered)


def _places_elsewhere(subject: Subject, origin: FileInfo | None) -> int:
    statements = subject.setting.statements if subject.setting else ()
    return len({each.path for each in statements if not origin or each.path != origin.path})


def _matches(snapshot: Snapshot, origin: FileInfo | None, subject: Subject, types: Set[str], limit: int) -> list[Hit]:
    if not types or not _is_worth_seeking(snapshot, subject):
        return []
    found = rank_for_name(snapshot, subject.name, origin.path if origin else None, limit, types)
    return [hit for hit in found if _speaks_of(subject, hit)]


def _is_worth_seeking(snapshot: Snapshot, subject: Subject) -> bool:
    """Not for a name so common that a text which has it need not mean the subject."""
    kind = subject.place.region.kind if subject.place else Kind.KEY
    if subject.setting or kind in (Kind.KEY, Kind.DEPENDENCY):
        return not setting_name(subject.name).is_generic
    is_of_a_test = subject.place is not None and subject.place.type == ContextType.TEST
    return not is_of_a_test and is_telling(subject.name, kind) and not is_widespread(snapshot, subject.name)


def _docs_on_topic(snapshot: Snapshot, origin: FileInfo | None, subject: Subject) -> list[Hit]:
    """Docs leave out units and prefixes: `TIMEOUT_MS` of the UART is the section "Timeout" of a page on the UART."""
    name, setting = setting_name(subject.name), subject.setting
    if not setting or not origin or (name.core == name.exact and not name.is_generic):
        return []
    if any(each.type == ContextType.DOCUMENTATION for each in setting.statements):
        return []
    words = [
        word for word in split_identifier(subject.name) if word != "default" and context_words(word) <= {*name.words}
    ]
    owners = context_words(f"{setting.name} {origin.path.rpartition('/')[2].partition('.')[0]}") - set(name.words)
    return [
        hit
        for hit in rank_for_name(snapshot, "_".join(words), origin.path, CHIEF_MATCHES, [ContextType.DOCUMENTATION])
        if not name.is_generic or owners & context_words(f"{hit.context.path} {hit.context.qualified_name}")
    ]


def _is_known(subject: Subject, hit: Hit) -> bool:
    context, place = hit.context, subject.place
    if place and place.path == context.path and place.region.line <= hit.snippet_line <= place.region.end_line:
        return True
    # A further key of the same name, in a file that the setting shows, adds nothing.
    if context.name == subject.name and context.type == ContextType.CONFIG:
        return is_shown(subject.setting, context.path, 1, sys.maxsize)
    lines = (hit.snippet_line, hit.snippet_line) if context.kind == Kind.FILE else (context.line, context.end_line)
    return is_shown(subject.setting, context.path, *lines)


def _speaks_of(subject: Subject, hit: Hit) -> bool:
    """A setting or a field goes by many spellings in docs and config, but other code by one."""
    kind = subject.place.region.kind if subject.place else Kind.KEY
    if _IMPORT.match(hit.snippet) and kind != Kind.DEPENDENCY:
        return False
    if subject.setting or (subject.place is None or subject.place.type != ContextType.SOURCE_CODE):
        return True
    if hit.context.type in _BY_TYPE:
        return kind in (Kind.FIELD, Kind.VARIABLE) or subject.name in hit.snippet
    is_namesake = hit.context.name == subject.name and hit.context.qualified_name != subject.place.region.qualified_name
    return subject.name in hit.snippet and not is_namesake


def is_history(snapshot: Snapshot, hit: Hit) -> bool:
    file = snapshot.file(hit.context.path) if hit.context.path else None
    return file is not None and file.purpose == Purpose.HISTORY


def _varied(hits: list[Hit]) -> list[Hit]:
    """Without copies of a line, and with room for each type and file."""
    kept: list[Hit] = []
    for hit in hits:
        type = hit.context.type
        gaps = [abs(each.snippet_line - hit.snippet_line) for each in kept if each.context.path == hit.context.path]
        is_beside = type == ContextType.DOCUMENTATION and any(gap < NEAR_LINES for gap in gaps)
        is_copy = any(each.snippet == hit.snippet and each.context.type == type for each in kept)
        has_room = sum(each.context.type == type for each in kept) < _MOST_OF_A_TYPE.get(type, 2)
        if has_room and not is_beside and not is_copy and len(gaps) < MAX_OF_A_FILE:
            kept.append(hit)
    return kept[:MAX_HITS]
