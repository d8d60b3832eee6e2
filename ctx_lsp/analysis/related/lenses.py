"""The counts above settings and definitions, and the places behind them. Both come from one list, so they agree."""

from collections import Counter

from ctx_lsp.analysis.catalog.queries import settings_in_file
from ctx_lsp.analysis.graph.edges import places_in
from ctx_lsp.analysis.related.leads import Lead, Subject, best_leads, hit_of
from ctx_lsp.analysis.related.linked import leads_to_tests, written_leads
from ctx_lsp.model.contexts import Lens, Related
from ctx_lsp.model.facts import ContextType, Kind, Span
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Statement
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

MAX_LEADS = 20
_WITHOUT_LENS = (Kind.FILE, Kind.CHUNK, Kind.SECTION, Kind.FAILURE, Kind.MODULE)


def lenses(snapshot: Snapshot, path: str) -> list[Lens]:
    """At most one for a line, in the order of the file."""
    return [lens for lens, _, _ in _lenses_with_places(snapshot, path)]


def linked_at(snapshot: Snapshot, path: str, line: int, column: int) -> Related | None:
    """The places that the lens on the name at this position counts."""
    for lens, subject, leads in _lenses_with_places(snapshot, path):
        if lens.span.holds(line, column):
            context = snapshot.context(path, subject.place.region) if subject.place else None
            hits = tuple(hit_of(snapshot, lead) for lead in leads)
            return Related(subject.name, lens.span, context, subject.setting, hits)
    return None


def stands_on(statement: Statement, path: str, line: int) -> bool:
    return statement.path == path and line in (statement.name_span.line, statement.span.line)


@remembered
def _lenses_with_places(snapshot: Snapshot, path: str) -> list[tuple[Lens, Subject, list[Lead]]]:
    file = snapshot.file(path)
    if file is None or file.purpose == Purpose.DATA:
        return []
    subjects = _subjects(snapshot, file)
    written, tested = written_leads(snapshot, file, subjects), leads_to_tests(snapshot, file, subjects)
    by_line: dict[int, tuple[Lens, Subject, list[Lead]]] = {}
    for subject, docs, tests in zip(subjects, written, tested, strict=True):
        if subject.span and subject.span.line not in by_line and (subject.setting or docs or tests):
            elsewhere = [
                lead for lead in docs if lead.place.path != path and lead.place.file.purpose != Purpose.HISTORY
            ]
            leads = best_leads(elsewhere, subject.setting, MAX_LEADS) + best_leads(tests, subject.setting, MAX_LEADS)
            if lens := _counted(path, subject, subject.span, leads):
                by_line[subject.span.line] = lens, subject, leads
    return [by_line[line] for line in sorted(by_line)]


def _subjects(snapshot: Snapshot, file: FileInfo) -> list[Subject]:
    """Settings first, and those in conflict before the others."""
    defined = {
        (place.region.name_line, place.region.name_column): place
        for place in places_in(snapshot, file)
        if place.region.kind not in _WITHOUT_LENS
    }
    subjects = [
        Subject(statement.name, statement.name_span, defined.pop(statement.name_span[:2], None), setting)
        for statement, setting in sorted(settings_in_file(snapshot, file.path), key=lambda each: not each[1].findings)
    ]
    return subjects + [
        Subject(place.region.name, Span(line, column, line, column + len(place.region.name)), place, None)
        for (line, column), place in defined.items()
    ]


def _counted(path: str, subject: Subject, span: Span, leads: list[Lead]) -> Lens | None:
    statements = subject.setting.statements if subject.setting else ()
    types = Counter(each.type for each in statements if not stands_on(each, path, span.line))
    types.update(lead.place.type for lead in leads)
    config, tests, code = (types[type] for type in (ContextType.CONFIG, ContextType.TEST, ContextType.SOURCE_CODE))
    docs = types.total() - config - tests - code
    conflicts = len(subject.setting.findings) if subject.setting else 0
    return Lens(subject.name, span, config, docs, tests, code, conflicts) if types else None
