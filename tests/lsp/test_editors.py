"""The set-ups in clients/, as written, in the real editors."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.lsp.ferry import is_renamed, write_ferry
from tests.lsp.uart import CONFIG, FILES, SOURCE, write_uart
from tests.support import REPOSITORY

pytestmark = pytest.mark.external
CLIENTS = REPOSITORY / "clients"
SCRIPTS = Path(__file__).parent / "editors"
MESSAGE = "TIMEOUT_MS is 500 ms here, but config/uart.xml:3 sets 300 ms"


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is missing: run .ci/editors and put .tools/editors/bin at the end of PATH"
    return path


@pytest.fixture
def home(project, tmp_path, monkeypatch):
    """The editors' private home. Its bin folder is their PATH, so they start no other language server."""
    write_uart(project)
    project.commit()
    folder = tmp_path / "home"
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/ctx-lsp").symlink_to(Path(sys.executable).with_name("ctx-lsp"))
    (folder / "bin/git").symlink_to(program("git"))
    return folder


def environment(home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(home), "PATH": str(home / "bin"), "LC_ALL": "C.UTF-8"}


def observations(command, project, home):
    """What an editor's script saw, which it prints as JSON."""
    done = subprocess.run(
        command, cwd=project.root, env=environment(home), capture_output=True, encoding="utf-8", timeout=150
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_neovim(project, home):
    setup = ["-u", CLIENTS / "neovim/ctx_lsp.lua", "-i", "NONE"]
    seen = observations([program("nvim"), *setup, "--headless", "-n", "-l", SCRIPTS / "neovim.lua"], project, home)
    assert seen["diagnostic"] == MESSAGE
    assert "- configured `300 ms` · config/uart.xml:3" in seen["hover"]
    assert seen["lens"].startswith("1 config") and seen["lens"].endswith("1 conflict")
    assert seen["opened"] == [CONFIG, 3]
    assert "320 ms" in seen["after_change_on_disk"]
    assert seen["fixed"] == "#define TIMEOUT_MS 320"


def test_neovim_completes_and_renames_a_key(project, home):
    write_ferry(project)
    setup = ["-u", CLIENTS / "neovim/ctx_lsp.lua", "-i", "NONE", "--headless", "-n"]
    seen = observations([program("nvim"), *setup, "-l", SCRIPTS / "neovim_keys.lua"], project, home)
    assert (seen["kept"], sorted(seen["offered"])) == ('boat = "🚢" + os.getenv("', ["FERRY_DOCK", "FERRY_OARS"])
    assert "FERRY_OARS is taken" in seen["refusal"]
    assert seen["prompt"] == "FERRY_DOCK" and is_renamed(project.root)
    job = (project.root / "tool/job.py").read_text("utf-8")
    assert 'FERRY_DOCK = os.getenv("FERRY_PIER", "east")' in job and '"🚢" + os.getenv("FERRY_PIER")' in job


@pytest.mark.parametrize("is_beside_another_server", [False, True])
def test_eglot(project, home, is_beside_another_server):
    if is_beside_another_server:
        (home / "bin/rass").symlink_to(program("rass"))
        (home / "bin/clangd").write_text(f"#!{sys.executable}\n" + (SCRIPTS / "other_server.py").read_text())
        (home / "bin/clangd").chmod(0o755)
    setup = ["-l", CLIENTS / "emacs/ctx-lsp.el"]
    seen = observations([program("emacs"), "-Q", "--batch", *setup, "-l", SCRIPTS / "eglot.el"], project, home)
    assert MESSAGE in seen["diagnostic"]
    if is_beside_another_server:
        assert "the other server" in seen["hover"]
    else:
        assert "config/uart.xml:3" in seen["hover"] and "](" not in seen["hover"]
    assert seen["opened"] == [CONFIG, 3]
    assert seen["fixed"] == "#define TIMEOUT_MS 300"


class Terminal:
    """A program in a private tmux."""

    def __init__(self, home):
        self._command = [program("tmux"), "-u", "-S", home / "tmux", "-f", os.devnull]
        self._environment = environment(home)

    def tmux(self, *arguments):
        command = [*self._command, *arguments]
        return subprocess.run(command, env=self._environment, capture_output=True, encoding="utf-8").stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def wait_for(self, text, is_shown=True):
        for _ in range(600):
            screen = self.tmux("capture-pane", "-p")
            if (text in screen) == is_shown:
                return screen
            time.sleep(0.1)
        raise AssertionError(f"{text!r} is {'not' if is_shown else 'still'} on the screen:\n{screen}")


def in_terminal(project, home, editor):
    (home / ".config/helix").mkdir(parents=True)
    shutil.copy(CLIENTS / "helix/languages.toml", home / ".config/helix")
    arguments = {
        "hx": [f"{SOURCE}:1:20"],
        "nvim": ["-u", CLIENTS / "neovim/ctx_lsp.lua", "-i", "NONE", "-n", SOURCE],
        "emacs": ["-Q", "-nw", "-l", CLIENTS / "emacs/ctx-lsp.el", SOURCE, "--eval", "(call-interactively 'eglot)"],
    }
    terminal = Terminal(home)
    project.callback(terminal.tmux, "kill-server")
    terminal.tmux("new-session", "-d", "-x", "150", "-y", "45", "-c", project.root, program(editor), *arguments[editor])
    return terminal


@pytest.mark.parametrize("editor", ["hx", "nvim", "emacs"])
def test_broken_settings_are_shown(project, home, editor):
    project.write_file(".ctx-lsp.toml", "exclude = [\n")
    in_terminal(project, home, editor).wait_for(".ctx-lsp.toml")


def test_neovim_says_that_the_server_is_missing(project, home):
    (home / "bin/ctx-lsp").unlink()
    in_terminal(project, home, "nvim").wait_for("nothing is checked")


def test_helix(project, home):
    terminal = in_terminal(project, home, "hx")
    terminal.wait_for(MESSAGE)

    project.write_file(CONFIG, FILES[CONFIG].replace("300", "320"))
    terminal.wait_for("sets 320 ms")
    terminal.press("Space", "k")
    assert "file://" not in terminal.wait_for("configured 320 ms · config/uart.xml:3")

    terminal.press("Escape")
    terminal.wait_for("configured 320 ms", is_shown=False)
    terminal.press("Space", "a")
    terminal.wait_for("Open config/uart.xml:3")
    terminal.press("Enter")
    terminal.wait_for("#define TIMEOUT_MS 320")
    terminal.wait_for("sets 320 ms", is_shown=False)

    terminal.press("Space", "a")
    terminal.wait_for("Open config/uart.xml:3")
    terminal.press("Enter")
    terminal.wait_for("<baudrate>9600</baudrate>")
