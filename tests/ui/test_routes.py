import json
import signal
import socket
import subprocess
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode, urlsplit

import jsonschema
import psutil
import pytest

from ctx_lsp.model.resources import schema_text
from tests.support import COMMAND
from tests.ui.processes import PAGE_TOKEN, page_server, wait_for

CONNECT = "mcp://local/src/comm/uart.cpp#connect_uart"


class Site:
    def __init__(self, address):
        self.port = urlsplit(address).port
        (self.token,) = parse_qs(urlsplit(address).query).get("token", [""])

    def send(self, route, method="GET", host="127.0.0.1", **parameters):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Host": f"{host}:{self.port}"} | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        connection.request(method, f"{route}?{urlencode(parameters, True)}", headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def get(self, route, **parameters):
        response = self.send(route, **parameters)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def paths(self, **parameters):
        return [hit["path"] for hit in self.get("/query", **parameters)["results"]]


@pytest.fixture(scope="module")
def site(firmware, tmp_path_factory):
    firmware.write_file("config/many.properties", "".join(f"many.key_{number:03}={number}\n" for number in range(130)))
    firmware.write_file("src/long.py", "".join(f"print({number})\n" for number in range(1, 1001)))
    with page_server(firmware.root, tmp_path_factory.mktemp("server")) as address:
        yield Site(f"{address}/?token={PAGE_TOKEN}")


def test_query_gives_the_json_of_the_search_command(site, firmware):
    answer = site.get("/query", q="connect uart", limit=3)
    jsonschema.validate(answer, json.loads(schema_text("search.schema.json")))
    assert CONNECT in [hit["id"] for hit in answer["results"]]
    assert answer == json.loads(firmware.run("search", "connect uart", "--limit", 3, "--format", "json").stdout)


def test_query_filters(site):
    assert set(site.paths(q="波特率", type="documentation")) == {"docs/uart.md"}
    assert set(site.paths(q="baudrate", path="config/")) == {"config/uart_config.xml"}
    assert set(site.paths(q="传感器", tag="safety")) == {"docs/requirements.context.json"}
    both = site.get("/query", q="connect_uart", type=["test_case", "build_log"])["results"]
    assert {hit["type"] for hit in both} == {"test_case", "build_log"}


@pytest.mark.parametrize("text", ["", '"', "a NEAR/ (", "\0", "%", b"\xff"])
def test_any_text_is_a_query(site, text):
    assert isinstance(site.get("/query", q=text)["results"], list)


@pytest.mark.parametrize(
    ("route", "parameters", "status", "message"),
    [
        ("/query", {}, 400, "q is missing"),
        ("/query", {"q": "uart", "limit": "many"}, 400, "limit must be a whole number from 1 to 200"),
        ("/query", {"q": "uart", "limit": 201}, 400, "limit must be"),
        ("/query", {"q": "uart", "type": "poem"}, 400, "no context type"),
        ("/api/graph", {"id": CONNECT, "depth": 4}, 400, "depth must be"),
        ("/api/context", {"id": CONNECT + "_gone"}, 404, "not in the index"),
        ("/api/context", {"path": ".git/config"}, 404, "not in the index"),
        ("/README.md", {}, 404, "Not Found"),
    ],
)
def test_a_wrong_request_names_the_cause(site, route, parameters, status, message):
    response = site.send(route, **parameters)
    assert response.status == status
    assert message in json.loads(response.text)["error"]


@pytest.mark.parametrize("route", ["/", "/query", "/api/state"])
def test_only_loopback_names_are_served(site, route):
    hosts = ["localhost", "127.0.0.1", "example.org", "localhost.example.org"]
    assert [site.send(route, host=host, q="uart").status for host in hosts] == [200, 200, 400, 400]


