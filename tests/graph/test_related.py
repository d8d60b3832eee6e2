import re
from collections import Counter

import pytest

from ctx_lsp.analysis.related.queries import lenses, linked_at, related_at, related_to
from tests.support import Project

WORKSPACE = """
    //- config/app.yaml
    queue:
      batch_size: 50
    timeout: 3
    //- shop/settings.py
    import os
    POOL = int(os.getenv("SHOP_POOL_SIZE", "4"))
    //- .env
    SHOP_POOL_SIZE=4
    //- shop/queue.py
    from shop.settings import POOL

    class Outbox:
        def flush_pending(self, config, timeout):
            \"\"\"Sends what waits, in steps of batch_size.\"\"\"
            batch_size = config.get("queue.batch_size", 50)
            for item in range(batch_size):
                self.send(item, timeout, POOL)
            return config.items()

        def send(self, item, timeout, pool):
            return private_step(item)

        def drop_oldest(self):
            pass

    def private_step(item):
        return item
    //- shop/main.py
    from shop.queue import Outbox, private_step

    def run(config):
        Outbox().flush_pending(config, 1)
        private_step(1)
        Outbox().drop_oldest()
    //- tests/test_queue.py
    from shop.queue import Outbox

    def test_flush():
        Outbox().flush_pending({}, 1)
        Outbox().drop_oldest()
    //- CHANGELOG.md
    Added `private_step`.
    //- README.md
    # Shop

    ## Flushing

    Call `flush_pending()` on the `Outbox` to send each item for a while, and return the `timeout`.

    ## Batches

    调整queue.batch_size即可。
    """


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("related")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.write(WORKSPACE).snapshot()


def hover(snapshot, path, marked):
    """`|` marks the cursor in a part of a line."""
    line, text = next((n, text) for n, text in enumerate(snapshot.lines(path), 1) if marked.replace("|", "") in text)
    return related_at(snapshot, path, line, text.index(marked.replace("|", "")) + marked.index("|") + 1)


def places(related):
    statements = related.setting.statements if related.setting else ()
    return [each.path for each in statements] + [hit.context.path for hit in related.hits]


@pytest.mark.parametrize(
    ("path", "marked", "expected"),
    [
        ("shop/queue.py", "def flush_|pending", ["README.md", "tests/test_queue.py"]),
        ("shop/queue.py", "def drop_|oldest", ["tests/test_queue.py"]),
        ("shop/main.py", ").flush_|pending", ["README.md"]),
        ("shop/main.py", "    Out|box()", ["README.md"]),
        ("shop/queue.py", '"queue.batch_|size"', ["config/app.yaml", "README.md"]),
        ("shop/queue.py", "steps of batch_|size", ["config/app.yaml"]),
        ("shop/queue.py", "timeout, PO|OL", [".env"]),
        ("shop/queue.py", "range(batch_|size)", ["config/app.yaml"]),
        ("config/app.yaml", "batch_|size", ["shop/queue.py", "README.md"]),
        ("README.md", "`flush_|pending", ["shop/queue.py"]),
        ("README.md", "queue.batch_|size", ["config/app.yaml", "shop/queue.py"]),
    ],
)
def test_hover_finds_related_places(snapshot, path, marked, expected):
    assert set(places(hover(snapshot, path, marked))) >= set(expected)


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        ("shop/queue.py", "ret|urn config"),
        ("shop/queue.py", "f|or item"),
        ("shop/queue.py", "for it|em"),
        ("shop/queue.py", "item, time|out, POOL"),
        ("shop/queue.py", "config.ite|ms"),
        ("shop/queue.py", "self.se|nd"),
        ("shop/queue.py", "Sends what wai|ts"),
        ("shop/queue.py", "def private_|step"),
        ("shop/queue.py", "  |  def send"),
        ("shop/main.py", "drop_|oldest"),
        ("README.md", "to se|nd each"),
    ],
)
def test_keywords_locals_and_common_words_give_nothing(snapshot, path, marked):
    assert hover(snapshot, path, marked) is None


@pytest.mark.parametrize("place", [("none.py", 1, 1), ("shop/main.py", 99, 1), ("shop/main.py", 1, 999)])
def test_a_position_outside_the_text_gives_nothing(snapshot, place):
    assert related_at(snapshot, *place) is None


def test_a_doc_leads_to_the_definition_first(snapshot):
    related = hover(snapshot, "README.md", "`flush_|pending")
    assert related.hits[0].context.id == related.subject.id == "mcp://local/shop/queue.py#Outbox.flush_pending"


@pytest.mark.parametrize(
    "asked", ["flush_pending", "Outbox.flush_pending", "mcp://local/shop/queue.py#Outbox.flush_pending"]
)
def test_related_by_name_or_id(snapshot, asked):
    related = related_to(snapshot, asked)
    assert related.subject.qualified_name == "Outbox.flush_pending" and "README.md" in places(related)


@pytest.mark.parametrize("asked", ["no_such_name", "mcp://local/shop/queue.py#gone", "", "."])
def test_an_unknown_name_has_nothing_related(snapshot, asked):
    assert related_to(snapshot, asked) is None


def test_lenses_stand_only_where_there_is_something(snapshot):
    counts = {lens.name: (lens.config, lens.docs, lens.tests) for lens in lenses(snapshot, "shop/queue.py")}
    assert counts == {
        "Outbox": (0, 1, 1),
        "flush_pending": (0, 1, 1),
        "queue.batch_size": (1, 1, 0),
        "drop_oldest": (0, 0, 1),
    }


@pytest.mark.parametrize("fixture", ["uart-firmware", "payment-service"])
def test_a_lens_counts_what_it_opens(project, fixture):
    snapshot = project.copy_fixture(fixture).snapshot()
    found = [(file.path, lens) for file in snapshot.files() for lens in lenses(snapshot, file.path)]
    assert len(found) > 10
    for path, lens in found:
        opened = linked_at(snapshot, path, *lens.span[:2])
        statements = opened.setting.statements if opened.setting else ()
        types = Counter(each.type for each in statements if (each.path, each.name_span.line) != (path, lens.span.line))
        types.update(hit.context.type for hit in opened.hits)
        counts = [types[type] for type in ("config_schema", "documentation", "test_case", "source_code")]
        assert [lens.config, lens.docs, lens.tests, lens.code] == counts and any(counts)


def test_every_use_of_a_constant_shows_its_definitions_picture(project):
    snapshot = project.copy_fixture("uart-firmware").snapshot()
    path = "src/comm/uart.cpp"
    uses = [
        (n, use.start() + 1)
        for n, text in enumerate(snapshot.lines(path), 1)
        for use in re.finditer("TIMEOUT_MS", text)
    ]
    definition, use = (related_at(snapshot, path, *place) for place in uses)
    assert (use.setting, use.hits) == (definition.setting, definition.hits)
    assert {"config/uart_config.xml", "docs/uart.md"} <= set(places(use))
    assert [lens.name for lens in lenses(snapshot, path) if lens.conflicts] == ["TIMEOUT_MS"]


def test_a_generic_setting_finds_the_section_of_its_own_topic(project):
    project.write("""
        //- src/uart.c
        #define TIME$0OUT_MS 500
        //- config/uart.xml
        <uart><timeout unit="ms">500</timeout></uart>
        //- docs/uart.md
        # Timeout
        It bounds each read.
        //- docs/http.md
        # Timeout
        It bounds each request.
        """)
    found = places(related_at(project.snapshot(), *project.cursor))
    assert "docs/uart.md" in found and "docs/http.md" not in found
