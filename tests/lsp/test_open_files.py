"""Which text counts when an open document and its file differ."""

import pytest

from tests.lsp.client import document
from tests.lsp.test_lifecycle import wait_until
from tests.lsp.uart import CONFIG, FILES, SOURCE, hover_on, links_in, range_of, wait_until_clean, warning_in, write_uart

GUIDE = "# Pumps\n\n## Start\n\nRun `prime_pump` once a day.\n"


def config_with(value):
    return FILES[CONFIG].replace("300", str(value))


@pytest.fixture
def client(connect, project):
    root = write_uart(project)
    client = connect()
    client.open(root / SOURCE)
    client.open(root / CONFIG)
    warning_in(client, root / CONFIG)
    return client


def test_hover_and_search_quote_a_doc_as_it_is_edited(connect, project):
    project.write_file("pump.py", "def prime_pump():\n    pass\n")
    project.write_file("docs/pumps.md", GUIDE)
    code, guide = project.root / "pump.py", project.root / "docs/pumps.md"
    client = connect()
    client.open(guide)

    def found():
        results = client.request("ctxLsp/search", {"query": "day"})["results"]
        return [(hit["snippet"], hit["snippet_line"]) for hit in results]

    assert "once a day" in hover_on(client, code, "prime_pump")
    client.change(guide, "\n\n" + GUIDE)
    assert links_in(hover_on(client, code, "prime_pump"), project.root) == [("docs/pumps.md", 7)]
    assert found()[0] == ("Run `prime_pump` once a day.", 7)
    client.change(guide, GUIDE.replace("once a day", "each week"))
    hover = hover_on(client, code, "prime_pump")
    assert "each week" in hover and "once a day" not in hover
    client.change(guide, "# Pumps\n")
    assert hover_on(client, code, "prime_pump") == ""
    assert found() == []


def test_an_unedited_file_stops_counting_while_it_is_gone(client, project):
    source, config = project.root / SOURCE, project.root / CONFIG
    config.unlink()
    wait_until_clean(client, source, config)
    assert client.request("ctxLsp/conflicts")["findings"] == []
    project.write_file(CONFIG, FILES[CONFIG])
    warning_in(client, source, "300 ms")
    warning_in(client, config)


@pytest.mark.parametrize("was_saved", [False, True])
def test_a_file_that_changed_on_disk_counts_until_its_document_is_edited(client, project, was_saved):
    source, config = project.root / SOURCE, project.root / CONFIG
    if was_saved:
        client.change(config, config_with(310))
        project.write_file(CONFIG, config_with(310).replace("\n", "\r\n"))
        client.notify("textDocument/didSave", {"textDocument": document(config)})
        assert "310 ms" in hover_on(client, source, "MS 500")
    project.write_file(CONFIG, config_with(320))
    warning = warning_in(client, source, "320 ms")
    assert hover_on(client, config, "timeout unit") == ""

    where = {"range": range_of(FILES[SOURCE], "500"), "context": {"diagnostics": [warning], "only": ["quickfix"]}}
    fixes = client.request("textDocument/codeAction", {"textDocument": document(source)} | where)
    assert fixes[0]["edit"]["changes"][source.as_uri()][0]["newText"] == "320"
    assert not any(config.as_uri() in fix["edit"]["changes"] for fix in fixes)

    client.change(config, config_with(330))
    warning_in(client, source, "330 ms")


def test_an_unsaved_edit_outlasts_its_file(client, project):
    source, config = project.root / SOURCE, project.root / CONFIG
    client.change(config, config_with(330))
    warning_in(client, source, "330 ms")
    config.unlink()
    project.write_file("later.py", "def later_one(): pass\n")
    wait_until(lambda: client.request("workspace/symbol", {"query": "later_one"}))
    assert "330 ms" in hover_on(client, source, "MS 500")


def test_a_file_that_is_gone_before_the_server_hears_of_its_opening_does_not_count(connect, project):
    source, config = write_uart(project) / SOURCE, project.root / CONFIG
    client = connect()
    client.open(source)
    warning_in(client, source, "300")
    config.unlink()
    wait_until_clean(client, source)
    client.open(config, FILES[CONFIG])
    assert CONFIG not in hover_on(client, source, "TIMEOUT_MS")
    project.write_file(CONFIG, FILES[CONFIG])
    warning_in(client, source, "300")
