import pytest

from ctx_lsp.analysis.baseline import Entry, KnownPlace
from ctx_lsp.api.baseline_file import read_baseline
from tests.cli.calls import CODE, CONFIG, UART, call, edit, reported_values

VERSION_1 = """\
{
  "format": "ctx-lsp-baseline",
  "version": 1,
  "findings": [
    {"rule": "hardcoded-value", "setting": "uart.timeout", "places": [\
["config/uart_config.xml", "timeout", "300"], ["src/uart.cpp", "TIMEOUT_MS", "500"]]}
  ]
}
"""


@pytest.fixture
def adopted(project):
    project.write(UART).write_file("baseline.json", VERSION_1)
    return project


def check(project):
    return call(project, "check", "--baseline", "baseline.json", "--format", "json")


def test_writing_gives_version_1_and_hides_nothing_from_a_plain_check(project):
    assert call(project.write(UART), "check", "--write-baseline", "baseline.json").status == 0
    assert (project.root / "baseline.json").read_text() == VERSION_1
    assert call(project, "check", "--baseline", "baseline.json")[:2] == (
        0,
        "No new conflicts; 1 accepted by the baseline.\n",
    )
    assert reported_values(call(project, "check", "--format", "json")) == [["300", "500"]]


def test_an_entry_survives_moved_lines_a_renamed_file_and_other_quotes(adopted):
    edit(adopted, CODE, "#define TIMEOUT_MS 500", "\n\n\n#define   TIMEOUT_MS   500")
    (adopted.root / CODE).rename(adopted.root / "src/uart.cc")
    result = check(adopted)
    assert (result.status, result.json["findings"], result.json["known"], result.json["expired"]) == (0, [], 1, 0)


@pytest.mark.parametrize(
    ("path", "old", "new", "values"), [(CODE, "500", "600", ["300", "600"]), (CONFIG, "300", "200", ["200", "500"])]
)
def test_an_entry_expires_when_either_value_changes(adopted, path, old, new, values):
    edit(adopted, path, old, new)
    result = check(adopted)
    assert (result.status, reported_values(result), result.json["expired"]) == (1, [values], 1)


def test_a_copy_of_an_accepted_conflict_is_new(adopted):
    adopted.write_file("src/uart_dma.cpp", "#define UART_TIMEOUT_MS 500\n")
    assert check(adopted).status == 1


@pytest.mark.parametrize(("value", "status"), [(300, 0), (200, 1)])
def test_a_further_config_file_is_new_only_with_a_further_value(adopted, value, status):
    adopted.write_file("conf/uart_config.xml", (adopted.root / CONFIG).read_text().replace("300", str(value)))
    assert len(call(adopted, "check", "--format", "json").json["findings"][0]["locations"]) == 3
    assert check(adopted).status == status


def test_an_entry_survives_a_change_of_rule(adopted):
    edit(adopted, "baseline.json", "hardcoded-value", "default-mismatch")
    assert check(adopted).status == 0


def test_a_partly_mended_conflict_stays_accepted(project):
    project.write(UART).write_file("src/uart_dma.cpp", "#define UART_TIMEOUT_MS 700\n")
    call(project, "check", "--write-baseline", "baseline.json")
    edit(project, CODE, "500", "300")
    assert (check(project).status, check(project).json["known"]) == (0, 1)


def test_a_mended_conflict_leaves_an_entry_to_remove(adopted):
    edit(adopted, CODE, "500", "300")
    assert "1 baseline entry no longer needed" in call(adopted, "check", "--baseline", "baseline.json").out


def test_a_baseline_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "b.json").write_bytes(VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"))
    places = (KnownPlace(CONFIG, "timeout", "300"), KnownPlace(CODE, "TIMEOUT_MS", "500"))
    assert read_baseline(tmp_path / "b.json") == [Entry("hardcoded-value", "uart.timeout", places)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1.replace('"version": 1', '"version": 2'), "upgrade ctx-lsp"),
        (VERSION_1.replace(', "300"', ""), "$.findings[0].places[0]"),
        ("<<<<<<< HEAD\n" + VERSION_1, "line 1"),
        ("[]", "not a ctx-lsp baseline"),
    ],
)
def test_a_bad_baseline_names_its_fault(project, text, cause):
    project.write_file("baseline.json", text)
    status, _, err = check(project)
    assert status == 2
    assert "baseline.json" in err and cause in err


def test_writing_leaves_another_file_alone(project):
    assert call(project.write(UART), "check", "--write-baseline", CONFIG).status == 2
    assert "<baudrate>" in (project.root / CONFIG).read_text()
