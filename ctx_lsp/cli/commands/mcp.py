import argparse

from ctx_lsp.cli.opening import root_of
from ctx_lsp.cli.options import add_root, require_extra


def configure(parser: argparse.ArgumentParser) -> None:
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    require_extra("mcp", "mcp")
    from ctx_lsp.mcp.server import serve

    return serve(root_of(arguments))
