import re

import pytest

from tests.support import Project
from tests.ui.processes import PAGE_TOKEN, PATIENCE_SECONDS, page_server, program

# No name resolves, so nothing that a page asks for can leave loopback.
OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}

MARKUP_NOTES = """
//- docs/notes.md
# Heron <img src=x onerror=document.title=1>

The heron <script>document.title=1</script> waits $(zap) at the café.
//- docs/menu.md
# Café menu
//- config/service.yaml
database:
  password: hunter2-is-secret
  banner: <b>hello</b>
  # 支付超时，单位为毫秒
  # Agreed with the bank.
  deadline: 2500
"""


@pytest.fixture(scope="package")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE)


@pytest.fixture(scope="package")
def firefox(playwright):
    """The system's own build, which this channel drives through WebDriver BiDi."""
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program("firefox-esr"), firefox_user_prefs=FIREFOX_OFFLINE
    )


@pytest.fixture(params=["chromium", "firefox"])
def each_browser(request):
    return request.getfixturevalue("firefox" if request.param == "firefox" else "browser")


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    """The UART fixture as a git repository, with a secret and with text that looks like markup."""
    project = Project(tmp_path_factory.mktemp("project") / "uart-firmware")
    project.copy_fixture("uart-firmware").write(MARKUP_NOTES).commit("Add the serial driver")
    return project


@pytest.fixture(scope="module")
def address(firmware, tmp_path_factory):
    with page_server(firmware.root, tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture
def page(each_browser, address):
    """Fails the test on a script error, a breach of the content security policy or a request to another origin."""
    faults = []
    with each_browser.new_context(base_url=address) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console", lambda message: re.search("Content.Security.Policy", message.text) and faults.append(message)
        )
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(f"/?token={PAGE_TOKEN}")
        yield page
    assert faults == []
