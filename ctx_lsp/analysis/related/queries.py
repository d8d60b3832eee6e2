"""The questions that front ends ask about a position, a name or a file."""

from ctx_lsp.analysis.graph.edges import place_named
from ctx_lsp.analysis.related.leads import Subject
from ctx_lsp.analysis.related.lenses import lenses, linked_at, stands_on
from ctx_lsp.analysis.related.overview import file_overview
from ctx_lsp.analysis.related.ranking import ALL_TYPES, is_history, ranked_hits
from ctx_lsp.analysis.related.subjects import subject_at, subject_named, subject_of
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.model.contexts import Hit, Related
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

__all__ = ["file_overview", "lenses", "linked_at", "related_at", "related_to"]

_TESTED_KINDS = (Kind.TYPE, Kind.FUNCTION, Kind.METHOD)


def related_at(snapshot: Snapshot, path: str, line: int, column: int) -> Related | None:
    """What hover shows. None where it would add nothing to what the language's own server shows."""
    file = snapshot.file(path)
    subject = subject_at(snapshot, file, line, column) if file else None
    if file is None or subject is None:
        return None
    in_code = file.format in LANGUAGES
    is_defined_here = subject.place is not None and subject.place.path == path
    chief_types = _chief_types(subject, file, line) if in_code else ALL_TYPES
    ranked = ranked_hits(snapshot, file, subject, chief_types, with_definition=not in_code and not is_defined_here)
    hits = [hit for hit in ranked if not _is_in_sight(hit, path, line, in_code)]
    news = [hit for hit in hits if hit.context.type in chief_types and not (in_code and is_history(snapshot, hit))]
    return _related(snapshot, subject, hits) if news or _says_more(subject, file, line) else None


def related_to(snapshot: Snapshot, name_or_id: str) -> Related | None:
    if (parsed := parse_context_id(name_or_id)) is None:
        subject = subject_named(snapshot, name_or_id)
    elif place := place_named(snapshot, *parsed):
        subject = subject_of(snapshot, place)
    else:
        return None
    home = snapshot.file(subject.setting.statements[0].path) if subject.setting else None
    origin = subject.place.file if subject.place else home
    hits = ranked_hits(snapshot, origin, subject, ALL_TYPES, with_definition=not parsed)
    return _related(snapshot, subject, hits) if hits or subject.setting else None


def _says_more(subject: Subject, file: FileInfo, line: int) -> bool:
    """Whether the setting has a place that is neither the one asked about nor its like in the same file."""
    if subject.setting is None or subject.setting.findings:
        return subject.setting is not None
    home = subject.place if file.format in LANGUAGES else None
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


def _related(snapshot: Snapshot, subject: Subject, hits: list[Hit]) -> Related:
    context = snapshot.context(subject.place.path, subject.place.region) if subject.place else None
    return Related(subject.name, subject.span, context, subject.setting, tuple(hits))
