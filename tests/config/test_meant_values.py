"""Values that are not simply the text after their key."""

import pytest

from ctx_lsp.indexing.reading import masked_text, record_of
from ctx_lsp.indexing.tasks import Access
from tests.cli.calls import call, reported_values
from tests.config.reading import Read


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("dockerfile", "ENV depth=3\nENV depth=8"),
        ("dotenv", "# depth is not set\ndepth=8"),
        ("ini", "a {\n depth = 3\n depth = 8\n}"),
        ("toml", "depth = 3\ndepth = 8"),
        ("xml", '<a><add key="depth" value="3"/><add key="depth" value="8"/></a>'),
        ("yaml", "environment:\n- depth=3\n- depth=8"),
        ("yaml", "env:\n- {name: depth, value: 3}\n- {name: depth, value: 8}"),
    ],
)
def test_the_last_of_a_repeated_key_counts(format, text):
    assert Read(format, text).claim("depth").value == "8"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("dockerfile", "FROM a\nENV depth=3\nFROM b\nENV depth=8"),
        ("dotenv", "if [ -n x ]; then\ndepth=3\nelse\ndepth=8\nfi"),
        ("ini", "depth 3;\ndepth 8;"),
        ("properties", "depth=3\n#---\ndepth=8"),
        ("yaml", "depth: 3\n---\ndepth: 8"),
        ("yaml", "{% if a %}\ndepth: 3\n{% else %}\ndepth: 8\n{% endif %}"),
    ],
)
def test_alternatives_are_no_repetition(format, text):
    assert Read(format, text).values() == [("depth", "3"), ("depth", "8")]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("properties", "# in seconds\nwait=3\nwait=8"),
        ("yaml", "a: &a\n  wait: 8 # in seconds\nb:\n  <<: *a"),
        ("yaml", "a: &a 8 # in seconds\nwait: *a"),
    ],
)
def test_the_unit_follows_the_value(format, text):
    assert {(claim.value, claim.unit) for claim in Read(format, text).facts.claims if claim.value} == {("8", "seconds")}


def test_an_inherited_key_stands_at_its_alias_and_its_value_at_the_anchor():
    read = Read("yaml", "base: &base\n  wait: 8\npump:\n  <<: *base\n")
    inherited = read.facts.claims[-1]
    assert (inherited.qualifiers, read.at(inherited.name_span), inherited.value_span.line) == (("pump",), "*base", 2)


@pytest.mark.parametrize("comment", ["{# tuned #}", "{{/* tuned */}}", "{{- /* tuned */ -}}", "<%# tuned %>"])
@pytest.mark.parametrize(
    ("format", "text"),
    [
        *[(format, "depth = 8 HERE") for format in ("ini", "toml", "properties", "dotenv")],
        ("yaml", "HERE\ndepth: 8 HERE"),
        ("json", '{"depth": 8 HERE}'),
        ("xml", "<depth>8 HERE</depth>"),
    ],
)
def test_a_template_comment_is_no_part_of_a_value(format, text, comment):
    read = Read(format, text.replace("HERE", comment))
    assert (read.values(), read.problems) == ([("depth", "8")], [])


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("dotenv", "site=`one\ndepth=8\n`"),
        ("yaml", "site: !secret north"),
        ("yaml", "site: <%= region %>"),
        ("yaml", "site: {% if a %}north{% endif %}"),
    ],
)
def test_what_a_program_makes_of_a_text_is_no_value(format, text):
    assert Read(format, text).values() == [("site", None)]


@pytest.mark.parametrize(
    ("format", "text", "problem"),
    [
        ("yaml", "pump:\n  depth:8", "line 2: a key needs `:` and a space"),
        ("yaml", "pump:\n  site: a\n    depth:8 # deep", "line 3: a key needs `:` and a space"),
        ("yaml", "pump:\n  depth：8", "line 2: a key needs `:` and a space"),
        ("yaml", "depth:8", "line 1: a key needs `:` and a space"),
        ("yaml", "depth: *lost", "line 1: this alias has no finished anchor"),
        pytest.param("toml", f"ports = {list(range(300))}", "line 1: this value is over the limit", id="long"),
        ("toml", "depth = 3\ndepth = 8", "line 1: this key is set again"),
        ("properties", "depth=8 # deep", "line 1: Java takes the comment"),
    ],
)
def test_a_line_that_does_not_mean_what_it_seems_to_is_a_problem(format, text, problem):
    assert [each[: len(problem)] for each in Read(format, text).problems] == [problem]


def test_a_colon_in_a_yaml_text_is_no_problem():
    assert Read("yaml", "url:\n  http://a/b\nimage: a:8\nports:\n- web:80\nrun: |\n  a:8\n").problems == []


def test_a_list_is_its_live_items():
    assert Read("yaml", "codes:\n  - 1\n  # - 2\n  - a, b\n").values() == [("codes", '[1, "a, b"]')]


@pytest.mark.parametrize("count", [1500, 15_000])
def test_settings_beside_bulk_data_are_read(count):
    rows = ",\n".join(f'{{"id": {n}, "depth": 2}}' for n in range(count))
    read = Read("json", f'{{"rows": [{rows}], "pump": {{"depth": 8}}}}')
    assert (read.values(), read.problems) == ([("pump.depth", "8")], [])
    assert read.at(read.claim("depth").value_span) == "8"


@pytest.mark.parametrize(
    ("path", "text", "fallback"),
    [
        ("application-prod.yml", "size: ${SIZE:-1}", "-1"),
        ("pump.properties", "size=${SIZE:-1}", "-1"),
        ("pump.yml", "size: ${pump.size:-1}", "-1"),
        ("pump.yml", "size: ${SIZE:-1}\nhost: ${HOST:local}", "-1"),
        ("pump.yml", "size: ${SIZE:-1}\ntag: ${SHA:0:7}", "1"),
        ("compose.yml", "size: ${SIZE:-1}", "1"),
        ("logback.xml", "<size>${log.size:-1}</size>", "1"),
        ("pump.properties", "size=${env:SIZE:-1}", "1"),
        ("pump.env", "size=${SIZE:-1}", "1"),
    ],
)
def test_a_minus_after_the_colon_is_a_sign_only_for_spring(path, text, fallback):
    record, _ = record_of(*masked_text(path, text, Access.FULL), None)
    read = next(claim for claim in record.facts.claims if claim.form == "read")
    assert (read.value, text[read.value_span.column - 1 : read.value_span.end_column - 1]) == (fallback, fallback)


def test_a_renamed_file_is_read_as_its_new_name_says(project):
    project.write_file("README.md", "## `PUMP_QUEUE_DEPTH`\n\nDefault: `4`\n")
    project.write_file("application.yml", "depth: ${PUMP_QUEUE_DEPTH:-4}\n")
    assert reported_values(call(project, "check", "--format", "json")) == [["-4", "4"]]
    (project.root / "application.yml").rename(project.root / "pump.yml")
    assert reported_values(call(project, "check", "--format", "json")) == []
