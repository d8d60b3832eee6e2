import argparse
from pathlib import Path

from ctx_lsp.cli.opening import updated_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words
from ctx_lsp.cli.output import print_json
from ctx_lsp.model.errors import UserError
from ctx_lsp.wire import history_json

EXAMPLES = {
    "ctx-lsp history connect_uart": "a function's versions, newest first",
    "ctx-lsp history config/uart_config.xml:3": "those of the key on that line",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="ID", help="a context's id; PATH, PATH:LINE or a name also serves")
    add_revision(parser)
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.history import versions
    from ctx_lsp.api.targets import find_target

    with updated_workspace(arguments) as workspace, workspace.snapshot() as snapshot:
        id = joined_words([arguments.target]).strip()
        if not id.startswith("mcp://"):  # An id may name what is gone from the work tree.
            context = find_target(snapshot, id, Path.cwd()).context
            if context is None:
                raise UserError(f"nothing is named {id}; `ctx-lsp search --explain` shows ids")
            id = context.id
        history = history_json(versions(workspace.snapshot, id, arguments.rev or "HEAD"))
    if not history["versions"]:
        raise UserError(f"no context has or had the id {id}; `ctx-lsp search --explain` shows ids")
    if arguments.format == "json":
        print_json(history)
    else:
        from ctx_lsp.cli.views.history import history_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(history_lines(history))
    return 0
