"""Scores the candidates of a query. Each signal is a named part, and the parts add up to the score."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.analysis.search.bm25 import length_factor, saturated
from ctx_lsp.analysis.search.candidates import Candidates, Found, weighted_sum
from ctx_lsp.analysis.search.file_names import PathScorer
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.facts import Kind
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store.postings import SavedContext, file_of
from ctx_lsp.store.symbols import name_of

Parts = list[tuple[str, float]]

# How likely a query that names a definition wants that definition.
_KIND_SHARES: dict[str, float] = {
    Kind.TYPE: 1,
    Kind.FIELD: 0.4,
    Kind.VARIABLE: 0.5,
    Kind.SECTION: 0.5,
    Kind.MODULE: 0.2,
}
_OTHER_KINDS = 0.7
_EXACT_NAME = 3.0
_OTHER_SPELLING = 0.6
_FULL_SIZE_LINES = 30
_ONE_LINE_SHARE = 0.3
# These are so short that BM25 alone would put them before the code that does the work.
_DECLARATIONS = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.CONSTANT, Kind.MACRO, Kind.ENUM_MEMBER})
_DECLARATION_SHARE = 0.6


class Scored(NamedTuple):
    score: float
    context: SavedContext
    parts: Parts


def score(candidates: Candidates, ranking: Ranking) -> list[Scored]:
    """Best first."""
    whole: dict[int, float] = defaultdict(float)
    own = {context.rowid: _OwnText(context, candidates, ranking) for context in candidates.contexts}
    for found in candidates.found:
        groups = found.groups(ranking)
        most = ranking.whole_file * found.weight(ranking) * found.file_rarity
        candidates.add_file_scores(whole, most, weighted_sum([(group.per_file, share) for group, share in groups]))
        frequencies = weighted_sum([(group.per_context, share) for group, share in groups])
        named = {rowid: (group, share) for group, share in reversed(groups) for rowid in own.keys() & group.names}
        for rowid in own.keys() & frequencies.keys() | named.keys():
            group, share = named.get(rowid, (found.exact, 0))
            own[rowid].add(found, frequencies.get(rowid, 0), share, len(group.forms[0].words) if share else 0)
    paths = PathScorer(candidates.found, ranking)
    of_file = {
        id: [("whole file", whole[id]), *paths.parts(candidates.files[id].path)] for id in set(map(file_of, own))
    }
    ranked = best_first(
        with_standing(text.context, text.parts() + of_file[file_of(rowid)], ranking) for rowid, text in own.items()
    )
    best_of_file = {each.context.path: each for each in reversed(ranked)}
    return [
        each for each in ranked if not own[each.context.rowid].is_path_alone or best_of_file[each.context.path] is each
    ]


def with_standing(context: SavedContext, parts: Parts, ranking: Ranking) -> Scored:
    total = sum([value for _, value in parts])
    name, factor = standing(context.type, context.purpose, ranking)
    return Scored(total * factor, context, [*parts, (name, total * (factor - 1))])


def best_first(scored: Iterable[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda each: (-each.score, each.context.path, each.context.rowid))


def spread_over_files(ranked: list[Scored], ranking: Ranking) -> list[Scored]:
    """Lowers a file's further hits, so that one file does not fill the list."""
    factors: dict[str, float] = {}
    spread = []
    for total, context, parts in ranked:
        factor = factors.get(context.path, 1.0)
        factors[context.path] = factor * min(ranking.same_file, 1)
        spread.append(Scored(total * factor, context, [*parts, ("same file", total * (factor - 1))]))
    return best_first(spread)


class _OwnText:
    """Adds up, term by term, what a context's own lines and name earn."""

    def __init__(self, context: SavedContext, candidates: Candidates, ranking: Ranking) -> None:
        self.context = context
        self.is_path_alone = context.kind == Kind.FILE
        """Whether only its path matches, so that it adds nothing to a better hit in the same file."""
        self._ranking = ranking
        self._length = length_factor(context.length, candidates.mean_length, ranking.b)
        self._parts: Parts = []
        self._in_name = self._exact = 0.0
        self._words_of_name = 0

    def add(self, found: Found, frequency: float, name_share: float, words_of_name: int) -> None:
        context, ranking, term = self.context, self._ranking, found.term
        weight = found.rarity * found.weight(ranking)
        field = ranking.path_field if context.kind == Kind.FILE else ranking.name_field
        text = weight * saturated(frequency / self._length + name_share * field, ranking.k1)
        self._parts.append(
            (f"text: {term.label}", text * _DECLARATION_SHARE if context.kind in _DECLARATIONS else text)
        )
        self.is_path_alone &= not frequency
        self._in_name += weight * name_share
        self._words_of_name += 0 if term.is_pair else words_of_name
        if name_share and term.name_key and term.name_key == name_of(context.name).key:
            self._exact += _EXACT_NAME * weight * (1 if context.name == term.label else _OTHER_SPELLING)

    def parts(self) -> Parts:
        context = self.context
        if not self._in_name or context.kind == Kind.FILE:
            return self._parts
        named = self._exact + self._in_name * min(self._words_of_name / max(context.name_length, 1), 1)
        # A body outweighs a prototype or a forwarding stub. A config key has no body to show.
        size = 1 if context.kind == Kind.KEY else min(math.log1p(context.lines) / math.log1p(_FULL_SIZE_LINES), 1)
        share = _KIND_SHARES.get(context.kind, _OTHER_KINDS) * (_ONE_LINE_SHARE + (1 - _ONE_LINE_SHARE) * size)
        return [*self._parts, ("definition", self._ranking.definition * named * share)]
