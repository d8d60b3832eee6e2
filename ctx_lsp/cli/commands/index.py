import argparse
from pathlib import Path

from ctx_lsp.api.paths import required_path
from ctx_lsp.cli.opening import root_of, updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_json, print_message
from ctx_lsp.wire import status_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress and no summary")
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    root = root_of(arguments)
    paths = [required_path(root, path, Path.cwd()) or "." for path in arguments.paths]
    with updated_workspace(arguments, paths or None) as workspace:
        if arguments.format == "json":
            print_json(status_json(workspace.status()))
        elif not arguments.quiet:
            from ctx_lsp.cli.views.status import index_summary

            print_message(index_summary(status_json(workspace.status())))
    return 0
