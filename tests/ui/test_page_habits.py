"""The page as people really use it: in a hurry, with half-typed words, and with the Back button."""

import re

import pytest
from playwright.sync_api import expect

from tests.ui.graph_canvas import GraphCanvas
from tests.ui.processes import PAGE_TOKEN, wait_for
from tests.ui.visiting import visit

pytestmark = pytest.mark.external

STATIONS = "".join(f"# Station {number}\n\nIt feeds the gannets.\n\n" for number in range(60))


@pytest.fixture(scope="module")
def firmware(firmware):
    firmware.write_file("docs/stations.md", STATIONS)
    firmware.write_file("gateway/package.json", '{"name": "gateway", "config": {"baudrate": 115200}}')
    return firmware


def field(page, name="Search"):
    return page.get_by_role("searchbox", name=name)


def test_enter_opens_the_key_that_was_just_pasted(page):
    paste_and_enter = """(input, text) => {
        input.value = text;
        input.dispatchEvent(new InputEvent("input"));
        input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    }"""
    field(page).evaluate(paste_and_enter, "send_frame")
    expect(page.locator("h1")).to_have_text("send_frame")
    page.go_back()
    expect(page.locator(".hit strong").first).to_have_text("send_frame")
    field(page).evaluate(paste_and_enter, "支付超时")
    expect(page.locator(".line.focused")).to_contain_text("deadline: 2500")


def test_a_link_says_why_in_one_sentence_and_a_key_opens_at_its_own_line(page):
    visit(page, "#context?path=src/main.cpp")
    graph = GraphCanvas(page)
    reasons = graph.reasons_at("config/uart_config.xml", "baudrate")
    expect(reasons).to_have_text([re.compile(r"^main\.cpp reads uart\.baudrate through src/comm/uart\.\w+\.$")])
    graph.click_node_in("config/uart_config.xml", "baudrate")
    expect(page.locator(".facts .place")).to_have_text("config/uart_config.xml:5")


def test_the_banner_of_broken_settings_goes_when_they_are_mended(page, firmware):
    sound = (firmware.root / ".ctx-lsp.toml").read_text()
    expect(page.locator("#state")).to_have_text("Up to date")
    firmware.write_file(".ctx-lsp.toml", "exclude = [\n")
    try:
        expect(page.locator("#notice")).to_contain_text(".ctx-lsp.toml")
    finally:
        firmware.write_file(".ctx-lsp.toml", sound)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_change_before_the_first_look_at_the_index_is_shown(page, firmware):
    def is_indexed():
        answer = page.request.get("/query?q=cormorant", headers={"Authorization": f"Bearer {PAGE_TOKEN}"})
        return "docs/divers.md" in answer.text()

    field(page).fill("cormorant")
    expect(page.locator(".remark")).to_contain_text("Nothing matches")
    page.add_init_script("""{
        const released = new Promise((resolve) => (window.release = resolve));
        const fetchNow = window.fetch;
        window.fetch = async (address, options) => {
            if (address.startsWith("/api/state")) await released;
            return fetchNow(address, options);
        };
    }""")
    page.reload()
    firmware.write_file("docs/divers.md", "# Cormorant\n")
    try:
        wait_for(is_indexed)
        page.evaluate("release()")
        expect(page.locator(".hit .place")).to_have_text(["docs/divers.md:1"])
    finally:
        (firmware.root / "docs/divers.md").unlink()


def test_back_and_reload_keep_the_place_in_a_list(page):
    field(page).fill("gannets")
    page.get_by_role("button", name="Show more").click()
    result = page.locator(".hit").nth(40)
    result.click()
    expect(page.locator("h1")).to_contain_text("Station")
    for come_back in ("history.back()", "location.reload()"):
        with page.expect_response(re.compile("/query")):
            page.evaluate(come_back)
        expect(result).to_be_focused()
        expect(result).to_be_in_viewport()
    page.get_by_role("link", name="Settings").click()
    expect(page.locator("header")).to_be_in_viewport()
    page.get_by_role("link", name="Search").click()
    expect(field(page)).to_have_value("gannets")


def test_the_depth_holds_from_node_to_node(page):
    chosen = page.locator(".graph-buttons [aria-pressed=true]")
    visit(page, "#context?path=src/main.cpp")
    GraphCanvas(page).click_node_in("src/comm/uart.h")
    expect(page.locator("h1")).to_have_text("uart.h")
    page.get_by_role("button", name="Depth 2").click()
    expect(chosen).to_have_text("2")
    GraphCanvas(page).click_node_in("src/comm/uart.cpp", "uart.cpp")
    expect(page.locator("h1")).to_have_text("uart.cpp")
    expect(chosen).to_have_text("2")
    page.evaluate("history.go(-2)")
    expect(page.locator("h1")).to_have_text("main.cpp")
    expect(chosen).to_have_text("1")


def test_half_a_name_in_a_filter_matches(page):
    places = page.locator(".hit .place")
    for query, name, half, place in [
        ("parity", "Path", "Conf", "config/uart_config.xml:8"),
        ("115200", "Scope", "gate", "gateway/package.json:1"),
        ("type:config", "Tag", "parit", "config/uart_config.xml:8"),
        ("115200 path:docs/ua", "Path", "", "docs/uart.md:15"),
    ]:
        field(page).fill(query)
        field(page, name).fill(half)
        expect(places).to_have_text([place])
        field(page, name).clear()
