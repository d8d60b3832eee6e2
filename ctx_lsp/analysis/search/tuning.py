"""Searches for the ranking that suits a team's judged queries."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from statistics import fmean
from zlib import crc32

from ctx_lsp.analysis.search.evaluation import Evaluation, JudgedQuery, Trial, evaluate
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store.snapshot import Snapshot

MIN_QUERIES = 6
_HELD_OUT_EVERY = 3
_STEPS = (2.0, 1.4)
"""Each round tries every number times and divided by its step."""
_MIN_GAIN = 0.002
_AT_MOST_ONE = frozenset({"b", "same_file", "related_word"})
_HOVER_ONLY = frozenset({"nearness", "name_field"})


@dataclass(frozen=True, slots=True)
class Tuning:
    ranking: Ranking
    training_before: Evaluation
    training_after: Evaluation
    held_out_before: Evaluation
    held_out_after: Evaluation

    @property
    def is_better(self) -> bool:
        """Whether the gain carries over to the queries that the search did not see."""
        return self.held_out_after.ndcg > self.held_out_before.ndcg

    @property
    def changes(self) -> dict[str, float]:
        """The numbers that differ from the built-in ones."""
        built_in = asdict(Ranking())
        return {name: value for name, value in asdict(self.ranking).items() if value != built_in[name]}

    @property
    def settings(self) -> str:
        """The table to paste into `.ctx-lsp.toml`."""
        return "[ranking]\n" + "".join(f"{name} = {value:g}\n" for name, value in self.changes.items())


def tune(
    snapshot: Snapshot, queries: Sequence[JudgedQuery], progress: Callable[[int, int], None] | None = None
) -> Tuning:
    """Climbs one number at a time on two thirds of the queries, from the ranking of the settings."""
    texts = sorted({each.query for each in queries}, key=lambda text: (crc32(text.encode("utf-8", "replace")), text))
    if len(texts) < MIN_QUERIES:
        raise UserError(f"tuning needs {MIN_QUERIES} or more different queries, and got {len(texts)}; judge some more")
    unseen = set(texts[::_HELD_OUT_EVERY])
    training = [each for each in queries if each.query not in unseen]
    held_out = [each for each in queries if each.query in unseen]
    start = snapshot.config.ranking
    best = _climb([Trial(snapshot, each, start) for each in training], start, progress)
    return Tuning(
        best, *(evaluate(snapshot, part, ranking) for part in (training, held_out) for ranking in (start, best))
    )


def _climb(trials: Sequence[Trial], start: Ranking, progress: Callable[[int, int], None] | None) -> Ranking:
    def ndcg(ranking: Ranking) -> float:
        return fmean(trial.score(ranking).ndcg for trial in trials)

    moves = [(step, field.name) for step in _STEPS for field in fields(Ranking) if field.name not in _HOVER_ONLY]
    best, best_ndcg = start, ndcg(start)
    for done, (step, name) in enumerate(moves, 1):
        current = getattr(best, name) or getattr(Ranking(), name)
        for value in (current * step, current / step) if best_ndcg < 1 else ():
            tried = replace(best, **{name: float(f"{min(value, 1) if name in _AT_MOST_ONE else value:.2g}")})
            if (reached := ndcg(tried)) >= best_ndcg + _MIN_GAIN:
                best, best_ndcg = tried, reached
        if progress:
            progress(done, len(moves))
    return best
