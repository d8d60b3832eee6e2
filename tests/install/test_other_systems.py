"""What Windows and macOS do differently, acted out on this system."""

import os
from pathlib import Path, PureWindowsPath

import psutil
import pytest

from ctx_lsp.letter_case import resolved, spelled_as_on_disk
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.uris import child_uri, parse_file_uri
from ctx_lsp.store.connection import DamagedIndex
from ctx_lsp.workspace import Workspace
from tests.cli.calls import CODE, UART, call, edit, reported_values
from tests.index.support import texts


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///d%3A/%E5%9B%BA%E4%BB%B6/a%20b.c", r"d:\固件\a b.c"),
        ("file:/D:/w/a.c", r"D:\w\a.c"),
        ("file://D:/w/a.c", r"D:\w\a.c"),
        ("file:///D:/w%5Csrc%5Ca.c", r"D:\w\src\a.c"),
        ("file:///D:/w/src/../../../a.c", r"D:\a.c"),
        ("file://localhost/D:/w/", r"D:\w"),
        ("file:////nas/code/a.c", r"\\nas\code\a.c"),
        ("file://wsl%24/Debian/home/a.c", r"\\wsl$\Debian\home\a.c"),
    ],
)
def test_each_clients_uri_of_a_windows_path(uri, path):
    assert str(parse_file_uri(uri, PureWindowsPath)) == path


@pytest.mark.parametrize("root", ["C:\\", r"c:\My Code\固件", r"\\nas\code"])
def test_a_place_under_a_windows_root_comes_back_from_its_uri(root):
    uri = child_uri(PureWindowsPath(root).as_uri(), "src/a #1%.c")
    assert parse_file_uri(uri, PureWindowsPath) == PureWindowsPath(root, "src", "a #1%.c")


@pytest.fixture
def any_case(monkeypatch):
    """A file is found and listed under any letter case."""
    listdir = os.listdir

    def found(path):
        place = Path(Path(path).anchor)
        for step in Path(path).parts[1:]:
            names = listdir(place) if place.is_dir() else []
            place /= next((name for name in names if name.lower() == step.lower()), step)
        return place

    for module, name in ((os, "listdir"), (os, "lstat"), (os.path, "isdir")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, real=real: real(found(Path(path).absolute())))


def test_where_case_counts_a_path_stays_as_typed(project):
    project.write("//- src/a.c\n//- src/A.C\n//- src/B.C\n")
    for typed in ("src/a.c", "src/A.C", "src/b.c", "SRC/a.c"):
        assert spelled_as_on_disk(project.root, typed) == typed


def test_a_command_takes_paths_in_any_case(project, any_case):
    project.write(UART)
    root = str(project.root).upper()
    assert resolved(root) == project.root
    assert spelled_as_on_disk(project.root, "SRC/New.c") == "src/New.c"
    assert reported_values(call(project, "check", "SRC", "--root", root, "--format", "json")) == [["300", "500"]]
    assert call(project, "related", r"Src\UART.cpp:2") == call(project, "related", f"{CODE}:2")


def test_an_editor_may_open_a_file_in_any_case(project, any_case):
    root = Root(project.write(UART).root, lambda: None, print)
    with root.workspace:
        assert root.relative(project.root / "SRC/Uart.cpp") == CODE


def test_a_rename_that_changes_only_the_case_leaves_one_file(project, any_case):
    workspace = project.write("//- notes.txt\none\n").workspace()
    (project.root / "notes.txt").rename(project.root / "Notes.txt")
    workspace.refresh(["notes.txt", "Notes.txt"])
    assert texts(workspace) == {"Notes.txt": "one\n"}


@pytest.fixture
def open_files_stay(monkeypatch):
    unlink = Path.unlink

    def unlink_unless_open(file, missing_ok=False):
        if str(file) in {each.path for each in psutil.Process().open_files()}:
            raise PermissionError(13, "it is being used by another process", str(file))
        unlink(file, missing_ok)

    monkeypatch.setattr(Path, "unlink", unlink_unless_open)


def test_the_index_is_rebuilt_while_another_window_has_it_open(project, open_files_stay):
    other = project.write("//- a.txt\none\n").workspace()
    with other.snapshot() as reading:
        assert reading.text("a.txt") == "one\n"
        project.write_file("a.txt", "two\n")
        project.workspace().rebuild()
        assert reading.text("a.txt") == "one\n"
    assert texts(other) == {"a.txt": "two\n"}


def test_damage_is_mended_while_another_window_has_the_index_open(project, open_files_stay):
    other, workspace = project.write("//- a.txt\none\n").workspace(), project.workspace()
    with workspace.snapshot() as snapshot:
        snapshot.connection.execute("UPDATE texts SET text = x'00'").connection.commit()
    with pytest.raises(DamagedIndex), workspace.snapshot() as snapshot:
        snapshot.text("a.txt")
    workspace.refresh()
    assert texts(other) == {"a.txt": "one\n"}


@pytest.mark.parametrize("kept", [0, 8192])
def test_a_damaged_index_is_closed_before_it_is_deleted(project, open_files_stay, kept):
    with Workspace(project.write("//- a.txt\none\n").root) as first:
        first.refresh()
        file = Path(first.status().database)
    file.write_bytes(file.read_bytes()[:kept] + b"junk" * 4096)
    assert texts(project.workspace()) == {"a.txt": "one\n"}


def test_a_checkout_whose_line_ends_git_converts(project):
    project.write(UART).commit()
    project.git("config", "core.autocrlf", "true")
    for path in project.git("ls-files").split():
        (project.root / path).unlink()
    project.git("checkout", ".")
    assert b"\r\n" in (project.root / CODE).read_bytes()
    assert call(project, "check", "--since", "HEAD").status == 0
    edit(project, CODE, "500", "700")
    project.write_file(CODE, (project.root / CODE).read_text().replace("\n", "\r\n"))
    project.git("add", "--all")
    for option in ("--since=HEAD", "--staged"):
        assert reported_values(call(project, "check", option, "--format", "json")) == [["300", "700"]]
