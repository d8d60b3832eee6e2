"""The options that several commands share."""

import argparse
from collections.abc import Callable, Sequence
from importlib.util import find_spec

from ctx_lsp.model.errors import UserError


def add_root(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--root", metavar="DIR", help="the workspace (default: the enclosing git work tree, else this folder)"
    )


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    """The first format is the default."""
    choices = formats or ("text", "json")
    parser.add_argument(
        "--format", type=str.lower, choices=choices, default=choices[0], help="the output (default: %(default)s)"
    )


def add_revision(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rev", metavar="REV", help="answer for this git revision, without a checkout")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if least <= (number := int(text)) <= most:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected a whole number from {least} to {most}, not {text!r}")

    return parse


def joined_words(words: Sequence[str]) -> str:
    """Bytes that the locale could not decode become `?`."""
    return " ".join(words).encode(errors="replace").decode()


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise UserError(
            f"this command needs the extra ctx-lsp[{extra}]; install ctx-lsp again with it, "
            f'as `uv tool install ".[{extra}]"` or `pip install ".[{extra}]"` does in a clone'
        )
