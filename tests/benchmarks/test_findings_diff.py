import shutil

import pytest

from benchmarks.findings_diff import Finding, Revision, change_lines, changes_between, main
from tests.support import REPOSITORY, Project

PROJECTS = """
//- modem/modem.c
#define MODEM_TIMEOUT_MS 500
//- modem/modem.yaml
modem_timeout_ms: 300
//- plain/notes.txt
Nothing to see.
"""


@pytest.fixture
def product(tmp_path):
    """A repository with the product as its one commit."""
    made = Project(tmp_path / "product")
    for part in ("ctx_lsp", "schema"):
        shutil.copytree(REPOSITORY / part, made.root / part, ignore=shutil.ignore_patterns("__pycache__"))
    made.commit()
    return made


@pytest.fixture
def diff(product, project, tmp_path, capsys):
    project.write(PROJECTS)

    def run(*revisions, options=()):
        status = main([*revisions, str(project.root), "--cache", str(tmp_path / "cache"), *options], product.root)
        return status, capsys.readouterr().out.splitlines()

    return run


def contents(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def test_each_side_runs_its_own_readers_and_leaves_the_projects_alone(diff, product, project):
    Project(project.root / "modem").commit()
    untouched = contents(project.root)
    # The readers run in worker processes, which must not fall back on the installed package.
    (product.root / "ctx_lsp/extract/languages/c/claims.scm").write_text("")

    assert diff("HEAD") == (
        1,
        [
            "modem: 0 added, 1 removed, 0 changed (1 -> 0 findings)",
            "  - hardcoded-value (warning) modem_timeout_ms",
            "      modem.c:1: #define MODEM_TIMEOUT_MS 500",
            "      modem.yaml:1: modem_timeout_ms: 300",
            "plain: 0 added, 0 removed, 0 changed (0 -> 0 findings)",
            "",
            "Total of 2 compared: 0 added, 1 removed, 0 changed (1 -> 0 findings)",
        ],
    )
    product.commit()
    assert diff("HEAD", "HEAD~")[1][0] == "modem: 1 added, 0 removed, 0 changed (0 -> 1 findings)"
    assert contents(project.root) == untouched


def test_a_result_is_kept_until_the_project_changes(diff, project, monkeypatch):
    checked, check = [], Revision._check
    monkeypatch.setattr(Revision, "_check", lambda *arguments: checked.append(arguments[1].name) or check(*arguments))
    only = ["--only", "MOD"]

    first = diff("HEAD", options=only)
    assert first[0] == 0 and first[1][-1].endswith("(1 -> 1 findings)")
    assert diff("HEAD", options=only) == first and checked == ["modem"]

    project.write_file("modem/modem.yaml", "modem_timeout_ms: 500\n")
    assert diff("HEAD", options=only)[1][-1].endswith("(0 -> 0 findings)")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise KeyError('lost')", "status 1: KeyError: 'lost'"),
        ("print('{\"findings\": []}'); raise SystemExit(2)", "status 2: no message"),
        ("", "status 0: no message"),
    ],
)
def test_a_failure_is_not_taken_for_no_findings(diff, product, code, message):
    product.write_file("ctx_lsp/__main__.py", code)

    assert diff("HEAD", options=["--only", "modem"]) == (
        2,
        [
            f"modem: the work tree failed with {message}",
            "",
            "Total of 0 compared: 0 added, 0 removed, 0 changed (0 -> 0 findings)",
            "Failed, and not counted: modem",
        ],
    )


@pytest.mark.parametrize(
    ("revision", "options", "message"),
    [("nowhere", [], "cannot export nowhere"), ("HEAD", ["--only", "modem", "radio"], "no subfolder with radio")],
)
def test_a_wrong_call_is_named(diff, capsys, revision, options, message):
    with pytest.raises(SystemExit, match="2"):
        diff(revision, options=options)
    assert message in capsys.readouterr().err


def finding(paths, severity="warning", rule="default-mismatch"):
    return Finding(rule, severity, "retries", {(path, 1): f"in {path}" for path in paths})


def test_a_finding_that_moves_or_changes_severity_is_one_change():
    (change,) = changes_between([finding("ab"), finding("ac")], [finding("ad", "error"), finding("ab")])

    assert list(change_lines(change)) == [
        "~ default-mismatch (warning -> error) retries",
        "    a:1: in a",
        "  - c:1: in c",
        "  + d:1: in d",
    ]


@pytest.mark.parametrize(
    ("before", "after", "kinds"),
    [
        ([finding("ab")], [finding("ba")], []),
        ([finding("ab")], [finding("ab", "hint")], ["changed"]),
        ([finding("ab")], [finding("cd")], ["added", "removed"]),
        ([finding("ab")], [finding("ab", rule="stale-fallback")], ["added", "removed"]),
        ([finding("ab"), finding("ab")], [finding("ab")], ["removed"]),
    ],
)
def test_findings_are_paired_by_rule_and_places(before, after, kinds):
    assert [change.kind for change in changes_between(before, after)] == kinds
