"""The packaged extension in VS Code. One window serves most tests, since it takes long to open."""

import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.lsp.ferry import is_renamed, write_ferry
from tests.support import COMMAND
from tests.ui.graph_canvas import GraphCanvas
from tests.ui.processes import program, wait_for
from tests.ui.workbench import open_workbench

pytestmark = pytest.mark.external

SOURCE = "src/comm/uart.cpp"
ON_TIMEOUT_NAME = (2, 12)
ON_TIMEOUT_VALUE = (2, 21)
RED = "rgb(248, 128, 112)"


@pytest.fixture(scope="module")
def window(browser, firmware, tmp_path_factory):
    firmware.write_file(".git/info/exclude", ".vscode/\n")
    firmware.write_file(".vscode/settings.json", "{}")
    search_path = [Path(sys.executable).parent, Path(program("git")).parent, "/bin"]
    with open_workbench(browser, firmware.root, tmp_path_factory.mktemp("vscode"), search_path=search_path) as window:
        expect(window.status).to_contain_text("1 conflict")
        window.run("Context: Focus on This File View")
        window.widen_sidebar(380)
        yield window


@pytest.fixture
def code(window):
    """The window with only the UART source open, and the cursor on the constant that contradicts the config."""
    window.page.keyboard.press("Escape")
    window.configure({})
    window.run("View: Close All Editor Groups")
    expect(window.page.locator(".editor-group-container .tab")).to_have_count(0)
    window.open(SOURCE, *ON_TIMEOUT_NAME)
    expect(window.lenses.first).to_contain_text("1 conflict")
    return window


def test_hover_shows_both_values_and_its_links_open(code):
    code.run("Show or Focus Hover")
    hover = code.page.locator(".monaco-hover:visible")
    expect(hover).to_contain_text("configured 300 ms")
    expect(hover).to_contain_text("docs/uart.md:11")
    hover.get_by_role("link", name="config/uart_config.xml:3").first.click()
    code.expect_place("uart_config.xml", 3)


def test_a_lens_opens_a_pick_list(code):
    code.lenses.first.click()
    code.picks.filter(has_text="config/uart_config.xml:3").click()
    code.expect_place("uart_config.xml", 3)


def test_settings_choose_a_peek_and_turn_lenses_and_rules_off(code):
    code.configure({"ctxLsp.openRelatedIn": "peek", "ctxLsp.severity.hardcoded-value": "off"})
    expect(code.status).to_contain_text("no conflicts")
    expect(code.lenses.first).not_to_contain_text("conflict")
    code.lenses.first.click()
    expect(code.page.locator(".peekview-widget .ref-tree")).to_contain_text("uart_config.xml")
    code.page.keyboard.press("Escape")
    code.configure({"ctxLsp.codeLens": False})
    expect(code.lenses).to_have_count(0)


def test_the_problems_panel_has_the_conflict(code):
    code.run("Problems: Focus on Problems View")
    entry = code.page.locator(".markers-panel .monaco-list-row", has_text="hardcoded-value").filter(has_text="Ln 2")
    expect(entry).to_contain_text(re.compile(r"500 ms.*uart_config\.xml:3.*300 ms"))
    code.run("View: Toggle Panel Visibility")


def test_the_status_item_lists_the_conflicts(code):
    code.open("README.md")
    code.status.click()
    code.picks.filter(has_text="500 ms").click()
    code.expect_place("uart.cpp", 2)


def test_a_quick_fix_ends_the_conflict(code):
    code.open(SOURCE, *ON_TIMEOUT_VALUE)
    expect(code.page.locator(".squiggly-warning")).to_have_count(1)
    code.run("Quick Fix...")
    expect(code.page.locator(".action-widget .monaco-list-row.focused")).to_contain_text("300")
    code.page.keyboard.press("Enter")
    try:
        expect(code.page.locator(".view-lines").first).to_contain_text(re.compile(r"TIMEOUT_MS\s300"))
        expect(code.status).to_contain_text("no conflicts")
        expect(code.rows("This File").filter(has_text="≠")).to_have_count(0)
    finally:
        code.run("File: Revert File")


