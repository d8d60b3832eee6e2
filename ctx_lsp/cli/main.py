"""Parses the call, runs one command, and turns every failure into one line and an exit status."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NoReturn

from ctx_lsp.cli.output import print_message
from ctx_lsp.model.errors import UserError
from ctx_lsp.version import __version__

COMMANDS = {
    "serve": "run the language server on standard input and output",
    "check": "report values that contradict each other in code, config and docs",
    "explain": "print what a rule of check reports, and when it stays silent",
    "related": "show the config, docs, tests, failures and commits around a file, place or name",
    "setting": "show a setting's value in each environment, profile or board, and the line that wins",
    "settings": "list the project's keys, or those that nothing reads, sets or documents",
    "environments": "list the environments, profiles and boards, or the settings that differ between them",
    "search": "find code, config, docs, build failures and commits",
    "pack": "print the passages that answer a question, within a budget of tokens",
    "history": "list the versions of a context",
    "index": "bring the index up to date",
    "status": "show where the index is, what it holds and what it could not read",
    "eval": "score the ranking on judged queries",
    "tune": "search for ranking settings that suit judged queries",
    "hook": "install or uninstall the git hooks",
    "mcp": "run the server for coding agents on standard input and output",
    "web": "serve a page for search and settings on this machine",
    "completion": "print a script that completes commands and options in a shell",
}
EXAMPLES = {
    "ctx-lsp check": "values that contradict each other",
    "ctx-lsp related TIMEOUT_MS": "what hover shows for a name",
    "ctx-lsp search uart timeout": "find code, config and docs by words",
    "ctx-lsp check --help": "a command's options and examples",
}
FAILURE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
DEBUG_VARIABLE = "CTX_LSP_DEBUG"


class _Parser(argparse.ArgumentParser):
    examples: Mapping[str, str] = {}
    """Each call with what it does."""

    def format_help(self) -> str:
        """The examples are not wrapped, so that each can be pasted."""
        listed = "".join(f"  # {purpose}\n  {call}\n" for call, purpose in self.examples.items())
        return f"{super().format_help()}\nexamples:\n{listed}"

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see `{self.prog} --help`")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """A command refuses its own unknown options, so that the message points to its own help."""
        arguments, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return arguments, unknown


def build_parser(wanted: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """Only the modules of the `wanted` commands are imported, which keeps the start fast."""
    parser = _Parser(
        prog="ctx-lsp",
        description="The config, docs, tests, CI logs and commits around your code.",
        epilog="Exit status: 0 success, 1 a check or threshold failed, 2 a wrong call or a failure.",
        allow_abbrev=False,
    )
    parser.examples = EXAMPLES
    parser.add_argument("--version", action="version", version=f"ctx-lsp {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        subparser = subparsers.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if name in wanted:
            command = importlib.import_module(f"ctx_lsp.cli.commands.{name}")
            command.configure(subparser)
            subparser.examples = command.EXAMPLES
            subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Claims and rows are many and hold no cycles.
    gc.set_threshold(50_000, 100, 100)
    atexit.register(gc.freeze)  # The last collection would take a tenth of a large check's time.
    try:
        arguments = build_parser(words[:1]).parse_args(words)
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except Exception as error:  # Python's own status for a traceback is 1, which here means "conflicts found".
        if os.environ.get(DEBUG_VARIABLE):
            raise
        print_message(f"error: {_describe(error)}")
        return FAILURE
    return status


def _run(arguments: argparse.Namespace) -> int:
    run: Callable[[argparse.Namespace], int] = arguments.run
    try:
        return run(arguments)
    except UserError as error:
        from ctx_lsp.store.connection import DamagedIndex

        if not isinstance(error, DamagedIndex):
            raise
    return run(arguments)  # The damaged index is gone, and this builds a new one.


def _describe(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'cannot go on'}: {error.strerror}; correct that and run the command again"
    return f"unexpected {type(error).__name__}: {error}; set {DEBUG_VARIABLE}=1 for a traceback, and report it"


def _discard_output() -> None:
    """Python flushes standard output again at exit, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
