"""The server uses only what a client declares, and takes what a later LSP may send."""

import typing
from enum import Enum

import attrs
import pytest
from lsprotocol import types

from ctx_lsp.lsp.protocol import tolerant_converter
from tests.lsp.client import CAPABILITIES, ResponseError, document
from tests.lsp.uart import CONFIG, FILES, SOURCE, at_word, hover_on, range_of, warning_in, write_uart

NOTHING = {"window": {"workDoneProgress": True}, "textDocument": {}}


def actions_on(client, path, **context):
    params = {"textDocument": document(path), "range": range_of(FILES[SOURCE], "500")}
    return client.request("textDocument/codeAction", params | {"context": {"diagnostics": [], **context}})


def test_a_client_that_declares_nothing_gets_only_the_base_protocol(connect, project):
    source = write_uart(project) / SOURCE
    client = connect(capabilities=NOTHING)
    assert client.capabilities["codeActionProvider"] is True
    client.open(source)
    assert "relatedInformation" not in warning_in(client, source)
    assert not any("version" in params for params in client.params_of("textDocument/publishDiagnostics"))
    assert client.request("textDocument/hover", at_word(source, "MS 500"))["contents"]["kind"] == "plaintext"

    actions = actions_on(client, source)
    assert {action["command"] for action in actions} == {"ctxLsp.openPlace"}
    client.request("workspace/executeCommand", actions[0])
    assert client.wait_for(lambda: client.params_of("window/showMessage"))[0]["message"] == f"See {CONFIG}:3"
    with pytest.raises(ResponseError, match="did not declare"):
        client.request("workspace/executeCommand", {"command": "ctxLsp.applyEdit", "arguments": [{}]})
    assert {message["method"] for message in client.received} == {
        "window/workDoneProgress/create",
        "$/progress",
        "textDocument/publishDiagnostics",
        "window/showMessage",
    }


@pytest.mark.parametrize("is_versioned", [False, True])
def test_without_literals_a_quick_fix_is_a_command_that_applies_the_same_edit(connect, project, is_versioned):
    source = write_uart(project) / SOURCE
    workspace = {"workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": is_versioned}}}
    literal = actions_on(connect(capabilities=workspace), source)[0]
    client = connect(capabilities=NOTHING | workspace)
    client.replies["workspace/applyEdit"] = lambda _: {"applied": False}
    command = actions_on(client, source)[0]
    assert command["title"] == literal["title"]
    client.request("workspace/executeCommand", command)
    assert client.wait_for(lambda: client.params_of("workspace/applyEdit")) == [{"edit": literal["edit"]}]
    assert "did not apply" in client.wait_for(lambda: client.params_of("window/showMessage"))[0]["message"]


@pytest.mark.parametrize("succeeds", [False, True])
def test_an_option_stands_for_the_capability_to_show_documents(connect, project, succeeds):
    source = write_uart(project) / SOURCE
    client = connect(capabilities=NOTHING, options={"showDocument": True})
    client.replies["window/showDocument"] = lambda _: {"success": succeeds}
    client.request("workspace/executeCommand", actions_on(client, source)[0])
    client.wait_for(lambda: client.params_of("window/showDocument" if succeeds else "window/showMessage"))


def with_unknown_values(kind):
    """JSON for a type of lsprotocol, with every field that leads to an enumeration. None when no field does."""
    if isinstance(kind, type) and issubclass(kind, Enum):
        return "from-the-future" if issubclass(kind, str) else 4711
    if attrs.has(kind):
        found = {}
        for field in attrs.fields(kind):
            first, *others = field.name.rstrip("_").split("_")
            value = with_unknown_values(field.type)
            if value is None and field.default is attrs.NOTHING:
                value = {bool: True, int: 1, str: "a"}.get(field.type, {} if attrs.has(field.type) else [])
            if value is not None:
                found[first + "".join(map(str.title, others))] = value
        return found or None
    inner = next(filter(None, map(with_unknown_values, typing.get_args(kind))), None)
    return [inner] if inner and typing.get_origin(kind) is not typing.Union else inner


def test_unknown_values_of_every_enumeration_are_passed_over(connect, project):
    tolerant_converter()  # It resolves the types of lsprotocol's fields.
    capabilities = with_unknown_values(types.ClientCapabilities)
    assert str(capabilities).count("4711") > 8
    capabilities["window"] = CAPABILITIES["window"]
    capabilities["textDocument"]["hover"]["contentFormat"].append("markdown")
    source = write_uart(project) / SOURCE
    client = connect(capabilities=capabilities)
    assert client.capabilities["positionEncoding"] == "utf-16"

    client.open(source)
    client.notify("$/setTrace", {"value": "from-the-future"})
    client.notify("workspace/didChangeWatchedFiles", {"changes": [document(source) | {"type": 4711}]})
    assert "`300 ms`" in hover_on(client, source, "MS 500")
    foreign = warning_in(client, source) | {"severity": 4711, "tags": [4711]}
    assert actions_on(client, source, triggerKind=4711, diagnostics=[foreign], only=["from-the-future", "quickfix"])
    assert client.params_of("window/showMessage") == []
