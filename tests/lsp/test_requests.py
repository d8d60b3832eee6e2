"""Each request against one running server, whose files no test changes."""

import re

import pytest

from ctx_lsp.lsp.features import COMMANDS, OWN_REQUESTS
from ctx_lsp.lsp.options import SWITCHES
from tests.lsp.client import Client, ResponseError, at, document
from tests.lsp.uart import CONFIG, DOC, FILES, SOURCE, at_word, hover_on, links_in, range_of, write_uart
from tests.support import REPOSITORY, Project

SERVICE = """
//- shop/app.py
import os

WORKERS = int(os.environ.get("SHOP_WORKERS", "2"))
DATABASE = os.environ["SHOP_DB_URL"]
//- shop/.env
SHOP_WORKERS=8
SHOP_DB_URL=postgres://shop:not4real9pw@db/shop
# 工作进程数
SHOP_FORKS=2
"""
WHOLE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        Project(tmp_path_factory.mktemp("served") / "my (v2) #1 固件") as project,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        write_uart(project.write(SERVICE))
        project.commit("Lengthen the handshake")
        client = project.enter_context(Client()).initialize(project.root).wait_until_indexed()
        client.open(project.root / SOURCE)
        yield client, project.root


@pytest.fixture
def client(served):
    served[0].received.clear()
    served[0].replies.clear()
    return served[0]


@pytest.fixture
def root(served):
    return served[1]


def location(root, path, needle):
    return {"uri": (root / path).as_uri(), "range": range_of(FILES[path], needle)}


def code_actions(client, path, needle, **context):
    position = at_word(path, needle)["position"]
    params = {"textDocument": document(path), "range": {"start": position, "end": position}}
    return client.request("textDocument/codeAction", params | {"context": {"diagnostics": [], **context}})


def run(client, command):
    return client.request("workspace/executeCommand", {key: command[key] for key in ("command", "arguments")})


@pytest.mark.parametrize(("path", "needle"), [(SOURCE, "MS 500"), (SOURCE, "MS) +"), (CONFIG, "timeout unit")])
def test_hover_shows_the_same_setting_from_each_place(client, root, path, needle):
    hover = hover_on(client, root / path, needle)
    assert {(CONFIG, 3), (SOURCE, 1)} <= set(links_in(hover, root))
    assert DOC in dict(links_in(hover, root))
    assert "Conflict:" in hover and "300 ms" in hover and "500 ms" in hover


def test_hover_is_empty_when_nothing_is_related(client, root):
    assert client.request("textDocument/hover", at_word(root / SOURCE, "spare")) is None


def test_hover_on_a_key_in_a_string_masks_the_secret(client, root):
    hover = hover_on(client, root / "shop/app.py", "DB_URL")
    assert ("shop/.env", 2) in links_in(hover, root)
    assert "not4real9pw" not in hover


def test_hover_tells_the_last_change_once_it_is_known(client, root):
    hovers = (hover_on(client, root / CONFIG, "timeout unit") for _ in range(5000))
    assert any(re.search(r"Last changed on \d{4}-.* Lengthen the handshake", hover) for hover in hovers)


def test_a_lens_counts_places_and_its_command_opens_the_chosen_one(client, root):
    lenses = client.request("textDocument/codeLens", {"textDocument": document(root / SOURCE)})
    assert lenses[0]["range"] == range_of(FILES[SOURCE][:30], "TIMEOUT_MS")
    assert re.fullmatch(r"1 config( · 1 doc)? · 1 conflict", lenses[0]["command"]["title"])

    client.replies["window/showMessageRequest"] = lambda params: params["actions"][0]
    run(client, lenses[0]["command"])
    (shown,) = client.wait_for(lambda: client.params_of("window/showDocument"))
    assert {"uri": shown["uri"], "range": shown["selection"]} == location(root, CONFIG, "300")


def test_a_file_without_relations_has_no_lens(client, root):
    assert client.request("textDocument/codeLens", {"textDocument": document(root / "missing.c")}) == []


def test_a_hint_shows_the_configured_value_inside_the_range(client, root):
    params = {"textDocument": document(root / "shop/app.py"), "range": WHOLE_FILE}
    hints = client.request("textDocument/inlayHint", params)
    assert hints[0]["position"]["line"] == 2 and "8" in hints[0]["label"]
    assert "not4real9pw" not in str(hints)
    first_line = {"start": WHOLE_FILE["start"], "end": WHOLE_FILE["start"]}
    assert client.request("textDocument/inlayHint", params | {"range": first_line}) == []


def test_quick_fixes_go_both_ways(client, root):
    actions = code_actions(client, root / SOURCE, "500", triggerKind=2)
    edits = [{"uri": uri, **edit} for action in actions for uri, (edit,) in action["edit"]["changes"].items()]
    assert edits[0] == location(root, SOURCE, "500") | {"newText": "300"}
    assert location(root, CONFIG, "300") | {"newText": "500"} in edits
    assert any("ctx-lsp: ignore[hardcoded-value]" in edit["newText"] for edit in edits)
    assert code_actions(client, root / SOURCE, "spare", triggerKind=2) == []
    assert code_actions(client, root / SOURCE, "500", only=["refactor"]) == []


def test_a_code_action_that_was_asked_for_opens_a_place(client, root):
    action = code_actions(client, root / SOURCE, "MS) +", triggerKind=1)[0]
    assert action["title"] == "Open config/uart.xml:3 (configured: 300 ms)"
    run(client, action["command"])
    assert client.wait_for(lambda: client.params_of("window/showDocument"))[0]["uri"] == (root / CONFIG).as_uri()


