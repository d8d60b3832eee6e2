import argparse

from ctx_lsp.cli.opening import queried_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words, whole_number
from ctx_lsp.cli.output import print_json, print_message
from ctx_lsp.model.errors import UserError

EXAMPLES = {
    "ctx-lsp search uart timeout": "words, or a whole question",
    "ctx-lsp search 波特率 --type doc": "in Chinese, and only in docs",
    'ctx-lsp search "baud* NOT test" --path src': "a prefix and an operator, in one folder",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help='words or a question; also "a phrase", prefix*, AND, OR, NOT, NEAR/3'
    )
    parser.add_argument(
        "--limit", metavar="N", type=whole_number(1, 10_000), default=10, help="at most N results (default: 10)"
    )
    parser.add_argument(
        "--type", action="append", default=[], help="only code, config, doc, test, log or commit; may be repeated"
    )
    parser.add_argument("--scope", help="only this package, module or named scope")
    parser.add_argument("--tag", help="only contexts with this tag, such as baudrate or timeout_ms:500")
    parser.add_argument("--path", help="only files that match this path or pattern, from the root")
    parser.add_argument("--explain", action="store_true", help="show each result's id and the parts of its score")
    add_revision(parser)
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.query or arguments.type or arguments.scope or arguments.tag or arguments.path):
        raise UserError("give a QUERY or a filter; see `ctx-lsp search --help`")
    with queried_workspace(arguments) as workspace:
        result = workspace.search(
            joined_words(arguments.query),
            limit=arguments.limit,
            types=[type for listed in arguments.type for type in listed.split(",")],
            scope=arguments.scope,
            tag=arguments.tag,
            path=arguments.path,
            explain=arguments.explain,
        )
    if arguments.format == "json":
        print_json(result)
        return 0
    from ctx_lsp.cli.views.hits import search_lines
    from ctx_lsp.cli.views.terminal import print_lines

    print_lines(search_lines(result))
    if not result["results"]:
        print_message("nothing matches; try fewer words or filters")
    return 0
