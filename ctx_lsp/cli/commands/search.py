import argparse
from pathlib import Path

from ctx_lsp.cli.options import add_format, add_root, whole_number
from ctx_lsp.cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query")
    parser.add_argument("--limit", type=whole_number(1, 1000), default=10)
    parser.add_argument("--explain", action="store_true")
    add_root(parser)
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.search.engine import search
    from ctx_lsp.wire import search_json
    from ctx_lsp.workspace import Workspace, find_root

    with Workspace(Path(arguments.root).resolve() if arguments.root else find_root(Path.cwd())) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            print_json(search_json(search(snapshot, arguments.query, limit=arguments.limit), arguments.explain))
    return 0