def test_the_sidebar_shows_the_file_and_opens_its_rows(code):
    rows = code.rows("This File")
    sections = rows.and_(code.page.locator('[aria-level="1"]')).locator(".label-name")
    expect(sections).to_have_text(["Conflicts", "Config", "Docs", "Tests", "CI failures", "Commits"])
    expect(rows.filter(has_text="500 ≠ 300").locator(".label-name")).to_have_css("color", RED)
    rows.filter(has_text="baudrate = 115200").click()
    code.expect_place("uart_config.xml", 5)


def test_the_sidebar_shows_config_that_is_read_through_an_import(code):
    code.open("src/main.cpp")
    expect(code.rows("This File").filter(has_text="baudrate = 115200")).to_contain_text("through uart")


def test_the_sidebar_follows_the_cursor(code):
    expect(code.rows("At the Cursor").first).to_contain_text("timeout = 300")
    code.page.keyboard.press("ArrowDown")
    expect(code.rows("At the Cursor").filter(has_text="uart_config.xml:5")).to_contain_text("115200")


def test_a_commit_row_opens_the_commit(code, firmware):
    code.rows("This File").filter(has_text="Add the serial driver").click()
    expect(code.page.locator(".tab.active")).to_contain_text(firmware.git("rev-parse", "--short", "HEAD"))


def test_search_takes_the_query_language_as_one_types(code):
    code.run("ctx-lsp: Search")
    expect(code.pick_field).to_have_attribute("placeholder", re.compile("phrase"))
    code.pick_field.press_sequentially("heron caf")
    expect(code.picks.filter(has_text="docs/notes.md").first).to_contain_text("$(zap)")
    code.pick_field.fill("波特率 NOT heron type:documentation path:docs/uart.md")
    expect(code.picks.first).to_contain_text("默认为 115200")
    code.page.keyboard.press("Enter")
    code.expect_place("uart.md", 15)


def test_the_graph_follows_the_theme_and_opens_its_nodes(code):
    breaches = []
    code.page.on("console", lambda message: "default-src 'none'" in message.text and breaches.append(message.text))
    code.run("ctx-lsp: Show Graph")
    graph = GraphCanvas(code.webview())
    wait_for(lambda: {SOURCE, "config/uart_config.xml", "docs/uart.md", "tests/test_uart.cpp"} <= graph.files())
    assert graph.conflict_colours() == {"rgb(255,107,102)"}

    if screenshot := os.environ.get("CTX_LSP_SCREENSHOT"):
        code.open(SOURCE, *ON_TIMEOUT_NAME)
        code.run("Show or Focus Hover")
        expect(code.page.locator(".monaco-hover:visible")).to_contain_text("docs/uart.md")
        code.page.screenshot(path=screenshot)
        code.page.keyboard.press("Escape")

    code.configure({"workbench.colorTheme": "Light Modern"})
    wait_for(lambda: graph.conflict_colours() == {"rgb(207,34,46)"})
    graph.click_node_in("config/uart_config.xml")
    code.expect_place("uart_config.xml")
    assert breaches == []


def test_quick_open_finds_a_key_by_its_dotted_name_or_its_comment(code):
    for typed, file, line in [
        ("#uart.timeout", "uart_config.xml", 3),
        ("#支付超时", "service.yaml", 6),
        ("#uart time", "uart_config.xml", 3),
        ("#database::deadline", "service.yaml", 6),
        ("#max-retries", "uart_config.xml", 7),
        ("#cafe", "menu.md", 1),
    ]:
        code.choose(typed, file)
        code.expect_place(file, line)


