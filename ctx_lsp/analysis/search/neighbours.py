"""Lifts the definitions and keys that a well-matching doc names."""

import re

from ctx_lsp.analysis.search.scoring import Scored, best_first
from ctx_lsp.model.facts import ContextType, Kind, ReferenceKind
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.tokens import fold

_LOOKED_AT = 10
_DOCS = 3
_NAMES_PER_DOC = 4
_MAX_NAMESAKES = 4

Lifts = dict[int, tuple[str, float]]


def with_neighbours(
    snapshot: Snapshot, ranked: list[Scored], pattern: re.Pattern[str], allowed: set[int] | None, ranking: Ranking
) -> list[Scored]:
    lifts: Lifts = {}
    docs = [each for each in ranked[:_LOOKED_AT] if each.context.type == ContextType.DOCUMENTATION]
    for doc in docs[:_DOCS]:
        names = _names_beside_matches(snapshot, doc, pattern)
        for name in names:
            for rowid in _definitions(snapshot, name):
                if allowed is None or rowid in allowed:
                    lifts.setdefault(
                        rowid, (f"named in {doc.context.path}", ranking.neighbour * doc.score / len(names))
                    )
    if not lifts or not ranking.neighbour:
        return ranked
    known = {each.context.rowid for each in ranked}
    added = [Scored(0.0, context, []) for context in postings.saved_contexts(snapshot, lifts.keys() - known)]
    return best_first(_lifted(each, lifts) for each in ranked + added)


def _lifted(scored: Scored, lifts: Lifts) -> Scored:
    lift = lifts.get(scored.context.rowid)
    if lift is None or scored.context.kind == Kind.SECTION:
        return scored
    return Scored(scored.score + lift[1], scored.context, [*scored.parts, lift])


def _names_beside_matches(snapshot: Snapshot, doc: Scored, pattern: re.Pattern[str]) -> list[str]:
    """The names on the lines that match best; in a short section without such names, all of them."""
    path = doc.context.path
    region, lines = snapshot.regions(path)[postings.ordinal_of(doc.context.rowid)], snapshot.lines(path)
    matches: dict[str, int] = {}
    for kind, target, line, _ in snapshot.references(path):
        if kind == ReferenceKind.MENTION and region.line <= line <= region.end_line:
            matched = len(set(pattern.findall(fold(lines[line - 1]).lower())))
            matches[target] = max(matched, matches.get(target, 0))
    most = max(matches.values(), default=0)
    names = [name for name, matched in matches.items() if matched == most]
    return names if len(names) <= _NAMES_PER_DOC else []


def _definitions(snapshot: Snapshot, mention: str) -> list[int]:
    """None for a name that many things have."""
    for name in (mention, split_mention(mention)[1]):
        if found := symbols.named(snapshot, symbols.name_of(name), _MAX_NAMESAKES + 1):
            return [symbol.id for symbol in found] if len(found) <= _MAX_NAMESAKES else []
    return []
