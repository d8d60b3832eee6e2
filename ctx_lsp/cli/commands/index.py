import argparse
from pathlib import Path

from ctx_lsp.api.status import status_report
from ctx_lsp.cli.opening import updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import json_text, print_json, print_message
from ctx_lsp.model.errors import UserError
from ctx_lsp.workspace import Workspace
from ctx_lsp.writing import replace_file

EXAMPLES = {
    "ctx-lsp index": "read what has changed",
    "ctx-lsp index src config": "only in these folders",
    "ctx-lsp index --export graph.json": "also write the graph",
}
_STANDARD_OUTPUT = "-"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    parser.add_argument("--export", metavar="FILE", help="also write the graph as a descriptor; - is standard output")
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress and no summary")
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.export == _STANDARD_OUTPUT and arguments.format == "json":
        raise UserError("--export - and --format json both print a document; give one, or export to a file")
    with updated_workspace(arguments, arguments.paths) as workspace:
        if arguments.export is not None:
            _export(workspace, arguments.export)
        if arguments.format == "json":
            print_json(status_report(workspace))
        elif not arguments.quiet:
            from ctx_lsp.cli.views.status import index_summary

            print_message(index_summary(status_report(workspace)))
    return 0


def _export(workspace: Workspace, file: str) -> None:
    from ctx_lsp.analysis.graph.export import descriptor, is_exported
    from ctx_lsp.analysis.graph.walk import whole_graph

    with workspace.snapshot() as snapshot:
        document = descriptor(whole_graph(snapshot))
    if file == _STANDARD_OUTPUT:
        print_json(document)
    else:
        content = json_text(document).encode()
        replace_file(Path(file), content, root=workspace.root, kind="an exported graph", is_ours=is_exported)
