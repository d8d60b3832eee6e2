import pytest

from ctx_lsp.analysis.related.queries import file_overview

CPP = "src/comm/uart.cpp"


def paths(hits):
    return list(dict.fromkeys(hit.context.path for hit in hits))


def test_the_uart_source_shows_its_config_doc_test_and_failed_build(project):
    overview = file_overview(project.copy_fixture("uart-firmware").snapshot(), CPP)
    assert len(overview.settings) == 3
    for used in overview.settings:
        assert "config/uart_config.xml" in [statement.path for statement in used.setting.statements]
    assert paths(overview.docs) == ["docs/requirements.context.json", "docs/uart.md"]
    assert paths(overview.tests) == ["tests/test_uart.cpp"]
    (failure,) = overview.failures
    assert (failure.context.path, failure.reason) == ("ci/logs/build-42.log", f"failed at {CPP}:10")
    assert failure.snippet == "'struct Port' has no member named 'wait_readable'"
    assert [{each.value for each in finding.locations} for finding in overview.findings] == [{"500", "300"}]


def test_the_command_prints_them(project):
    shown = project.copy_fixture("uart-firmware").run("related", CPP).stdout
    for path in ("config/uart_config.xml", "docs/uart.md", "tests/test_uart.cpp", "ci/logs/build-42.log"):
        assert path in shown


def test_config_is_read_through_imports(project):
    overview = file_overview(project.copy_fixture("payment-service").snapshot(), "payment/gateway.py")
    through = {used.setting.name.rpartition(".")[2]: used.through for used in overview.settings}
    assert through["payment_timeout_ms"] == through["HTTP_POOL_SIZE"] == "payment/settings.py"
    assert (paths(overview.docs), paths(overview.tests)) == (["README.md"], ["tests/test_gateway.py"])
    assert overview.findings == ()


def test_a_header_brings_the_settings_of_its_source_file(project):
    overview = file_overview(project.copy_fixture("uart-firmware").snapshot(), "src/main.cpp")
    assert {used.through for used in overview.settings} == {CPP}


FAILED = "/home/runner/work/fw/fw/src/a.c:1:1: error: broken\n"


@pytest.mark.parametrize(
    ("logs", "expected"),
    [
        ({f"b-{number}.log": FAILED for number in (8, 9, 10, 11)}, ["b-11.log", "b-10.log", "b-9.log"]),
        ({"1/a.log": FAILED, "2/a.log": FAILED, "3/a.log": "ok", "3/b.log": "ok", "4/a.log": "ok"}, ["2/a.log"]),
        (
            {f"{name}/x.log": f"2025-01-0{day}T10:00:00Z {FAILED}" for day, name in enumerate("dcba", 1)},
            ["a/x.log", "b/x.log", "c/x.log"],
        ),
    ],
    ids=["by number", "runs that passed count", "by time"],
)
def test_only_the_last_three_runs_are_shown(project, logs, expected):
    project.write('//- .ctx-lsp.toml\nlogs = ["logs/"]\n//- .gitignore\nlogs/\n//- src/a.c\nint a;\n').commit()
    for name, text in logs.items():
        project.write_file(f"logs/{name}", text)
    assert paths(file_overview(project.snapshot(), "src/a.c").failures) == [f"logs/{name}" for name in expected]


def test_a_failure_in_a_namesake_is_not_shown(project):
    project.write("""
        //- .ctx-lsp.toml
        logs = ["*.log"]
        //- boot/uart.c
        //- app/uart.c
        //- lib/crc.c
        //- build.log
        C:\\ci\\app\\uart.c(1): error C1: one
        uart.c:1:1: error: either
        /opt/sdk/crc.c:1:1: error: elsewhere
        """)
    snapshot = project.snapshot()
    files = ("boot/uart.c", "app/uart.c", "lib/crc.c")
    assert [[hit.snippet for hit in file_overview(snapshot, path).failures] for path in files] == [[], ["one"], []]


def test_an_unknown_file_has_no_overview(project):
    assert file_overview(project.snapshot(), "none.py") is None
