import pytest

from tests.lsp.client import document
from tests.lsp.uart import (
    CONFIG,
    FILES,
    SOURCE,
    hover_on,
    range_of,
    wait_until_clean,
    warning_in,
    write_uart,
)

PUSHED = "textDocument/publishDiagnostics"
REFRESH = "workspace/diagnostic/refresh"


@pytest.fixture
def source(project):
    return write_uart(project) / SOURCE


@pytest.fixture
def config(project):
    return project.root / CONFIG


def test_both_ends_follow_unsaved_edits_and_the_disk(connect, source, config):
    client = connect()
    client.open(source)
    warning = warning_in(client, source, "uart.xml:3")
    assert (warning["range"], warning["severity"]) == (range_of(FILES[SOURCE], "500"), 2)
    assert (warning["code"], warning["source"]) == ("hardcoded-value", "ctx-lsp")
    other_end = {"uri": config.as_uri(), "range": range_of(FILES[CONFIG], "300")}
    assert [related["location"] for related in warning["relatedInformation"]] == [other_end]
    assert warning_in(client, config, "uart.cpp:1")["range"] == other_end["range"]

    client.open(config)
    client.change(config, "5", range_of(FILES[CONFIG], "3"))
    wait_until_clean(client, source, config)
    client.change(source, "\f\u2028\n" + FILES[SOURCE].replace("500", "700"))
    assert warning_in(client, source, "700")["range"]["start"]["line"] == 1
    client.close(config)
    warning_in(client, source, "300")
    assert config.read_text() == FILES[CONFIG]

    config.write_text(FILES[CONFIG].replace("300", "320"))
    warning_in(client, source, "320")
    config.unlink()
    wait_until_clean(client, source, config)
    config.write_text(FILES[CONFIG])
    warning_in(client, config, "700")
    client.close(source)
    wait_until_clean(client, source, config)


def test_keystrokes_are_coalesced_and_a_hover_sees_the_last(connect, source):
    client = connect()
    client.open(source)
    warning_in(client, source)
    for value in range(1000, 1200):
        version = client.change(source, FILES[SOURCE].replace("500", str(value)))
    assert "1199 ms" in hover_on(client, source, "MS 500")
    warning_in(client, source, "1199")
    pushed = [params for params in client.params_of(PUSHED) if params["uri"] == source.as_uri()]
    assert pushed[-1]["version"] == version
    assert len(pushed) < 20


def test_a_client_that_pulls_is_told_when_to(connect, source, config):
    can_refresh = {"refreshSupport": True}
    workspace = {"diagnostics": can_refresh, "codeLens": can_refresh, "inlayHint": can_refresh}
    client = connect(capabilities={"textDocument": {"diagnostic": {}}, "workspace": workspace})
    assert client.capabilities["diagnosticProvider"]["interFileDependencies"]

    def pull():
        return client.request("textDocument/diagnostic", {"textDocument": document(source)})["items"]

    client.open(source)
    assert [each["code"] for each in pull()] == ["hardcoded-value"]
    client.wait_for(lambda: client.params_of(REFRESH) and client.params_of("workspace/inlayHint/refresh"))
    assert client.params_of(PUSHED) == []
    client.received.clear()
    config.write_text(FILES[CONFIG].replace("300", "500"))
    while True:  # A refresh that the opening has caused may still come first.
        client.wait_for(lambda: client.params_of(REFRESH) and client.params_of("workspace/codeLens/refresh"))
        client.received.clear()
        if not pull():
            break


def test_a_client_that_cannot_be_told_to_pull_gets_them_pushed(connect, source):
    client = connect(capabilities={"textDocument": {"diagnostic": {}}})
    assert "diagnosticProvider" not in client.capabilities
    client.open(source)
    assert warning_in(client, source)["code"] == "hardcoded-value"
    assert "config/uart.xml:3" in hover_on(client, source, "MS 500")
    assert "](" not in hover_on(client, source, "MS 500"), "this client asked for no Markdown either"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_columns_count_the_real_text_in_open_and_closed_files(connect, project, encoding):
    code = '\f\r\nconst char *face = "😀"; const int TIMEOUT_MS = 500;\r\n'
    xml = '<uart>\r\n<!-- 😀 --><password>not4real9pw</password><timeout unit="ms">300</timeout>\r\n</uart>'
    root = write_uart(project, **{SOURCE: code, CONFIG: "\ufeff" + xml})
    workspace = {"workspaceEdit": {"documentChanges": True}}
    client = connect(capabilities={"general": {"positionEncodings": [encoding]}, "workspace": workspace})
    assert client.capabilities["positionEncoding"] == encoding
    client.open(root / SOURCE)
    value = range_of(code, "500", encoding)
    assert warning_in(client, root / SOURCE)["range"] == value
    assert "300 ms" in client.hover(root / SOURCE, **range_of(code, "TIMEOUT_MS", encoding)["start"])

    context = {"diagnostics": [], "only": ["quickfix"]}
    params = {"textDocument": document(root / SOURCE), "range": value, "context": context}
    changes = [action["edit"]["documentChanges"][0] for action in client.request("textDocument/codeAction", params)]
    assert changes[0]["textDocument"]["version"] == 0
    closed = {
        "textDocument": document(root / CONFIG) | {"version": None},
        "edits": [{"range": range_of(xml, "300", encoding), "newText": "500"}],
    }
    assert closed in changes


def test_options_change_what_is_shown(connect, source):
    client = connect(options={"severity": {"hardcoded-value": "error"}, "codeLens": False, "lens": True})
    (complaint,) = client.params_of("window/showMessage")
    assert "unknown option lens" in complaint["message"]
    client.open(source)
    assert warning_in(client, source)["severity"] == 1
    assert client.request("textDocument/codeLens", {"textDocument": document(source)}) == []

    settings = {"ctxLsp": {"severity": {"hardcoded-value": "off"}, "codeLens": True}}
    client.notify("workspace/didChangeConfiguration", {"settings": settings})
    wait_until_clean(client, source)
    assert "Conflict" not in hover_on(client, source, "MS 500")
    title = client.request("textDocument/codeLens", {"textDocument": document(source)})[0]["command"]["title"]
    assert "1 config" in title and "conflict" not in title


def test_the_count_of_conflicts_covers_closed_files_and_follows_edits(connect, source, config):
    client = connect(options={"notifications": True})

    def wait_for_count(number):
        expected = [{"indexing": False, "percentage": None, "conflicts": number, "unchecked": [], "unreadFiles": 0}]
        client.wait_for(lambda: client.params_of("ctxLsp/statusChanged")[-1:] == expected)

    wait_for_count(1)
    client.open(config, FILES[CONFIG].replace("300", "500"))
    wait_for_count(0)
    assert client.request("ctxLsp/conflicts") == {"findings": [], "problems": [], "unchecked": []}
    client.close(config)
    wait_for_count(1)
    assert client.params_of("ctxLsp/changed")