def test_enter_waits_for_the_query_that_was_just_pasted(code):
    for earlier in ("", "send_frame"):
        code.open(SOURCE)
        code.run("ctx-lsp: Search")
        expect(code.pick_field).to_have_attribute("placeholder", re.compile("phrase"))
        if earlier:
            code.pick_field.fill(earlier)
            expect(code.picks.first).to_contain_text(earlier)
        code.pick_field.fill("支付超时 path:conf")
        code.page.keyboard.press("Enter")
        code.expect_place("service.yaml", 6)


def test_the_sidebar_and_the_graph_outlast_an_opened_commit(code, firmware):
    commit = code.page.locator(".tab.active", has_text=firmware.git("rev-parse", "--short", "HEAD"))
    row = code.rows("This File").filter(has_text="Add the serial driver")
    wiring = code.rows("This File").filter(has_text="wiring.md")
    code.run("ctx-lsp: Show Graph")
    graph = GraphCanvas(code.webview())
    reasons = graph.reasons_at("config/uart_config.xml", "baudrate")
    expect(reasons.first).to_have_text("uart.cpp names BAUDRATE, which is uart.baudrate.")
    for open_commit in (row.click, lambda: graph.click_node_in(None)):
        open_commit()
        expect(commit).to_be_visible()
        # Old rows linger for a while, so only a new one shows that the sidebar still follows the file.
        firmware.write_file("docs/wiring.md", "# Wiring\n\nSee `src/comm/uart.cpp`.\n")
        expect(wiring).to_be_visible()
        (firmware.root / "docs/wiring.md").unlink()
        expect(wiring).to_be_hidden()
        wait_for(lambda: "docs/wiring.md" not in graph.files())
        graph.click_node_in("config/uart_config.xml", "baudrate")
        code.expect_place("uart_config.xml", 5)
        expect(code.page.locator(".tab.active")).to_have_text(["uart_config.xml", "Graph of uart.cpp"])
        code.open(SOURCE)


def test_a_key_is_completed_and_renamed_and_other_names_are_left_to_their_language(code, firmware):
    write_ferry(firmware)
    firmware.write_file("tool/deck.css", ".deck { color: red }\n")
    keyboard, text = code.page.keyboard, code.page.locator(".view-lines").first

    def rename(name):
        code.run("Rename Symbol")
        code.page.locator(".rename-box input:visible").fill(name)
        keyboard.press("Enter")

    code.open("tool/job.py", 5)
    expect(code.lenses.first).to_be_visible()
    keyboard.type('spare = os.getenv("')
    rows = code.page.locator(".suggest-widget .monaco-list-row")
    expect(rows.filter(has_text="FERRY_DOCK")).to_be_visible()
    keyboard.type("FERRY_O")
    expect(rows.first).to_contain_text(re.compile("FERRY_OARS.*integer · default 4"))
    keyboard.press("Enter")
    expect(text).to_contain_text('spare = os.getenv("FERRY_OARS")')

    code.open("tool/job.py", 3, 28)
    rename("FERRY_OARS")
    expect(code.page.locator(".notifications-toasts")).to_contain_text("FERRY_OARS is taken")
    rename("FERRY_PIER")
    expect(text).to_contain_text('FERRY_DOCK = os.getenv("FERRY_PIER", "east")')
    wait_for(lambda: is_renamed(firmware.root))

    code.open("tool/deck.css", 1, 3)
    expect(code.page.locator(".colorpicker-color-decoration")).to_be_visible()
    rename(".hull")
    expect(text).to_contain_text(".hull")
    code.run("File: Revert File")


def test_restart_reindex_and_log(code):
    def servers():
        found = set()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found |= {child.pid} if "--stdio" in child.cmdline() else set()
        return found

    (before,) = servers()
    code.run("ctx-lsp: Restart Server")
    wait_for(lambda: len(now := servers()) == 1 and before not in now)

    # The new server is most likely still starting.
    database = max(code.cache.glob("*/context.db"), key=lambda path: path.stat().st_mtime)
    with database.open("rb") as old:
        code.run("ctx-lsp: Re-index Workspace")
        wait_for(lambda: os.fstat(old.fileno()).st_nlink == 0)
    expect(code.status).to_contain_text("1 conflict")

    code.run("ctx-lsp: Show Log")
    log = code.page.locator(".part.panel .monaco-editor:visible", has_text=re.compile(r"\[(info|error)\]"))
    log.click()
    code.page.keyboard.press("Control+Home")
    expect(log).to_contain_text(re.compile(r"Starting\s\S*ctx-lsp"))
    code.run("View: Toggle Panel Visibility")


