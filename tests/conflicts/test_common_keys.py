"""Keys with more places than one lookup returns."""

import json

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file
from ctx_lsp.analysis.conflicts.verdicts import MANY_PLACES
from ctx_lsp.analysis.related.lenses import lenses
from ctx_lsp.store.claim_lookup import MAX_CLAIMS_PER_TERM

PARTS = [f"part{number:03}" for number in range(MAX_CLAIMS_PER_TERM + 30)]
READ = 'import os\n\nWAIT = os.getenv("REQUEST_TIMEOUT_MS", "{}")\n'


@pytest.fixture
def stale_everywhere(project):
    project.write_file("docs/settings.md", "# Requests\n\n`REQUEST_TIMEOUT_MS` defaults to 300.\n")
    for part in PARTS:
        project.write_file(f"{part}/client.py", READ.format(500))
    return project


def test_a_key_that_is_stale_everywhere_is_one_finding(stale_everywhere):
    (finding,) = all_findings(stale_everywhere.snapshot())
    assert len(finding.locations) == len(PARTS) + 1
    doc = next(text for at, text in zip(finding.locations, finding.messages, strict=True) if at.path.endswith(".md"))
    assert doc.endswith("and many more differ")


@pytest.mark.parametrize("path", ["docs/settings.md", f"{PARTS[0]}/client.py", f"{PARTS[-1]}/client.py"])
def test_each_file_gets_its_part_of_that_finding(stale_everywhere, path):
    (finding,) = findings_in_file(stale_everywhere.snapshot(), path)
    assert {path, "docs/settings.md"} <= {at.path for at in finding.locations}
    assert len(finding.locations) <= MANY_PLACES + 2


def test_only_a_new_place_makes_that_finding_new(stale_everywhere):
    def new_findings():
        return json.loads(stale_everywhere.run("check", "--since", "HEAD", "--format", "json").stdout)["findings"]

    stale_everywhere.commit()
    assert new_findings() == []
    stale_everywhere.write_file(f"{PARTS[-1]}/server.py", READ.format(700))
    assert len(new_findings()) == 1


@pytest.mark.parametrize("part", [PARTS[0], PARTS[77], PARTS[-1]])
def test_code_is_compared_with_the_config_beside_it(project, part):
    for each in PARTS:
        project.write_file(f"{each}/client.c", f"#define REQUEST_TIMEOUT_MS {500 if each == part else 300}\n")
        project.write_file(f"{each}/client.yaml", "request_timeout_ms: 300\n")
    (finding,) = all_findings(project.snapshot())
    assert [at.path for at in finding.locations] == [f"{part}/client.c", f"{part}/client.yaml"]


def test_an_unsaved_place_counts_as_a_saved_one(stale_everywhere):
    path, text = f"{PARTS[-1]}/client.py", READ.format(700)
    workspace = stale_everywhere.workspace()
    workspace.set_buffer(path, text)
    with workspace.snapshot() as snapshot:
        unsaved = findings_in_file(snapshot, path)
    stale_everywhere.write_file(path, text)
    assert unsaved == findings_in_file(stale_everywhere.snapshot(), path) != []


@pytest.mark.parametrize("differing", [1, 24, 25, 30])
@pytest.mark.parametrize(
    ("doc", "head", "row"),
    [
        ("README.md", "", "## {}\n\nDefaults to 5.\n\n"),
        ("shop.conf", "# The values shown are the defaults.\n\n", "#{}=5\n\n"),
    ],
)
def test_more_drift_gives_more_findings(snapshot_of, differing, doc, head, row):
    keys = [f"SHOP_{first}{second}_BUDGET" for first in "ABCDEF" for second in "VWXYZ"]
    code = "".join(f'env("{key}", {9 if number < differing else 5})\n' for number, key in enumerate(keys))
    with snapshot_of({"shop.py": code.encode(), doc: (head + "".join(map(row.format, keys))).encode()}) as snapshot:
        assert len(all_findings(snapshot)) == differing


def test_each_of_many_services_is_compared_with_its_own_section(snapshot_of):
    names = [f"{first}{vowel}{last}o" for first in "bdfglmn" for vowel in "aeiou" for last in "kprt"]
    files = {f"src/{name}.py": f"FLUSH_INTERVAL_MS = {500 + number}\n".encode() for number, name in enumerate(names)}
    files["services.yaml"] = "".join(f"{name}:\n  flush_interval_ms: 300\n" for name in names).encode()
    with snapshot_of(files) as snapshot:
        found = all_findings(snapshot)
        assert findings_in_file(snapshot, "services.yaml") == found
    assert [[(at.path, at.span.line) for at in finding.locations] for finding in found] == [
        [(f"src/{name}.py", 1), ("services.yaml", 2 * number + 2)] for number, name in enumerate(names)
    ]


def test_the_one_place_that_differs_among_many_is_seen_from_the_other_end(snapshot_of):
    files = {f"{part}/client.py": READ.format(500 if part == PARTS[99] else 300).encode() for part in PARTS}
    with snapshot_of(files | {"README.md": b"`REQUEST_TIMEOUT_MS` defaults to 300.\n"}) as snapshot:
        (finding,) = findings_in_file(snapshot, "README.md")
    assert f"{PARTS[99]}/client.py" in [at.path for at in finding.locations]


def test_every_copy_of_a_read_in_one_file_has_its_lens(snapshot_of):
    reads = "".join(f'wait{number} = getenv("REQUEST_TIMEOUT_MS", "500")\n' for number in range(50))
    with snapshot_of({"app.py": reads.encode(), "README.md": b"`REQUEST_TIMEOUT_MS` defaults to 300.\n"}) as snapshot:
        found = lenses(snapshot, "app.py")
    assert [(lens.span.line, lens.docs, lens.conflicts) for lens in found] == [(line, 1, 1) for line in range(1, 51)]
