"""What to know to work in one file: its config, docs, tests, recent failures and commits."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.analysis.graph.configuration import used_settings
from ctx_lsp.analysis.graph.definitions import nearness
from ctx_lsp.analysis.graph.edges import Edge, declared_edges, naming_edges, places_in, pointing_edges
from ctx_lsp.analysis.graph.runs import RECENT_RUNS, recent_logs
from ctx_lsp.analysis.graph.tested import first_test_line
from ctx_lsp.analysis.related.leads import NAMED, Lead, best_leads, declared_lead, doc_lead, hit_of
from ctx_lsp.extract.commit import author_and_date
from ctx_lsp.model.contexts import FileOverview, Hit
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot

MAX_ROWS = 10
MAX_FAILURES = 30
MAX_EDGES = 200
FURTHER_NAME = 0.5
"""What each further name of the file adds to a section's score."""


def file_overview(snapshot: Snapshot, path: str) -> FileOverview | None:
    if (file := snapshot.file(path)) is None:
        return None
    ends = [(edge, end) for edge in declared_edges(snapshot, path) for end in edge[:2] if end.path != path]
    declared = [declared_lead(edge.reason, end) for edge, end in ends]
    declared_tests = [lead for lead in declared if lead.place.type == ContextType.TEST]
    declared_docs = [lead for lead in declared if lead.place.type == ContextType.DOCUMENTATION]
    return FileOverview(
        snapshot.context(path, snapshot.regions(path)[0]),
        tuple(used_settings(snapshot, file)),
        _hits(snapshot, declared_docs + _docs(snapshot, file)),
        _hits(snapshot, declared_tests + _tests(snapshot, file)),
        _hits(snapshot, _failures(snapshot, file), MAX_FAILURES),
        _hits(snapshot, _commits(snapshot, file)),
        tuple(findings_in_file(snapshot, path)),
    )


def _hits(snapshot: Snapshot, leads: Iterable[Lead], limit: int = MAX_ROWS) -> tuple[Hit, ...]:
    return tuple(hit_of(snapshot, lead) for lead in best_leads(leads, None, limit))


def _edges(snapshot: Snapshot, file: FileInfo, type: ContextType, limit: int = MAX_EDGES) -> list[Edge]:
    return list(islice(pointing_edges(snapshot, file, type), limit))


def _docs(snapshot: Snapshot, file: FileInfo) -> list[Lead]:
    by_path = _edges(snapshot, file, ContextType.DOCUMENTATION)
    leads = [
        Lead(edge.source, edge.line, NAMED + 2 + nearness(file, edge.source.file), edge.reason) for edge in by_path
    ]
    by_name = naming_edges(snapshot, places_in(snapshot, file))
    leads += [doc_lead(file, edge.target.region.name, edge.source, edge.line) for edge in by_name]
    sections: dict[Place, list[Lead]] = {}
    for lead in sorted(leads, key=lambda lead: (-lead.score, lead.line)):
        sections.setdefault(lead.place, []).append(lead)
    return [
        best._replace(score=best.score + FURTHER_NAME * min(len(others), 6))
        for best, *others in sections.values()
        if best.place.path != file.path
    ]


def _tests(snapshot: Snapshot, file: FileInfo) -> list[Lead]:
    """In the order of the edges, where tests named after the file come first."""
    edges = _edges(snapshot, file, ContextType.TEST, 2 * MAX_ROWS)
    return [
        Lead(edge.source, first_test_line(snapshot, edge.source.path), 1 / place, edge.reason)
        for place, edge in enumerate(edges, 1)
    ]


def _failures(snapshot: Snapshot, file: FileInfo) -> list[Lead]:
    edges = _edges(snapshot, file, ContextType.BUILD_LOG)
    ages = recent_logs(snapshot, RECENT_RUNS) if edges else {}
    return [Lead(edge.source, edge.source.region.line, 1 / (1 + ages[edge.source.path]), edge.reason) for edge in edges]


def _commits(snapshot: Snapshot, file: FileInfo) -> list[Lead]:
    def when(edge: Edge) -> tuple[datetime, str]:
        return datetime.fromisoformat(author_and_date(snapshot.text(edge.source.path))[1]), edge.source.path

    newest = sorted(_edges(snapshot, file, ContextType.COMMIT), key=when, reverse=True)
    return [
        Lead(edge.source, 1, 1 / place, f"changed it on {when(edge)[0].date()}") for place, edge in enumerate(newest, 1)
    ]
