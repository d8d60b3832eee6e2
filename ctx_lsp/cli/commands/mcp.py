import argparse

from ctx_lsp.cli.opening import root_of
from ctx_lsp.cli.options import add_root, require_extra

EXAMPLES = {
    "ctx-lsp mcp": "the command to give to an agent",
    "ctx-lsp mcp --root src": "for another folder than the agent's own",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    require_extra("mcp", "mcp")
    from ctx_lsp.mcp.server import serve

    return serve(root_of(arguments))
