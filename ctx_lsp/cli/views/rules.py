"""The rules' entries of the manual, for a terminal."""

from collections.abc import Iterator, Sequence

from rich.markdown import Markdown
from rich.text import Text

from ctx_lsp.analysis.conflicts.rules.definition import RuleDefinition
from ctx_lsp.cli.views.terminal import FAINT, NAME, Terminal, line

_WIDEST = 120


def rule_lines(rules: Sequence[RuleDefinition]) -> Iterator[Text]:
    width = max(len(rule.name) for rule in rules)
    for rule in rules:
        yield line((f"{rule.name:<{width}}  ", NAME), (f"{rule.severity:<13}", FAINT), rule.summary)


def print_entry(rule: RuleDefinition) -> None:
    entry = (
        f"**{rule.name}** ({rule.severity}): {rule.summary}.\n\n{rule.manual}\n\n"
        f'To switch it off, put `{rule.name} = "off"` under `[conflicts.severity]` in `.ctx-lsp.toml`.'
    )
    terminal = Terminal()
    # The terminal's own colours suit both a light and a dark background.
    terminal.print(Markdown(entry, code_theme="ansi_dark", hyperlinks=False), width=min(terminal.width, _WIDEST))
