"""Search, from the text of a query to its hits."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.analysis.search.candidates import Candidates, gather
from ctx_lsp.analysis.search.forms import any_of
from ctx_lsp.analysis.search.neighbours import with_neighbours
from ctx_lsp.analysis.search.query import Wording, parse_query
from ctx_lsp.analysis.search.restrictions import Filters, allowed_contexts, is_filter
from ctx_lsp.analysis.search.scoring import Scored, score, spread_over_files
from ctx_lsp.analysis.search.snippets import highlights, hit_of, pattern_of
from ctx_lsp.analysis.search.terms import sought_by
from ctx_lsp.model.contexts import SearchResult
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings
from ctx_lsp.store.snapshot import Snapshot

__all__ = ["Retrieved", "rank", "retrieve", "search"]


class Retrieved(NamedTuple):
    """All that is read from the index for a query. It can be ranked again with other weights."""

    candidates: Candidates | None
    """None for a query of filters alone."""
    allowed: set[int] | None
    highlights: tuple[str, ...]


def search(
    snapshot: Snapshot,
    query: str,
    *,
    limit: int = 10,
    types: Iterable[str] = (),
    scope: str | None = None,
    tag: str | None = None,
    path: str | None = None,
) -> SearchResult:
    """The best contexts of the saved files. Any text within the length limit is a valid query."""
    given = [*(("type", type) for type in types), ("scope", scope), ("tag", tag), ("path", path)]
    filters = [(field, value) for field, value in given if value]
    retrieved = retrieve(snapshot, query, limit, snapshot.config.ranking, filters)
    if retrieved.candidates is None:
        ranked = _in_order_of_place(snapshot, retrieved.allowed or set(), limit + 1)
    else:
        ranked = rank(snapshot, retrieved, snapshot.config.ranking)
    pattern = pattern_of(retrieved.highlights)
    hits = tuple(hit_of(snapshot, scored, pattern) for scored in ranked[:limit])
    return SearchResult(hits, len(ranked) > limit, retrieved.highlights)


def retrieve(snapshot: Snapshot, query: str, limit: int, ranking: Ranking, filters: Filters = ()) -> Retrieved:
    parsed = parse_query(query)
    texts = [
        *parsed.texts,
        *(Wording(f"{field}:{value}") for field, value in parsed.filters if not is_filter(field, value)),
    ]
    filters = [*filters, *(each for each in parsed.filters if is_filter(*each))]
    sought = sought_by(snapshot, texts)
    forms = [form for term in sought.terms for form in term.forms + term.related]
    if not forms:
        is_listing = filters and not texts
        return Retrieved(None, allowed_contexts(snapshot, "", parsed.conditions, filters) if is_listing else set(), ())
    allowed = (
        allowed_contexts(snapshot, any_of(forms), parsed.conditions, filters) if parsed.conditions or filters else None
    )
    return Retrieved(gather(snapshot, sought, allowed, limit, ranking), allowed, highlights(forms))


def rank(snapshot: Snapshot, retrieved: Retrieved, ranking: Ranking) -> list[Scored]:
    if retrieved.candidates is None:
        return []
    ranked = score(retrieved.candidates, ranking)
    ranked = with_neighbours(snapshot, ranked, pattern_of(retrieved.highlights), retrieved.allowed, ranking)
    return spread_over_files(ranked, ranking)


def _in_order_of_place(snapshot: Snapshot, rowids: set[int], limit: int) -> list[Scored]:
    files = postings.saved_files(snapshot)
    first = heapq.nsmallest(limit, rowids, key=lambda rowid: (files[postings.file_of(rowid)].path, rowid))
    contexts = sorted(postings.saved_contexts(snapshot, first), key=lambda context: (context.path, context.rowid))
    return [Scored(0.0, context, []) for context in contexts]
