import argparse

from ctx_lsp.cli.opening import queried_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root
from ctx_lsp.cli.output import print_json

EXAMPLES = {
    "ctx-lsp settings": "every key, with the lines that set and read it",
    "ctx-lsp settings --unread": "leftovers in config",
    "ctx-lsp settings --unset --format json": "what a deployment must supply, for a program",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--unread", action="store_true", help="only keys that are set, and that nothing reads")
    parser.add_argument("--unset", action="store_true", help="only keys that are required, and set nowhere")
    parser.add_argument("--undocumented", action="store_true", help="only keys that are read, and described nowhere")
    add_revision(parser)
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    with queried_workspace(arguments) as workspace:
        answer = workspace.settings(unread=arguments.unread, unset=arguments.unset, undocumented=arguments.undocumented)
    if arguments.format == "json":
        print_json(answer)
    else:
        from ctx_lsp.cli.views.settings import settings_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(settings_lines(answer))
    return 0
