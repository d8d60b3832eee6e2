import argparse
from pathlib import Path

from ctx_lsp.cli.opening import queried_workspace, updated_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words, whole_number
from ctx_lsp.cli.output import print_document, print_json, print_message
from ctx_lsp.model.errors import UserError

EXAMPLES = {
    "ctx-lsp related TIMEOUT_MS": "a setting's values, docs and tests",
    "ctx-lsp related src/comm/uart.cpp:2": "the same for the name on a line",
    "ctx-lsp related src/comm/uart.cpp --format mermaid": "a file's links as a diagram",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="PATH, PATH:LINE[:COLUMN], a context's id, or a name")
    parser.add_argument(
        "--depth", metavar="N", type=whole_number(0, 10), default=0, help="also follow links, up to N steps away"
    )
    parser.add_argument("--all", action="store_true", help="list every file that names it, and every setting read")
    add_revision(parser)
    add_format(parser, "text", "json", "mermaid", "dot")
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    target = joined_words([arguments.target])
    if arguments.format in ("mermaid", "dot"):
        print_document(_diagram(arguments, target))
        return 0
    with queried_workspace(arguments) as workspace:
        answer = workspace.related(target, depth=arguments.depth, all=arguments.all)
    if arguments.format == "json":
        print_json(answer)
        return 0
    from ctx_lsp.cli.views.related import related_lines
    from ctx_lsp.cli.views.terminal import print_lines

    title, *body = related_lines(answer, arguments.all)
    if body or answer["subject"]:
        print_lines([title, *body])
    if not body and answer["suggestions"]:
        print_message(f"nothing is related to {answer['name']}; did you mean {', '.join(answer['suggestions'])}?")
    elif not body:
        print_message(f"nothing is related to {answer['name']}; `ctx-lsp search` looks for its words")
    return 0


def _diagram(arguments: argparse.Namespace, target: str) -> str:
    from ctx_lsp.analysis.graph import export
    from ctx_lsp.analysis.graph.walk import neighbourhood
    from ctx_lsp.api.targets import find_target

    with updated_workspace(arguments) as workspace, workspace.snapshot() as snapshot:
        context = find_target(snapshot, target, Path.cwd()).context
        graph = neighbourhood(snapshot, context.id, arguments.depth or 1) if context else None
    if graph is None:
        raise UserError(f"nothing is named {target}, so there is nothing to draw; try `ctx-lsp search`")
    return export.mermaid(graph) if arguments.format == "mermaid" else export.dot(graph)
