import json
import signal
import subprocess

import pytest
from mcp import MCPError

from ctx_lsp.mcp.bounds import MAX_ANSWER_CHARACTERS, bounded
from tests.cli.calls import CODE, CONFIG, UART, edit
from tests.mcp.agent import agent_at
from tests.support import COMMAND, Project, manual_section


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("mcp") / "project")
    project.write(UART + "//- .gitignore\nprivate.md\n//- private.md\nzebra\n//- 说明 #1.md\n# 超时 50%\n\nText.\n")
    project.write_file("../outside.md", "zebra\n")
    project.commit("Add the walrus driver")
    with agent_at(project.root, CTX_LSP_CACHE_DIR=str(tmp_path_factory.mktemp("cache"))) as agent:
        yield project, agent


@pytest.fixture
def agent(shared):
    return shared[1]


def test_every_tool_is_typed_described_read_only_and_documented(agent):
    manual = manual_section("api.md", "MCP")
    tools = agent.tools()
    assert [tool.name for tool in tools] == [
        "search",
        "related",
        "check",
        "pack",
        "setting",
        "settings",
        "values",
        "environments",
    ]
    for tool in tools:
        assert tool.description and tool.output_schema["properties"] and tool.annotations.read_only_hint
        (row,) = [line for line in manual.splitlines() if line.startswith(f"- `{tool.name}`")]
        assert [name for name in tool.input_schema["properties"] if f"`{name}`" not in row] == []


def test_search_then_read_by_id(agent):
    for query, text in (("connect_uart", "int connect_uart() {"), ("50%", "# 超时 50%"), ("walrus", "walrus driver")):
        best = agent.call("search", query=query).structured_content["results"][0]
        assert text in agent.read(best["id"])
    assert agent.templates()[0].uri_template.startswith("mcp://")


def test_related_setting_and_pack(agent):
    overview = agent.call("related", target=CODE, depth=1).structured_content["overview"]
    assert overview["docs"][0]["path"] == "docs/uart.md"
    setting = agent.call("setting", name="TIMEOUT_MS").structured_content
    assert {"300", "500"} <= {place["value"] for place in setting["locations"]}
    pack = agent.call("pack", question="uart timeout", budget=500)
    assert "#define TIMEOUT_MS 500" in pack.content[0].text
    assert pack.structured_content["tokens"] <= 500


def test_answers_follow_edits_on_disk(shared):
    project, agent = shared
    assert agent.call("check", since="HEAD").structured_content["findings"] == []
    edit(project, CONFIG, "300", "400")
    assert "400" in agent.call("check", paths=["src"], since="HEAD").structured_content["findings"][0]["message"]
    edit(project, CONFIG, "400", "300")
    assert "300" in agent.call("check").structured_content["findings"][0]["message"]


@pytest.mark.parametrize("id", ["mcp://local/private.md", "mcp://local/../outside.md", "mcp://local/.git/config"])
def test_only_indexed_content_is_served(agent, id):
    with pytest.raises(MCPError, match="no context has the id"):
        agent.read(id)
    assert agent.call("search", query="zebra").structured_content["results"] == []


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("related", {"target": "../outside.md"}, "outside the root"),
        ("setting", {"name": "zebra"}, "use `search`"),
        ("search", {"query": "uart", "limit": 5000}, "50"),
        ("search", {"query": "uart " * 500}, "limit of 2,000"),
        ("pack", {"question": "uart " * 500}, "limit of 2,000"),
        ("check", {"since": "nowhere"}, "'nowhere'"),
    ],
)
def test_an_error_tells_the_agent_what_to_do(agent, tool, arguments, advice):
    result = agent.call(tool, **arguments)
    assert result.is_error
    assert advice in result.content[0].text


def test_an_interrupt_ends_the_server_while_its_input_is_open(project):
    with subprocess.Popen([*COMMAND, "mcp"], cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT


def test_a_large_answer_keeps_its_best_items_and_says_that_it_was_cut():
    findings = [{"rank": rank, "locations": [{"note": "x" * 5000}] * 100} for rank in range(500)]
    answer = bounded({"findings": findings})
    assert len(json.dumps(answer)) <= MAX_ANSWER_CHARACTERS
    assert answer["truncated"] and answer["findings"][0]["rank"] == 0
    assert bounded({"findings": [1]}) == {"findings": [1], "truncated": False}
