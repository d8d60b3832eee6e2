import pytest

from ctx_lsp.analysis.pack import pack
from ctx_lsp.analysis.passages import estimate_tokens

QUESTION = "how does the UART module handle timeouts?"


@pytest.mark.parametrize("question", [QUESTION, "串口模块如何处理超时？", 'is the "UART timing out" handled?'])
def test_a_pack_has_code_config_docs_and_their_conflict(project, question):
    packed = pack(project.copy_fixture("uart-firmware").snapshot(), question, 2000)
    assert {"src/comm/uart.cpp", "config/uart_config.xml", "docs/uart.md"} <= {p.context.path for p in packed.passages}
    assert [finding.rule for finding in packed.findings] == ["hardcoded-value"]
    assert "Conflict at src/comm/uart.cpp:2" in packed.markdown


def test_passages_are_the_source_without_overlap_within_any_budget(project):
    snapshot = project.copy_fixture("uart-firmware").snapshot()
    for budget in (1, 30, 100, 250, 700, 100_000):
        packed = pack(snapshot, QUESTION, budget)
        assert packed.tokens == estimate_tokens(packed.markdown) <= budget
        assert packed.truncated == (budget < 100_000)
        shown = [(p.context.path, line) for p in packed.passages for line in range(p.line, p.end_line + 1)]
        assert len(shown) == len(set(shown))
        for passage in packed.passages:
            assert passage.text.split("\n") == snapshot.lines(passage.context.path)[passage.line - 1 : passage.end_line]


def test_linked_config_comes_along_without_matching_the_question(project):
    project.write("""
        //- checkout.py
        def finalise():
            return os.getenv("SHOP_GRACE_DAYS", "3")
        //- .env
        SHOP_GRACE_DAYS=3
    """)
    code, config = pack(project.snapshot(), "finalise", 500).passages
    assert (code.context.name, config.text) == ("finalise", "SHOP_GRACE_DAYS=3")
    assert config.reason == "sets SHOP_GRACE_DAYS"


def test_a_long_context_is_cut_around_its_best_line(project):
    project.write_file("a.py", "def run():\n" + "    step()\n" * 300 + "    drain()\n" + "    step()\n" * 300)
    (passage,) = pack(project.snapshot(), "drain", 100).passages
    assert 1 < passage.line < 302 < passage.end_line < 602


def test_a_fence_in_a_passage_does_not_end_it(project):
    packed = pack(project.write("//- a.md\n```sh\ndrain\n```\n").snapshot(), "drain", 100)
    assert packed.markdown == "## a.md:1-3\n````\n```sh\ndrain\n```\n````"


def test_a_commit_is_a_passage(project):
    project.write_file("a.txt", "text\n")
    project.commit("Lengthen the debounce")
    packed = pack(project.snapshot(), "debounce", 200)
    assert packed.markdown.startswith(f"## commit {project.git('rev-parse', '--short=7', 'HEAD')}\n```\nLengthen the")


@pytest.mark.parametrize(("text", "tokens"), [("", 0), ("timeout", 2), ("timeouts", 3), ("超时 5", 3)])
def test_estimate(text, tokens):
    assert estimate_tokens(text) == tokens
