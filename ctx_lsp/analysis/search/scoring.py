"""Scores the candidates of a query. Each signal is a named part, and the parts add up to the score."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.analysis.search.bm25 import length_factor, saturated
from ctx_lsp.analysis.search.candidates import Candidates, weighted_sum
from ctx_lsp.analysis.search.definitions import share_of
from ctx_lsp.analysis.search.file_names import PathScorer
from ctx_lsp.analysis.search.occurrences import Found
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.postings import SavedContext, SavedFile, file_of

Parts = list[tuple[str, float]]

_USES_AT_THE_TOP = 3
_FULL_FILE_LENGTH = 3000
_CODE = (ContextType.SOURCE_CODE, ContextType.TEST)
# These are so short that BM25 alone would put them before the code that does the work.
_DECLARATIONS = frozenset({Kind.FIELD, Kind.VARIABLE, Kind.CONSTANT, Kind.MACRO, Kind.ENUM_MEMBER})
_DECLARATION_SHARE = 0.6


class Scored(NamedTuple):
    score: float
    context: SavedContext
    parts: Parts


def score(candidates: Candidates, ranking: Ranking) -> list[Scored]:
    """Best first."""
    own = {context.rowid: _OwnText(context, candidates, ranking) for context in candidates.contexts}
    whole: dict[int, float] = defaultdict(float)
    top = dict.fromkeys(map(file_of, own), 0.0)
    for found in candidates.found:
        groups = found.groups(ranking)
        most = ranking.whole_file * found.file_rarity
        candidates.add_file_scores(whole, most, weighted_sum([(group.per_file, share) for group, share in groups]))
        frequencies = weighted_sum([(group.per_context, share) for group, share in groups])
        for id in top:
            uses = frequencies.get(id << ORDINAL_BITS, 0) + frequencies.get((id << ORDINAL_BITS) + 1, 0)
            top[id] += ranking.top_of_file * found.file_rarity * min(uses / _USES_AT_THE_TOP, 1)
        named = {rowid: (group, share) for group, share in reversed(groups) for rowid in own.keys() & group.names}
        for rowid in own.keys() & frequencies.keys() | named.keys():
            group, share = named.get(rowid, (found.exact, 0))
            own[rowid].add(found, frequencies.get(rowid, 0), share, len(group.forms[0].words) if share else 0)
    paths = PathScorer(candidates.found, ranking)
    of_file = {
        id: [("whole file", whole[id]), ("top of file", top[id]), *paths.parts(candidates.files[id].path)] for id in top
    }
    for id, parts in of_file.items():
        kept = _substance(candidates.files[id], candidates.mean_file_length, ranking)
        parts.append(("short file", sum([value for _, value in parts]) * (kept - 1)))
    ranked = best_first(
        with_standing(text.context, text.parts() + of_file[file_of(rowid)], ranking) for rowid, text in own.items()
    )
    best_of_file = {each.context.path: each for each in reversed(ranked)}
    return [
        each for each in ranked if not own[each.context.rowid].is_path_alone or best_of_file[each.context.path] is each
    ]


def _substance(file: SavedFile, mean_length: float, ranking: Ranking) -> float:
    """A short source file is an interface, a stub or a list of exports, and the work is done elsewhere."""
    share = min(file.length / min(mean_length, _FULL_FILE_LENGTH), 1) if file.type in _CODE else 1
    return float(share**ranking.short_file)


def with_standing(context: SavedContext, parts: Parts, ranking: Ranking) -> Scored:
    total = sum([value for _, value in parts])
    name, factor = standing(context.type, context.purpose, ranking)
    return Scored(total * factor, context, [*parts, (name, total * (factor - 1))])


def best_first(scored: Iterable[Scored]) -> list[Scored]:
    return sorted(scored, key=lambda each: (-each.score, each.context.path, each.context.rowid))


def spread_over_files(ranked: list[Scored], ranking: Ranking) -> list[Scored]:
    """Lowers a file's further hits, so that one file does not fill the list. All changelogs count as one file."""
    factors: dict[str, float] = {}
    spread = []
    for total, context, parts in ranked:
        is_changelog = context.purpose == Purpose.HISTORY
        source = "" if is_changelog else context.path
        factor = factors.get(source, 1.0)
        factors[source] = factor * min(ranking.same_file * (ranking.history if is_changelog else 1), 1)
        spread.append(Scored(total * factor, context, [*parts, ("same file", total * (factor - 1))]))
    return best_first(spread)


class _OwnText:
    """Adds up, term by term, what a context's own lines and name earn."""

    def __init__(self, context: SavedContext, candidates: Candidates, ranking: Ranking) -> None:
        self.context = context
        self._ranking = ranking
        self._length = length_factor(context.length, candidates.mean_length, ranking.b)
        self._parts: Parts = [
            ("exact name", ranking.exact_name * candidates.defining.get(context.rowid, 0)),
            ("setting", ranking.setting * candidates.answering.get(context.rowid, 0)),
        ]
        self.is_path_alone = context.kind == Kind.FILE
        """Whether only its path matches, so that it adds nothing to a better hit in the same file."""
        self._in_name = 0.0
        self._words_of_name = 0

    def add(self, found: Found, frequency: float, name_share: float, words_of_name: int) -> None:
        context, ranking = self.context, self._ranking
        text = found.rarity * saturated(frequency / self._length, ranking.k1)
        self._parts.append(
            (f"text: {found.term.label}", text * _DECLARATION_SHARE if context.kind in _DECLARATIONS else text)
        )
        self.is_path_alone &= not frequency
        self._in_name += found.rarity * name_share
        self._words_of_name += words_of_name

    def parts(self) -> Parts:
        context = self.context
        if not self._in_name or context.kind == Kind.FILE:
            return self._parts
        named = self._in_name * min(self._words_of_name / max(context.name_length, 1), 1)
        return [*self._parts, ("definition", self._ranking.definition * named * share_of(context))]
