"""Snapshots, and the text that is laid over them."""

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.files import Problem
from ctx_lsp.store.records import id_range
from tests.index.support import cached_bytes, texts

CODE = "import os\n\nclass Port:\n    TIMEOUT_MS = 500\n\n    def open(self):\n        return os.getenv('PORT', '80')\n"


def test_stored_facts_equal_extracted_ones(project):
    snapshot = project.copy_fixture("uart-firmware").copy_fixture("payment-service").snapshot()
    assert len(snapshot.files()) > 10
    for path, format, *_ in snapshot.files():
        stored = snapshot.regions(path), snapshot.claims(path), snapshot.references(path)
        assert stored == extract(format, snapshot.text(path))[:3], path


def test_every_way_to_a_context_agrees_saved_or_not(project):
    workspace = project.workspace()
    workspace.set_buffer("串口 1.py", CODE)
    with workspace.snapshot() as snapshot:
        unsaved = [snapshot.context("串口 1.py", region) for region in snapshot.regions("串口 1.py")]
        assert [snapshot.context_by_id(context.id) for context in unsaved] == unsaved
    project.write_file("串口 1.py", CODE.replace("\n", "\r\n"))
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert not snapshot.buffers
        first, _ = id_range(snapshot.file_id("串口 1.py"))
        assert snapshot.contexts_by_rowids(range(first + len(unsaved) - 1, first - 1, -1)) == unsaved[::-1]
        assert [snapshot.context_by_id(context.id) for context in unsaved] == unsaved
        assert snapshot.context_at("串口 1.py", 7).id == "mcp://local/串口%201.py#Port.open"
        assert snapshot.context_at("串口 1.py", 1).name == "串口 1.py"
        assert "timeout_ms:500" in snapshot.context_at("串口 1.py", 4).tags
        assert snapshot.context_at("串口 1.py", 99) is snapshot.context_by_id("mcp://local/none#a") is None
        assert (snapshot.text("none"), snapshot.lines("none"), snapshot.claims("\udc80")) == ("", [], ())


def test_a_snapshot_does_not_move(project):
    workspace = project.write("//- a.txt\nold\n").workspace()
    with workspace.snapshot() as before:
        project.write_file("a.txt", "new\n")
        workspace.refresh()
        assert (before.text("a.txt"), texts(workspace)) == ("old\n", {"a.txt": "new\n"})


def test_opening_an_unchanged_file_parses_nothing_and_keeps_the_memo(project, parses):
    workspace = project.write("//- a.py\nA = 1\n").workspace()
    parses.take()
    with workspace.snapshot() as snapshot:
        snapshot.memo["kept"] = True
    workspace.set_buffer("a.py", "A = 1\n")
    with workspace.snapshot() as snapshot:
        assert snapshot.memo == {"kept": True} and "A = 1" not in parses.take()
    project.write_file("a.py", "A = 2\n")
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert snapshot.memo == {} and snapshot.text("a.py") == "A = 1\n"
    workspace.close_buffer("a.py")
    assert texts(workspace) == {"a.py": "A = 2\n"}


def test_a_buffer_follows_the_rules_of_its_file_and_never_reaches_the_disk(project):
    workspace = project.write("//- .gitignore\n.env\nout/\n").workspace()
    for path in (".env", "out/a.txt", "node_modules/a.txt", "new.txt"):
        workspace.set_buffer(path, "NAME=zq7unsaved\ud800\n")
    found = texts(workspace)
    assert list(found) == [".env", ".gitignore", "new.txt"] and "zq7" not in found[".env"]
    project.write_file(".gitignore", "new.txt\n")
    workspace.refresh([".gitignore"])
    assert list(texts(workspace)) == [".env", ".gitignore", "out/a.txt"]
    assert b"zq7unsaved" not in cached_bytes()


def test_contents_overlay_one_snapshot(project):
    workspace = project.write("//- a.txt\na\n//- b.txt\nb\n//- c.yaml\nc: 1\n").workspace()
    with workspace.snapshot({"a.txt": b"\xef\xbb\xbfstaged\r\n", "b.txt": None, "c.yaml": b"\0"}) as snapshot:
        assert [(file.path, snapshot.text(file.path)) for file in snapshot.files()] == [("a.txt", "staged\n")]
        assert snapshot.problems() == [Problem("c.yaml", "binary")]
    assert texts(workspace) == {"a.txt": "a\n", "b.txt": "b\n", "c.yaml": "c: 1\n"}


def test_problems_follow_buffers_and_spare_images(project):
    project.write("//- half.xml\n<uart><timeout\n//- good.xml\n<a/>\n")
    project.write_file("wide.ini", "a = 1\n".encode("utf-16-le"))
    project.write_file("logo.png", b"\0\1")
    workspace = project.workspace()
    with workspace.snapshot() as snapshot:
        problems = dict(snapshot.problems())
    assert list(problems) == ["half.xml", "wide.ini"] and "utf-16" in problems["wide.ini"]
    workspace.set_buffer("half.xml", "<uart/>")
    workspace.set_buffer("good.xml", "<a><b")
    with workspace.snapshot() as snapshot:
        assert [problem.path for problem in snapshot.problems()] == ["good.xml", "wide.ini"]
