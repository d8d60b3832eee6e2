"""A question about every file, with workers that take a share of the files."""

import pickle
import time

import pytest

from ctx_lsp.analysis.settings.assertions import assertions_in
from ctx_lsp.indexing import spreading
from tests.index.support import run_in_workers

QUESTION = """
def with_claims(snapshot, file):
    return [claim.name for claim in snapshot.claims(file.path)]
"""
EXPECTED = [f"LIMIT_{number}" for number in range(10, 40, 7)]
asked_here = []


def with_claims(snapshot, file):
    """Workers have their own, above. This one waits at its first file, until they have done all the others."""
    if not asked_here:
        deadline = time.monotonic() + 30
        while len(turns_served) < 29 and time.monotonic() < deadline:
            time.sleep(0.01)
    asked_here.append(file.path)
    return [claim.name for claim in snapshot.claims(file.path)]


turns_served = []


@pytest.fixture
def workspace(project, monkeypatch):
    for number in range(10, 40):
        project.write_file(f"{number}.py", f"LIMIT_{number} = 5\n" if number % 7 == 3 else "pass\n")
    workspace = project.workspace()
    asked_here.clear()
    turns_served.clear()
    monkeypatch.setattr(spreading, "FILES_PER_WORKER", 1)
    monkeypatch.setattr(spreading, "FILES_PER_TURN", 1)
    monkeypatch.setattr(spreading, "cores", lambda: 2)
    monkeypatch.setattr(with_claims, "__module__", spreading.__name__)
    monkeypatch.setattr(spreading, "with_claims", with_claims, raising=False)
    call = spreading.Worker.call

    def counted(worker, module, *arguments):
        try:
            return call(worker, module, *arguments)
        except Exception:
            turns_served.extend(range(29))
            raise
        finally:
            turns_served.extend([1] if module == "indexing.spreading" else [])

    monkeypatch.setattr(spreading.Worker, "call", counted)
    return workspace


def teach_workers(monkeypatch):
    run_in_workers(monkeypatch, f"from ctx_lsp.indexing import spreading\nexec({QUESTION!r}, vars(spreading))")


def test_files_that_a_worker_answers_for_are_not_asked_about(workspace, monkeypatch):
    teach_workers(monkeypatch)
    with workspace.snapshot() as snapshot:
        assert snapshot.gather(with_claims, snapshot.files()) == EXPECTED
    assert len(asked_here) <= 1


def test_a_worker_that_fails_costs_no_answer(workspace):
    with workspace.snapshot() as snapshot:
        assert snapshot.gather(with_claims, snapshot.files()) == EXPECTED
    assert len(asked_here) == 30


def test_the_answers_are_the_snapshots_after_the_index_has_changed(workspace, project, monkeypatch):
    teach_workers(monkeypatch)
    with workspace.snapshot() as snapshot:
        project.write_file("38.py", "pass\n")
        workspace.refresh()
        assert snapshot.gather(with_claims, snapshot.files()) == EXPECTED


def test_a_place_that_a_worker_sends_is_found_under_the_hash_of_this_process(workspace):
    with workspace.snapshot() as snapshot:
        (place,) = assertions_in(snapshot, "10.py")
    place._hash += 1
    assert hash(pickle.loads(pickle.dumps(place))) == hash(place.order)
