"""Files past a stated limit are named with their cause, and spare the rest."""

import os

import pytest

from ctx_lsp.indexing.reading import Skipped, read_regular_file
from ctx_lsp.model import limits
from tests.index.support import run_in_workers, skipped, texts


def test_each_limit_is_named(project):
    project.write_file("good.txt", ("x" * (limits.MAX_LINE_LENGTH - 2) + " y\n") * 2)
    project.write_file("huge.txt", "")
    os.truncate(project.root / "huge.txt", 10**11)
    project.write_file("long.md", "# Title\n" + "x" * (limits.MAX_LINE_LENGTH + 1))
    project.write_file("app.js", "var a=1;" * 2000)
    project.write_file("logo.py", bytes(range(256)))
    project.write_file(os.fsdecode(b"caf\xe9.txt"), "word")
    os.mkfifo(project.root / "pipe.yaml")
    workspace = project.workspace()
    assert list(texts(workspace)) == ["good.txt"]
    assert skipped(workspace) == {
        "app.js": "minified: its mean line is over the limit of 500 characters",
        "caf\\xe9.txt": "its name is not UTF-8; rename it",
        "huge.txt": "100,000,000,000 bytes is over the limit of 5,000,000 for a file",
        "logo.py": "binary",
        "long.md": "line 2 is over the limit of 100,000 characters for a line",
        "pipe.yaml": "not a regular file",
    }
    assert not workspace.refresh()
    os.unlink(project.root / os.fsdecode(b"caf\xe9.txt"))
    workspace.refresh([os.fsdecode(b"caf\xe9.txt")])
    assert "caf\\xe9.txt" not in skipped(workspace)


def test_a_pipe_that_takes_a_files_place_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Skipped, match="not a regular file"):
        read_regular_file(tmp_path / "pipe")


def test_an_unreadable_file(project, monkeypatch):
    # Permissions do not bind the superuser, who runs the tests in many containers.
    refuse = """
        from ctx_lsp.indexing import reading
        def refuse(path): raise PermissionError(13, "Permission denied")
        reading.read_regular_file = refuse"""
    run_in_workers(monkeypatch, refuse)
    assert project.write("//- a.yaml\na: 1\n").snapshot().problems() == [
        ("a.yaml", "it cannot be read: Permission denied")
    ]


def test_expansion_and_nesting_stay_within_the_readers_own_bounds(project, monkeypatch, tmp_path):
    caps = "from ctx_lsp.model import limits\nlimits.MAX_CPU_SECONDS_PER_FILE = 5\nlimits.MAX_WORKER_BYTES = 5 * 10**8"
    run_in_workers(monkeypatch, caps)
    (tmp_path / "outside").write_text("zq7outside")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    files = {
        "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><timeout>&e12;</timeout></a>',
        "external.xml": f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "outside").as_uri()}">]><a><b>&e;</b></a>',
        "laughs.yaml": "k0: &k0 [ha]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 10}]\n" for n in range(12)),
        "merges.yaml": "k0: &k0 {a: 1}\n"
        + "".join(f"k{n + 1}: &k{n + 1} {{a: {{<<: *k{n}}}, b: {{<<: *k{n}}}}}\n" for n in range(40)),
        "deep.yaml": "[" * 5000,
        "deep.json": '{"a":' * 5000,
        "deep.xml": "<a>" * 5000,
        "deep.toml": "a = " + "[" * 5000,
        "deep.md": "> " * 5000 + "a",
        "deep.py": "".join(" " * n + "if x:\n" for n in range(600)) + " " * 600 + "pass\n",
        "comments.py": "# note\n" * 10_000,
    }
    for path, text in files.items():
        project.write_file(path, text)
    workspace = project.workspace()
    assert skipped(workspace) == {}
    assert {"deep.yaml", "deep.json", "deep.xml", "deep.toml"} <= dict(workspace.status().damaged).keys()
    with workspace.snapshot() as snapshot:
        assert "zq7outside" not in str(snapshot.claims("external.xml"))
        assert max(len(str(snapshot.claims(path))) for path in files) < 2_000_000


def test_escapes_that_give_no_character_spare_the_rest(project):
    files = {
        "a.json": r'{"a\ud800": "\udc00", "b\u0000": {"c": 1}}',
        "a.yaml": r'"a\ud800": "\udc00"',
        "a.toml": r'"a\ud800" = "\udc00"',
        "a.properties": r"a\ud800=\udc00",
        "a.xml": '<a><b name="&#xd800;" value="&#xdc00;"/></a>',
        "a.md": "# &#xd800;\n",
        "a.py": r'import os; A = os.getenv("A\ud800", "\udc00")',
        "a.context.json": r'{"version": 1, "contexts": [{"name": "a\ud800", "tags": ["\udc00"]}]}',
        "good.txt": "word",
    }
    for path, text in files.items():
        project.write_file(path, text)
    workspace = project.workspace()
    assert texts(workspace) == files
