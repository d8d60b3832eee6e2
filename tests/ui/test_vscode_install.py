"""The extension alone, on a machine that gains its tools one by one."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from uv import find_uv_bin

from tests.ui.processes import program, wait_for
from tests.ui.workbench import open_workbench

pytestmark = pytest.mark.external


class Machine:
    def __init__(self, code, scratch):
        self.code, self.scratch = code, scratch

    def toast(self, text):
        return self.code.page.locator(".notification-toast", has_text=re.compile(text))

    def answer(self, text, button):
        expect(self.toast(text).get_by_role("button", name=button)).to_be_visible()
        self.code.page.wait_for_timeout(800)  # VS Code shows no more than three toasts in that time.
        if folder := os.environ.get("CTX_LSP_SCREENSHOTS"):
            self.code.page.screenshot(path=Path(folder, re.sub(r"\W+", "-", text) + ".png"))
        self.toast(text).get_by_role("button", name=button).click()

    def gain(self, name, script):
        (self.scratch / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.scratch / "bin" / name).chmod(0o755)

    def environments(self):
        return sorted(self.scratch.glob("data/User/globalStorage/ctx-lsp.ctx-lsp/server/*"))

    def runs_the_server_of(self, environment):
        for child in psutil.Process().children(recursive=True):
            try:
                if child.cmdline()[-3:] == [str(environment / "bin/ctx-lsp"), "serve", "--stdio"]:
                    return True
            except psutil.NoSuchProcess:
                pass
        return False


def test_from_nothing_to_the_fixtures_conflict(browser, project, tmp_path, monkeypatch):
    project.copy_fixture("uart-firmware")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sh").symlink_to(program("sh"))
    # The window has a home of its own, and should not download everything again.
    monkeypatch.setenv("UV_CACHE_DIR", subprocess.check_output([find_uv_bin(), "cache", "dir"], text=True).strip())
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    with open_workbench(browser, project.root, tmp_path, search_path=[tmp_path / "bin"]) as code:
        machine = Machine(code, tmp_path)
        expect(machine.toast("not found. Install it")).to_be_visible()
        machine.gain("python3", f"echo old; : > {shlex.quote(str(tmp_path / 'asked'))}")
        machine.answer("not found. Install it", "Try Again")
        expect(code.status).to_contain_text("not running")
        expect(machine.toast("not found. Install it")).to_be_visible()
        assert not machine.environments() and not (tmp_path / "asked").exists()
        machine.answer("not found. Install it", "Install")

        expect(machine.toast("needs uv, or Python 3.11.*python3 is too old")).to_be_visible()
        machine.gain("uv", f"exec {program('sleep')} 600")
        machine.answer("needs uv", "Try Again")
        wait_for(machine.environments)
        machine.answer("Installing ctx-lsp: making an environment", "Cancel")
        wait_for(lambda: not machine.environments())

        # A uv that fails gives way to pip, which here has no index.
        machine.gain("uv", "exit 2")
        machine.gain("python3", f'exec {shlex.quote(os.path.realpath(sys.executable))} "$@"')
        (tmp_path / ".pip").mkdir()
        (tmp_path / ".pip/pip.conf").write_text("[install]\nno-index = true\n")
        code.run("ctx-lsp: Install Server")
        expect(machine.toast("not installed.*PIP_INDEX_URL.*pip failed with: ERROR")).to_be_visible()
        assert not machine.environments()

        (tmp_path / ".pip/pip.conf").unlink()
        machine.answer("package index", "Try Again")
        expect(machine.toast("downloading packages with pip")).to_be_visible()
        expect(code.status).to_contain_text("1 conflict")
        (by_pip,) = machine.environments()
        assert machine.runs_the_server_of(by_pip)

        machine.gain("uv", f'exec {shlex.quote(find_uv_bin())} "$@"')
        code.run("ctx-lsp: Install Server")
        by_uv = wait_for(lambda: machine.environments()[1:])[0]
        wait_for(lambda: machine.runs_the_server_of(by_uv))
        assert "uv = " in (by_uv / "pyvenv.cfg").read_text()
        expect(code.status).to_contain_text("1 conflict")

        # An update of the extension brings another wheel, which is not installed unasked either.
        (wheel,) = tmp_path.glob("extensions/*/dist/*.whl")
        wheel.write_bytes(wheel.read_bytes() + b"\0")
        code.run("ctx-lsp: Restart Server")
        expect(machine.toast("not found. Install it")).to_be_visible()
        assert machine.environments() == [by_pip, by_uv]
