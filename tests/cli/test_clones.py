"""`check --staged` and `check --since` in the repositories that people have: right, or status 2 with the cause."""

import subprocess

import pytest

from tests.cli.calls import AGREEING_UART, CODE, CONFIG, UART, call, edit, reported_values
from tests.support import Project

CONFLICT = [["300", "500"]]
LOCAL = ("-c", "protocol.file.allow=always")


def found(project, *options):
    return reported_values(call(project, "check", "--format", "json", *options))


def both(project):
    staged = found(project, "--staged")
    assert staged == found(project, "--since=HEAD")
    return staged


def failure(project, *options):
    status, out, err = call(project, "check", *options)
    assert (status, out, err.count("\n")) == (2, "", 1), (out, err)
    return err


def clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    copy = Project(project.root.with_name("clone"))
    project.git("clone", *options, project.root.as_uri(), str(copy.root))
    return copy


@pytest.fixture
def forked(project):
    """`topic` left an old conflict as it was, and `main` has since mended it."""
    project.write(UART).commit()
    project.git("switch", "-c", "topic")
    edit(project, CODE, "connect_uart", "open_uart")
    project.commit()
    project.git("switch", "main")
    edit(project, CONFIG, "300", "500")
    project.commit()
    project.git("switch", "topic")
    return project


@pytest.fixture
def with_submodule(project, tmp_path):
    """The config is in the submodule `config`."""
    library = Project(tmp_path / "library")
    library.write_file("uart_config.xml", '<uart>\n  <timeout unit="ms">300</timeout>\n</uart>\n')
    library.commit()
    project.write_file(CODE, "#define TIMEOUT_MS 300\n")
    project.commit()
    project.git(*LOCAL, "submodule", "add", library.root.as_uri(), "config")
    project.commit()
    return project


def test_a_shallow_clone_needs_the_branch_point(forked):
    copy = clone(forked, "--depth=1", "--no-single-branch")
    assert "git fetch --unshallow" in failure(copy, "--since=origin/main")
    copy.git("fetch", "--deepen=1")
    assert found(copy, "--since=origin/main") == []


def test_a_shallow_clone_of_a_merge_compares_with_its_parent(forked):
    forked.git("merge", "--no-edit", "main")
    edit(forked, CODE, "500", "300")
    forked.git("commit", "--all", "--amend", "--no-edit")
    assert found(clone(forked, "--depth=1", "--no-single-branch"), "--since=origin/main") == CONFLICT


def test_unrelated_histories_have_no_branch_point(forked):
    forked.git("checkout", "--orphan", "other")
    forked.commit("Start again")
    assert "no commit in common" in failure(forked, "--since=main")


@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_lacks_and_fetches_nothing(forked, filter):
    copy = clone(forked, f"--filter={filter}")
    assert "git fetch --refetch --no-filter" in failure(copy, "--since=origin/main")
    copy.git("fetch", "--refetch", "--no-filter")
    assert found(copy, "--since=origin/main") == []


def test_a_sparse_checkout_is_checked_against_the_files_that_it_leaves_out(project, monkeypatch):
    project.write(AGREEING_UART).commit()
    project.git("sparse-checkout", "set", "--sparse-index", "src")
    assert not (project.root / CONFIG).exists()
    edit(project, CODE, "300", "500")
    project.git("add", CODE)
    assert both(project) == CONFLICT
    project.commit()
    assert both(project) == []
    monkeypatch.setattr("ctx_lsp.api.versions.MAX_FILES_OFF_DISK", 1)
    assert "sparse checkout" in failure(project, "--staged")


def test_a_sparse_partial_clone_does_not_pass_for_lack_of_the_config(project):
    project.write(AGREEING_UART).commit()
    copy = clone(project, "--filter=blob:none", "--sparse")
    copy.git("sparse-checkout", "set", "src")
    edit(copy, CODE, "300", "500")
    copy.git("add", CODE)
    assert CONFIG in failure(copy, "--staged") and CONFIG in failure(copy, "--since=HEAD")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks_is_in_the_work_tree_but_not_staged(project, flag):
    project.write(AGREEING_UART).commit()
    project.git("update-index", flag, CONFIG)
    edit(project, CONFIG, "300", "500")
    assert (found(project, "--staged"), found(project, "--since=HEAD")) == ([], CONFLICT)
    edit(project, CODE, "300", "500")
    project.git("add", CODE)
    assert (found(project, "--staged"), found(project, "--since=HEAD")) == (CONFLICT, [])


