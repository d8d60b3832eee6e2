"""`check --staged` and `check --since`, with real git."""

import json
import os
import random

import pytest

from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.workspace import Workspace
from tests.cli.calls import AGREEING_UART, CODE, CONFIG, UART, call, edit, reported_values

PROFILES = """
//- config/dev.yaml
payment:
  timeout_ms: 300
//- config/prod.yaml
payment:
  timeout_ms: 900
//- payment.py
PAYMENT_TIMEOUT_MS = 300
"""
MISSPELT = """
//- .env
SMTP_RETRY_LIMT=9
//- mail.py
import os
limit = os.getenv("SMTP_RETRY_LIMIT")
"""


@pytest.fixture(autouse=True)
def follows_the_change(monkeypatch):
    """As in a large workspace. A small one is simply checked whole."""
    monkeypatch.setattr("ctx_lsp.analysis.differences.MAX_FILES_CHECKED_WHOLE", 0)


def staged(project, *arguments):
    return reported_values(call(project, "check", "--staged", "--format", "json", *arguments))


def since(project, revision):
    return reported_values(call(project, "check", "--since", revision, "--format", "json"))


def test_a_partly_staged_file_is_checked_as_staged(project):
    project.write(AGREEING_UART).commit()
    edit(project, CODE, "300", "500")
    assert staged(project) == []
    project.git("add", CODE)
    edit(project, CODE, "500", "300")
    assert staged(project) == [["300", "500"]]
    assert "#define TIMEOUT_MS 500" in call(project, "check", "--staged").out


def test_the_other_half_of_a_change_must_be_staged_too(project):
    project.write(AGREEING_UART).commit()
    edit(project, CODE, "300", "500")
    edit(project, CONFIG, "300", "500")
    project.git("add", CODE)
    assert staged(project) == [["300", "500"]]
    assert staged(project, "docs") == []
    project.git("add", CONFIG)
    assert staged(project) == []


def test_an_old_conflict_may_move_and_be_renamed_but_not_change(project):
    project.write(UART).commit()
    edit(project, CODE, "#define", "\n\n#define")
    project.git("mv", CODE, "src/uart.cc")
    project.git("add", "--all")
    assert staged(project) == since(project, "HEAD") == []
    edit(project, CONFIG, "300", "200")
    project.git("add", "--all")
    assert staged(project) == since(project, "HEAD") == [["200", "500"]]


def test_an_untracked_file_is_no_part_of_a_commit_but_is_new(project):
    project.write(UART).git("init")
    project.git("add", CODE)
    assert staged(project) == []
    project.git("commit", "-m", "Add the code")
    assert since(project, "HEAD") == [["300", "500"]]


def test_a_first_commit_brings_every_conflict(project):
    project.write(UART).git("init")
    project.git("add", "--all")
    assert staged(project) == [["300", "500"]]


def test_deleting_the_profile_that_agreed_brings_a_conflict_between_unchanged_files(project):
    project.write(PROFILES).commit()
    project.git("rm", "config/dev.yaml")
    assert staged(project) == [["300", "900"]]


def new_rules(project):
    project.git("add", "--all")
    reports = [call(project, "check", *option, "--format", "json") for option in (["--staged"], ["--since", "HEAD"])]
    first, second = ([each["rule"] for each in json.loads(report.out)["findings"]] for report in reports)
    assert first == second
    return first


def test_an_old_unread_key_is_not_new_when_its_files_change_or_move(project):
    project.write(MISSPELT).commit()
    assert "unread-key" in call(project, "check").out
    edit(project, ".env", "SMTP", "TZ=UTC\nSMTP")
    assert new_rules(project) == []
    project.git("mv", "mail.py", "sender.py")
    assert new_rules(project) == []


def test_deleting_the_only_mention_of_a_key_brings_a_finding_between_unchanged_files(project):
    project.write(MISSPELT + "//- retry.sh\nsleep $SMTP_RETRY_LIMT\n").commit()
    assert new_rules(project) == []
    project.git("rm", "retry.sh")
    assert new_rules(project) == ["unread-key"]


def test_a_value_computed_from_the_changed_one_is_checked(project):
    project.write(UART.replace("#define TIMEOUT_MS 500", "#define TICK 100\n\n#define TIMEOUT_MS (3 * TICK)")).commit()
    edit(project, CODE, "100", "200")
    project.git("add", CODE)
    assert staged(project) == [["(3 * TICK)", "300"]]


def test_removing_an_ignore_comment_brings_its_conflict(project):
    project.write(UART.replace("#define", "// ctx-lsp: ignore[hardcoded-value]\n#define")).commit()
    project.write(UART).git("add", CODE)
    assert staged(project) == [["300", "500"]]


def test_a_merge_is_not_blamed_for_the_other_branch(project):
    project.write(AGREEING_UART).commit()
    project.git("switch", "-c", "topic")
    edit(project, CODE, "300", "500")
    project.commit()
    project.git("switch", "main")
    project.git("merge", "--no-ff", "--no-commit", "topic")
    assert staged(project) == []


