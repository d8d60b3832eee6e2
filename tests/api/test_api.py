import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import ctx_lsp
from tests.cli.calls import CODE, CONFIG, UART, call, edit
from tests.support import manual_section
from tests.wire.schemas import validated

MANUAL = manual_section("api.md", "Python")


@pytest.fixture
def workspace(project):
    with ctx_lsp.open_workspace(project.write(UART).root) as opened:
        yield opened


def test_the_surface_is_the_documented_one():
    members = [name for name in vars(ctx_lsp.IndexedWorkspace) if not name.startswith("_")]
    assert sorted(members) == sorted(re.findall(r"^- `(\w+)", MANUAL, re.MULTILINE))
    assert [name for name in ctx_lsp.__all__ if name not in MANUAL] == []


def test_the_manuals_example_runs_as_a_script_without_a_main_guard(project):
    project.copy_fixture("uart-firmware")
    script = project.root.parent / "example.py"
    script.write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], "utf-8")
    done = subprocess.run([sys.executable, script], cwd=project.root, capture_output=True, encoding="utf-8")
    assert done.stderr == ""
    assert "config/uart_config.xml" in done.stdout and "300" in done.stdout


def test_answers_are_those_of_the_command_line(project, workspace):
    assert workspace.search("uart") == call(project, "search", "uart", "--format", "json").json
    assert workspace.check() == call(project, "check", "--format", "json").json
    assert workspace.related(project.root / CODE) == call(project, "related", CODE, "--format", "json").json
    assert validated("pack", workspace.pack("uart"))["markdown"].strip() == call(project, "pack", "uart").out.strip()


def test_a_setting_and_a_contexts_text(workspace):
    setting = validated("setting", workspace.setting("uart.timeout"))
    assert {CODE, CONFIG} <= {place["path"] for place in setting["locations"]}
    assert workspace.setting("zebra") is None
    assert workspace.read(f"mcp://local/{CODE}#TIMEOUT_MS") == "#define TIMEOUT_MS 500"


def test_answers_change_with_a_refresh(project, workspace):
    edit(project, CODE, "500", "300")
    assert len(workspace.check()["findings"]) == 1
    workspace.refresh()
    assert workspace.check()["findings"] == []


def test_a_revision(project):
    project.write(UART).commit()
    edit(project, CODE, "500", "300")
    with ctx_lsp.open_workspace(project.root, revision="HEAD") as past:
        assert len(past.check()["findings"]) == 1


def test_bad_arguments_raise_the_one_error(project, workspace):
    for wrong in (
        lambda: ctx_lsp.open_workspace(project.root / "missing"),
        lambda: workspace.search("uart", limit=0),
        lambda: workspace.related(""),
        lambda: workspace.read("uart"),
        lambda: workspace.check(staged=True, since="HEAD"),
    ):
        with pytest.raises(ctx_lsp.UserError):
            wrong()


def test_damage_that_a_query_meets_is_mended_within_the_query(project, workspace):
    with closing(sqlite3.connect(call(project, "status", "--format", "json").json["database"])) as index, index:
        index.execute("UPDATE texts SET text = x'00'")
    assert workspace.read(f"mcp://local/{CODE}#TIMEOUT_MS") == "#define TIMEOUT_MS 500"


def test_a_check_without_fixes_has_the_same_findings(workspace):
    (whole,), (quick,) = (workspace.check(fixes=wanted)["findings"] for wanted in (True, False))
    assert whole["fixes"]
    assert quick == whole | {"fixes": []}
