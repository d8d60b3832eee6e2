import json

import pytest

from ctx_lsp import UserError, open_workspace
from tests.wire.schemas import validated

PRESS = """
    //- src/main/resources/application.yml
    press:
      sheet-rate: 30
      ink: black
      api-key: sk-live-93hfUU2kd83hsPq
    //- src/main/resources/application-night.yml
    press:
      sheet-rate: 80
      lamp: ${LAMP}
    //- src/main/resources/application-proof.yml
    press.sheet-rate: 2
    //- README.md
    | Key | Default |
    |---|---|
    | `press.sheet-rate` | 30 |
"""


@pytest.fixture
def press(project):
    return project.write(PRESS)


def test_setting_shows_the_winner_what_it_overrides_and_the_docs(press):
    assert press.run("setting", "press.sheet-rate", "--env", "NIGHT").stdout.split("\n")[:7] == [
        "press.sheet-rate",
        "  80  in night",
        "    at src/main/resources/application-night.yml:2  profile file",
        "    overrides 30 at src/main/resources/application.yml:2  base file",
        "",
        "Docs",
        "  README.md:3  30",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "printed", "message"),
    [
        ("press.sheet-rate --env proof", 0, "2\n", ""),
        ("press.ink", 0, "black\n", ""),
        ("press.sheet-rate", 1, "", "give --env"),
        ("press.lamp --env night", 1, "", "application-night.yml:3"),
        ("press.lamp --env proof", 1, "", "not set in proof"),
        ("press.api-key --env proof", 1, "", "secret"),
        ("press.ink --env noon", 2, "", "choose from night, proof, default"),
        ("press.inks.x", 2, "", "did you mean press.ink"),
    ],
)
def test_value_prints_only_a_known_value(press, arguments, status, printed, message):
    done = press.run("setting", *arguments.split(), "--value")
    assert (done.returncode, done.stdout) == (status, printed)
    assert message in done.stderr


def test_a_comparison_has_what_differs_and_what_only_one_has(press):
    assert [line.split() for line in press.run("environments", "night", "proof").stdout.splitlines()] == [
        ["setting", "night", "proof"],
        ["press.lamp", "unknown", "not", "set"],
        ["press.sheet-rate", "80", "2"],
    ]


def test_json_follows_its_schema_and_equals_the_python_call(press):
    values = validated("values", json.loads(press.run("setting", "press.sheet-rate", "--format", "json").stdout))
    compared = validated("environments", json.loads(press.run("environments", "night", "--format", "json").stdout))
    assert "93hf" not in json.dumps(compared)
    with open_workspace(press.root) as workspace:
        assert (workspace.values("press.sheet-rate"), workspace.environments("night")) == (values, compared)
        assert [each["name"] for each in workspace.environments()["environments"]] == ["night", "proof", "default"]
        with pytest.raises(UserError, match="no environment noon"):
            workspace.environments("night", "noon")
