"""Scores the candidates of a query. Each signal is a named part, and the parts add up to the score."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.analysis.search.bm25 import length_factor, saturated
from ctx_lsp.analysis.search.candidates import Candidates, file_scores
from ctx_lsp.analysis.search.file_names import path_parts
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.facts import Kind
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store.postings import SavedContext, file_of, ordinal_of
from ctx_lsp.store.symbols import name_of

Parts = list[tuple[str, float]]
_KIND_SHARES: dict[str, float] = {
    Kind.TYPE: 1.0,
    Kind.FIELD: 0.4,
    Kind.VARIABLE: 0.5,
    Kind.MODULE: 0.2,
    Kind.SECTION: 0.5,
}
_OTHER_KINDS = 0.7
_OTHER_SPELLING = 0.6
EXACT = 2.0


class Scored(NamedTuple):
    score: float
    context: SavedContext
    parts: Parts


def score(candidates: Candidates, ranking: Ranking) -> list[Scored]:
    """Best first."""
    files = {file_of(context.rowid) for context in candidates.contexts}
    whole = file_scores(candidates, ranking, files)
    of_file = {
        id: [
            ("whole file", ranking.whole_file * whole[id]),
            *path_parts(candidates, candidates.files[id].path, ranking),
        ]
        for id in files
    }
    return best_first(
        with_standing(context, _own_parts(candidates, context, ranking) + of_file[file_of(context.rowid)], ranking)
        for context in candidates.contexts
    )


def with_standing(context: SavedContext, parts: Parts, ranking: Ranking) -> Scored:
    total = sum([value for _, value in parts])
    name, factor = standing(context.type, context.purpose, ranking)
    return Scored(total * factor, context, [*parts, (name, total * (factor - 1))])


def best_first(scored: Iterable[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda each: (-each.score, each.context.path, each.context.rowid))


def spread_over_files(ranked: list[Scored], ranking: Ranking) -> list[Scored]:
    """Lowers a file's further hits, so that one file does not fill the list."""
    seen: Counter[str] = Counter()
    spread = []
    for total, context, parts in ranked:
        loss = total * (1 - min(ranking.same_file, 1) ** seen[context.path])
        seen[context.path] += 1
        spread.append(Scored(total - loss, context, [*parts, ("same file", -loss)]))
    return best_first(spread)


def _own_parts(candidates: Candidates, context: SavedContext, ranking: Ranking) -> Parts:
    rowid = context.rowid
    is_file = not ordinal_of(rowid)
    field = ranking.path_field if is_file else ranking.name_field
    length = length_factor(context.length, candidates.mean_length, ranking.b)
    parts = []
    in_name = covered = defined = 0.0
    for found in candidates.found:
        frequency = named = 0.0
        for group, share in found.groups(ranking):
            frequency += share * group.in_body.get(rowid, 0) / length
            if share > named and rowid in group.names:
                named = share
                covered += 0 if found.term.is_pair else min(len(form.words) for form in group.forms)
        weight = found.rarity * found.weight(ranking)
        if frequency or named:
            parts.append((f"text: {found.term.label}", weight * saturated(frequency + named * field, ranking.k1)))
        in_name += weight * named
        if found.term.name_key and found.term.name_key == name_of(context.name).key:
            defined += EXACT * weight * (1 if context.name == found.term.label else _OTHER_SPELLING)
    if not is_file:
        defined += in_name * min(covered / max(context.name_length, 1), 1)
        parts.append(("definition", ranking.definition * defined * _KIND_SHARES.get(context.kind, _OTHER_KINDS)))
    return parts
