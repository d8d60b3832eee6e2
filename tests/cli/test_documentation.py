import argparse
import re

import pytest

from ctx_lsp.cli.main import COMMANDS, build_parser
from tests.support import REPOSITORY

MANUAL = (REPOSITORY / "docs/commands.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", MANUAL, re.MULTILINE))
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def options_of(command):
    (commands,) = [action for action in build_parser()._actions if isinstance(action.choices, dict)]
    return [action for action in commands.choices[command]._actions if action.help != argparse.SUPPRESS]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_has_every_command_with_its_flags_and_choices(command):
    section = SECTIONS[command]
    for action in options_of(command):
        assert action.help
        choices = () if action.metavar == "RULE" else action.choices or ()  # docs/rules.md has those.
        for word in (*action.option_strings, *choices):
            assert word in ("-h", "--help", "--root") or word in section, f"{command} {word} is undocumented"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_lists_no_flag_that_is_gone(command):
    real = {flag for action in options_of(command) for flag in action.option_strings}
    first_cells = re.findall(r"^\| ([^|]*)\|", SECTIONS[command], re.MULTILINE)
    assert set(FLAG.findall(" ".join(first_cells))) <= real
