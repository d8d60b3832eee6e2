"""VS Code, as code-server in Chromium, with the packaged extension installed."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support import REPOSITORY
from tests.ui.processes import PATIENCE_SECONDS, listening, program, wait_for

VSIX = REPOSITORY / "clients/vscode/ctx-lsp.vsix"
ATTEMPT_MS = 20_000
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.blame.statusBarItem.enabled": False,
    "json.schemaDownload.enable": False,
    "telemetry.telemetryLevel": "off",
}


@contextmanager
def open_workbench(browser, folder, scratch, *, search_path, is_trusted=True):
    assert VSIX.exists(), f"{VSIX} is missing; .ci/vscode builds it"
    # The launcher script splits its arguments at spaces, and takes whichever node is first on PATH.
    prefix = Path(program("code-server")).resolve().parents[1]
    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"]
    command += ["--user-data-dir", scratch / "data", "--extensions-dir", scratch / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    environment = {
        "EXTENSIONS_GALLERY": "{}",
        "HOME": str(scratch),
        "VSCODE_CLI": "1",  # As when started from a terminal, so that no login shell replaces PATH.
        "CTX_LSP_CACHE_DIR": str(scratch / "cache"),
        "PATH": os.pathsep.join(map(str, search_path)),
    }
    subprocess.run([*command, "--install-extension", VSIX], env=os.environ | environment, check=True)

    (scratch / "data/User").mkdir(parents=True, exist_ok=True)
    (scratch / "data/User/settings.json").write_text(json.dumps(SETTINGS))
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-workspace-trust"] if is_trusted else []
    with (
        listening(command, scratch / "code-server.log", environment) as address,
        browser.new_context(viewport={"width": 1600, "height": 860}) as context,
    ):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        workbench = Workbench(context.new_page(), folder, scratch)
        workbench.page.goto(f"{address}/?{urlencode({'folder': folder})}")
        yield workbench


class Workbench:
    def __init__(self, page, folder, scratch):
        self.page = page
        self.settings_file = folder / ".vscode/settings.json"
        self.cache = scratch / "cache"
        self.status = page.locator('[id="ctx-lsp.ctx-lsp.status"]')
        self.lenses = page.locator(".codelens-decoration a")
        self.pick_field = page.locator(".quick-input-box input")
        self.picks = page.locator(".quick-input-list .monaco-list-row")

    def open_folder(self, folder):
        self.page.goto(urljoin(self.page.url, f"?{urlencode({'folder': folder})}"))

    def configure(self, settings):
        """Replaces the workspace's settings. code-server would not notice a change to the user's."""
        self.settings_file.parent.mkdir(parents=True, exist_ok=True)
        self.settings_file.write_text(json.dumps(settings))

    def choose(self, typed, shown):
        """Types into Quick Open and takes the row that shows the text."""

        def is_chosen():
            self.page.keyboard.press("F1")
            self.page.wait_for_timeout(100)
            if not self.pick_field.is_visible():
                return False
            try:
                self.pick_field.fill(typed, timeout=ATTEMPT_MS)
                self.picks.filter(has_text=shown).first.click(timeout=ATTEMPT_MS)
            except PlaywrightTimeout:
                return False
            return True

        # An editor or webview that opens late takes the focus, which loses a key press or closes the list.
        wait_for(is_chosen)

    def run(self, title):
        self.choose(f">{title}", title)

    def open(self, path, line=1, column=1):
        name = path.rpartition("/")[2]
        self.choose(f"{path}:{line}:{column}", name)
        self.expect_place(name, line)

    def expect_place(self, name, line=r"\d+"):
        expect(self.page.locator(".editor-group-container.active .tab.active")).to_contain_text(name)
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(re.compile(f"Ln {line},"))

    def rows(self, view):
        return self.page.locator(".sidebar .pane", has_text=view).locator(".monaco-list-row")

    def widen_sidebar(self, width):
        box = self.page.locator(".part.sidebar").bounding_box()
        self.page.mouse.move(box["x"] + box["width"], box["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + width, box["height"] / 2)
        self.page.mouse.up()

    def webview(self):
        return self.page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
