import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ctx_lsp.lsp.hover_text import HoverText
from ctx_lsp.lsp.labels import place_label
from ctx_lsp.lsp.markup import Markdown, PlainText, one_line
from ctx_lsp.model.contexts import Commit, Context, Hit, Related
from ctx_lsp.model.facts import Span
from ctx_lsp.model.settings import Finding, Role, Rule, Setting, Severity, Statement
from tests.lsp.uart import links_in

HOSTILE = st.lists(
    st.sampled_from(
        [
            *"`*_[]()<>!\\&#|~ \n\r\x1b\u202ea超",
            *("``", "```", "**", "[x](command:run)", "![x](http://e.example/p)", "<img src=x>", "<!--", "&lt;", "]("),
            *("http://e.example", "www.e.example", "me@e.example", "\n\n# h", "\n[x]: file:///etc", "$(zap)"),
        ]
    ),
    min_size=1,
).map("".join)


def statement(path, line, role, meaning="", note="", type="source_code"):
    span = Span(line, 1, line, 2)
    return Statement(path, type, "ttl", span, role, meaning or None, span if meaning else None, meaning, note, "")


def hit(path, snippet, type="documentation"):
    return Hit(Context("id", type, "section", snippet, "", path, 1, 9, Span(1, 1, 1, 2), "", ""), 1, snippet, 4)


def hover(statements, findings=(), hits=(), change=None, markup=None, name="cache.ttl"):
    related = Related(name, None, None, Setting(name, tuple(statements), tuple(findings)), tuple(hits))
    return HoverText(markup or Markdown(), "file:///w", "app.py", 3).of(related, change)


def conflict(places, messages, reason):
    return Finding(Rule.DEFAULT_MISMATCH, Severity.WARNING, "cache.ttl", tuple(places), messages, reason, ())


def test_plain_text_reads_without_markup():
    code = statement("app.py", 3, Role.DEFAULT, "1814400 s = 3 weeks")
    doc = statement("README.md", 9, Role.DEFAULT, "60 s", "Defaults to **60** seconds.", "documentation")
    finding = conflict([doc, code], ("worded for the doc", "ttl is 3 weeks here, but README.md:9 says 60 s"), "one key")
    tests = [statement(f"test_{number}.py", 1, Role.TEST, "1") for number in range(5)]
    change = (code, Commit("0123456789", "2024-05-06", "Test", "Keep entries longer"))
    text = hover([code, doc, *tests], [finding], [hit("docs/cache.md", "Entries expire.")], change, PlainText())
    assert text.splitlines() == [
        "cache.ttl",
        "",
        "Conflict: ttl is 3 weeks here, but README.md:9 says 60 s",
        "Same setting: one key",
        "",
        "- default 1814400 s = 3 weeks · this line",
        "- default 60 s · README.md:9",
        "  ↳ Defaults to 60 seconds.",
        "- 5 tests · test_0.py:1, test_1.py:1, …",
        "",
        "Last changed on 2024-05-06 by Test · 0123456 Keep entries longer",
        "",
        "Related:",
        "- doc · docs/cache.md:4",
        "  ↳ Entries expire.",
        "",
        "3 more files name this",
    ]


def test_a_setting_with_hundreds_of_places_fits_a_screen_and_keeps_its_order():
    places = [
        statement(f"{role}/{number}.yaml", number + 1, role, "9" * 500, f"note {number} " * 90)
        for role in Role
        for number in range(40)
    ]
    text = hover(places, hits=[hit(f"{number}.md", "word " * 99) for number in range(20)])
    assert len(text.splitlines()) <= 24
    assert links_in(text, "/w")[:7] == [(place.path, place.span.line) for place in places[:7]]
    assert "40 tests" in text


def test_places_that_agree_share_a_row_and_an_empty_sentence_is_left_out():
    places = [statement(path, 1, Role.DEFAULT, "16", "Default: ``16``") for path in ("a.rst", "b.rst")]
    assert hover(places, markup=PlainText()).splitlines()[2:] == ["- default 16 · a.rst:1, b.rst:1"]


def test_examples_fill_the_room_that_other_places_leave():
    examples = [statement(f"{number}.md", 1, Role.EXAMPLE, "1") for number in range(9)]
    assert len(links_in(hover([statement("a.yaml", 1, Role.CONFIGURED, "2"), *examples]), "/w")) == 5


def test_places_in_this_file_leave_room_for_other_files():
    places = [statement("app.py", line, Role.DEFAULT, "1") for line in range(1, 30)]
    text = hover([*places, statement("app.yaml", 2, Role.CONFIGURED, "2")])
    assert ("app.yaml", 2) in links_in(text, "/w")[:4]


@settings(max_examples=150)
@given(HOSTILE, st.booleans())
@example("a\\", True)
@example("` [x](command:run) `", True)
def test_workspace_text_adds_no_markup(text, has_links):
    place = statement(text, 1, Role.DEFAULT, text, text)
    hits = [hit(text, text), hit(text, text, "source_code"), hit(None, text, "commit")]
    change = (place, Commit(text, text, text, text))
    markdown = hover([place], [conflict([place], (text,), text)], hits, change, Markdown(has_links), name=text)

    blocks = MarkdownIt().enable("strikethrough").parse(markdown.replace("](file:", "](x-file:"))
    inline = [token for block in blocks for token in block.children or ()]
    assert {block.tag for block in blocks} <= {"", "p", "ul", "li"}
    assert {block.type for block in blocks}.isdisjoint({"html_block"})
    allowed = {
        "text",
        "code_inline",
        "hardbreak",
        "softbreak",
        "strong_open",
        "strong_close",
        "link_open",
        "link_close",
    }
    assert {token.type for token in inline} <= allowed
    targets = [token.attrs["href"] for token in inline if token.type == "link_open"]
    assert len(targets) == 3 * has_links
    assert all(target.startswith("x-file:///w/") for target in targets)
    bare = " ".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"://|www\.|@", bare), "some editors turn these into links"
    assert not re.search("[\x1b\r\u202e]", markdown)


def test_ordinary_prose_stays_prose():
    sentence = "Set ``max_age`` (see [the guide](g.md), :ref:`cache`) to 1.5, or use_cache off. 默认为`60`秒。"
    expected = "Set `max_age` (see the guide, `cache`) to 1.5, or use_cache off. 默认为`60`秒。"
    assert Markdown().prose(sentence, 200) == expected


def test_wide_characters_count_twice():
    assert one_line("串口超时和重试", 9) == "串口超时…"


def test_a_long_path_keeps_its_module_and_its_name():
    assert place_label("billing/src/main/java/org/example/billing/cache/Store.java", 7) == (
        "billing/src/…/java/org/example/billing/cache/Store.java:7"
    )
