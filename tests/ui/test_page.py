"""The local page in headless Chromium and Firefox."""

import re

import pytest
from playwright.sync_api import expect

from tests.ui.graph_canvas import GraphCanvas
from tests.ui.processes import PAGE_TOKEN, page_server, wait_for
from tests.ui.visiting import visit

pytestmark = pytest.mark.external


def search(page, text):
    page.get_by_role("searchbox", name="Search").press_sequentially(text)


def test_the_first_screen_shows_the_conflicts(page):
    expect(page.locator(".finding code.contested")).to_have_text(["500", "300"])
    expect(page.locator("#state")).to_have_text("Up to date")
    page.get_by_role("link", name="config/uart_config.xml:3").click()
    expect(page.locator(".line.focused")).to_contain_text('<timeout unit="ms">300</timeout>')


def test_a_tab_waits_for_the_token_and_no_address_or_cookie_keeps_it(each_browser, address):
    with each_browser.new_context(base_url=address) as context:
        bookmarked, printed = context.new_page(), context.new_page()
        bookmarked.goto("/#search?q=baudrate")
        expect(bookmarked.get_by_role("alert")).to_contain_text("Open the address that ctx-lsp web printed")
        expect(bookmarked.locator("#state")).to_have_text("Token needed")
        printed.goto(f"/?token={PAGE_TOKEN}#settings")
        expect(bookmarked.locator(".hit").first).to_be_visible()
        assert (printed.url, context.cookies()) == (f"{address}/#settings", [])


def test_search_as_one_types_with_highlights(page):
    search(page, "baudr")
    expect(page.locator(".hit strong mark").first).to_have_text(re.compile("baudrate", re.IGNORECASE))
    page.get_by_role("searchbox", name="Search").clear()
    search(page, "connect uart")
    expect(page.locator(".hit").first.locator("strong mark")).to_have_text(["connect", "uart"])


@pytest.mark.parametrize(("query", "marked"), [("握手", "握手"), ("CAFE", "café"), ("waiting heron", "waits")])
def test_highlights_follow_the_matching(page, query, marked):
    search(page, query)
    expect(page.locator(".hit code mark", has_text=marked).first).to_be_visible()


def test_filters_survive_a_reload(page):
    search(page, "baudrate")
    page.get_by_role("button", name="Docs").click()
    page.get_by_role("searchbox", name="Path").fill("docs/")
    page.wait_for_url("**q=baudrate*path=docs*")
    page.reload()
    expect(page.locator(".hit .place")).to_have_text(["docs/uart.md:15"])
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("baudrate")
    expect(page.get_by_role("button", name="Docs")).to_have_attribute("aria-pressed", "true")


def test_the_keyboard_opens_details_and_back_returns(page):
    search(page, "send_frame")
    expect(page.locator(".hit strong").first).to_have_text("send_frame")
    page.wait_for_url("**q=send_frame")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("send_frame")
    page.go_back()
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("send_frame")


def test_leaving_a_graph_in_the_middle_of_a_resize_raises_no_script_error(page):
    visit(page, "#context?path=src/comm/uart.cpp")
    assert GraphCanvas(page).conflict_colours()
    page.evaluate("""async () => {
        document.querySelector(".graph-canvas").style.width = "300px";
        dispatchEvent(new Event("resize"));
        [...document.links].find((link) => link.textContent === "Settings").click();
        await new Promise((resolve) => setTimeout(resolve, 500));
    }""")
    expect(page.locator(".graph-canvas")).to_have_count(0)


def test_a_file_shows_what_belongs_to_it_and_its_graph(page):
    visit(page, "#context?path=src/comm/uart.cpp")
    expect(page.locator("h2")).to_have_text(["Graph", "Conflicts", "Config", "Docs", "Tests", "CI failures", "Commits"])
    expect(page.locator(".line.contested")).to_have_text("2#define TIMEOUT_MS 500")
    graph = GraphCanvas(page)
    assert graph.conflict_colours() == {"rgb(207,34,46)"}
    if page.context.browser.browser_type.name == "chromium":  # Firefox cannot be told to change its theme.
        page.emulate_media(color_scheme="dark")
        wait_for(lambda: graph.conflict_colours() == {"rgb(255,107,102)"})
    graph.click_node_in("docs/uart.md")
    expect(page.locator(".facts .place")).to_contain_text("docs/uart.md")


def test_the_table_of_settings(page):
    page.get_by_role("link", name="Settings").click()
    rows = page.locator("tbody tr")
    expect(rows.first.locator("code.contested")).to_have_text(["300", "500"])
    page.get_by_role("searchbox").fill("parity")
    expect(rows.locator(".value code")).to_have_text(["none"])
    page.get_by_role("button", name="With conflicts").click()
    expect(page.locator(".remark")).to_have_text("No conflicts.")


def test_workspace_text_stays_text(page):
    search(page, "heron")
    page.locator(".hit", has_text="docs/notes.md").first.click()
    expect(page.locator(".source")).to_contain_text("<script>document.title=1</script>")
    expect(page.locator("main img, main script")).to_have_count(0)
    visit(page, "#settings?q=banner")
    expect(page.locator(".value code")).to_have_text("<b>hello</b>")


def test_results_follow_the_disk(page, firmware):
    search(page, "pelican")
    expect(page.locator(".remark")).to_contain_text("Nothing matches")
    firmware.write_file("docs/birds.md", "# Pelican\n")
    expect(page.locator(".hit .place")).to_have_text(["docs/birds.md:1"])
    (firmware.root / "docs/birds.md").unlink()
    expect(page.locator(".remark")).to_contain_text("Nothing matches")


def test_a_context_that_is_gone_gets_a_message(page):
    visit(page, "#context?path=src/gone.cpp")
    expect(page.get_by_role("alert")).to_contain_text("not in the index")


def test_a_cut_list_says_how_many_files_it_leaves_out(browser, project, tmp_path):
    project.write_file("pump.py", "def prime_pump():\n    pass\n")
    for number in range(40):
        project.write_file(f"docs/site{number}.md", "# Site\n\nRun `prime_pump` first.\n")
    with page_server(project.root, tmp_path) as address, browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.goto(f"/?token={PAGE_TOKEN}#search?q=prime_pump type:source_code")
        page.get_by_role("link", name="prime_pump").first.click()
        expect(page.get_by_text(re.compile(r"\d+ more files name this\."))).to_be_visible()
