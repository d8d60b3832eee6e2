"""The hooks, run by real git with no `ctx-lsp` on PATH."""

import shutil
import subprocess
import sys
import time

import pytest
import yaml

from ctx_lsp.cli.main import build_parser
from tests.cli.calls import AGREEING_UART, CODE, call, edit
from tests.support import REPOSITORY, Project


@pytest.fixture(autouse=True)
def bare_path(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))


@pytest.fixture
def repository(project):
    project.write(AGREEING_UART).commit()
    return project


def refusal(project, *arguments):
    with pytest.raises(subprocess.CalledProcessError) as raised:
        project.git("commit", "-m", "Change", *arguments)
    return raised.value.stderr


def write_hook(project, path, text):
    project.write_file(path, text)
    (project.root / path).chmod(0o755)


def hook_files(project):
    return {
        file.name: (file.is_symlink(), file.lstat().st_mode, file.read_bytes())
        for file in (project.root / ".git/hooks").iterdir()
    }


def test_the_hook_judges_the_staged_content_and_runs_no_code_of_the_repository(repository):
    repository.write_file("argparse.py", "raise SystemExit('ran')")
    assert call(repository, "hook", "install").status == 0
    edit(repository, CODE, "300", "500")
    repository.git("add", CODE)
    edit(repository, CODE, "500", "300")
    message = refusal(repository)
    assert "#define TIMEOUT_MS 500" in message and "--no-verify" in message

    edit(repository, CODE, "connect_uart", "open_uart")
    repository.git("add", CODE)
    edit(repository, CODE, "300", "700")
    repository.git("commit", "-m", "Rename")
    assert "TIMEOUT_MS 300" in repository.git("show", f"HEAD:{CODE}")


def test_a_root_below_the_top_is_checked_in_a_linked_work_tree(project, tmp_path):
    project.write(AGREEING_UART.replace("//- ", "//- it's 固件/")).commit()
    linked = Project(tmp_path / "linked")
    project.git("worktree", "add", str(linked.root))
    assert call(linked, "hook", "install", "--root", "it's 固件").status == 0
    assert (project.root / ".git/hooks/pre-commit").is_file()
    edit(linked, f"it's 固件/{CODE}", "300", "500")
    assert "src/uart.cpp:2:20: warning" in refusal(linked, "--all")


def test_the_configured_hooks_folder_guards_a_first_commit(project):
    project.write(AGREEING_UART).git("init")
    project.git("config", "core.hooksPath", "tools/hooks")
    assert call(project.root / "src", "hook", "install").status == 0
    assert (project.root / "tools/hooks/pre-commit").is_file()
    edit(project, CODE, "300", "500")
    project.git("add", "src", "config")
    assert "hardcoded-value" in refusal(project)


@pytest.mark.parametrize("kind", ["shell", "python", "link"])
def test_an_existing_hook_still_runs_and_comes_back_unchanged(repository, kind):
    shell = "#!/bin/sh -e\necho 'own hook says no' >&2\nexit 3"
    if kind == "link":
        write_hook(repository, "lint.sh", shell)
        (repository.root / ".git/hooks/pre-commit").symlink_to("../../lint.sh")
    else:
        python = f"#!{sys.executable}\nraise SystemExit('own hook says no')\n"
        write_hook(repository, ".git/hooks/pre-commit", shell if kind == "shell" else python)
    before = hook_files(repository)
    call(repository, "hook", "install")
    installed = hook_files(repository)
    call(repository, "hook", "install")
    assert hook_files(repository) == installed != before
    assert "own hook says no" in refusal(repository, "--allow-empty")
    assert call(repository, "hook", "uninstall").status == 0
    assert hook_files(repository) == before


