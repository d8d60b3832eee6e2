"""`eval` and `tune`."""

import json
import tomllib

import pytest

from tests.cli.calls import CODE, CONFIG, call
from tests.wire.schemas import validated


def judged(folder, answers):
    file = folder / "judged.jsonl"
    file.write_text("".join(json.dumps({"query": query, "relevant": [path]}) + "\n" for query, path in answers.items()))
    return file


@pytest.mark.parametrize(("threshold", "status"), [("--min-ndcg=0.5", 0), ("--min-ndcg=0.51", 1), ("--min-mrr=1", 1)])
def test_eval_fails_under_a_threshold(uart, tmp_path, threshold, status):
    file = judged(tmp_path, {"baudrate": CONFIG, "parity": "gone.xml"})
    result = call(uart, "eval", file, threshold, "--format", "json")
    scores = validated("eval", result.json)
    assert (scores["ndcg"], scores["mrr"], scores["recall"], scores["unknown"]) == (0.5, 0.5, 0.5, ["gone.xml"])
    assert (result.status, "under the threshold" in result.err) == (status, bool(status))
    assert "missed gone.xml" in call(uart, "eval", file).out


def test_tune_recommends_nothing_where_nothing_is_better(uart, tmp_path):
    file = judged(tmp_path, {"wait_ready" + "?" * count: CODE for count in range(6)})
    assert not validated("tune", call(uart, "tune", file, "--format", "json").json)["is_better"]
    assert "keep the present settings" in call(uart, "tune", file).out


def test_the_settings_that_tune_prints_can_be_pasted(project, tmp_path):
    words = ["alpha", "bravo", "delta", "gamma", "omega", "sigma"]
    for number, word in enumerate(words):
        project.write(f"//- code{number}.py\nrun({word})\n//- docs/page{number}.md\nRun {word}, then {word}.\n")
    file = judged(tmp_path, {word: f"code{number}.py" for number, word in enumerate(words)})
    before = call(project, "eval", file, "--format", "json").json["ndcg"]
    settings = call(project, "tune", file).out.rpartition("\n\n")[2]
    assert tomllib.loads(settings)["ranking"]
    project.write_file(".ctx-lsp.toml", settings)
    assert call(project, "eval", file, "--format", "json").json["ndcg"] > before
