"""Messages, quick fixes, hints, and the settings that steer the rules."""

import pytest

from ctx_lsp.analysis.catalog.queries import all_settings, setting_at, setting_named, value_hints
from ctx_lsp.analysis.conflicts.queries import all_findings

UART = """
    //- src/uart.c
    #define TIMEOUT_MS (2 * 1000)
    //- config/uart.xml
    <uart><timeout unit="s">3</timeout></uart>
"""
SHOP = """
    //- shop/app.py
    import os
    AGE = int(os.getenv("SHOP_SESSION_AGE_SECONDS", 60 * 60 * 24 * 21))
    //- README.md
    ## SHOP_SESSION_AGE_SECONDS

    How long a login lasts. Defaults to 1814400.
    //- .env
    SHOP_SESSION_AGE_SECONDS=3600
    //- Dockerfile
    ENV SHOP_SESSION_AGE_SECONDS=60
    //- tests/app.env
    SHOP_SESSION_AGE_SECONDS=1
"""


def apply(project, fix):
    lines = (project.root / fix.path).read_text().split("\n")
    line = lines[fix.span.line - 1]
    lines[fix.span.line - 1] = line[: fix.span.column - 1] + fix.new_text + line[fix.span.end_column - 1 :]
    project.write_file(fix.path, "\n".join(lines))


def test_each_end_has_a_message_with_both_values_in_one_unit(project):
    (finding,) = all_findings(project.write(UART).snapshot())
    assert finding.setting == "uart.timeout"
    assert finding.messages == (
        "TIMEOUT_MS is 2000 ms here, but config/uart.xml:1 sets 3000 ms",
        "timeout is 3000 ms here, but src/uart.c:1 hardcodes 2000 ms",
    )
    assert "uart" in finding.reason


@pytest.mark.parametrize(
    ("number", "new_text"), [(0, "(3 * 1000)"), (1, "2"), (2, "// ctx-lsp: ignore[hardcoded-value]\n")]
)
def test_every_fix_keeps_the_style_and_ends_the_finding(project, number, new_text):
    workspace = project.write(UART).workspace()
    with workspace.snapshot() as snapshot:
        fix = all_findings(snapshot)[0].fixes[number]
    assert fix.new_text == new_text
    apply(project, fix)
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert all_findings(snapshot) == []


@pytest.mark.parametrize(
    ("settings", "severities"),
    [
        ('severity = { hardcoded-value = "error" }', ["error"]),
        ('severity = { hardcoded-value = "off" }', []),
        ('exclude = ["src/"]', []),
        ('different = [["TIMEOUT_MS", "uart.timeout"]]', []),
    ],
)
def test_settings_steer_a_rule(project, settings, severities):
    project.write(UART).write_file(".ctx-lsp.toml", f"[conflicts]\n{settings}\n")
    assert [finding.severity for finding in all_findings(project.snapshot())] == severities


def test_an_alias_joins_names_that_share_no_word(project):
    project.write(UART.replace("TIMEOUT_MS", "PATIENCE_MS"))
    project.write_file(".ctx-lsp.toml", '[conflicts]\nsame = [["PATIENCE_MS", "uart.timeout"]]\n')
    (finding,) = all_findings(project.snapshot())
    assert finding.reason == "the settings join these names"


def test_a_key_that_names_a_package_applies_to_it_from_another(project):
    project.write("""
        //- robot_planner/package.xml
        <package/>
        //- robot_planner/src/limits.cpp
        constexpr int PLANNER_MAX_NODES = 10;
        //- robot_launch/package.xml
        <package/>
        //- robot_launch/start.py
        print()
        //- robot_launch/params/all.yaml
        planner: {max_nodes: 20}
        mapper: {max_nodes: 30}
    """)
    (finding,) = all_findings(project.snapshot())
    assert [at.value for at in finding.locations] == ["10", "20"]


def test_the_picture_is_the_same_from_every_place(project):
    snapshot = project.write(SHOP).snapshot()
    settings = [setting_at(snapshot, *at)[1] for at in (("shop/app.py", 2, 25), ("README.md", 1, 6), (".env", 1, 3))]
    settings += [setting_named(snapshot, "AGE", "shop/app.py"), *all_settings(snapshot)]
    assert len(settings) == 5
    for setting in settings:
        assert [(each.role, each.path, each.meaning) for each in setting.statements] == [
            ("default", "shop/app.py", "1814400 s = 3 weeks"),
            ("configured", ".env", "3600 s = 1 h"),
            ("documented", "README.md", "1814400 s = 3 weeks"),
            ("override", "Dockerfile", "60 s = 1 min"),
            ("test", "tests/app.env", "1 s"),
        ]
    assert settings[0].statements[2].note == "Defaults to 1814400."


def test_a_constant_without_config_or_docs_is_no_setting(project):
    project.write("//- a.py\nRETRY_$0BUDGET = 3\n//- b.py\nRETRY_BUDGET = 4\n")
    assert setting_at(project.snapshot(), *project.cursor) is None


def test_a_hint_gives_the_configured_value_after_a_read(project):
    snapshot = project.write(SHOP).snapshot()
    (hint,) = value_hints(snapshot, "shop/app.py")
    assert (hint.line, hint.column) == (2, len(snapshot.lines("shop/app.py")[1]) + 1)
    assert (hint.label, hint.source.path) == ("= 3600 s", ".env")