def test_a_commit_opens_from_a_subfolder_of_its_repository(window, firmware):
    """It comes last among those that use the window, whose folder it changes."""
    window.open_folder(firmware.root / "src")
    expect(window.status).to_contain_text("no conflicts")
    window.open("comm/uart.cpp")
    window.run("Context: Focus on This File View")
    window.rows("This File").filter(has_text="Add the serial driver").click()
    message = window.page.locator(".notification-toast", has_text="cannot be shown")
    message.get_by_role("button", name="Open Repository").click()
    expect(window.page.locator(".tab.active")).to_contain_text(firmware.git("rev-parse", "--short", "HEAD"))


def test_the_program_of_a_workspace_runs_only_once_it_is_trusted(browser, project, tmp_path):
    project.copy_fixture("uart-firmware")
    trace = tmp_path / "has-run"
    scripts = project.root / ".venv/bin"
    project.write_file(
        scripts / "ctx-lsp", f'#!/bin/sh\n: > {shlex.quote(str(trace))}\nexec {shlex.join(COMMAND)} "$@"\n'
    )
    (scripts / "ctx-lsp").chmod(0o755)
    project.write_file(".vscode/settings.json", '{"ctxLsp.path": ".venv/bin/ctx-lsp"}')

    # PATH holds the folder too, as it does when VS Code is started from an activated environment.
    with open_workbench(browser, project.root, tmp_path, search_path=[scripts, "/bin"], is_trusted=False) as code:
        expect(code.page.locator(".notification-toast")).to_contain_text(re.compile("not found. Install it.*trust"))
        assert not trace.exists()
        # No setting hides this prompt for sure: the workbench can ask before it has loaded the user's settings.
        code.page.get_by_role("button", name="Yes, I trust the authors").click()
        expect(code.status).to_contain_text("1 conflict")
        assert trace.exists()


def test_a_workspace_that_was_not_checked_says_so(browser, project, tmp_path):
    project.write_file("pump.py", "FLOW_LIMIT = 4\n")
    project.write_file(".ctx-lsp.toml", "exclude = [\n")
    with open_workbench(browser, project.root, tmp_path, search_path=[Path(sys.executable).parent, "/bin"]) as code:
        sidebar = code.page.locator(".sidebar .pane", has_text="This File")
        expect(code.status).to_contain_text("not checked")
        code.run("Context: Focus on This File View")
        expect(sidebar).to_contain_text(re.compile(r"was not checked: .*\.ctx-lsp\.toml"))
        code.status.click()
        expect(code.picks.first).to_contain_text(re.compile(r"Not checked.*\.ctx-lsp\.toml"))
        code.page.keyboard.press("Escape")

        project.write_file(".ctx-lsp.toml", "")
        expect(code.status).to_contain_text("no conflicts")
        expect(sidebar).not_to_contain_text("not checked")

        project.write_file("ends", "#!/bin/sh\nexit 3\n")
        project.write_file("stalls", "#!/bin/sh\nwhile read -r line; do :; done\n")
        (project.root / "ends").chmod(0o755)
        (project.root / "stalls").chmod(0o755)
        for name in ("missing", "ends", "stalls"):
            code.configure({"ctxLsp.path": str(project.root / name)})
            expect(code.status).to_contain_text("not running")
            expect(sidebar).to_contain_text("nothing is checked")
            code.run("ctx-lsp: Show All Conflicts")
            expect(code.picks.first).to_contain_text("not running")
            code.page.keyboard.press("Escape")
            code.configure({})
            expect(code.status).to_contain_text("no conflicts")
