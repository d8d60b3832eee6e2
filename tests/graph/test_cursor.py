import pytest

from ctx_lsp.analysis.graph.cursor import word_at


@pytest.mark.parametrize("line", ["a=$(date)", "a=${b}", "a=$((b + 1))", "a=$?"])
def test_a_dollar_alone_is_no_name(line):
    assert word_at([line], 1, 3, "shell") is None


def test_a_dollar_is_no_part_of_a_shell_variable():
    assert word_at(["a=$dock"], 1, 3, "shell").text == "dock"
