"""Scores on judged queries as JSON. The analysis is imported for its types only, so `wire` stays light."""

from typing import TYPE_CHECKING

from ctx_lsp.wire.contexts import SCORE_DIGITS
from ctx_lsp.wire.shapes import ComparisonJson, EvaluationJson, MeasuresJson, TuningJson

if TYPE_CHECKING:
    from ctx_lsp.analysis.search.evaluation import Evaluation
    from ctx_lsp.analysis.search.tuning import Tuning


def _measures_json(evaluation: "Evaluation") -> MeasuresJson:
    ndcg, mrr, recall = (round(mean, SCORE_DIGITS) for mean in (evaluation.ndcg, evaluation.mrr, evaluation.recall))
    return {"ndcg": ndcg, "mrr": mrr, "recall": recall}


def evaluation_json(evaluation: "Evaluation") -> EvaluationJson:
    return {
        **_measures_json(evaluation),
        "queries": [
            {
                "query": score.query,
                "ndcg": round(score.ndcg, SCORE_DIGITS),
                "recall": round(score.recall, SCORE_DIGITS),
                "rank": score.rank,
                "missed": list(score.missed),
            }
            for score in evaluation.queries
        ],
        "unknown": list(evaluation.unknown),
    }


def _comparison_json(before: "Evaluation", after: "Evaluation") -> ComparisonJson:
    return {"queries": len(before.queries), "before": _measures_json(before), "after": _measures_json(after)}


def tuning_json(tuning: "Tuning") -> TuningJson:
    return {
        "training": _comparison_json(tuning.training_before, tuning.training_after),
        "held_out": _comparison_json(tuning.held_out_before, tuning.held_out_after),
        "is_better": tuning.is_better,
        "ranking": tuning.changes,
        "settings": tuning.settings,
        "unknown": sorted({*tuning.training_before.unknown, *tuning.held_out_before.unknown}),
    }
