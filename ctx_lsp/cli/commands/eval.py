import argparse
import math
from pathlib import Path

from ctx_lsp.cli.opening import updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_json, print_message
from ctx_lsp.wire import evaluation_json

EXAMPLES = {
    "ctx-lsp eval queries.jsonl": "the scores and the weakest queries",
    "ctx-lsp eval queries.jsonl --min-ndcg 0.8": "fail a CI job when the ranking gets worse",
}
_MEASURES = {"ndcg": "NDCG@10", "mrr": "MRR", "recall": "recall"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="judged queries, as JSON Lines")
    for measure, title in _MEASURES.items():
        parser.add_argument(f"--min-{measure}", metavar="X", type=_share, default=0, help=f"fail if {title} is under X")
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.search.evaluation import evaluate
    from ctx_lsp.api.judged_file import load_judged_queries

    queries = load_judged_queries(arguments.file)
    with updated_workspace(arguments) as workspace, workspace.snapshot() as snapshot:
        evaluation = evaluate(snapshot, queries)
    if arguments.format == "json":
        print_json(evaluation_json(evaluation))
    else:
        from ctx_lsp.cli.views.ranking import evaluation_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(evaluation_lines(evaluation_json(evaluation)))
    status = 0
    for measure, title in _MEASURES.items():
        reached, least = getattr(evaluation, measure), getattr(arguments, f"min_{measure}")
        if reached < least and not math.isclose(reached, least):
            print_message(f"{title} is {reached:.4f}, under the threshold of {least:g}")
            status = 1
    return status


def _share(text: str) -> float:
    try:
        if 0 <= (number := float(text)) <= 1:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, such as 0.8, not {text!r}")
