"""Which files are read. Each rule holds with and without git, for a listing and for a single path."""

import os
import random
import shutil
import subprocess
from contextlib import chdir

import pytest

from ctx_lsp.config import load_config
from ctx_lsp.indexing.discovery import list_work_tree
from ctx_lsp.indexing.ignore import access_to_path
from tests.index.support import cached_bytes, skipped, texts
from tests.support import Project


@pytest.fixture(params=["git", "plain"])
def tree(request, project):
    if request.param == "git":
        project.git("init")
    return project


def check(project, expected, paths=()):
    for path in (*expected, *paths):
        if not (project.root / path).exists():
            project.write_file(path, "")
    config = load_config(project.root)
    assert list_work_tree(project.root, config).files == expected
    for path in (*expected, *paths):
        assert access_to_path(project.root, path, config) == expected.get(path), path


def test_nested_ignore_files(tree):
    tree.write_file(".gitignore", "*.tmp\r\n/build/\r\n!\r\n")
    tree.write_file("sub/.gitignore", "!keep.tmp\nlocal.yaml\n")
    kept = [".gitignore", "sub/.gitignore", "sub/keep.tmp", "sub/build/a.c", "local.yaml", "文档/[a] *.md"]
    check(tree, dict.fromkeys(kept, "full"), ["a.tmp", "build/a.c", "sub/local.yaml", "sub/deep/b.tmp"])


def test_dependency_and_cache_folders_are_skipped_even_when_tracked(tree):
    left_out = ["node_modules/a/a.js", "web/node_modules/b.js", "py/pyvenv.cfg", "py/lib/a.py", "a/__pycache__/b.txt"]
    left_out += ["target/CACHEDIR.TAG", "target/debug/a.rs"]
    check(tree, {"env/prod.yaml": "full"}, left_out)
    tree.commit()
    check(tree, {"env/prod.yaml": "full"}, left_out)


def test_include_and_exclude(tree):
    tree.write_file(".ctx-lsp.toml", 'include = ["src/", "*.md"]\nexclude = ["src/gen/"]\n')
    check(tree, {"src/a.c": "full", "docs/a.md": "full"}, ["src/gen/b.c", "tools/c.c"])


def test_ignored_env_files_are_private_outside_ignored_folders(tree):
    tree.write_file(".gitignore", ".env*\n!.env.example\nbuild/\n")
    expected = {".gitignore": "full", ".env.example": "full", ".env": "private", "only/.env.local": "private"}
    check(tree, expected, ["build/.env", ".env.swp", ".envrc"])


def test_logs_are_found_in_ignored_folders(tree):
    tree.write_file(".gitignore", "out/\n*.log\n")
    tree.write_file(".ctx-lsp.toml", 'logs = ["out/ci/*.log", "/last.log"]\n')
    expected = {".gitignore": "full", ".ctx-lsp.toml": "full", "out/ci/a.log": "log", "last.log": "log"}
    check(tree, expected, ["out/ci/a.o", "out/other/b.log", "other.log"])


def test_a_nested_repository_has_its_own_rules(tree):
    tree.write_file(".gitignore", "*.cfg\n")
    inner = Project(tree.root / "lib").write("//- .gitignore\n*.o\n//- a.cfg\n")
    inner.commit()
    expected = dict.fromkeys([".gitignore", "lib/.gitignore", "lib/a.cfg"], "full")
    check(tree, expected, ["lib/a.o"])
    tree.commit("Add the inner repository as a submodule")
    check(tree, expected, ["lib/a.o"])


def test_a_tracked_file_counts_though_a_rule_ignores_it(project):
    project.write("//- build/keep.c\n").commit()
    project.write_file(".gitignore", "build/\n")
    check(project, {".gitignore": "full", "build/keep.c": "full"}, ["build/other.c"])


def test_ignore_rules_hold_when_git_is_missing(project, monkeypatch):
    project.write("//- .gitignore\n.env\n*.o\n").commit()
    monkeypatch.setenv("PATH", "")
    check(project, {".gitignore": "full", ".env": "private"}, ["a.o"])


def test_a_root_inside_a_repository(project):
    project.write("//- .gitignore\n*.o\nscratch/\n//- other.c\n").commit()
    check(Project(project.root / "app"), {"a.c": "full"}, ["a.o"])
    check(Project(project.root / "scratch"), {"a.c": "full"})


