"""`search`, `related`, `pack`, `history`, `index` and `status`."""

import json
import re

import jsonschema
import pytest

from ctx_lsp.model.limits import MAX_FILE_BYTES
from ctx_lsp.model.resources import schema_text
from tests.cli.calls import CODE, CONFIG, UART, call, edit
from tests.wire.schemas import validated

FUNCTION_ID = f"mcp://local/{CODE}#connect_uart"


def found(project, *arguments):
    return [hit["path"] for hit in call(project, "search", "--format", "json", *arguments).json["results"]]


def test_search_gives_the_definition_first_and_explains_its_score(project):
    project.write(UART).commit("Let connect_uart wait")
    result = validated("search", call(project, "search", "connect_uart", "--explain", "--format", "json").json)
    best = result["results"][0]
    assert (best["id"], best["line"], best["end_line"]) == (FUNCTION_ID, 4, 6)
    assert sum(part["score"] for part in best["explanation"]) == pytest.approx(best["score"], abs=0.01)
    assert [hit["path"] for hit in result["results"] if hit["type"] == "commit"] == [None]
    text = call(project, "search", "connect", "uart", "--explain").out
    assert text.startswith(f"{CODE}:4  connect_uart") and FUNCTION_ID in text


def test_search_filters(uart):
    assert set(found(uart, "uart", "--type", "config")) == {CONFIG}
    assert set(found(uart, "uart", "--type", "Documentation,source_code")) == {CODE, "docs/uart.md"}
    assert set(found(uart, "uart", "--path", "docs")) == {"docs/uart.md"}
    assert set(found(uart, "baudrate OR connect_uart", "--tag", "baudrate:115200")) == {CONFIG}
    assert found(uart, "--tag", "baudrate:115200") == [CONFIG]
    assert found(uart, "uart", "--scope", "elsewhere") == []
    assert len(found(uart, "uart", "--limit", "1")) == 1


def test_a_search_without_hits_succeeds(uart):
    status, out, err = call(uart, "search", "zebra")
    assert (status, out) == (0, "")
    assert "nothing matches" in err


def test_a_revision_is_searched_without_a_checkout(project):
    project.write(UART).commit()
    edit(project, CONFIG, "baudrate", "speed")
    assert found(project, "baudrate") == []
    assert found(project, "baudrate", "--rev", "HEAD") == [CONFIG]


@pytest.mark.parametrize(
    "target",
    ["TIMEOUT_MS", f"{CODE}:2", f"./{CODE}:2:10", f"{CODE}:2:20:", f"{CODE}:5:22", f"{CONFIG}:3",
     f"mcp://local/{CODE}#TIMEOUT_MS"],
)  # fmt: skip
def test_related_reaches_the_setting_from_every_kind_of_target(uart, target):
    answer = validated("related", call(uart, "related", target, "--format", "json").json)
    assert {(CODE, "500"), (CONFIG, "300")} <= {(at["path"], at["value"]) for at in answer["setting"]["locations"]}


def test_related_on_a_file_shows_its_config_doc_test_and_failed_build(project):
    project.copy_fixture("uart-firmware")
    sections = call(project, "related", "src/comm/uart.cpp").out.split("\n\n")
    by_title = dict(section.split("\n", 1) for section in sections[1:])
    assert "config/uart_config.xml:3" in by_title["Settings"]
    assert "hardcoded-value" in by_title["Conflicts"]
    assert "docs/uart.md" in by_title["Docs"]
    assert "tests/test_uart.cpp" in by_title["Tests"]
    assert "ci/logs/build-42.log" in by_title["Build failures"]


def test_related_walks_and_draws_the_graph(uart):
    graph = validated("related", call(uart, "related", CODE, "--depth", "2", "--format", "json").json)["graph"]
    assert any(CONFIG in link["target"] and link["conflicting"] for link in graph["links"])
    assert re.search(rf"reads +-> {CONFIG}", call(uart, "related", CODE, "--depth", "1").out)
    assert call(uart, "related", CODE, "--format", "dot").out.startswith("digraph")
    assert call(uart, "related", CODE, "--format", "mermaid").out.startswith("flowchart")


