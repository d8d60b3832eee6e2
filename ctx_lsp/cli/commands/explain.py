import argparse

from ctx_lsp.model.settings import Rule

EXAMPLES = {
    "ctx-lsp explain": "list the rules",
    "ctx-lsp explain hardcoded-value": "the rule that a warning names in brackets",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rule", nargs="?", metavar="RULE", type=_rule_name, choices=list(map(str, Rule)), help="one of %(choices)s"
    )


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.conflicts.rules.listing import RULES
    from ctx_lsp.cli.views.rules import print_entry, rule_lines
    from ctx_lsp.cli.views.terminal import print_lines

    if arguments.rule:
        print_entry(next(rule for rule in RULES if rule.name == arguments.rule))
    else:
        print_lines(rule_lines(RULES))
    return 0


def _rule_name(typed: str) -> str:
    """It may be pasted from a warning, with its brackets."""
    return typed.strip().strip("[]").lower().replace("_", "-")
