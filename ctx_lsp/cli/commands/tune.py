import argparse
from pathlib import Path

from ctx_lsp.cli.opening import ProgressBar, updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_json
from ctx_lsp.wire import tuning_json

EXAMPLES = {
    "ctx-lsp tune queries.jsonl": "settings to paste into .ctx-lsp.toml",
    "ctx-lsp tune queries.jsonl --format json": "the same, for a program",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="judged queries, as JSON Lines")
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.search.tuning import tune
    from ctx_lsp.api.judged_file import load_judged_queries

    queries = load_judged_queries(arguments.file)
    with updated_workspace(arguments) as workspace, workspace.snapshot() as snapshot, ProgressBar("Tuning") as bar:
        tuning = tuning_json(tune(snapshot, queries, bar))
    if arguments.format == "json":
        print_json(tuning)
    else:
        from ctx_lsp.cli.views.ranking import tuning_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(tuning_lines(tuning))
    return 0
