import argparse

from ctx_lsp.cli import hooks
from ctx_lsp.cli.opening import root_of
from ctx_lsp.cli.options import add_root
from ctx_lsp.cli.output import print_message

EXAMPLES = {
    "ctx-lsp hook install": "refuse a commit that brings a conflict",
    "ctx-lsp hook uninstall": "leave the hooks as they were",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=("install", "uninstall"),
        help="add a check before each commit and a refresh after checkouts and merges, or take them out",
    )
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    root = root_of(arguments)
    changed = hooks.install(root) if arguments.action == "install" else hooks.uninstall(root)
    if changed:
        done = "added to" if arguments.action == "install" else "removed from"
        print_message(f"{done} {', '.join(hook.name for hook in changed)} in {changed[0].parent}")
    else:
        print_message(f"no hook in {hooks.hooks_folder(root)} is installed for this root")
    return 0
