import sqlite3
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctx_lsp.analysis.search import candidates
from ctx_lsp.analysis.search.engine import rank, retrieve, search
from ctx_lsp.model.ranking import Ranking
from tests.support import Project

FILES = """
    //- .ctx-lsp.toml
    [synonyms]
    "龙门架" = ["gantry"]
    //- pay/pyproject.toml
    [project]
    //- pay/settings.yaml
    # 支付超时（毫秒）
    payment_timeout_ms: 800
    grace_days: 3
    //- pay/docs/billing.md
    # 账单

    宽限期由 `grace_days` 决定。
    //- link/socket.py
    class WebSocket:
        def connect(self):
            return self.handshake()
    //- link/client.py
    from socket import WebSocket

    def reconnect():
        WebSocket().connect()
        WebSocket().connect()
    //- link/gantry.c
    #define READ_LIMIT_MS 5
    #define LIMIT_MS 4
    int baudrate;
    //- link/use.c
    int slow(void) { return READ_LIMIT_MS; }
    int fast(void) { return LIMIT_MS; }
    //- link/ring.rs
    fn rotate() {}
    #[test]
    fn rotate_twice() {}
    //- tests/test_socket.py
    def test_handshake():
        handshake()
    //- docs/near.md
    The uart read stalls. Café configuration, PLC-358 and std::chrono.
    //- docs/far.md
    The uart is one thing, and a wholly different matter altogether is that the pump stalls. 加锁
    //- docs/limits.md
    # Limits

    Raise `limit-ms` or call `connect()`.
"""


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("search")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.write(FILES).snapshot()


def files(snapshot, query, **options):
    return list(dict.fromkeys(hit.context.path for hit in search(snapshot, query, **options).hits))


def names(hits):
    return [hit.context.qualified_name or hit.context.path for hit in hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        *((query, "payment_timeout_ms") for query in ("paymentTimeoutMs", "PAYMENT-TIMEOUT-MS", "payment timeouts")),
        *((query, "payment_timeout_ms") for query in ("支付超时", "支付超时是怎么配置的？", "付款 timeout")),
        *((query, "WebSocket") for query in ("WebSocket", "websocket", "web_socket", "web socket")),
        *((query, "baudrate") for query in ("baudRate", "baud rate", "波特率", "baud*")),
        *((query, "docs/near.md") for query in ("cafe", "CAFÉ", "PLC-358", "std::chrono", "configurat*", "config")),
        ("锁", "docs/far.md"),
        ("handshake", "WebSocket.connect"),
    ],
)
def test_first_hit(snapshot, query, first):
    assert names(search(snapshot, query).hits)[0] == first


def test_synonyms_from_the_settings(snapshot):
    assert "link/gantry.c" in files(snapshot, "龙门架")


def test_a_doc_leads_to_the_key_that_it_names(snapshot):
    doc, key = search(snapshot, "宽限期").hits
    assert names([doc, key]) == ["账单", "grace_days"]
    assert [name for name, _ in key.parts] == ["named in pay/docs/billing.md"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("uart AND stalls", "docs/far.md docs/near.md"),
        ("uart AND pump", "docs/far.md"),
        ("uart NOT pump", "docs/near.md"),
        ("pump OR chrono", "docs/far.md docs/near.md"),
        ("uart AND (pump OR nowhere)", "docs/far.md"),
        ("uart NEAR/3 stalls", "docs/near.md"),
        ("NEAR(uart stalls, 3)", "docs/near.md"),
        ('"read stalls"', "docs/near.md"),
        ('uart "stalls read"', ""),
        ('"支付超"', "pay/settings.yaml"),
        ("NOT uart", ""),
        ("handshake type:test", "tests/test_socket.py"),
        ("rotate type:test_case", "link/ring.rs"),
        ("handshake path:link", "link/socket.py"),
        ("connect path:*.md", "docs/limits.md"),
        ("grace scope:pay type:config", "pay/settings.yaml"),
        ("grace scope:link", ""),
        ("grace scope:pa* type:config", "pay/settings.yaml"),
        ("handshake path:Lin*", "link/socket.py"),
        ("tag:grace_d* type:config", "pay/settings.yaml"),
        ("tag:grace_days:3", "pay/settings.yaml"),
        ("type:docs path:pay", "pay/docs/billing.md"),
    ],
)
def test_operators_and_filters(snapshot, query, expected):
    assert sorted(files(snapshot, query)) == expected.split()