@pytest.mark.parametrize(
    "route", ["/query", "/api/state", "/api/summary", "/api/context", "/api/graph", "/api/settings"]
)
def test_only_the_token_gets_an_answer(site, route):
    stranger = Site(f"http://127.0.0.1:{site.port}/")
    for wrong in ({}, {"token": ""}, {"token": PAGE_TOKEN[:-1]}, {"token": "口令"}):
        response = stranger.send(route, q="uart", id=CONNECT, **wrong)
        assert (response.status, list(json.loads(response.text))) == (401, ["error"])
    assert Site(f"http://127.0.0.1:{site.port}/?token=other").send(route, q="uart", id=CONNECT).status == 401
    assert stranger.get(route, q="uart", id=CONNECT, token=PAGE_TOKEN)


def test_a_short_token_is_refused(project, monkeypatch):
    monkeypatch.setenv("CTX_LSP_WEB_TOKEN", "abc")
    done = project.run("web", "--port", 0)
    assert done.returncode == 2
    assert "CTX_LSP_WEB_TOKEN must be 16 or more" in done.stderr


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_nothing_can_be_written(site, method):
    assert [site.send(route, method).status for route in ("/", "/query", "/api/settings")] == [405, 405, 405]


def test_the_page_and_its_assets_come_with_the_package(site):
    page = site.send("/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "/page.js" in page.text
    assert "javascript" in site.send("/cytoscape.js").headers["Content-Type"]
    assert "The Cytoscape Consortium" in site.send("/third-party-notices.txt").text


def test_details_hold_the_text_of_the_context(site):
    details = site.get("/api/context", id=CONNECT)
    assert details["source"]["line"] == 6
    assert details["source"]["lines"][1] == "int connect_uart(Port &port) {"
    assert "docs/uart.md" in [hit["path"] for hit in details["related"]["results"]]


def test_details_of_a_commit(site):
    (commit,) = site.get("/query", q="serial driver", type="commit")["results"]
    assert "Add the serial driver" in site.get("/api/context", id=commit["id"])["source"]["lines"]


@pytest.mark.parametrize(("line", "first"), [(1, 1), (500, 300), (1000, 601), (5000, 601)])
def test_a_long_file_is_shown_around_the_line(site, line, first):
    source = site.get("/api/context", path="src/long.py", line=line)["source"]
    assert source == {"line": first, "lines": [f"print({number})" for number in range(first, first + 400)]}


def test_secrets_stay_masked(site):
    answers = [
        site.send("/query", q="database password"),
        site.send("/api/context", path="config/service.yaml"),
        site.send("/api/settings", q="password"),
    ]
    assert all("password" in answer.text and "hunter2" not in answer.text for answer in answers)
    assert site.get("/api/settings", q="hunter2")["total"] == 0


def test_settings_put_conflicts_first(site):
    first = site.get("/api/settings")["settings"][0]
    assert {place["value"] for place in first["findings"][0]["locations"]} == {"500", "300"}
    assert site.get("/api/settings", conflicts=1)["settings"] == [first]


def test_settings_are_filtered_and_paged(site):
    pages = [site.get("/api/settings", q="MANY key_", page=page) for page in (1, 2, 9)]
    assert [(page["page"], len(page["settings"]), page["total"]) for page in pages] == [
        (1, 100, 130),
        (2, 30, 130),
        (2, 30, 130),
    ]


def test_answers_follow_the_disk(site, firmware):
    assert site.paths(q="pelican") == []
    before = site.get("/api/state")["generation"]
    firmware.write_file("docs/birds.md", "# Pelican\n")
    wait_for(lambda: site.get("/api/state")["generation"] > before and site.paths(q="pelican") == ["docs/birds.md"])


def test_a_taken_port_gets_one_line(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = project.run("web", "--port", port)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert f"port {port} is already in use" in line
    assert "--port" in line


def test_it_listens_on_loopback_and_ends_quietly_on_interrupt(project):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "web", "--port", "0"], cwd=project.root, **pipes) as server:
        try:
            assert Site(server.stdout.readline()).paths(q="anything") == []
            assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
