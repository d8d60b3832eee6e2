"""The text of a file that has left the index is in no byte of the cache."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import md5

import pytest
import zstandard

from ctx_lsp.indexing import reconcile
from ctx_lsp.store import erasing
from tests.index.support import eventually, started, texts

MARK = b"wrenq"


def marked(version):
    words = (md5(f"{version} {number}".encode()).hexdigest() for number in range(300))
    return "".join(f"PART_wrenq{word[:8]}=x{word[8:16]}wrenq\n" for word in words)


def holds_the_mark():
    """Another process reads, because closing a file here would drop this one's SQLite locks."""
    read = "import pathlib, sys; [sys.stdout.buffer.write(f.read_bytes()) for f in pathlib.Path().rglob('*.db*')]"
    stored = subprocess.check_output([sys.executable, "-c", read], cwd=os.environ["CTX_LSP_CACHE_DIR"])
    return bool(re.search(rb"[0-9a-f]{6}wrenq", stored))


@pytest.fixture
def edited(project):
    """A workspace that has seen three versions of the marked file."""
    project.write("//- kept.yaml\nport: 1\n").commit()
    workspace = project.workspace()
    for version in range(3):
        project.write_file(".env", marked(version))
        workspace.refresh()
    assert holds_the_mark()
    return workspace


@pytest.mark.parametrize(
    "leave",
    [
        lambda project: (project.root / ".env").unlink(),
        lambda project: project.write_file(".ctx-lsp.toml", 'exclude = [".env"]\n'),
        lambda project: project.write_file(".gitignore", ".env\n"),
        lambda project: project.write_file(".env", b"\0"),
        lambda project: project.write_file(".env", "PORT=1\n"),
    ],
    ids=["deleted", "excluded", "private", "skipped", "cut"],
)
def test_every_version_leaves_while_the_database_is_open(project, edited, leave):
    leave(project)
    edited.refresh()
    assert not holds_the_mark()
    with edited.snapshot() as snapshot:
        retired = snapshot.connection.execute("SELECT facts FROM retired").fetchall()
    assert not any(MARK in zstandard.decompress(facts) for (facts,) in retired)
    assert texts(edited)["kept.yaml"] == "port: 1\n"


def test_a_server_erases_by_itself(project, edited):
    started(project)
    (project.root / ".env").unlink()
    eventually(lambda: not holds_the_mark())


def test_the_next_pass_finishes_what_a_reader_held_up(project, edited):
    with closing(sqlite3.connect(edited.status().database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM state").fetchall()
        (project.root / ".env").unlink()
        edited.refresh()
        assert holds_the_mark()
    project.workspace()
    assert not holds_the_mark()


def test_the_next_pass_finishes_what_gave_way(project, edited, monkeypatch):
    (project.root / ".env").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(erasing, "_STEPS_BETWEEN_CHECKS", 100)
        patch.setattr(reconcile, "erase_remains", lambda database, _: erasing.erase_remains(database, lambda: True))
        edited.refresh()
    assert holds_the_mark()
    assert not edited.refresh()
    assert not holds_the_mark()


def test_neither_a_save_nor_a_commit_rewrites_the_database(project, monkeypatch):
    monkeypatch.setattr(reconcile, "erase_remains", lambda *_: pytest.fail("the database was rewritten"))
    project.write("//- .ctx-lsp.toml\nmax_commits = 1\n//- a.yaml\nport: 1\n").commit()
    workspace = project.workspace()
    project.write("//- a.yaml\nport: 2\n//- b.yaml\nport: 3\n").commit()
    assert workspace.refresh()
