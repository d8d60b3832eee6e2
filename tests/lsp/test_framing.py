"""Wrong headers get an answer while the input is still open."""

import pytest

from ctx_lsp.lsp.stdio import MOST_BODY_BYTES
from tests.lsp.client import PATIENCE, Client, ResponseError

LENGTHS = [MOST_BODY_BYTES + 1, 10**30, "9" * 5000, -4, "many", "", "1e3", "2\r\nContent-Length: 3"]


def write(client, text):
    client.process.stdin.write(text.encode())
    client.process.stdin.flush()


def expect_refusal(client):
    with pytest.raises(ResponseError, match="Content-Length") as refusal:
        client.result(None)
    assert refusal.value.code == -32700
    assert client.process.wait(PATIENCE) == 1


@pytest.mark.parametrize(
    "text",
    [
        *(f"Content-Length: {length}\r\n\r\n" for length in LENGTHS),
        "Content-Type: a\r\n\r\n",
        '{"id": 1}\n',
        "a" * 5000,
    ],
    ids=lambda text: text[:30],
)
def test_wrong_headers_are_refused(project, text):
    client = project.enter_context(Client())
    write(client, text)
    expect_refusal(client)


def test_headers_may_vary_until_one_is_wrong(project):
    client = project.enter_context(Client()).initialize(project.root)
    body = '{"jsonrpc": "2.0", "id": "a", "method": "workspace/symbol", "params": {"query": "a"}}'
    write(client, f"\r\ncontent-length:{len(body)} \nContent-Type: application/vscode-jsonrpc; charset=utf-8\n\n{body}")
    assert client.result("a") == []
    write(client, f"Content-Length: {2**40}\r\n\r\n")
    expect_refusal(client)
