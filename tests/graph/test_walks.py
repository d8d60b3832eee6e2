import re

import pytest

from ctx_lsp.analysis.graph import walk
from ctx_lsp.analysis.graph.export import dot, mermaid
from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.model.errors import UserError
from tests.graph.graph_support import all_links, links_of, short

CPP = "src/comm/uart.cpp"
TIMEOUT = "config/uart_config.xml#uart.timeout"


def test_a_file_has_typed_links_with_reasons(project):
    graph = neighbourhood(project.copy_fixture("uart-firmware").snapshot(), f"mcp://local/{CPP}")
    links = {(short(link.source).partition("#")[0], link.type, short(link.target)) for link in graph.links}
    assert links >= {
        (CPP, "depends_on", "src/comm/uart.h"),
        (CPP, "reads", TIMEOUT),
        ("docs/uart.md", "documents", CPP),
        ("tests/test_uart.cpp", "tests", CPP),
        ("ci/logs/build-42.log", "mentions", CPP),
    }
    assert all(link.reason for link in graph.links)
    assert [short(link.target) for link in graph.links if link.conflicting] == [TIMEOUT]
    assert {context.id for context in graph.contexts} == {
        end for link in graph.links for end in (link.source, link.target)
    }


def test_a_function_reads_the_config_behind_its_constants(project):
    snapshot = project.copy_fixture("uart-firmware").snapshot()
    assert f"{CPP}#connect_uart -> {TIMEOUT}" in links_of(neighbourhood(snapshot, f"mcp://local/{CPP}#connect_uart"))
    assert not links_of(neighbourhood(snapshot, f"mcp://local/{CPP}#send_frame"), "reads")


def test_depth_bounds_a_walk_round_a_cycle(project):
    for name, following in zip("abcdef", "bcdefa", strict=True):
        project.write_file(f"{name}.py", f"import {following}\n")
    snapshot = project.snapshot()
    sizes = [len(neighbourhood(snapshot, "mcp://local/a.py", depth).contexts) for depth in (0, 1, 2, 3, 99)]
    assert sizes == [1, 3, 5, 6, 6]
    with pytest.raises(UserError, match="no context has the id"):
        neighbourhood(snapshot, "mcp://local/a.py#nothing")


def test_a_cut_walk_says_so_and_keeps_each_kind(project, monkeypatch):
    monkeypatch.setattr(walk, "MAX_CONTEXTS_PER_STEP", 3)
    for number in range(6):
        project.write_file(f"user{number}.py", "import core\n")
    graph = neighbourhood(project.write("//- core.py\n//- zz.md\nSee `core.py`.\n").snapshot(), "mcp://local/core.py")
    assert graph.truncated and len(graph.contexts) == 4 and "zz.md -> core.py" in links_of(graph)


def test_docs_are_linked_to_what_they_name(project):
    project.write("""
        //- net.py
        class Socket:
            def open(self): pass
            def read_line(self): pass
        class File:
            def open(self): pass
        def close(): pass
        //- guide.md
        # Qualified
        `Socket.open()` connects.
        # Plain
        `open` and `close` are words, `Other.read_line` is not ours.
        # Telling
        Use `read_line`.
        """)
    assert all_links(project.snapshot()) == {
        "guide.md#qualified -> net.py#Socket.open",
        "guide.md#telling -> net.py#Socket.read_line",
    }


def test_a_doc_means_the_namesake_of_its_own_component(project):
    for component in ("a", "b"):
        project.write(f"//- {component}/pyproject.toml\n//- {component}/x.py\ndef load_all(): pass\n")
    project.write_file("a/README.md", "Call `load_all`.\n")
    assert all_links(project.snapshot()) == {"a/README.md -> a/x.py#load_all"}


def test_users_text_stays_text_in_diagrams(project):
    name = r"\"] --> x; click n0 \"<img src=x> `b` fa:fa-x __b__ \\N &amp;\u001b 超时"
    links = '[{"type": "mentions", "target": "a.py", "reason": "\\"]; evil \\\\"}]'
    project.write_file(
        "a.context.json", f'{{"version": 1, "contexts": [{{"id": "A", "name": "{name}", "links": {links}}}]}}'
    )
    graph = neighbourhood(project.write("//- a.py\n").snapshot(), "mcp://local/a.py")
    node = mermaid(graph).split("\n")[2]
    assert re.fullmatch(r'  n1\["(?:[^\W_]|[ .-]|#\d+;)+<br/>a\.context\.json:1"\]', node)
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"', "S", dot(graph)).split("\n")[3:6]
    assert outside_strings == ["  n0 [label=S, penwidth=3];", "  n1 [label=S];", "  n1 -> n0 [label=S, tooltip=S];"]
    assert "\x1b" not in dot(graph)


def test_a_module_of_defaults_counts_as_config(project):
    project.write("""
        //- app/default_settings.py
        RETRY_TIMES = 2
        //- app/retry.py
        def limit(settings):
            return settings.get("RETRY_TIMES")
        """)
    assert all_links(project.snapshot(), "reads") == {"app/retry.py#limit -> app/default_settings.py#RETRY_TIMES"}
