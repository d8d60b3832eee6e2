import json
import math
import tomllib

import pytest

from ctx_lsp.analysis.search.evaluation import JudgedQuery, evaluate
from ctx_lsp.analysis.search.tuning import tune
from ctx_lsp.api.judged_file import load_judged_queries
from ctx_lsp.model.errors import UserError
from tests.support import REPOSITORY

FILES = """
    //- valve.py
    class Valve:
        def shut(self): ...
    def flush():
        return Valve()
    //- pump.py
    def prime(valve): ...
"""


def test_metrics(project):
    queries = [JudgedQuery("valve", ("pump.py",)), JudgedQuery("prime", ("./pump.py",), ("gone.py",))]
    result = evaluate(project.write(FILES).snapshot(), queries)
    second = 1 / math.log2(3)
    assert result.ndcg == pytest.approx((second + 1 / (1 + second)) / 2)
    assert (result.mrr, result.recall, result.unknown) == (0.75, 0.75, ("gone.py",))
    assert [(each.rank, each.missed) for each in result.queries] == [(2, ()), (1, ("gone.py",))]


def test_a_hit_counts_for_the_judged_context_around_it(project):
    queries = [JudgedQuery("shut", (place,)) for place in ("mcp://local/valve.py#Valve", "valve.py#flush")]
    assert [each.rank for each in evaluate(project.write(FILES).snapshot(), queries).queries] == [1, None]


def test_a_file_with_a_header_and_windows_line_ends(tmp_path):
    lines = [{"version": 1, "root": "src"}, {"query": "超时", "relevant": ["src/a.c"], "note": "kept"}]
    (tmp_path / "q.jsonl").write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))).encode())
    assert load_judged_queries(tmp_path / "q.jsonl") == [JudgedQuery("超时", ("src/a.c",), (), "src")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no queries"),
        ("{\n", "q.jsonl:1: not JSON"),
        ('{"version": 2}', "version 2 is newer"),
        ('{}\n{"query": "a"}', "q.jsonl:2: 'relevant' is a required property"),
        pytest.param(json.dumps({"query": "a" * 2001, "relevant": ["a.c"]}), "q.jsonl:1: .* limit of 2,000", id="long"),
        ('{"query": "a", "relevant": "a.c"}', "q.jsonl:1: relevant: 'a.c' is not of type 'array'"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "q.jsonl").write_text(text)
    with pytest.raises(UserError, match=message):
        load_judged_queries(tmp_path / "q.jsonl")


def test_tuning_finds_settings_that_carry_over(project):
    topics = ["valve", "pump", "gauge", "nozzle", "gasket", "piston"]
    for index, topic in enumerate(topics):
        project.write(f"//- code{index}.py\n# {topic}\n//- guide{index}.md\n{topic}\n")
    queries = [JudgedQuery(topic, (f"guide{index}.md",)) for index, topic in enumerate(topics)]
    tuned = tune(project.snapshot(), queries)
    assert (len(tuned.training_after.queries), len(tuned.held_out_after.queries)) == (4, 2)
    assert tuned.is_better
    assert tomllib.loads(tuned.settings) == {"ranking": {"docs": 1.4}}
    project.write_file(".ctx-lsp.toml", tuned.settings)
    assert evaluate(project.snapshot(), queries).ndcg == 1


def test_tuning_needs_enough_queries(project):
    with pytest.raises(UserError, match="6 or more"):
        tune(project.snapshot(), [JudgedQuery("valve", ("valve.py",))] * 6)


def test_the_shipped_queries_load_and_name_their_commits():
    files = sorted((REPOSITORY / "benchmarks/queries").glob("*.jsonl"))
    assert sum(len(load_judged_queries(file)) for file in files) == 376
    for file in files:
        header = json.loads(file.read_text("utf-8").partition("\n")[0])
        assert header["repository"].endswith(file.stem) and len(header["commit"]) == 40
