"""The page against WCAG 2.2 AA, as far as a program can tell: axe-core's rules, and text at twice its size."""

import pytest
from playwright.sync_api import expect

from tests.support import REPOSITORY
from tests.ui.processes import PAGE_TOKEN

pytestmark = pytest.mark.external

AXE = REPOSITORY / "clients/node_modules/axe-core/axe.min.js"
VIEWS = ["#search", "#search?q=timeout", "#context?path=src/comm/uart.cpp&line=3", "#settings", "#environments"]
VIOLATIONS = """async () => {
    const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const broken = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/(?<!\\S)[A-Za-z]+(?!\\S)/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


@pytest.fixture(scope="module")
def firmware(firmware):
    firmware.write_file("src/main/resources/application.yml", "gate.limit: 4\n")
    firmware.write_file("src/main/resources/application-production.yml", "gate.limit: 9\ngate.name: ${GATE}\n")
    return firmware


@pytest.fixture
def each_browser(browser):
    """Only Chromium can be told its theme and font size."""
    return browser


def views(page):
    for view in VIEWS:
        page.goto("about:blank")
        page.goto(f"/?token={PAGE_TOKEN}{view}")
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        yield view


def test_no_view_breaks_a_rule_in_either_theme(page):
    for view in views(page):
        page.evaluate(AXE.read_text())
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            assert page.evaluate(VIOLATIONS) == [], (view, theme)


@pytest.mark.parametrize(("width", "font_size"), [(1280, 32), (320, 16)])
def test_large_text_or_a_narrow_window_breaks_no_word_and_needs_no_sideways_scrolling(page, width, font_size):
    page.set_viewport_size({"width": width, "height": 720})
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": font_size}})
    for view in views(page):
        assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") == font_size * 7 / 8
        assert page.evaluate(BROKEN_WORDS) == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
