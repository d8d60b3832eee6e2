"""The questions that front ends ask about a position, a name or a file."""

from ctx_lsp.analysis.graph.edges import place_named
from ctx_lsp.analysis.related.leads import Subject
from ctx_lsp.analysis.related.lenses import lenses, linked_at, stands_on
from ctx_lsp.analysis.related.overview import file_overview
from ctx_lsp.analysis.related.ranking import ranked_hits
from ctx_lsp.analysis.related.subjects import subject_at, subject_named, subject_of
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.model.contexts import Hit, Related
from ctx_lsp.model.facts import ContextType
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

__all__ = ["file_overview", "lenses", "linked_at", "related_at", "related_to"]


def related_at(snapshot: Snapshot, path: str, line: int, column: int) -> Related | None:
    """What hover shows. In code, None where there is only other code, which the language's own server knows."""
    file = snapshot.file(path)
    subject = subject_at(snapshot, file, line, column) if file else None
    if file is None or subject is None:
        return None
    in_code = file.format in LANGUAGES
    is_defined_here = subject.place is not None and subject.place.path == path
    ranked = ranked_hits(snapshot, file, subject, with_definition=not in_code and not is_defined_here)
    hits = [hit for hit in ranked if not _is_in_sight(hit, path, line, in_code)]
    home = subject.place if in_code else None
    others = [
        statement
        for statement in (subject.setting.statements if subject.setting else ())
        if not stands_on(statement, path, line)
        and not (home and stands_on(statement, home.path, home.region.name_line))
    ]
    dull = (ContextType.SOURCE_CODE, file.type) if in_code else ()
    return _related(snapshot, subject, hits) if others or any(hit.context.type not in dull for hit in hits) else None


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


def _is_in_sight(hit: Hit, path: str, line: int, in_code: bool) -> bool:
    context = hit.context
    return context.path == path and (in_code or context.line <= line <= context.end_line)


def _related(snapshot: Snapshot, subject: Subject, hits: list[Hit]) -> Related:
    context = snapshot.context(subject.place.path, subject.place.region) if subject.place else None
    return Related(subject.name, subject.span, context, subject.setting, tuple(hits))
