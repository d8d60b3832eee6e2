"""Rows whose cells don't match their table's header."""

import pytest

from ctx_lsp.extract.dispatch import extract


def defaults(format, text):
    facts = extract(format, text)
    return {claim.name: claim.value for claim in facts.claims if claim.value}, [each[:6] for each in facts.problems]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Key | Default | Description", "`queue_depth` | 8 | for push|pull"),
        ("Key | Default | Description", "`queue_depth` | 8 | for push | pull | both"),
        ("Key | Description | Default", "`queue_depth` | for push | pull only | 8"),
        ("Key | Type | Default | Description", "`queue_depth` | int|null | 8 | how deep"),
        ("Key | Default", "`queue_depth` | 8 | a remark"),
        ("Key | Description", "`queue_depth` | For push | pull. Defaults to 8."),
    ],
)
def test_a_bar_in_a_cell(header, row):
    assert defaults("markdown", f"| {header} |\n|---|---|\n| {row} |\n") == ({"queue_depth": "8"}, [])


def test_a_row_with_two_readings_is_named():
    text = "| Key | Choices | Default |\n|---|---|---|\n| `queue_depth` | 4 | 16 | 8 |\n"
    assert defaults("markdown", text) == ({}, ["line 3"])


def grid(*rows):
    rule = "+" + "-" * 22 + "+" + "-" * 22 + "+" + "-" * 22 + "+\n"
    lines = ["".join(f"| {cell:21}" for cell in row) + "|\n" for row in rows]
    return rule + lines[0] + rule.replace("-", "=") + "".join(lines[1:]) + rule


def test_the_later_lines_of_a_grid_cell():
    text = grid(
        ("Key", "Type", "Description"), ("``drain_wait``", "int", "How long. Defaults"), ("", "", "to 5 minutes.")
    )
    assert defaults("rst", text) == ({"drain_wait": "5 minutes"}, [])


def test_a_later_line_that_cannot_be_read_is_named():
    text = grid(("Key", "Description", "Type"), ("``drain_wait``", "How long.", "int"), ("", "Default: 5", ""))
    assert defaults("rst", text) == ({}, ["line 5"])
