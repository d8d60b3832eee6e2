"""`left-behind` against git: what each command compares with, and what it says."""

import json

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, all_problems
from ctx_lsp.analysis.edits import value_edits
from tests.cli.calls import edit

FILES = """
    //- src/spool.def
    ROW(spool_flush_delay_ms, 1, 45000)
    ROW(spool_quota, 1, 9)
    //- docs/spool.md
    ## spool_flush_delay

    It waits for 45 seconds.
    //- etc/spool.conf
    # spool_flush_delay_ms = 45_000
    """
PLACES = ["src/spool.def:1", "docs/spool.md:3", "etc/spool.conf:1"]


@pytest.fixture
def changed(project):
    project.write(FILES).commit()
    edit(project, "src/spool.def", "45000", "90000")
    return project


def check(project, *arguments):
    return json.loads(project.run("check", "--format", "json", *arguments).stdout)


def places(project, *arguments):
    findings = check(project, *arguments)["findings"]
    return [f"{at['path']}:{at['line']}" for finding in findings for at in finding["locations"]]


def test_each_end_says_what_changed_and_one_fix_updates_all(changed):
    (finding,) = check(changed)["findings"]
    assert (finding["rule"], finding["severity"]) == ("left-behind", "warning")
    assert [at["message"] for at in finding["locations"]] == [
        "spool_flush_delay_ms changed from 45000 ms to 90000 ms here, "
        "but docs/spool.md:3 and etc/spool.conf:1 still have the old value",
        "spool_flush_delay is still 45 s here, but src/spool.def:1 changed it to 90000 ms",
        "spool_flush_delay_ms is still 45000 ms here, but src/spool.def:1 changed it to 90000 ms",
    ]
    updates = [("docs/spool.md", "90 seconds"), ("etc/spool.conf", "90_000")]
    assert [(fix["path"], fix["new_text"]) for fix in finding["fix_all"]] == updates
    assert [(fix["path"], fix["new_text"]) for fix in finding["fixes"]][:3] == [*updates, ("src/spool.def", "45000")]


def test_each_way_to_check_has_its_own_past(changed):
    assert (places(changed), places(changed, "--staged")) == (PLACES, [])
    changed.git("add", "--all")
    edit(changed, "docs/spool.md", "45", "90")
    assert places(changed, "--staged") == PLACES
    changed.git("checkout", "docs")
    changed.git("checkout", "-b", "topic")
    changed.commit()
    assert (places(changed), places(changed, "--since", "main")) == ([], PLACES)
    assert places(changed, "--since", "main", "etc") == PLACES


def test_what_a_merge_brings_is_not_new(changed):
    changed.git("checkout", "-b", "topic")
    changed.commit()
    changed.git("checkout", "main")
    changed.git("merge", "--no-ff", "--no-commit", "topic")
    assert places(changed, "--staged") == []


@pytest.mark.parametrize("arguments", [(), ("--staged",), ("--since", "HEAD")])
def test_a_renamed_file_keeps_its_past(changed, arguments):
    (changed.root / "src/spool.def").rename(changed.root / "src/rows.def")
    if "--staged" in arguments:
        changed.git("add", "--all")
    assert places(changed, *arguments) == ["src/rows.def:1", *PLACES[1:]]


def test_line_ends_and_encoding_are_those_of_the_index(project):
    project.write_file(".ctx-lsp.toml", '[encodings]\n"*.md" = "gbk"\n')
    project.write_file("spool.def", "ROW(spool_quota_pages, 1, 480)\r\n")
    project.write_file("说明.md", "`spool_quota_pages`：默认为 480 页。\r\n".encode("gbk"))
    project.commit()
    project.write_file("说明.md", "`spool_quota_pages`：默认为 520 页。\n".encode("gbk"))
    assert places(project) == ["说明.md:1", "spool.def:1"]


def test_one_disagreement_is_one_finding_and_stays_accepted_after_the_commit(project):
    project.write("//- uart.c\n#define UART_TIMEOUT_MS 300\n//- app.yaml\nuart:\n  timeout_ms: 300\n").commit()
    edit(project, "uart.c", "300", "500")
    assert [finding["rule"] for finding in check(project)["findings"]] == ["left-behind"]
    project.run("check", "--write-baseline", "accepted.json")
    assert places(project, "--baseline", "accepted.json") == []
    project.commit()
    assert [finding["rule"] for finding in check(project)["findings"]] == ["hardcoded-value"]
    assert places(project, "--baseline", "accepted.json") == []


def test_it_can_be_switched_off_and_is_in_sarif(changed):
    (run,) = json.loads(changed.run("check", "--format", "sarif").stdout)["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["left-behind"]
    assert "left-behind" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    changed.write_file(".ctx-lsp.toml", '[conflicts.severity]\nleft-behind = "off"\n')
    assert places(changed) == []


def test_an_old_secret_is_never_shown(project):
    project.write("//- a.env\nDB_PASSWORD=Kq7wintry\n//- README.md\n`DB_PASSWORD` defaults to `Kq7wintry`.\n").commit()
    edit(project, "a.env", "Kq7wintry", "Zt4summery")
    assert "Kq7" not in project.run("check", "--format", "json").stdout


CONFLICT = "//- uart.c\n#define UART_TIMEOUT_MS 500\n//- app.yaml\nuart:\n  timeout_ms: 300\n"


def test_a_failure_of_git_is_named_and_leaves_the_other_rules_working(changed):
    changed.write(CONFLICT)
    blob = changed.git("rev-parse", "HEAD:src/spool.def")
    (changed.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    report = check(changed)
    assert [finding["rule"] for finding in report["findings"]] == ["hardcoded-value"]
    (problem,) = report["problems"]
    assert "changed values are not followed" in problem["message"] and "src/spool.def" in problem["message"]


def test_a_binary_past_and_a_huge_diff_are_named(project, monkeypatch):
    monkeypatch.setattr(value_edits, "MAX_CHANGED_VALUES_IN_A_FILE", 3)
    project.write_file("notes.md", b"\0\1\2")
    project.write_file("table.ini", "".join(f"gain_{letter} = 1\n" for letter in "abcd"))
    project.commit()
    project.write(CONFLICT).write_file("notes.md", "Text now.\n")
    project.write_file("table.ini", "".join(f"gain_{letter} = 2\n" for letter in "abcd"))
    snapshot = project.snapshot()
    assert [finding.rule for finding in all_findings(snapshot)] == ["hardcoded-value"]
    assert [(problem.path, problem.message.partition(": ")[2]) for problem in all_problems(snapshot)] == [
        ("notes.md", "its earlier version is binary or too large"),
        ("table.ini", "it has more than 3"),
    ]