def test_a_change_is_checked_against_the_submodule_as_recorded(with_submodule):
    edit(with_submodule, CODE, "300", "500")
    with_submodule.git("add", CODE)
    assert both(with_submodule) == CONFLICT
    edit(with_submodule, CONFIG, "300", "500")
    assert (found(with_submodule, "--staged"), found(with_submodule, "--since=HEAD")) == (CONFLICT, [])


def test_updating_a_submodule_brings_its_conflicts_and_moving_it_does_not(with_submodule):
    edit(with_submodule, CONFIG, "300", "500")
    Project(with_submodule.root / "config").commit()
    assert (found(with_submodule, "--staged"), found(with_submodule, "--since=HEAD")) == ([], CONFLICT)
    with_submodule.git("add", "config")
    assert both(with_submodule) == CONFLICT
    with_submodule.commit()
    with_submodule.git("mv", "config", "conf")
    assert found(with_submodule) == CONFLICT and both(with_submodule) == []


def test_a_submodule_that_is_not_checked_out_matters_once_it_changes(with_submodule):
    Project(with_submodule.root / "config").commit()
    with_submodule.commit()
    copy = clone(with_submodule)
    assert both(copy) == []
    assert "git submodule update --init" in failure(copy, "--since=HEAD~")
    copy.write_file(".ctx-lsp.toml", 'exclude = ["config/"]\n')
    assert found(copy, "--since=HEAD~") == []


def test_the_variables_of_a_hook_do_not_reach_a_submodule(with_submodule, tmp_path):
    linked = Project(tmp_path / "linked")
    with_submodule.git("worktree", "add", str(linked.root))
    linked.git(*LOCAL, "submodule", "update", "--init")
    call(with_submodule, "hook", "install")
    for tree in (with_submodule, linked):
        edit(tree, CODE, "300", "500")
        with pytest.raises(subprocess.CalledProcessError) as refusal:
            tree.git("commit", "--all", "-m", "Change")
        assert "left-behind" in refusal.value.stderr


def test_a_repository_that_only_the_variables_name(project, tmp_path, monkeypatch):
    project.write(AGREEING_UART).commit()
    (project.root / ".git").rename(tmp_path / "elsewhere")
    monkeypatch.setenv("GIT_DIR", "../elsewhere")
    edit(project, CODE, "300", "500")
    project.git("add", CODE)
    assert both(project) == CONFLICT


def test_many_changed_files_leave_an_old_conflict_old(project):
    project.write("//- .gitignore\n.env\n//- .env\nLOCK_WAIT_MS=300\n//- lock.py\nLOCK_WAIT_MS = 500\n").commit()
    for number in range(520):
        project.write_file(f"notes/{number}.txt", "")
    project.git("add", "--all")
    assert found(project) == CONFLICT and both(project) == []


@pytest.mark.parametrize("option", ["--staged", "--since=HEAD"])
def test_a_refusal_of_git_is_passed_on(project, monkeypatch, option):
    project.write(UART).commit()
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        patch.setenv("GIT_CONFIG_GLOBAL", str(project.root / "none"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        assert "safe.directory" in failure(project, option)
    project.write_file(".git/index", "damaged")
    assert "index file" in failure(project, option)
    monkeypatch.setenv("PATH", "")
    assert "PATH" in failure(project, option)


def test_a_root_that_the_repository_ignores_has_no_history(project):
    project.write("//- .gitignore\nscratch/\n" + UART.replace("//- ", "//- scratch/")).commit()
    assert "ignores it" in failure(project, "--since=HEAD", "--root=scratch")


def test_an_unresolved_merge_has_no_staged_content(forked):
    edit(forked, CONFIG, "300", "400")
    forked.commit()
    with pytest.raises(subprocess.CalledProcessError):
        forked.git("merge", "main")
    assert f"{CONFIG} has a merge conflict" in failure(forked, "--staged")
