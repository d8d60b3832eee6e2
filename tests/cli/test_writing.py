"""No writer loses a file of the user's, or is led elsewhere by a link that came with a clone."""

import errno
import json
import os

import pytest

from tests.cli.calls import UART, call

WRITERS = pytest.mark.parametrize("writer", [("check", "--write-baseline"), ("index", "--export")], ids=lambda w: w[1])


@pytest.fixture
def repository(project):
    project.write(UART).commit()
    return project


def files_in(folder):
    return {file: (file.lstat().st_mode, file.read_bytes()) for file in folder.rglob("*") if file.is_file()}


def fill_the_disk(monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)


@WRITERS
@pytest.mark.parametrize(
    "text",
    [
        "Run it with ctx-lsp-baseline.json.\n",
        '{"scripts": {"drift": "ctx-lsp check --baseline ctx-lsp-baseline.json"}}',
        '# Format\n\n{"format": "ctx-lsp-baseline", "version": 1, "findings": []}\n',
        '{"format": "ctx-lsp-baseline", "version": 2, "findings": []}',
        '{"version": 1, "contexts": [{"id": "board", "name": "Board"}], "links": []}',
        '{"version": 1, "contexts": [], "links": [{"source": "a.c", "target": "a.md"}]}',
        "[1]",
    ],
)
def test_another_file_is_left_alone(uart, tmp_path, writer, text):
    (tmp_path / "mine").write_text(text)
    status, _, err = call(uart, *writer, tmp_path / "mine")
    assert status == 2 and "left alone" in err and (tmp_path / "mine").read_text() == text


@WRITERS
def test_our_own_file_is_replaced_whole_or_not_at_all(uart, tmp_path, monkeypatch, writer):
    file = tmp_path / "out/ours.json"
    assert call(uart, *writer, file).status == 0
    written = file.read_bytes()
    file.write_bytes(json.dumps(json.loads(written), sort_keys=True).encode("utf-16"))
    file.chmod(0o600)
    before = files_in(file.parent)
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        status, _, err = call(uart, *writer, file)
    assert status == 2 and "No space" in err and files_in(file.parent) == before
    assert call(uart, *writer, file).status == 0
    assert files_in(file.parent) == {file: (0o100600, written)}


def test_a_baseline_with_merge_markers_is_written_again(uart, tmp_path):
    call(uart, "check", "--write-baseline", file := tmp_path / "known.json")
    written = file.read_text()
    file.write_text(written.replace("\n  ]", "\n<<<<<<< ours\n=======\n>>>>>>> theirs\n  ]"))
    assert call(uart, "check", "--write-baseline", file).status == 0 and file.read_text() == written


@WRITERS
def test_only_the_users_own_links_are_followed(repository, tmp_path, writer):
    (outside := tmp_path / "outside").mkdir()
    (repository.root / "ci").symlink_to(outside)
    (repository.root / "out.json").symlink_to(outside / "new.json")
    (tmp_path / "own").symlink_to(repository.root)
    for path in ("ci/out.json", "out.json", "src/../ci/deep/out.json", tmp_path / "own/ci/out.json"):
        status, _, err = call(repository, *writer, path)
        assert status == 2 and "is a link" in err and not list(outside.iterdir())
    assert call(repository, *writer, tmp_path / "own/new.json").status == 0
    assert (repository.root / "new.json").is_file()


def test_no_hook_is_written_through_a_link_in_the_work_tree(repository, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (repository.root / "hooks").symlink_to(outside)
    repository.git("config", "core.hooksPath", "hooks")
    assert call(repository, "hook", "install").status == 2 and not list(outside.iterdir())


@pytest.mark.parametrize("first_line", ["#!/bin/sh", "#!/usr/bin/env python3"])
def test_a_failed_install_leaves_the_hooks_as_they_were(repository, monkeypatch, first_line):
    repository.write_file(".git/hooks/pre-commit", f"{first_line}\n# The team's checks.\n")
    (repository.root / ".git/hooks/pre-commit").chmod(0o755)
    before = files_in(repository.root)
    fill_the_disk(monkeypatch)
    assert call(repository, "hook", "install").status == 2 and files_in(repository.root) == before