def test_no_place_outside_the_workspace_is_opened(client, root):
    outside = {"uri": (root.parent / "other.txt").as_uri(), "range": WHOLE_FILE}
    with pytest.raises(ResponseError, match="not in the workspace"):
        run(client, {"command": "ctxLsp.openPlace", "arguments": [outside]})


def test_definition_and_references_lead_to_the_other_places(client, root):
    assert client.request("textDocument/definition", at_word(root / SOURCE, "MS 500")) is None
    here = at_word(root / CONFIG, "timeout unit")
    (definition,) = client.request("textDocument/definition", here)
    assert (definition["uri"], definition["range"]["start"]["line"]) == ((root / SOURCE).as_uri(), 0)
    for include, expected in ((True, {SOURCE, CONFIG}), (False, {SOURCE})):
        found = client.request("textDocument/references", here | {"context": {"includeDeclaration": include}})
        assert {each["uri"] for each in found} - {(root / DOC).as_uri()} == {(root / p).as_uri() for p in expected}


@pytest.mark.parametrize(
    ("query", "path", "name"),
    [("openUart", SOURCE, "open_uart"), ("ou", SOURCE, "open_uart"), ("Timeout", DOC, "Timeout")],
)
def test_symbols(client, root, query, path, name):
    symbols = client.request("workspace/symbol", {"query": query})
    assert (name, location(root, path, name)) in [(symbol["name"], symbol["location"]) for symbol in symbols]


@pytest.mark.parametrize(
    ("query", "name"),
    [("uart.timeout", "uart.timeout"), ("uart baud", "uart.baudrate"), ("进程数", "SHOP_FORKS  # 工作进程数")],
)
def test_a_symbols_name_shows_what_has_matched(client, query, name):
    assert client.request("workspace/symbol", {"query": query})[0]["name"] == name


def test_overview_related_and_graph(client, root):
    file = {"textDocument": document(root / SOURCE)}
    overview = client.request("ctxLsp/overview", file)
    assert (overview["rootUri"], overview["findings"][0]["rule"]) == (root.as_uri(), "hardcoded-value")
    related = client.request("ctxLsp/related", at_word(root / SOURCE, "MS 500"))
    place = {"label": "config/uart.xml:3", "detail": "configured: 300 ms", "location": location(root, CONFIG, "300")}
    assert related["places"][0] == place
    graph = client.request("ctxLsp/graph", file)
    assert CONFIG in {context["path"] for context in graph["contexts"]}
    assert client.request("ctxLsp/graph", file | {"id": "mcp://local/missing.c"}) is None


def test_search_filters_and_refuses_a_query_past_the_limit(client, root):
    found = client.request("ctxLsp/search", {"query": "timeout", "types": ["documentation"], "limit": 1})
    assert [(hit["rootUri"], hit["path"]) for hit in found["results"]] == [(root.as_uri(), DOC)]
    with pytest.raises(ResponseError) as refusal:
        client.request("ctxLsp/search", {"query": "word " * 10_000})
    assert refusal.value.code == -32803


def test_conflicts_and_status(client, root):
    (finding,) = client.request("ctxLsp/conflicts")["findings"]
    assert {place["path"] for place in finding["locations"]} == {SOURCE, CONFIG}
    status = client.request("ctxLsp/status")
    assert (status["indexing"], status["conflicts"], status["roots"][0]["files"]) == (False, 1, 5)


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "git:/a.c?ref=HEAD", "file:///elsewhere/a.c", "", "file://[/"])
def test_a_document_outside_the_workspace_has_no_answers(client, uri):
    client.open(uri, FILES[SOURCE])
    client.change(uri, "int x;")
    for method in ("textDocument/hover", "textDocument/definition", "textDocument/codeLens", "ctxLsp/overview"):
        assert client.request(method, at(uri, 0, 10)) is None
    assert client.request("textDocument/diagnostic", at(uri, 0, 0)) == {"kind": "full", "items": []}
    client.close(uri)
    assert client.params_of("window/showMessage") == []


def test_a_buffer_that_is_too_deep_to_parse_spares_the_others(client, root):
    client.open(root / "deep.py", "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "pass\n")
    assert "300 ms" in hover_on(client, root / SOURCE, "MS 500")
    client.close(root / "deep.py")


def test_positions_past_the_end(client, root):
    assert client.hover(root / SOURCE, 2**31 - 1, 0) == ""
    assert client.hover(root / SOURCE, 1, 2**31 - 1) == ""


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/formatting", None, -32601),
        ("$/unknown", {}, -32601),
        ("textDocument/hover", {"position": "here"}, -32602),
        ("textDocument/hover", None, -32602),
        ("ctxLsp/search", {"limit": 1}, -32602),
        ("workspace/executeCommand", {"command": "ctxLsp.unknown"}, -32602),
        ("workspace/executeCommand", {"command": "ctxLsp.openPlace"}, -32602),
        ("textDocument/didClose", {"textDocument": {"uri": "file:///a"}}, -32600),
        ("initialize", {"capabilities": {}}, -32600),
    ],
)
def test_a_wrong_request_gets_its_error(client, method, params, code):
    with pytest.raises(ResponseError) as refusal:
        client.request(method, params)
    assert refusal.value.code == code


@pytest.mark.parametrize(("body", "code"), [(b'{"id": ', -32700), (b'"\xff"', -32700), (b"[]", -32600)])
def test_a_message_that_cannot_be_read_gets_an_error(client, body, code):
    client.send_body(body)
    with pytest.raises(ResponseError) as refusal:
        client.result(None)
    assert refusal.value.code == code


def test_the_protocol_page_names_every_request_command_and_option():
    page = (REPOSITORY / "docs/protocol.md").read_text("utf-8")
    assert [
        name
        for name in (*OWN_REQUESTS, *COMMANDS, *SWITCHES)
        if f" `{name}` |" not in page and f" `{name}`, " not in page
    ] == []
