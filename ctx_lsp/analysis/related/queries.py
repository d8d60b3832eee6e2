"""The questions that front ends ask about a position, a name or a file."""

from ctx_lsp.analysis.graph.edges import place_named
from ctx_lsp.analysis.related.leads import Subject
from ctx_lsp.analysis.related.lenses import lenses, linked_at, stands_on
from ctx_lsp.analysis.related.overview import file_overview
from ctx_lsp.analysis.related.ranking import is_history, ranked_hits
from ctx_lsp.analysis.related.subjects import subject_at, subject_named, subject_of
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.model.contexts import Hit, Related
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

__all__ = ["file_overview", "lenses", "linked_at", "related_at", "related_to"]


def related_at(snapshot: Snapshot, path: str, line: int, column: int) -> Related | None:
    """What hover shows. None where it would add nothing to what the language's own server shows."""
    file = snapshot.file(path)
    subject = subject_at(snapshot, file, line, column) if file else None
    if file is None or subject is None:
        return None
    in_code = file.format in LANGUAGES
    is_defined_here = subject.place is not None and subject.place.path == path
    ranked = ranked_hits(snapshot, file, subject, with_definition=not in_code and not is_defined_here)
    hits = [hit for hit in ranked if not _is_in_sight(hit, path, line, in_code)]
    is_worth_it = _says_more(subject, file, line) or any(_is_news(snapshot, subject, file, line, hit) for hit in hits)
    return _related(snapshot, subject, hits) if is_worth_it else None


def related_to(snapshot: Snapshot, name_or_id: str) -> Related | None:
    if (parsed := parse_context_id(name_or_id)) is None:
        subject = subject_named(snapshot, name_or_id)
    elif place := place_named(snapshot, *parsed):
        subject = subject_of(snapshot, place)
    else:
        return None
    home = snapshot.file(subject.setting.statements[0].path) if subject.setting else None
    hits = ranked_hits(snapshot, subject.place.file if subject.place else home, subject, with_definition=not parsed)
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


def _is_news(snapshot: Snapshot, subject: Subject, file: FileInfo, line: int, hit: Hit) -> bool:
    """Whether the hit alone is worth a hover. In code, a caller or a changelog is not; a test is, at the definition."""
    if file.format not in LANGUAGES:
        return True
    if hit.context.type == ContextType.TEST:
        place = subject.place
        is_at_definition = place is not None and (place.file, place.region.name_line) == (file, line)
        return is_at_definition and file.type != ContextType.TEST
    return hit.context.type != ContextType.SOURCE_CODE and not is_history(snapshot, hit)


def _is_in_sight(hit: Hit, path: str, line: int, in_code: bool) -> bool:
    context = hit.context
    return context.path == path and (in_code or context.line <= line <= context.end_line)


def _related(snapshot: Snapshot, subject: Subject, hits: list[Hit]) -> Related:
    context = snapshot.context(subject.place.path, subject.place.region) if subject.place else None
    return Related(subject.name, subject.span, context, subject.setting, tuple(hits))