def test_filters_as_arguments(snapshot):
    assert names(search(snapshot, "rotate", types=["test_case"], path="link").hits) == ["rotate_twice"]
    assert files(snapshot, "timeout", tag="grace_days") == []


def test_a_hit_explains_its_score_and_shows_its_line(snapshot):
    source, test = search(snapshot, "handshake").hits
    assert (source.snippet, source.snippet_line) == ("return self.handshake()", 3)
    assert dict(test.parts)["tests"] < 0
    assert [sum(value for _, value in hit.parts) for hit in (source, test)] == pytest.approx([source.score, test.score])


def test_a_file_that_matches_by_its_path_alone_is_listed_once(snapshot):
    assert names(search(snapshot, "gantry baudrate", path="link").hits) == ["baudrate"]
    assert "link/gantry.c" in names(search(snapshot, "gantry").hits)


def test_truncated(snapshot):
    assert [search(snapshot, "uart", limit=limit).truncated for limit in (1, 2)] == [True, False]


SYNTAX = [
    "uart",
    "s*",
    "超",
    "AND",
    "OR",
    "NOT",
    "NEAR/2",
    "NEAR(",
    "(",
    ")",
    '"',
    " ",
    "path:[",
    "\0",
    "\ud800",
    "^",
    "'",
]


@given(st.one_of(st.text(), st.lists(st.sampled_from(SYNTAX), max_size=20).map(" ".join)))
def test_any_text_is_a_query(snapshot, query):
    scores = [hit.score for hit in search(snapshot, query).hits]
    assert scores == sorted(scores, reverse=True)


def test_k1_and_b_are_those_of_bm25(project):
    snapshot = project.write(
        "//- a.md\nvalve valve valve pump\n//- b.md\nvalve pump\n//- c.md\npump pump pump\n"
    ).snapshot()
    retrieved = retrieve(snapshot, "valve", 10, Ranking())
    rarity, mean_length = 0.4700036, (19 + 9 + 12) / 3
    for k1, b in ((1.2, 0.75), (2, 0), (0.5, 1)):
        ranked = rank(snapshot, retrieved, replace(Ranking(), k1=k1, b=b))
        expected = {
            path: rarity * count * (k1 + 1) / (count + k1 * (1 - b + b * length / mean_length))
            for path, count, length in (("a.md", 3, 19), ("b.md", 1, 9))
        }
        assert {each.context.path: dict(each.parts)["text: valve"] for each in ranked} == pytest.approx(expected)


def test_the_order_of_indexing_decides_nothing(project, monkeypatch):
    monkeypatch.setattr(candidates, "_FILES_PER_TERM", 4)
    monkeypatch.setattr(candidates, "_MIN_FILES", 2)
    workspace = project.workspace()
    for letter in "hgfedcba":
        project.write_file(f"{letter}.md", "valve\n")
        workspace.refresh()
    project.write_file("a.md", "pump\n")
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert files(snapshot, "valve", limit=3) == ["b.md", "c.md", "d.md"]


def test_data_files_are_searchable(project):
    snapshot = project.write("//- locales/de.json\n" + '"same",\n' * 200 + '"Zeitüberschreitung"\n').snapshot()
    assert [hit.snippet_line for hit in search(snapshot, "zeituberschreitung").hits] == [201]


def test_plain_sqlite_reads_the_full_text(snapshot):
    (_, _, database) = snapshot.connection.execute("PRAGMA database_list").fetchone()
    query = (
        "SELECT id FROM contexts JOIN contexts_fts ON contexts_fts.rowid = contexts.number WHERE contexts_fts MATCH ?"
    )
    connection = sqlite3.connect(database)
    for words in ("payments AND timeout", "超时"):
        assert connection.execute(query, (words,)).fetchall() == [("mcp://local/pay/settings.yaml#payment_timeout_ms",)]
    connection.close()
