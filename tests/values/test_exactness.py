"""Numbers, strings and lists mean what their format says, and are rewritten without loss."""

from functools import partial

import pytest

from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import show
from ctx_lsp.text.values.expressions import evaluate_expression
from ctx_lsp.text.values.literals import read_literal
from ctx_lsp.text.values.rewrite import rewrite

CODE = ("python", "c", "java", "go", "rust", "csharp", "javascript")


def evaluator(format):
    return partial(evaluate_expression, language=format) if format in CODE else partial(read_literal, format=format)


def value(place):
    """Of `format written`; `doc` stands for prose."""
    format, written = split(place)
    return evaluator(format)(written)


def split(place):
    format, _, written = place.partition(" ")
    return "" if format == "doc" else format, written


@pytest.mark.parametrize(
    ("place", "shown"),
    [
        ("yaml 18446744073709551615", "18446744073709551615"),
        ("python (1 << 63) - 1", "9223372036854775807"),
        ("python 0.1 + 0.2", "0.3"),
        ("c 3.14159265358979323846", "3.14159265358979323846"),
        ("c 1e-09", "0.000000001"),
        ("c 7 / 2", "3"),
        ("c 7 / 2.0", "3.5"),
        ("python 7 / 2", "3.5"),
        ("go 0_750", "488"),
        ("rust 0750", "750"),
        ("csharp 0750", "750"),
        ("yaml 0750", "488"),
        ("yaml -010", "-8"),
        ("yaml '0750'", "0750"),
        ("toml 0o750", "488"),
        ("yaml 250m", "250m"),
        ("yaml 'it''s'", '"it\'s"'),
        ('json "caf\\u00e9 \\ud83d\\ude00"', '"café 😀"'),
        ("toml [[1, 2], ['a,b', '(c)']]", '[[1, 2], ["a,b", "(c)"]]'),
        ("toml [\n  1, # one, or so\n  2,\n]", "[1, 2]"),
    ],
)
def test_meaning(place, shown):
    assert show(value(place)) == shown


@pytest.mark.parametrize("place", ["json [{'a': 1}]", "toml [{a = 1}]", "doc [f(1)]", "doc " + "[" * 400 + "]" * 400])
def test_a_list_of_other_things_has_no_value(place):
    assert value(place) is None


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("yaml 7000000000000000001", "python 7000000000000000002", False),
        ("yaml 0.995", "python 0.999", False),
        ("doc 0.333", "python 1 / 3", None),
        ("doc 3.14", "python 3.14159", None),
        ("yaml 0077", "c 0077", True),
        ("yaml 010", "python 10", False),
        ("dotenv 077", "python 0o77", True),
        ("dotenv 077", "python 77", True),
        ("dotenv 077", "python 0o22", False),
        ("yaml 250m", "python 0.25", True),
        ("yaml 32m", "java 32 * 1024 * 1024", True),
        ("yaml 32m", "java 48 * 1024 * 1024", False),
        ("yaml 2m", "python 120", True),
        ("yaml 2m", "python 300", False),
        ("yaml 2m", "yaml 90s", False),
        ("yaml 1024m", "yaml 1g", True),
        ("yaml 512m", "yaml 1g", False),
        ("doc 8g", "c 0.244f", None),
        ("doc 4k", "c 3840", None),
        ("doc 16k", "doc 16 kHz", True),
        ("doc 10k", "c 5000", False),
        ("toml [[1, 2], [5, 6]]", "python [(1, 2), (5, 6)]", True),
        ("toml [[1, 2], [5, 6]]", "python [[1, 2], [6, 5]]", False),
        ("toml [[1, 2]]", "python [1, 2]", None),
    ],
)
def test_agreement(first, second, verdict):
    assert agree(value(first), value(second)) is verdict
    assert agree(value(second), value(first)) is verdict


@pytest.mark.parametrize(
    ("place", "target", "expected"),
    [
        ("yaml 5", "python 2**64 - 1", "18446744073709551615"),
        ("yaml 0.5", "python 1e-12", "0.000000000001"),
        ("yaml 0.5", "python 1 / 3", None),
        ("c 1e-3", "yaml 0.02", "0.02"),
        ("c 30", "yaml 1.5", None),
        ("c 30u", "yaml -2", None),
        ("java 30", "yaml 5000000000", None),
        ("java 30L", "yaml 5000000000", "5000000000L"),
        ("javascript 30", "yaml 9007199254740993", None),
        ("c 0x0010", "yaml 255", "0x00FF"),
        ("c 0644", "yaml 0600", "0600"),
        ("python 0o644", "yaml 0600", "0o600"),
        ("yaml 0644", "python 0o600", "0600"),
        ("dotenv 022", "python 0o77", "077"),
        ("dotenv 022", "python 63", None),
        ('python "10001"', "yaml '00704'", '"00704"'),
        ("yaml 10001", 'python "00704"', '"00704"'),
        ("python 10001", "yaml '00704'", None),
        ("yaml 3.9", 'python "3.10"', '"3.10"'),
        ("dotenv 3.9", 'python "3.10"', "3.10"),
        ("yaml 5m", "python 600", "10m"),
        ("yaml 500m", "python 0.25", "250m"),
        ("yaml 64m", "java 128 << 20", "128m"),
        ("yaml 512m", "yaml 1g", "1024m"),
        ("yaml 30s", "python 60000", "60s"),
        ("python 30000", "yaml 60s", "60000"),
        ("python 300", "yaml 10s", None),
        ("doc 10MB", "doc 20000000 bytes", "20MB"),
        ("doc 1 hour", "doc 7200 s", "2 hours"),
        ("doc 默认30", "doc 45", None),
        ("yaml a.example", 'python "*.example"', '"*.example"'),
        ("yaml a", 'python "2031-01-02"', '"2031-01-02"'),
        ("yaml a", 'python "b #c"', '"b #c"'),
        ("yaml 'a'", 'python "it\'s"', "'it''s'"),
        ("toml 'a'", 'python "it\'s"', '"it\'s"'),
        ('json "a"', "python 'say \"x\"'", '"say \\"x\\""'),
        ("dotenv a", 'python "b c "', '"b c "'),
        ("properties a", 'python "né"', "n\\u00e9"),
        ("c 'a'", "yaml bc", None),
        ("python r'a'", 'yaml "it\'s"', None),
        ("toml [[1, 2], [3, 4]]", "python [[1, 2], [3, 9]]", "[[1, 2], [3, 9]]"),
        ("python [(1, 2)]", "toml [[1, 3], [4, 5]]", "[(1, 3), (4, 5)]"),
        ("python ('a', 'b')", "toml ['c']", "('c',)"),
        ('go []string{"a"}', "dotenv b,c", '[]string{"b", "c"}'),
        ('java List.of("a")', "yaml [b, c]", 'List.of("b", "c")'),
        ("yaml [a, b]", "python ['*', 'c']", '["*", c]'),
    ],
)
def test_rewriting(place, target, expected):
    format, written = split(place)
    assert rewrite(written, value(target), evaluator(format), format) == expected
