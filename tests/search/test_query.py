import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctx_lsp.analysis.search.query import Combined, Near, Not, Wording, parse_query
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.limits import MAX_QUERY_LENGTH
from ctx_lsp.text.tokens import searchable, words

A, B, C = Wording("a"), Wording("b"), Wording("c")


@pytest.mark.parametrize(
    ("query", "conditions"),
    [
        ("a b (c)", []),
        ("a and b or not c", []),
        ("a AND", []),
        ('a "b', []),
        ("a AND b OR c", [Combined("OR", (Combined("AND", (A, B)), C))]),
        ("a AND (b OR c)", [Combined("AND", (A, Combined("OR", (B, C))))]),
        ("a NOT b", [Not(B)]),
        ("a NOT (b c)", [Not(Combined("AND", (B, C)))]),
        ("a NEAR/3 b", [Near((A, B), 3)]),
        ("NEAR(a b, 3)", [Near((A, B), 3)]),
        ("a NEAR b", [Near((A, B), 10)]),
        ("“a b”", [Wording("a b", is_phrase=True)]),
    ],
)
def test_conditions(query, conditions):
    assert list(parse_query(query).conditions) == conditions


def test_filters_are_not_words():
    query = parse_query('type:docs a path:"my docs/" scope::b')
    assert query.filters == (("type", "docs"), ("path", "my docs/"))
    assert query.texts == (A, Wording("scope::b"))


def test_an_operator_alone_is_a_word():
    assert parse_query("AND").texts == (Wording("AND"),)


def test_a_query_is_read_up_to_the_limit_and_refused_past_it():
    longest = "a" + " " * (MAX_QUERY_LENGTH - 2) + "b"
    assert parse_query(longest).texts == (A, B)
    with pytest.raises(UserError, match="limit of 2,000"):
        parse_query(longest + "c")


def test_deep_nesting_parses():
    assert parse_query("NOT (" * 400).texts != (A,)
    assert parse_query("(" * 1500 + "a").texts == (A,)


SYNTAX = [
    "a",
    "b*",
    "超时",
    "AND",
    "OR",
    "NOT",
    "NEAR",
    "NEAR/2",
    "NEAR(",
    ",",
    "3",
    "(",
    ")",
    '"',
    " ",
    " ",
    "tag:x",
    "-",
]


@given(st.one_of(st.text(), st.lists(st.sampled_from(SYNTAX), max_size=30).map("".join)))
def test_every_text_of_any_query_has_words(query):
    assert all(words(text.written) for text in parse_query(query).texts)


@given(st.lists(st.text("abcxyz", min_size=1), min_size=1))
def test_plain_words_are_kept_in_order(plain):
    query = parse_query(" ".join(plain))
    assert [text.written for text in query.texts] == plain
    assert not query.conditions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPHeader max_URLs I2C utf8Name", "parse http header max urls i2c utf8 name"),
        ("ÉTÉ cafe\u0301 Straße ＵＡＲＴ", "ete cafe strasse uart"),
        ("串口超时ms", "串口 口超 超时 时 ms"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@given(st.text())
def test_searchable_text_keeps_its_lines(text):
    assert searchable(text).count("\n") == text.count("\n")
