import argparse

from ctx_lsp.cli.opening import queried_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words, whole_number
from ctx_lsp.cli.output import print_document, print_json, print_message

EXAMPLES = {
    'ctx-lsp pack "how is the timeout configured?"': "passages to paste into a prompt",
    "ctx-lsp pack baud rate --budget 500 --format json": "a smaller pack, for a program",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help="a question or words, in English or Chinese")
    parser.add_argument(
        "--budget", metavar="N", type=whole_number(1, 1_000_000), default=2000, help="at most N tokens (default: 2000)"
    )
    add_revision(parser)
    add_format(parser, "markdown", "json")
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    with queried_workspace(arguments) as workspace:
        pack = workspace.pack(joined_words(arguments.question), budget=arguments.budget)
    markdown = pack.pop("markdown")
    if arguments.format == "json":
        print_json(pack)
    elif pack["passages"]:
        print_document(markdown)
    else:
        print_message("no passage fits; raise --budget" if pack["truncated"] else "nothing matches; try other words")
    return 0
