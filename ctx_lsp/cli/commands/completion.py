"""The script lists every command and option itself, so pressing Tab starts no Python."""

import argparse
import sys

EXAMPLES = {
    "ctx-lsp completion bash > ~/.local/share/bash-completion/completions/ctx-lsp": "for bash",
    "ctx-lsp completion zsh > ~/.zfunc/_ctx-lsp": "for zsh, in a folder of $fpath",
    "ctx-lsp completion fish > ~/.config/fish/completions/ctx-lsp.fish": "for fish",
    "ctx-lsp completion powershell | Out-String | Invoke-Expression": "for PowerShell, as a line of $PROFILE",
}
_SHELLS = ("bash", "zsh", "fish", "powershell")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", metavar="SHELL", type=str.lower, choices=_SHELLS, help="one of %(choices)s")


def run(arguments: argparse.Namespace) -> int:
    import shtab

    from ctx_lsp.cli.main import build_parser

    parser = build_parser()
    completers = {"DIR": shtab.DIRECTORY} | dict.fromkeys(("FILE", "PATH", "TARGET", "ID"), shtab.FILE)
    (commands,) = [action.choices for action in parser._actions if isinstance(action.choices, dict)]
    for command in commands.values():
        for action in command._actions:
            if completer := completers.get(action.metavar or action.dest.upper()):
                action.complete = completer
    # As bytes, since a shell on Windows also needs its lines to end in LF alone.
    sys.stdout.buffer.write(f"{shtab.complete(parser, arguments.shell)}\n".encode())
    return 0
