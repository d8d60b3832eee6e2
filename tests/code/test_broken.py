import itertools
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctx_lsp.extract.code import parsing
from ctx_lsp.extract.code.source import read_source
from ctx_lsp.extract.dispatch import extract


def names(language, text):
    return [region.qualified_name for region in extract(language, text).regions[1:]]


HALF_TYPED = [
    ("python", "class A:\n    def one(self):\n        send(\n    def two(self): ...\n", "A A.one A.two"),
    ("python", "def one(\n    return 1\n\ndef two(): ...\n", "one two"),
    ("python", 'def one():\n    x = [1,  # :-]\n\ndef two(): return ")"\n', "one two"),
    ("c", "int one(void) {\n  wait(1);\n\nint two(void) {\n}\nint count;\n", "one two count"),
    ("java", "class A {\n  void one() {\n    if (\n      go();\n    }\n  }\n  void two() {}\n}\n", "A A.one A.two"),
    ("java", "class A {\n  void one() {\n    go();\n  void two() {\n  }\n}\n", "A A.one A.two"),
    ("typescript", "function one() {\n  send(a, [\n}\nfunction two() {}\n", "one two"),
    ("rust", "impl<'a> A<'a> {\n    fn one() {\n        send(\n    }\n    fn two() {}\n}\n", "A.one A.two"),
    ("go", "package p\nfunc one() {\n\tsend(\n}\nfunc two() {}\n", "p one two"),
]


@pytest.mark.parametrize(("language", "text", "expected"), HALF_TYPED)
def test_a_half_typed_line_costs_no_other_definition(language, text, expected):
    assert names(language, text) == expected.split()


def test_a_value_that_is_still_being_typed_is_not_claimed():
    facts = extract("python", "RETRIES = 3\nCODES = [500, 502  # 重试\nLIMIT = 9\n")
    assert [(claim.name, claim.value) for claim in facts.claims] == [("RETRIES", "3"), ("LIMIT", "9")]


PIECES = [
    "def f",
    "class A",
    "int x",
    "fn g",
    "(",
    ")",
    "{",
    "}",
    "[",
    ":",
    ";",
    "\n",
    "  ",
    "=1",
    '"',
    "#",
    "/*",
    "时",
]


@given(
    st.sampled_from(["python", "cpp", "java", "go", "javascript", "rust", "shell"]), st.lists(st.sampled_from(PIECES))
)
def test_any_text_gives_regions_at_their_names(language, pieces):
    text = "".join(pieces)
    lines = text.split("\n")
    for region in read_source(language, text).regions:
        assert 1 <= region.line <= region.name_line <= region.end_line <= len(lines)
        assert lines[region.name_line - 1][region.name_column - 1 :].startswith(region.name.split()[0])


@pytest.mark.parametrize("indent", [lambda level: " " * level, lambda level: "\t" * (level // 8) + " " * (level % 8)])
def test_indentation_that_would_crash_the_grammar_ends_the_reading(indent):
    facts = extract("python", "def top(): ...\n" + "".join(f"{indent(level)}if x:\n" for level in range(600)))
    assert facts.regions[1].name == "top"
    assert facts.problems == ("line 203: more than 200 levels of indentation; the rest was read as plain text",)


def test_a_long_run_of_comments_is_passed_over():
    facts = extract("python", "def one():\n    pass\n" + "# old\n" * 20_000 + "def two(): ...\n")
    assert [(region.name, region.name_line) for region in facts.regions[1:]] == [("one", 1), ("two", 20_003)]
    assert not facts.problems


def test_a_flood_of_open_brackets_leaves_plain_text():
    (problem,) = extract("python", "(" * 40_000).problems
    assert problem == "more than 1,000 brackets are not closed; the file was read as plain text"


def test_a_parse_that_takes_too_long_leaves_plain_text(monkeypatch):
    monkeypatch.setattr(parsing, "PARSE_SECONDS", 0)
    monkeypatch.setattr(parsing, "PARSE_SECONDS_PER_MEGABYTE", 0)
    facts = extract("c", "int count;\n" * 100)
    assert [region.kind for region in facts.regions] == ["file", "chunk"]
    assert "parsing took more than" in facts.problems[0]
    monkeypatch.undo()
    assert names("c", "int count;\n") == ["count"]


def tick_at_each_look(monkeypatch, seconds):
    clock = itertools.count(step=seconds).__next__
    monkeypatch.setattr(parsing, "time", SimpleNamespace(thread_time=clock, monotonic=clock))


def test_the_limit_also_stops_a_small_file_in_the_middle(monkeypatch):
    """The grammar's recovery from these errors would take minutes."""
    tick_at_each_look(monkeypatch, 0.2)
    assert "parsing took more than the limit of 1.0 s" in extract("python", ":-\t" * 8000).problems[0]


def test_the_limit_also_stops_the_query(monkeypatch):
    """These parse at once, and the query's time grows with their square. The few reads stay within the limit."""
    text = "]a b" + "*" * 12_000
    monkeypatch.setattr(parsing, "_READ_SIZE", len(text))
    tick_at_each_look(monkeypatch, 0.05)
    assert "parsing took more than the limit" in extract("csharp", text).problems[0]


def test_wide_characters_and_long_names_are_read_across_reads():
    written = [f"{'时' * (number % 120 + 1)}_{number}" for number in range(200)]
    assert names("python", "".join(f"def {name}(): ...\n" for name in written)) == written