def test_since_compares_with_the_point_where_the_branch_left(project):
    project.write(UART + PROFILES).commit()
    project.git("branch", "topic")
    edit(project, CODE, "500", "300")
    project.commit("Mend the timeout")
    project.git("switch", "topic")
    edit(project, "payment.py", "300", "700")
    project.commit()
    assert since(project, "main") == [["300", "700", "900"]]
    assert since(project, "HEAD") == []


def test_an_unknown_revision_is_named(project):
    project.write(UART).commit()
    status, _, err = call(project, "check", "--since=--output=x")
    assert status == 2
    assert "'--output=x'" in err and "shallow" in err


def test_only_the_changed_file_is_parsed(project, monkeypatch):
    project.write(AGREEING_UART + "".join(f"//- m{number}.py\nX{number} = 1\n" for number in range(20))).commit()
    for file in project.root.glob("m*.py"):
        os.utime(file, (1, 1))
    edit(project, CODE, "300", "500")
    project.git("add", CODE)
    parsed, parse = [], Workspace.parse_tracked

    def recording(self, contents):
        parsed.extend(contents)
        return parse(self, contents)

    monkeypatch.setattr(Workspace, "parse_tracked", recording)
    assert staged(project) == [["300", "500"]]
    assert parsed == [CODE]


def test_no_configured_filter_is_run(project, tmp_path):
    project.write(UART + "//- .gitattributes\n* filter=mark\n").commit()
    project.git("config", "filter.mark.clean", f"touch '{tmp_path}/ran'; cat")
    project.git("config", "filter.mark.required", "true")
    os.utime(project.root / ".git/index", (1, 1))  # Git now trusts no file's time, and compares contents.
    assert staged(project) == since(project, "HEAD") == []
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "use",
    [
        "LOCK_WAIT_MS = TICK * 4\n",
        "LOCK_WAIT_MS = STEP + STEP\n//- steps.py\nfrom clock import TICK\nSTEP = 2 * TICK\n",
    ],
)
def test_a_conflict_arrives_through_a_constant_in_another_file(project, use):
    project.write(f"//- clock.py\nTICK = 25\n//- app.yaml\nlock:\n  wait_ms: 100\n//- lock.py\n{use}").commit()
    edit(project, "clock.py", "25", "30")
    project.git("add", "--all")
    assert len(staged(project)) == 1 and staged(project) == since(project, "HEAD")


def test_a_conflict_arrives_through_the_constant_that_holds_a_key(project):
    project.write("//- keys.py\nWAIT_VARIABLE = 'OLD_NAME'\n//- README.md\n# Use\n\n`LOCK_WAIT_MS` defaults to 100.\n")
    project.write("//- lock.py\nimport os\nwait = os.getenv(WAIT_VARIABLE, '250')\n").commit()
    edit(project, "keys.py", "OLD_NAME", "LOCK_WAIT_MS")
    project.git("add", "--all")
    assert staged(project) == [["'250'", "100"]]


def test_staged_and_since_agree_on_any_edit(project):
    """One follows the change, and the other checks everything."""
    texts = {
        "a/clock.py": ["TICK = 25\n", "TICK = 50\n", "TICK = 100\n"],
        "a/lock.py": ["LOCK_WAIT_MS = TICK * 4\n", "LOCK_WAIT_MS = TICK\n", "LOCK_WAIT_MS = 7  # ctx-lsp: ignore\n"],
        "a/read.py": ["import os\nw = os.getenv('LOCK_WAIT_MS', LOCK_WAIT_MS)\n", "x = get('lock.wait_ms', 200)\n"],
        "a/pyproject.toml": [""],
        "b/pyproject.toml": [""],
        "b/lock.py": ["LOCK_WAIT_MS = 100\n", "LOCK_WAIT_MS = 200\n"],
        "b/config/dev.yaml": ["lock:\n  wait_ms: 100\n", "lock:\n  wait_ms: 200\n"],
        "config/prod.yaml": ["lock:\n  wait_ms: 100\n", "lock:\n  wait_ms: 400\n"],
        "README.md": ["# Use\n\n`LOCK_WAIT_MS` defaults to 100.\n", "# Use\n\n`LOCK_WAIT_MS` defaults to 200.\n"],
    }
    chance, found = random.Random(5), 0
    for path, choices in texts.items():
        project.write_file(path, choices[0])
    project.commit()
    workspace = IndexedWorkspace(project.workspace())
    for _ in range(40):
        path = chance.choice(list(texts))
        if (text := chance.choice([*texts[path], None])) is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write_file(path, text)
        project.git("add", "--all")
        workspace.refresh()
        findings = workspace.check(staged=True)["findings"]
        assert findings == workspace.check(since="HEAD")["findings"], path
        found += bool(findings)
        project.commit()
    assert found >= 5


@pytest.mark.parametrize("option", ["--staged", "--since=HEAD"])
@pytest.mark.parametrize("changed, other", [(CODE, CONFIG), (CONFIG, CODE)])
def test_a_report_starts_at_the_side_that_changed(project, option, changed, other):
    project.write(AGREEING_UART).commit()
    edit(project, changed, "300", "500")
    project.write_file(other, (project.root / other).read_text() + "\n")
    project.git("add", "--all")
    (result,) = call(project, "check", option, "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == changed
    assert call(project, "check", option, "--format", "github").out.startswith(f"::warning file={changed},")
