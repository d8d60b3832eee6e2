import argparse

EXAMPLES = {
    "ctx-lsp serve": "the command to give to an editor",
    "ctx-lsp serve --stdio": "the same, as some editors call it",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="accepted for editors that pass it; it is the default")
    parser.add_argument("--root", metavar="DIR", help="accepted and ignored: the editor names the workspace")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # The protocol recommends that clients pass it.


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.lsp.main import serve

    return serve()