def test_an_unknown_name_has_nothing_related(uart):
    status, out, err = call(uart, "related", "zebra")
    assert (status, out) == (0, "")
    assert "nothing is related to zebra" in err


def test_pack_prints_passages_with_their_places_within_the_budget(uart):
    question = "how does the UART module handle timeouts?"
    assert re.search(rf"{CONFIG}:\d", call(uart, "pack", question).out)
    pack = validated("pack", call(uart, "pack", question, "--budget", "400", "--format", "json").json)
    assert 0 < pack["tokens"] <= 400
    assert any("#define TIMEOUT_MS 500" in passage["text"] for passage in pack["passages"])
    assert "raise --budget" in call(uart, "pack", question, "--budget", "1").err


def test_history_links_each_version_to_the_one_it_replaced(project):
    project.write(UART).commit("Add the driver")
    edit(project, CODE, "wait_ready", "poll_ready")
    new, old = validated("history", call(project, "history", FUNCTION_ID, "--format", "json").json)["versions"]
    assert (new["commit"], old["commit"]["subject"], old["supersedes"]) == (None, "Add the driver", None)
    assert new["supersedes"] == old["id"]
    text = call(project, "history", "connect_uart").out
    assert "-  return wait_ready(TIMEOUT_MS);\n    +  return poll_ready(TIMEOUT_MS);" in text


def test_index_takes_only_the_named_files_also_deleted_ones(project):
    project.write(UART)
    assert call(project, "index", CODE, "--format", "json").json["files"] == 1
    assert "3 files" in call(project, "index").err
    (project.root / CODE).unlink()
    assert call(project, "index", CODE, "--format", "json").json["files"] == 2


def test_index_exports_the_graph_as_a_descriptor(uart, tmp_path):
    assert call(uart, "index", "--export", tmp_path / "graph.json").status == 0
    exported = json.loads((tmp_path / "graph.json").read_text("utf-8"))
    jsonschema.validate(exported, json.loads(schema_text("descriptor.schema.json")))
    assert (FUNCTION_ID, "documents") in [(link["target"], link["type"]) for link in exported["links"]]
    assert call(uart, "index", "--export", "-").json == exported


def test_status_names_each_skipped_or_damaged_file(project):
    project.write(UART + "//- bad.yaml\na:\n\tb: 1\n").write_file("blob.py", bytes(range(256)))
    status = validated("status", call(project, "status", "--format", "json").json)
    assert [problem["path"] for problem in status["skipped"] + status["damaged"]] == ["blob.py", "bad.yaml"]
    text = call(project, "status").out
    assert status["database"] in text and f"blob.py: {status['skipped'][0]['message']}" in text


def test_the_summary_counts_only_skipped_files_that_one_expects_to_be_read(project):
    project.write(UART).write_file("logo.png", b"\x89PNG\0")
    project.write_file("firmware.elf", b"\x7fELF\0")
    project.write_file("bundle.js", "var a=1;" * 2000)
    project.write_file("PHOTO.JPG", b"x" * (MAX_FILE_BYTES + 1))
    assert "skipped" not in call(project, "index").err
    assert "4 binary or minified files" in call(project, "status").out
    assert "logo.png" in [each["path"] for each in call(project, "status", "--format", "json").json["skipped"]]
    project.write_file("config/wide.xml", "<a/>".encode("utf-16-le"))
    assert "lists 1 skipped or damaged" in call(project, "index").err


def test_workspace_text_reaches_a_terminal_as_plain_text(project, monkeypatch):
    hostile = "[red]\x1b]0;title\x07\x9b2J\u202e"
    project.write(UART.replace("500", f"500 // uart {hostile}").replace("src/", f"src/{hostile}/"))
    project.write_file(f"{hostile}.yaml", "a:\n\tb: 1\n")
    project.commit(f"uart {hostile}")
    monkeypatch.setenv("FORCE_COLOR", "1")
    for command in (
        *("search uart", "search uart --format json", "check", "check --format github", "pack uart", "status"),
        *("related TIMEOUT_MS --depth 1", "related TIMEOUT_MS --format dot", "history TIMEOUT_MS"),
    ):
        out = re.sub(r"\x1b\[[\d;]*m", "", call(project, *command.split()).out)
        assert "[red]" in out, command
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", out), command
