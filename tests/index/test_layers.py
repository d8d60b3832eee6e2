"""One query for saved and unsaved files, and questions that end early."""

import math

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.analysis.search.engine import search
from ctx_lsp.analysis.symbols import find_symbols
from ctx_lsp.indexing import order, reconcile, views
from ctx_lsp.model.cancelling import Cancelled
from ctx_lsp.store.records import FILE_SHOWN
from ctx_lsp.workspace import Workspace

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n WHERE shown(i)"


def written(project, files):
    for path, text in files.items():
        project.write_file(path, text)
    return project


def cancel_at(step):
    steps = iter(range(step))

    def checkpoint():
        if next(steps, None) is None:
            raise Cancelled

    return checkpoint


def test_a_query_sees_buffers_instead_of_their_files(project):
    workspace = written(project, {"kept.py": "def kept(): ...\n", "edited.py": "def before(): ...\n"}).workspace()
    workspace.set_buffer("edited.py", "def after(): ...\n")
    workspace.set_buffer("new.py", "def added(): ...\n")
    with workspace.snapshot() as snapshot:
        assert snapshot.select("SELECT name FROM regions WHERE name != '' AND shown(id)") == [
            ("kept",),
            ("after",),
            ("added",),
        ]
        with pytest.raises(ValueError, match="shown"):
            snapshot.select("SELECT name FROM regions")
    workspace.close_buffer("edited.py")
    workspace.close_buffer("new.py")
    with workspace.snapshot() as snapshot:
        assert sorted(snapshot.select(f"SELECT path FROM files WHERE {FILE_SHOWN}")) == [("edited.py",), ("kept.py",)]


def test_masked_rows_take_no_room_within_a_limit(project):
    many = "".join(f"def lamp_{n}(): ...\n" for n in range(50))
    workspace = written(project, {"a.py": many, "b.py": "def lamp_z(): ...\n"}).workspace()
    workspace.set_buffer("a.py", "")
    with workspace.snapshot() as snapshot:
        assert [context.name for context in find_symbols(snapshot, "lamp", 2)] == ["lamp_z"]


def test_a_checkpoint_ends_a_long_query(project):
    workspace = written(project, {"a.py": "A = 1\n"}).workspace()
    with pytest.raises(Cancelled), workspace.snapshot(checkpoint=cancel_at(3)) as snapshot:
        snapshot.select(ENDLESS)
    with workspace.snapshot() as snapshot:
        assert snapshot.select(ENDLESS.replace("FROM n)", "FROM n LIMIT 99999)")) == [(99999,)]


def test_a_cancelled_check_leaves_nothing_wrong_behind(project):
    with project.copy_fixture("uart-firmware").workspace().snapshot() as snapshot:
        expected = all_findings(snapshot)
    assert expected
    workspace, step = project.workspace(), 0
    while True:
        try:
            with workspace.snapshot(checkpoint=cancel_at(step := step + 1)) as snapshot:
                found = all_findings(snapshot)
            break
        except Cancelled:
            continue
    assert step > 3
    assert found == expected


def test_a_revision_parses_only_what_the_index_lacks(project, parses):
    written(project, {"same.py": "SAME = 1\n", "other.py": "OLD = 1\n"}).commit()
    written(project, {"other.py": "NEW = 1\n"}).workspace()
    parses.take()
    with Workspace(project.root, revision="HEAD") as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            assert [claim.name for claim in snapshot.claims("same.py") + snapshot.claims("other.py")] == ["SAME", "OLD"]
    assert len(parses.take()) == 1


def test_a_buffer_is_searched_as_saving_it_would_be(project):
    edited = "# Pumps\n\n## Priming\n\nCall `prime_pump` while the valve is shut.\n\n### Dry runs\n\nNever.\n"
    files = {"pumps.md": "# Pumps\n\nThe gasket leaks.\n", "pump.py": "def prime_pump(valve): ...\n"}
    workspace = written(project, files).workspace()

    def answers():
        with workspace.snapshot() as snapshot:
            found = [search(snapshot, query) for query in ("valve shut", "gasket", "priming pumps", '"dry runs"')]
            return [
                *found,
                search(snapshot, "pump", tag="prime_pump"),
                search(snapshot, "valve", types=("documentation",)),
            ]

    workspace.set_buffer("pumps.md", edited)
    unsaved = answers()
    workspace.close_buffer("pumps.md")
    project.write_file("pumps.md", edited)
    workspace.refresh()
    assert unsaved == answers()
    assert (unsaved[0].hits[0].context.name, list(unsaved[1].hits)) == ("Priming", [])


def test_a_first_build_shows_the_neighbours_of_an_open_file_before_the_rest_is_read(project, monkeypatch):
    monkeypatch.setattr(order, "_CHUNK_WEIGHT", 1)
    monkeypatch.setattr(order, "_NEIGHBOURS", 1)
    monkeypatch.setattr(reconcile, "_FIRST_COMMIT_SECONDS", 3600)
    monkeypatch.setattr(reconcile, "_MOST_SHARE_OF_COMMITS", math.inf)
    written(project, dict.fromkeys(["a.txt", "b.txt", "y.txt", "z.txt"], "words\n"))
    seen = []

    def look(done, total):
        with workspace.snapshot() as snapshot:
            seen.append([file.path for file in snapshot.files()])

    with Workspace(project.root) as workspace:
        workspace.set_buffer("z.txt", "words\n")
        workspace.refresh(progress=look)
    assert seen == [["z.txt"], ["z.txt"], *[["y.txt", "z.txt"]] * 3]


@pytest.mark.parametrize(("most", "is_kept"), [(10_000, True), (1, False)])
def test_opening_a_file_keeps_what_was_worked_out_unless_that_is_much(project, monkeypatch, most, is_kept):
    monkeypatch.setattr(views, "MOST_REMEMBERED", most)
    workspace = written(project.copy_fixture("uart-firmware"), {"note.txt": "words\n"}).workspace()
    with workspace.snapshot() as snapshot:
        before = all_findings(snapshot)
    workspace.set_buffer("note.txt", "words\n")
    with workspace.snapshot() as snapshot:
        after = all_findings(snapshot)
    assert after == before
    assert (after is before) == is_kept
