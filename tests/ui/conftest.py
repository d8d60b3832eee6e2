import pytest

from tests.support import Project
from tests.ui.processes import PATIENCE_SECONDS, program

# No name resolves, so nothing that a page asks for can leave loopback.
OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

MARKUP_NOTES = """
//- docs/notes.md
# Heron <img src=x onerror=document.title=1>

The heron <script>document.title=1</script> waits $(zap) at the café.
//- config/service.yaml
database:
  password: hunter2-is-secret
  banner: <b>hello</b>
"""


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    """The UART fixture as a git repository, with a secret and with text that looks like markup."""
    project = Project(tmp_path_factory.mktemp("project") / "uart-firmware")
    project.copy_fixture("uart-firmware").write(MARKUP_NOTES).commit("Add the serial driver")
    return project
