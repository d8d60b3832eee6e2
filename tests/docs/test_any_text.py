import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.prose.defaults import stated_defaults
from ctx_lsp.text.positions import LineIndex

FORMATS = ["markdown", "rst", "man", "docbook", "asciidoc"]
PIECES = [
    *"\n\n\n \t`*_|\\:.,()[]<>\"'-=#+;",
    *["\n\n", "    ", "``", "```", "**", "::", "# ", "- ", "== ", "-----", "=== ===", "+--+", "|-|-|", "|===", "<!--"],
    *[
        ".. setting:: ",
        ".. list-table::",
        "* - ",
        ".TP\n",
        ".SH ",
        ".Sh ",
        ".It ",
        ".B ",
        ".RS\n",
        ".IP ",
        "\\fB",
        "\\-",
    ],
    *[
        "<term>",
        "</term>",
        "<para>",
        "<listitem>",
        "<title>",
        "</title>",
        "<table>",
        "<tr>",
        "<td>",
        "</table>",
        "&amp;",
    ],
    *[
        "Default",
        "Default: ",
        "defaults to ",
        " by default",
        "(default)",
        "默认为",
        "otherwise ",
        " is ",
        "minimum is ",
    ],
    *["max_size", "`a_b`", "--port", "Name", "Env: ", "5", "true", " seconds", "秒", "😀", "\f", "\u2028"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=150)
@given(text=TEXTS)
def test_every_fact_lies_inside_the_text(format, text):
    facts, lines = extract(format, text), LineIndex(text)
    assert not [problem for problem in facts.problems if "reader failed" in problem]
    for region in facts.regions:
        assert 1 <= region.line <= region.name_line <= region.end_line <= len(lines.lines)
    for claim in facts.claims:
        assert (claim.value is None) == (claim.value_span is None)
        for span in filter(None, (claim.name_span, claim.value_span)):
            assert 0 <= lines.offset(*span[:2]) < lines.offset(*span[2:]) <= len(text)
    assert all(reference.target in lines.lines[reference.line - 1] for reference in facts.references if format != "man")


@settings(max_examples=150)
@given(text=TEXTS, value=st.sampled_from(["17", "-3", "0.25", "30s"]))
def test_a_labelled_value_is_found_at_its_place(text, value):
    text = f"Default: {value}.\n\n{text}"
    found = stated_defaults(text)[0]
    assert (found.value, text[found.start : found.end]) == (value, value)
