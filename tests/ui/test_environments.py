"""The page's table of environments, and the current environment in VS Code."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import Project
from tests.ui.processes import page_server, program
from tests.ui.workbench import open_workbench

pytestmark = pytest.mark.external
BASE = "src/main/resources/application.yml"
PRESS = f"""
    //- {BASE}
    press:
      sheet-rate: 30
      ink-grams: 5
    //- src/main/resources/application-night.yml
    press:
      sheet-rate: 80
      banner: <b>shh</b>
      lamp: ${{LAMP}}
    //- src/main/resources/application-proof.yml
    press.sheet-rate: 2
    //- src/main/java/Press.java
    class Press {{
        @Value("${{press.sheet-rate}}") int rate;
    }}
"""


@pytest.fixture(scope="module")
def press(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project") / "press").write(PRESS)


@pytest.fixture(scope="module")
def address(press, tmp_path_factory):
    with page_server(press.root, tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture
def each_browser(browser):
    return browser


def test_the_page_marks_what_differs(page):
    page.get_by_role("link", name="Environments").click()
    expect(page.locator("thead th")).to_have_text(["Setting", "night", "proof", "default"])
    expect(page.locator("tbody th")).to_have_text(["press.banner", "press.lamp", "press.sheet-rate"])
    expect(page.locator("td.differs a")).to_have_text(["<b>shh</b>", "unknown", "80", "2"])
    page.get_by_role("button", name="Remove night").click()
    expect(page.locator("tbody th")).to_have_text(["press.sheet-rate"])
    page.get_by_role("button", name="All settings").click()
    expect(page.locator("tbody th")).to_have_text(["press.ink-grams", "press.sheet-rate"])
    page.get_by_role("combobox", name="Add an environment").select_option("night")
    page.get_by_role("link", name="80").click()
    expect(page.locator(".line.focused")).to_contain_text("sheet-rate: 80")


def test_vscode_shows_the_chosen_environment_and_fades_what_it_overrides(browser, press, tmp_path):
    search_path = [Path(sys.executable).parent, Path(program("git")).parent, "/bin"]
    with open_workbench(browser, press.root, tmp_path, search_path=search_path) as code:
        item, editor = code.page.locator('[id="ctx-lsp.ctx-lsp.environment"]'), code.page.locator(".view-lines").first
        expect(item).to_contain_text("all environments")
        code.open("src/main/java/Press.java", 2, 20)
        expect(editor).to_contain_text("= 80 in night · 2 in proof · 30 elsewhere")
        item.click()
        code.picks.filter(has_text="application-proof.yml").click()
        expect(item).to_contain_text("proof")
        expect(editor).to_contain_text("= 2 in proof")
        code.open(BASE, 2, 5)
        expect(code.page.locator(".squiggly-inline-unnecessary").first).to_contain_text("sheet-rate")
