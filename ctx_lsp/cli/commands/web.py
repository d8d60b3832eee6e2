import argparse

from ctx_lsp.cli.opening import root_of
from ctx_lsp.cli.options import add_root, require_extra, whole_number

EXAMPLES = {
    "ctx-lsp web": "print the page's address, and serve it",
    "ctx-lsp web --port 0": "on any free port",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", metavar="N", type=whole_number(0, 65535), default=8765, help="0 takes a free one (default: 8765)"
    )
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    require_extra("web", "starlette", "uvicorn")
    from ctx_lsp.web.main import serve

    return serve(root_of(arguments), arguments.port)
