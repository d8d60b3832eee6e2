import argparse
from pathlib import Path

from ctx_lsp.cli.options import add_root


def configure(parser: argparse.ArgumentParser) -> None:
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.workspace import Workspace, find_root

    with Workspace(Path(arguments.root).resolve() if arguments.root else find_root(Path.cwd())) as workspace:
        workspace.refresh()
    return 0
