import re
import shutil
import subprocess

import pytest

from ctx_lsp.analysis.graph.walk import whole_graph
from tests.support import REPOSITORY, manual_section

QUERIES = manual_section("api.md", "SQL") + (REPOSITORY / "tests/graph/queries.md").read_text("utf-8")
EXAMPLES = re.findall(r"```sql\n(.*?)```\s+```text\n(.*?)```", QUERIES, re.DOTALL)


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_the_documented_examples_in_the_stock_shell(project):
    connection = project.copy_fixture("uart-firmware").snapshot().connection
    database = connection.execute("PRAGMA database_list").fetchone()[2]
    assert len(EXAMPLES) >= 6
    for query, expected in EXAMPLES:
        done = subprocess.run(["sqlite3", "-readonly", database, query], capture_output=True, encoding="utf-8")
        assert (done.stdout, done.stderr) == (expected, "")


def test_the_views_give_the_contexts_and_tags_of_the_commands(project):
    project.copy_fixture("uart-firmware").write_file("docs/50% a#b?.md", "# C# 与\u3000C 100%\n")
    project.write_file(".ctx-lsp.toml", 'namespace = "fw"\nlogs = ["ci/"]\n')
    project.commit("Start the firmware")
    snapshot = project.snapshot()
    columns = ("id", "type", "kind", "name", "qualified_name", "path", "line", "end_line", "version", "scope")
    rows = snapshot.connection.execute(f"SELECT number, {', '.join(columns)} FROM contexts").fetchall()
    contexts = [snapshot.context_by_rowid(row[0]) for row in rows]
    assert [row[1:] for row in rows] == [tuple(getattr(context, name) for name in columns) for context in contexts]
    tags = set(snapshot.connection.execute("SELECT context_id, tag FROM context_tags"))
    assert tags == {(context.id, tag) for context in contexts for tag in context.tags}
    assert ("mcp://fw/src/comm/uart.cpp#TIMEOUT_MS", "timeout_ms:500") in tags


def test_the_view_links_code_to_the_keys_that_it_reads(project):
    snapshot = project.copy_fixture("payment-service").snapshot()
    links = set(snapshot.connection.execute("SELECT source_id, target_id, type FROM context_links"))
    reader = "mcp://local/payment/settings.py#load_settings"
    assert (reader, "mcp://local/config/payment.yaml#gateway.payment_timeout_ms", "reads") in links
    assert links <= {(link.source, link.target, link.type) for link in whole_graph(snapshot).links}
