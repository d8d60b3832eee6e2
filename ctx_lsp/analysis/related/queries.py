"""The questions that front ends ask about a position, a name or a file."""

from dataclasses import replace

from ctx_lsp.analysis.graph.cursor import language_of
from ctx_lsp.analysis.graph.edges import place_named
from ctx_lsp.analysis.graph.reads import MOST_READS, body_of, readings_in
from ctx_lsp.analysis.related.leads import Subject
from ctx_lsp.analysis.related.lenses import lenses, linked_at, stands_on
from ctx_lsp.analysis.related.overview import file_overview
from ctx_lsp.analysis.related.ranking import ALL_TYPES, ranked_hits, read_of
from ctx_lsp.analysis.related.subjects import declared_body, subject_at, subject_named, subject_of
from ctx_lsp.analysis.related.uses import checked, names_of, unlisted_files, with_every_file
from ctx_lsp.model.contexts import Hit, Read, Related
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

__all__ = ["file_overview", "lenses", "linked_at", "related_at", "related_to"]

_TESTED_KINDS = (Kind.TYPE, Kind.FUNCTION, Kind.METHOD)
_FILES_CHECKED = 2
_ALL_READS = 500


def related_at(snapshot: Snapshot, path: str, line: int, column: int, everything: bool = False) -> Related | None:
    """What hover shows. None where it would add nothing to what the language's own server shows."""
    file = snapshot.file(path)
    subject = subject_at(snapshot, file, line, column) if file else None
    if file is None or subject is None:
        return None
    in_code = language_of(file) is not None
    is_defined_here = subject.place is not None and subject.place.path == path
    chief_types = _chief_types(subject, file, line) if in_code else ALL_TYPES
    names, (reads, is_cut) = names_of(snapshot, subject), _reads(snapshot, file, subject, everything)
    types = ALL_TYPES if reads else chief_types
    ranked = ranked_hits(snapshot, file, subject, names, types, not in_code and not is_defined_here, bool(reads))
    hits = [hit for hit in ranked if not _is_in_sight(hit, path, line, in_code)]
    chief = [hit for hit in hits if hit.context.type in chief_types or hit.is_entry]
    news = [hit for hit in chief if not (in_code and _is_history(snapshot, hit))]
    if not (news or reads or _says_more(subject, file, line)):
        return None
    return _completed(snapshot, subject, names, _related(snapshot, subject, reads, hits), path, is_cut, everything)


def related_to(snapshot: Snapshot, name_or_id: str, everything: bool = False) -> Related | None:
    if (parsed := parse_context_id(name_or_id)) is None:
        subject = subject_named(snapshot, name_or_id)
    elif place := place_named(snapshot, *parsed):
        subject = subject_of(snapshot, place)._replace(span=None)
    else:
        return None
    home = snapshot.file(subject.setting.statements[0].path) if subject.setting else None
    origin = subject.place.file if subject.place else home
    names, (reads, is_cut) = names_of(snapshot, subject), _reads(snapshot, origin, subject, everything)
    hits = ranked_hits(snapshot, origin, subject, names, ALL_TYPES, not parsed, bool(reads))
    if not (hits or reads or subject.setting):
        return None
    return _completed(snapshot, subject, names, _related(snapshot, subject, reads, hits), None, is_cut, everything)


def _reads(snapshot: Snapshot, asker: FileInfo | None, subject: Subject, everything: bool) -> tuple[list[Read], bool]:
    """What the subject's body reads, and whether it may read more."""
    file, lines = asker, None
    if subject.place:
        file, lines = subject.place.file, body_of(subject.place)
    if asker and subject.span and not lines:
        file, lines = asker, declared_body(snapshot, asker, subject.name, subject.span.line)
    is_a_value = subject.place is None or subject.place.region.kind not in _TESTED_KINDS
    if file is None or lines is None or (subject.setting and is_a_value):
        return [], False
    readings, is_cut = readings_in(snapshot, file, lines, _ALL_READS if everything else MOST_READS, subject.name)
    readings = [each for each in readings if not subject.setting or each.key != subject.setting.name]
    return [read_of(snapshot, file, reading) for reading in readings], is_cut and bool(readings)


def _completed(
    snapshot: Snapshot,
    subject: Subject,
    names: tuple[str, ...],
    related: Related,
    asker: str | None,
    has_reads: bool,
    everything: bool,
) -> Related:
    unlisted = unlisted_files(snapshot, subject, names, related, asker)
    related = replace(related, unlisted=replace(unlisted, has_reads=has_reads))
    return with_every_file(snapshot, related) if everything else checked(snapshot, related, _FILES_CHECKED)


def _is_history(snapshot: Snapshot, hit: Hit) -> bool:
    file = snapshot.file(hit.context.path) if hit.context.path else None
    return file is not None and file.purpose == Purpose.HISTORY


def _says_more(subject: Subject, file: FileInfo, line: int) -> bool:
    """Whether the setting has a place that is neither the one asked about nor its like in the same file."""
    if subject.setting is None or subject.setting.findings:
        return subject.setting is not None
    home = subject.place if language_of(file) else None
    statements = subject.setting.statements
    known = {
        (each.path, each.role)
        for each in statements
        if stands_on(each, file.path, line) or (home and stands_on(each, home.path, home.region.name_line))
    }
    return any((each.path, each.role) not in known for each in statements)


def _chief_types(subject: Subject, file: FileInfo, line: int) -> frozenset[str]:
    """What alone is worth a hover in code. A caller is not; a test is, but only at the definition."""
    place = subject.place
    is_testable = place is not None and place.type != ContextType.TEST and place.region.kind in _TESTED_KINDS
    if place and is_testable and (place.file, place.region.name_line) == (file, line):
        return ALL_TYPES - {ContextType.SOURCE_CODE, ContextType.COMMIT}
    return ALL_TYPES - {ContextType.SOURCE_CODE, ContextType.COMMIT, ContextType.TEST}


def _is_in_sight(hit: Hit, path: str, line: int, in_code: bool) -> bool:
    context = hit.context
    return context.path == path and (in_code or context.line <= line <= context.end_line)


def _related(snapshot: Snapshot, subject: Subject, reads: list[Read], hits: list[Hit]) -> Related:
    context = snapshot.context(subject.place.path, subject.place.region) if subject.place else None
    read = [hit for each in reads for hit in each.hits]
    shown = {(hit.context.path, hit.snippet_line) for hit in read}
    others = [hit for hit in hits if (hit.context.path, hit.snippet_line) not in shown]
    definition = [hit for hit in others[:1] if hit.context == context]
    hits = definition + read + others[len(definition) :]
    return Related(subject.name, subject.span, context, subject.setting, tuple(hits), tuple(reads))
