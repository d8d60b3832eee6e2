"""Scores the ranking on judged queries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ctx_lsp.analysis.search.engine import Retrieved, rank, retrieve
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store.postings import SavedContext, ordinal_of
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

DEPTH = 10
_HITS = 50
"""The hits from which the first `DEPTH` files are taken."""

_Place = tuple[str, str]
"""A path and a qualified name, which is empty for a whole file."""


class JudgedQuery(NamedTuple):
    query: str
    relevant: tuple[str, ...]
    """Each a path, `path#qualified.name` or a context's id."""
    secondary: tuple[str, ...] = ()
    folder: str = ""
    """The only folder to search, if any."""


@dataclass(frozen=True, slots=True)
class QueryScore:
    query: str
    ndcg: float
    recall: float
    rank: int | None
    """Of the first relevant result, from 1; None where it is not among the first `DEPTH`."""
    missed: tuple[str, ...]
    """The judged places that are not among them."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Means over the queries, each on the first `DEPTH` results."""

    ndcg: float
    mrr: float
    recall: float
    queries: tuple[QueryScore, ...]
    unknown: tuple[str, ...]
    """Judged places that the index does not have. They count as missed."""


def evaluate(snapshot: Snapshot, queries: Sequence[JudgedQuery], ranking: Ranking | None = None) -> Evaluation:
    """With the ranking of the settings, unless another is given."""
    ranking = ranking or snapshot.config.ranking
    trials = [Trial(snapshot, query, ranking) for query in queries]
    scores = tuple(trial.score(ranking) for trial in trials)
    return Evaluation(
        fmean(each.ndcg for each in scores),
        fmean(1 / each.rank if each.rank else 0 for each in scores),
        fmean(each.recall for each in scores),
        scores,
        tuple(sorted({written for trial in trials for written in trial.unknown()})),
    )


class Trial:
    """One query whose candidates have been read, so that many rankings can be scored on it."""

    def __init__(self, snapshot: Snapshot, judged: JudgedQuery, ranking: Ranking) -> None:
        self._snapshot = snapshot
        self._query = judged.query
        filters = [("path", judged.folder)] if judged.folder else []
        self._retrieved: Retrieved = retrieve(snapshot, judged.query, _HITS, ranking, filters)
        self._written = {self._place(written): written for written in judged.relevant + judged.secondary}
        self._relevant = set(map(self._place, judged.relevant))
        self._judged_in_parts = {path for path, name in self._written if name}

    def unknown(self) -> list[str]:
        return [
            written
            for (path, name), written in self._written.items()
            if not any(region.qualified_name == name for region in self._snapshot.regions(path))
        ]

    def score(self, ranking: Ranking) -> QueryScore:
        hits = rank(self._snapshot, self._retrieved, ranking)[:_HITS]
        results = list(dict.fromkeys(self._result(hit.context) for hit in hits))[:DEPTH]
        gain = sum(1 / math.log2(index + 2) for index, place in enumerate(results) if place in self._written)
        ideal = sum(1 / math.log2(index + 2) for index in range(min(len(self._written), DEPTH)))
        first = next((index for index, place in enumerate(results, 1) if place in self._relevant), None)
        missed = tuple(written for place, written in self._written.items() if place not in results)
        return QueryScore(self._query, gain / ideal, 1 - len(missed) / len(self._written), first, missed)

    def _place(self, written: str) -> _Place:
        if parsed := parse_context_id(written):
            return parsed
        path, _, name = (written, "", "") if self._snapshot.file(written) else written.partition("#")
        return path.replace("\\", "/").removeprefix("./"), name

    def _result(self, context: SavedContext) -> _Place:
        """A file is one result, unless contexts in it are judged: then a hit counts for the one around it."""
        if context.path not in self._judged_in_parts:
            return context.path, ""
        regions = self._snapshot.regions(context.path)
        ordinal = ordinal_of(context.rowid)
        around = (
            (context.path, region.qualified_name)
            for region in regions[ordinal::-1]
            if region.end_line >= regions[ordinal].end_line
        )
        return next(
            (place for place in around if place in self._written), (context.path, regions[ordinal].qualified_name)
        )