def test_the_cache_folder_is_not_indexed(tree, monkeypatch):
    monkeypatch.setenv("CTX_LSP_CACHE_DIR", str(tree.root / "cache"))
    workspace = tree.write("//- a.txt\nword\n").workspace()
    assert not workspace.refresh()
    assert list(texts(workspace)) == ["a.txt"] and not skipped(workspace)


def test_no_link_is_followed(tree, tmp_path):
    outside = Project(tmp_path / "outside").write("//- a.txt\nelsewhere\n").root
    tree.write("//- real.txt\nhere\n//- moved/a.txt\nsoon a link\n")
    if (tree.root / ".git").exists():
        tree.commit()
    (tree.root / "moved/a.txt").unlink()
    (tree.root / "moved").rmdir()
    for name, target in {"moved": outside, "out.txt": outside / "a.txt", "in.txt": "real.txt", "loop": "."}.items():
        os.symlink(target, tree.root / name)
    workspace = tree.workspace()
    workspace.refresh(["moved/a.txt", "loop/real.txt"])
    workspace.set_buffer("in.txt", "edited")
    assert texts(workspace) == {"real.txt": "here\n"}
    assert skipped(workspace) == dict.fromkeys(["moved", "out.txt"], "a link that leaves the root")


def test_a_private_env_file_keeps_keys_numbers_and_booleans(project):
    project.write("//- .gitignore\n.env\n//- .env\nPORT=8080\nDEBUG=true\nGREETING=zq7plainword\n")
    text = texts(project.workspace())[".env"]
    assert text.startswith("PORT=8080\nDEBUG=true\nGREETING=") and "zq7" not in text
    assert b"zq7plainword" not in cached_bytes()


def test_an_ignore_file_that_lists_what_is_kept(tree):
    tree.write_file(".gitignore", "*\n!*/\n!*.rs\n")
    check(tree, {"lib.rs": "full", "net/tcp/dial.rs": "full"}, ["net/tcp/dial.o", "notes"])
    if (tree.root / ".git").exists():
        check(Project(tree.root / "net"), {"tcp/dial.rs": "full"})


def test_ignore_rules_mean_the_same_without_git(project):
    paths = [f"{folder}{name}" for folder in ("", "a/", "a/b/", "b/", "b/a/", "d.c/") for name in ("x.c", "y", "z z")]
    stems = [
        "*",
        "**",
        "a",
        "b",
        "/a",
        "a/b",
        "a/*",
        "a/**",
        "**/b",
        "a/**/y",
        "*.c",
        "/*",
        "y ",
        "[xy]*",
        "?",
        "[",
        "",
    ]
    chance, config = random.Random(3), load_config(project.root)
    for path in paths:
        project.write_file(path, "")
    project.git("init")
    plain = project.root.with_name("plain")
    shutil.copytree(project.root, plain, ignore=shutil.ignore_patterns(".git"))
    for _ in range(150):
        for file in (".gitignore", "a/.gitignore"):
            lines = [chance.choice(["", "!"]) + chance.choice(stems) + chance.choice(["", "", "/"]) for _ in range(4)]
            for root in (project.root, plain):
                (root / file).write_text("\n".join(lines))
        listed = project.git("ls-files", "--others", "--exclude-standard").splitlines()
        assert sorted(list_work_tree(plain, config).files) == sorted(listed)


def test_a_marker_counts_only_by_its_whole_name(tree):
    check(tree, dict.fromkeys(["tools/old-pyvenv.cfg", "tools/NOT_CACHEDIR.TAG", "tools/run.py"], "full"))


@pytest.mark.parametrize(
    "name, depth, cause", [("n", 1200, "limit of 100 folders"), ("w" * 200, 25, "too long")], ids=["deep", "long"]
)
def test_a_folder_that_cannot_be_read_is_named_and_the_rest_is_read(tree, name, depth, cause):
    tree.write_file("kept.txt", "here")
    with chdir(tree.root):
        for _ in range(depth):
            os.mkdir(name)
            os.chdir(name)
        open("lost.txt", "w").close()
    try:
        workspace = tree.workspace()
        ((folder, message),) = skipped(workspace).items()
        assert list(texts(workspace)) == ["kept.txt"] and folder.startswith(f"{name}/") and cause in message
        assert [problem.path for problem in tree.snapshot().problems()] == [folder]
    finally:  # Python's own removal is recursive.
        subprocess.run(["rm", "-r", tree.root / name], check=True)
