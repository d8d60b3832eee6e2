import pytest

from ctx_lsp.cli.views.github import annotations
from tests.cli.calls import AGREEING_UART, CODE, CONFIG, UART, call, reported_values
from tests.wire.schemas import validated


def test_text_shows_both_source_lines_as_a_compiler_would(uart):
    status, out, _ = call(uart, "check")
    lines = out.splitlines()
    assert status == 1
    assert lines[0].startswith("src/uart.cpp:2:20: warning: ") and lines[0].endswith("[hardcoded-value]")
    assert lines[1:3] == ["    2 | #define TIMEOUT_MS 500", "      |                    ^~~"]
    assert lines[3].startswith("config/uart_config.xml:3:22: note: ")
    assert lines[4:6] == ['    3 |   <timeout unit="ms">300</timeout>', "      |                      ^~~"]
    assert lines[6].startswith("      = why: ")
    assert lines[-1] == "Found 1 warning."


def test_the_underline_allows_for_tabs_and_wide_characters(project):
    project.write(UART).write_file(CODE, "\t/* 超时 */ const int TIMEOUT_MS = 500;\n")
    source, underline = call(project, "check").out.splitlines()[1:3]
    assert underline.index("^") == source.index("500") + len("超时")


def test_agreement_is_status_0(project):
    project.write(AGREEING_UART)
    assert call(project, "check") == (0, "No conflicts.\n", "")
    assert call(project, "check", "--quiet") == (0, "", "")


def test_a_finding_below_a_warning_is_shown_but_does_not_fail(project):
    project.write(UART + '//- .ctx-lsp.toml\n[conflicts.severity]\nhardcoded-value = "information"\n')
    status, out, _ = call(project, "check")
    assert status == 0
    assert "src/uart.cpp:2:20: information: " in out


def test_json_places_each_value(uart):
    (finding,) = validated("check", call(uart, "check", "--format", "json").json)["findings"]
    places = [(place["path"], place["line"], place["column"], place["value"]) for place in finding["locations"]]
    assert places == [(CODE, 2, 20, "500"), (CONFIG, 3, 22, "300")]


@pytest.mark.parametrize(
    ("folder", "path", "count"),
    [(".", CONFIG, 1), (".", "src/", 1), (".", ".", 1), (".", "docs", 0), (".", "src\\uart.cpp", 1),
     ("src", "uart.cpp", 1), ("docs", ".", 0), ("docs", CODE, 1)],
)  # fmt: skip
def test_paths_choose_the_findings_that_touch_them(uart, folder, path, count):
    result = call(uart / folder, "check", path, "--root", uart, "--format", "json")
    assert reported_values(result) == [["300", "500"]] * count


def test_a_broken_config_file_is_named_in_every_format_and_does_not_fail(project):
    project.write("//- config/old.yaml\na:\n\tb: 1\n")
    for format in ("text", "json", "sarif", "github"):
        status, out, _ = call(project, "check", "--format", format)
        assert status == 0
        assert "config/old.yaml" in out and "line 2" in out


def test_sarif_and_annotations_give_paths_from_the_top_of_the_repository(project):
    project.write(UART.replace("//- ", "//- fw, 固件/")).commit()
    log = call(project, "check", "--root", "fw, 固件", "--format", "sarif").json
    (run,) = log["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["level"]) == ("2.1.0", "warning")
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert place["artifactLocation"]["uri"] == "fw%2C%20%E5%9B%BA%E4%BB%B6/src/uart.cpp"
    assert place["region"] == {"startLine": 2, "startColumn": 20, "endLine": 2, "endColumn": 23}
    assert result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"].endswith(CONFIG)

    status, out, _ = call(project, "check", "--root", "fw, 固件", "--format", "github")
    in_code, in_config = out.splitlines()
    assert status == 1
    assert in_code.startswith("::warning file=fw%2C 固件/src/uart.cpp,line=2,endLine=2,col=20,endColumn=23,title=")
    assert in_config.startswith(f"::warning file=fw%2C 固件/{CONFIG},line=3,")


def test_workspace_text_cannot_start_a_workflow_command():
    report = {"findings": [], "problems": [{"path": "a::b\n.yaml", "message": "100%\n::error::x"}]}
    assert list(annotations(report, "")) == [
        "::notice file=a%3A%3Ab%0A.yaml,title=ctx-lsp (not fully checked)::100%25%0A::error::x"
    ]


@pytest.mark.parametrize(("settings", "paths"), [('include = ["sorce/"]', []), ('exclude = ["src/"]', ["src"])])
def test_a_check_that_reads_nothing_says_so(project, settings, paths):
    project.write(UART).write_file(".ctx-lsp.toml", settings)
    assert "no file here is read" in call(project, "check", *paths).out


def test_sections_that_are_taken_for_data_are_named(project):
    keys = "".join(f"  limit_{letter}: 1\n" for letter in "abcdefgh")
    project.write_file("config/app.yaml", "".join(f"pump{number}:\n{keys}" for number in range(400)))
    assert "config/app.yaml: not fully checked: so many sections" in call(project, "check").out


def test_a_go_constant_is_followed_through_other_files(project):
    project.write_file("a.go", "package a\nconst baseWait = 400\n")
    project.write_file("b.go", "package a\nconst longWait = baseWait\n")
    project.write_file("spi.go", "package a\nconst SpiTimeoutMs = longWait * 2\n")
    project.write_file("config/app.yaml", "spi:\n  timeout_ms: 600\n")
    assert "800 ms" in call(project, "check").out