def test_a_hook_that_is_switched_off_stays_off_and_a_missing_program_blocks_nothing(repository, monkeypatch):
    repository.write_file(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    call(repository, "hook", "install")
    edit(repository, CODE, "300", "500")
    before = repository.git("rev-parse", "HEAD")
    assert repository.commit() != before


def test_a_failure_of_the_check_blocks_no_commit(repository):
    call(repository, "hook", "install")
    repository.write_file(".ctx-lsp.toml", "not toml")
    before = repository.git("rev-parse", "HEAD")
    assert repository.commit() != before


def test_each_root_has_its_own_block(repository):
    before = hook_files(repository)
    call(repository, "hook", "install", "--root", "src")
    only_src = hook_files(repository)
    call(repository, "hook", "install")
    call(repository, "hook", "uninstall")
    assert hook_files(repository) == only_src
    call(repository, "hook", "uninstall", "--root", "src")
    assert hook_files(repository) == before
    assert "no hook" in call(repository, "hook", "uninstall").err


@pytest.mark.parametrize("command", [("switch", "topic"), ("merge", "topic")])
def test_a_checkout_or_merge_refreshes_the_index(repository, command):
    repository.git("switch", "-c", "topic")
    repository.write("//- added.py\nX = 1\n").commit()
    repository.git("switch", "main")
    workspace = repository.workspace()
    call(repository, "hook", "install")
    repository.git(*command)
    deadline = time.monotonic() + 30
    while workspace.status().files == 3 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert workspace.status().files == 4


def test_the_pre_commit_manifest_names_a_real_call():
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert build_parser().parse_args(hook["entry"].split()[1:]).staged
    assert hook["pass_filenames"] is False


MANAGERS = {
    "by the name of a link": '#!/bin/sh\ncase $0 in */pre-commit) echo "manager says no" >&2; exit 1; esac\n',
    "by a folder beside it": '#!/bin/sh\nfor each in "$0".d/*; do [ ! -x "$each" ] || "$each" || exit; done\n',
    "by a file above it": '#!/bin/sh\nexec "${0%/*}/../../.git/hooks/${0##*/}.d/refuse"\n',
    "by its real name": f"#!{sys.executable}\nimport os\nif os.path.realpath(__file__).endswith('/pre-commit'):\n"
    "    raise SystemExit('manager says no')\n",
}


@pytest.mark.parametrize("way", MANAGERS)
def test_a_hook_manager_still_finds_its_checks(repository, way):
    if way == "by its real name":
        write_hook(repository, ".git/hooks/pre-commit", MANAGERS[way])
    else:
        write_hook(repository, ".git/hooks/manager", MANAGERS[way])
        (repository.root / ".git/hooks/pre-commit").symlink_to("manager")
    assert call(repository, "hook", "install").status == 0
    write_hook(repository, ".git/hooks/pre-commit.d/refuse", "#!/bin/sh\necho 'manager says no' >&2; exit 1\n")
    assert "manager says no" in refusal(repository, "--allow-empty")
    edit(repository, CODE, "300", "500")
    assert "left-behind" in refusal(repository, "--all")
    call(repository, "hook", "uninstall")
    assert "manager says no" in refusal(repository, "--all")
    assert not list(repository.root.glob(".git/*ctx-lsp*"))


def test_a_shell_script_that_serves_other_hooks_checks_only_before_a_commit(repository):
    write_hook(repository, ".git/hooks/pre-commit", "#!/bin/sh\n")
    (repository.root / ".git/hooks/prepare-commit-msg").symlink_to("pre-commit")
    call(repository, "hook", "install")
    edit(repository, CODE, "300", "500")
    assert "left-behind" in refusal(repository, "--all")
    repository.git("commit", "--all", "--no-verify", "-m", "Change")


def test_another_program_that_serves_other_hooks_is_left_alone(repository):
    write_hook(repository, ".git/hooks/pre-commit", f"#!{sys.executable}\n")
    (repository.root / ".git/hooks/commit-msg").symlink_to("pre-commit")
    before, (status, _, err) = hook_files(repository), call(repository, "hook", "install")
    assert status == 2 and "commit-msg" in err and hook_files(repository) == before
