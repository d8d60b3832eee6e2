"""What links say of a subject: the docs that name it, what descriptors tie to it, and the tests that use it."""

from collections.abc import Sequence

from ctx_lsp.analysis.graph.edges import declared_edges
from ctx_lsp.analysis.graph.naming import docs_naming, is_telling
from ctx_lsp.analysis.graph.tested import testing_edges
from ctx_lsp.analysis.related.leads import TESTED, Lead, Subject, declared_lead, doc_lead
from ctx_lsp.model.facts import Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.link_lookup import Place, mentions_named
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.snapshot import Snapshot


def written_leads(snapshot: Snapshot, origin: FileInfo, subjects: Sequence[Subject]) -> list[list[Lead]]:
    """For each subject, from docs and descriptors. All subjects together cost a few queries."""
    by_place: dict[Place, list[Lead]] = {subject.place: [] for subject in subjects if subject.place}
    for place, mention in docs_naming(snapshot, by_place):
        by_place[place].append(doc_lead(origin, place.region.name, mention.section, mention.line))
    for path in sorted({place.path for place in by_place}):
        for edge in declared_edges(snapshot, path):
            for end, other in (edge[:2], edge[1::-1]):
                if end in by_place:
                    by_place[end].append(declared_lead(edge.reason, other))

    keys = {each.name: split_mention(each.name) for each in subjects if each.setting and is_telling(each.name)}
    mentions = mentions_named(snapshot, {name for _, name in keys.values()}) if keys else {}

    def of_key(subject: Subject) -> list[Lead]:
        if subject.name not in keys or (subject.place and subject.place.region.kind != Kind.KEY):
            return []
        qualifier, name = keys[subject.name]
        same = (mention for mention in mentions.get(name, ()) if mention.qualifier == qualifier)
        return [doc_lead(origin, subject.name, mention.section, mention.line) for mention in same]

    return [(by_place[subject.place] if subject.place else []) + of_key(subject) for subject in subjects]


def leads_to_tests(snapshot: Snapshot, file: FileInfo, subjects: Sequence[Subject]) -> list[list[Lead]]:
    """For each subject, its first use in each of the file's tests."""
    by_place: dict[Place | None, list[Lead]] = {}
    for edge in testing_edges(snapshot, file, [subject.place for subject in subjects if subject.place]):
        by_place.setdefault(edge.target, []).append(Lead(edge.source, edge.line, TESTED, edge.reason))
    return [by_place.get(subject.place, []) for subject in subjects]
