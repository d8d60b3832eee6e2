"""Scores on judged queries as text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ctx_lsp.cli.views.terminal import FAINT, HEADING, NAME, PLACE, counted, line, one_line
from ctx_lsp.wire.shapes import EvaluationJson, MeasuresJson, TuningJson

_MAX_WEAK_QUERIES = 10
_HEADER = f"{'':<24}{'NDCG@10':>8}{'MRR':>8}{'Recall':>8}"


def evaluation_lines(evaluation: EvaluationJson) -> Iterator[Text]:
    yield line((_HEADER, NAME))
    yield _row(counted(len(evaluation["queries"]), "query", "queries"), evaluation)
    if weak := sorted((each for each in evaluation["queries"] if each["ndcg"] < 1), key=lambda each: each["ndcg"]):
        yield from (line(), line(("Weakest queries", HEADING)))
    for score in weak[:_MAX_WEAK_QUERIES]:
        rank = f"first relevant result at {score['rank']}" if score["rank"] else "no relevant result"
        yield line(f"  {score['ndcg']:.3f}  ", (one_line(score["query"], 100), NAME), (f"  ({rank})", FAINT))
        yield from (line("         missed ", (place, PLACE)) for place in score["missed"])
    yield from _unknown_lines(evaluation["unknown"])


def tuning_lines(tuning: TuningJson) -> Iterator[Text]:
    yield line((_HEADER, NAME))
    for title, part in (("training", tuning["training"]), ("held out", tuning["held_out"])):
        yield _row(f"{part['queries']:,} {title}, before", part["before"])
        yield _row(f"{part['queries']:,} {title}, after", part["after"])
    yield from _unknown_lines(tuning["unknown"])
    yield line()
    if tuning["is_better"]:
        yield line(("# Paste into .ctx-lsp.toml, in place of any [ranking] table:", FAINT))
        yield from map(line, tuning["settings"].splitlines())
    else:
        yield line(("Nothing did better on the held-out queries; keep the present settings.", NAME))


def _row(title: str, measures: MeasuresJson) -> Text:
    return line(f"{title:<24}{measures['ndcg']:>8.3f}{measures['mrr']:>8.3f}{measures['recall']:>8.3f}")


def _unknown_lines(places: Sequence[str]) -> Iterator[Text]:
    if places:
        yield from (line(), line(("Not in the index, so counted as missed", HEADING)))
        yield from (line("  ", (place, PLACE)) for place in places)
