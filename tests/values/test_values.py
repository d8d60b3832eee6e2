import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import explain
from ctx_lsp.text.values.expressions import evaluate_expression, sole_constant
from ctx_lsp.text.values.kinds import Text
from ctx_lsp.text.values.literals import read_literal
from ctx_lsp.text.values.rewrite import rewrite


@pytest.mark.parametrize(
    ("written", "meaning"),
    [
        ("5 * 60 * 1000L", "300000"),
        ("(float) 60.0", "60"),
        (".5f", "0.5"),
        ("0x1FU", "31"),
        ("0644", "420"),
        ("5_000u64", "5000"),
        ("1'000'000", "1000000"),
        ("1 << 20", "1048576"),
        ("1e-3", "0.001"),
        ("TimeUnit.SECONDS.toMillis(30)", "30000 ms = 30 s"),
        ("time.Hour * 24 * 21", "504 h = 3 weeks"),
        ("time.Duration(90) * time.Second", "90 s"),
        ("timedelta(minutes=1, seconds=30)", "90 s"),
        ("Duration.ofMinutes(2).toMillis()", "120000 ms = 2 min"),
        ("Duration::from_secs(60)", "60 s = 1 min"),
        ("TimeSpan.FromHours(1)", "1 h"),
        ("250ms", "250 ms"),
        ('std::string("base")', '"base"'),
        ('"a".to_string()', '"a"'),
        ('"http://host/#top"', '"http://host/#top"'),
        ('[]string{"a", "b"}', '["a", "b"]'),
        ("new int[] {1, 2}", "[1, 2]"),
        ("Arrays.asList(1, 2)", "[1, 2]"),
        ("Some(true)", "true"),
        ("Level::Warn", "Level.Warn"),
        ("nullptr", "not set"),
    ],
)
def test_expressions(written, meaning):
    assert explain(evaluate_expression(written)) == meaning


@pytest.mark.parametrize(
    "written", ["9**9**9**9", "1 << 99999999", "1 / 0", "cpu_count()", "limit", "__import__('os')", "(" * 900, "1e999"]
)
def test_what_cannot_be_known_is_none(written):
    assert evaluate_expression(written) is None


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("1 MiB", "1048576", True),
        ("10MB", "10000000 bytes", True),
        ("60 秒", "1m", True),
        ("1h30m", "PT90M", True),
        ("1 hour 30 minutes", "5400s", True),
        ("00:00:30", "30s", True),
        ('"12"', "12.0", True),
        ("100,000", "100_000", True),
        ("−1", "-1", True),
        ("关闭", "NO", True),
        ("Enabled", "1", True),
        ("zero", "1", False),
        ("[b, a]", "a,b", True),
        ("[a, b]", "[a]", False),
        ("localhost:80", "127.0.0.1:80", True),
        ("30s", "31s", False),
        ("auto", "4", None),
        ("${other}", "4", None),
        ("app.log", "~/logs/app.log", None),
    ],
)
def test_agreement(first, second, verdict):
    assert agree(read_literal(first), read_literal(second)) is verdict
    assert agree(read_literal(second), read_literal(first)) is verdict


def test_only_a_passed_on_constant_is_the_site_of_a_value():
    assert [sole_constant(text) for text in ("(int) A::B", "str(B)", "B * 2")] == ["A.B", "B", None]


@pytest.mark.parametrize(
    ("written", "target", "expected"),
    [
        ("30 * 1000L", "45000", "45 * 1000L"),
        ("SECONDS.toMillis(30)", "1m", "SECONDS.toMillis(60)"),
        ("SECONDS.toMillis(30)", "1500ms", None),
        ("0x10", "255", "0xFF"),
        ("5_000", "20000", "20_000"),
        ("True", "off", "False"),
        ("'fast'", "safe", "'safe'"),
        ("'fast'", "it's", r"'it\'s'"),
        ("Level.INFO", "warn", "Level.WARN"),
        ("[1, 2]", "[1, 2, 3]", "[1, 2, 3]"),
    ],
)
def test_rewriting_code_keeps_its_style(written, target, expected):
    assert rewrite(written, read_literal(target), evaluate_expression, "python") == expected


@pytest.mark.parametrize(("written", "target", "expected"), [("60 秒", "30000ms", "30 秒"), ("关闭", "true", "开启")])
def test_rewriting_prose_keeps_its_style(written, target, expected):
    assert rewrite(written, read_literal(target), read_literal) == expected


PIECES = [*"0123456789()[]{}*+-/.,'\" _", "<<", "**", "ms", "0x", "e9", "秒", "time.Hour", "A.B", "true", "L", "²", "٣"]
VALUES = st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=12)


@given(VALUES, VALUES)
def test_any_two_texts_compare_alike_in_either_order(first, second):
    for evaluate in (read_literal, evaluate_expression):
        a, b = evaluate(first), evaluate(second)
        assert agree(a, b) is agree(b, a)
        if a and b:
            assert explain(a)
            rewritten = rewrite(first, b, evaluate)
            assert rewritten is None or agree(evaluate(rewritten), b)


@pytest.mark.parametrize(
    ("first", "second", "verdict"), [("x 'a,b'", "y 'c,d'", False), ("a,b", "b,a", True), ("a,b", "a,c", False)]
)
def test_only_a_comma_outside_quotes_makes_a_text_a_list(first, second, verdict):
    assert agree(Text(first), Text(second)) is verdict
