import argparse

from ctx_lsp.api.status import status_report
from ctx_lsp.cli.opening import updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_json

EXAMPLES = {
    "ctx-lsp status": "why a file is not found",
    "ctx-lsp status --format json": "the same, with every skipped file",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    with updated_workspace(arguments) as workspace:
        status = status_report(workspace)
    if arguments.format == "json":
        print_json(status)
    else:
        from ctx_lsp.cli.views.status import status_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(status_lines(status))
    return 0
