"""A fix changes the value alone, in the spelling of its format."""

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings


@pytest.mark.parametrize(
    ("path", "text", "fixed"),
    [
        ("Makefile", "CFLAGS += -DFAN_RAMP_STEPS=12 -Os", "CFLAGS += -DFAN_RAMP_STEPS=6 -Os"),
        ("platformio.ini", "build_flags = -DFAN_RAMP_STEPS=12 -Os", "build_flags = -DFAN_RAMP_STEPS=6 -Os"),
        ("CMakeLists.txt", "add_definitions(-DFAN_RAMP_STEPS=12)", "add_definitions(-DFAN_RAMP_STEPS=6)"),
        ("app.overlay", "&fan { ramp-steps = <12>; };", "&fan { ramp-steps = <6>; };"),
    ],
)
def test_a_number_is_changed_in_place(project, path, text, fixed):
    snapshot = project.write(f"//- fan.c\n#define FAN_RAMP_STEPS 6\n//- {path}\n{text}\n").snapshot()
    assert lines_after_fixes(snapshot, path) == [fixed]


@pytest.mark.parametrize(("text", "is_offered"), [("left", True), ("left&right", False)])
def test_only_a_text_that_is_safe_in_a_shell_is_put_into_a_flag(project, text, is_offered):
    flags = 'build_flags = -DFAN_HOST_PREFIX=\\"{}\\"'
    project.write(f'//- fan.c\n#define FAN_HOST_PREFIX "{text}"\n//- platformio.ini\n{flags.format("north")}\n')
    assert lines_after_fixes(project.snapshot(), "platformio.ini") == [flags.format(text)] * is_offered


def test_a_health_check_is_moved_to_the_exposed_port(project):
    snapshot = project.write("//- Dockerfile\nFROM a\nEXPOSE 7410\nHEALTHCHECK CMD curl localhost:7420/up\n").snapshot()
    assert lines_after_fixes(snapshot, "Dockerfile") == ["HEALTHCHECK CMD curl localhost:7410/up"]


def lines_after_fixes(snapshot, path):
    (finding,) = all_findings(snapshot)
    fixes = [fix for fix in finding.fixes if fix.path == path and fix.title.startswith("Change")]
    lines = [snapshot.lines(path)[fix.span.line - 1] for fix in fixes]
    return [
        line[: fix.span.column - 1] + fix.new_text + line[fix.span.end_column - 1 :]
        for fix, line in zip(fixes, lines, strict=True)
    ]
