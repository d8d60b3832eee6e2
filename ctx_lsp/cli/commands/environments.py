import argparse

from ctx_lsp.cli.opening import queried_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words
from ctx_lsp.cli.output import print_json, print_message

EXAMPLES = {
    "ctx-lsp environments": "the environments, profiles and boards, with their files; add two names to compare them",
    "ctx-lsp environments --format json": "the same for a program",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        metavar="NAME",
        nargs="*",
        help="with two or more, the settings that differ; with one, all its settings",
    )
    add_revision(parser)
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    with queried_workspace(arguments) as workspace:
        answer = workspace.environments(*(joined_words([name]) for name in arguments.names))
    if arguments.format == "json":
        print_json(answer)
        return 0
    from ctx_lsp.cli.views.environments import comparison_lines, listing_lines
    from ctx_lsp.cli.views.terminal import print_lines

    print_lines(comparison_lines(answer) if arguments.names else listing_lines(answer))
    if not answer["environments"]:
        print_message("no environment was found; list the files of one under [environments.NAME] in .ctx-lsp.toml")
    elif arguments.names and not answer["settings"]:
        print_message("no setting differs" if len(arguments.names) > 1 else "it has no setting")
    return 0
