"""What the rules about keys offer and obey. Their cases are in cases/."""

import json

import pytest

from ctx_lsp.analysis.conflicts.rules.listing import KEY_RULES
from ctx_lsp.analysis.keys.nearness import gap_between, keys_near
from ctx_lsp.model.settings import Severity
from tests.conflicts.fixing import applied, findings, fixed_texts
from tests.conflicts.test_cases import CASES, edited

ONE_OF_EACH = """
    //- .env
    KILN_COOL_DEALY=4
    KILN_VENTED=False
    //- kiln.py
    delay = os.environ["KILN_COOL_DELAY"]
    vented = bool(os.getenv("KILN_VENTED"))
    time.sleep(int(os.environ["KILN_PAUSE_MS"]))
    //- Kconfig
    config KILN_HEAT
        int "Heat"
        range 1 9
    //- prj.conf
    CONFIG_KILN_HEAT=10
    //- kiln.c
    int heat = CONFIG_KILN_HAET;
"""
NAMES = sorted(rule.name for rule in KEY_RULES)
TEMPLATE = {
    "c/Chart.yaml": "name: c\n",
    "c/templates/a.yaml": "a: {{ .Values.kiln.lid.angle }}\nb: {{ .Values.kiln.b }}\n",
}


@pytest.mark.parametrize("title", [title for title in CASES if title.partition(":")[0] in NAMES])
def test_the_first_fix_of_a_case_ends_its_finding(title, snapshot_of):
    for each in (CASES[title], *CASES[title].twins[:2]):
        files = edited(each.files, each.edits)
        before = findings(snapshot_of, files)
        for fix in before[0].fixes[:1] if before else ():
            after = findings(snapshot_of, files | {fix.path: applied(files[fix.path], fix)})
            assert sum(len(one.locations) for one in after) < sum(len(one.locations) for one in before), fix.title


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "kiln:\n  # Degrees.\n  angle: 3 # open\n  lid:\n    hinge: a\n  b: 1\n",
            "kiln:\n  lid:\n    hinge: a\n    # Degrees.\n    angle: 3 # open\n  b: 1\n",
        ),
        ("kiln:\n  lid:\n    hinge: a\n  b: 1\n  angle: 3\n", "kiln:\n  lid:\n    hinge: a\n    angle: 3\n  b: 1\n"),
        ("kiln:\n  lid:\n    top:\n      angle: 3\n  b: 1\n", "kiln:\n  lid:\n    angle: 3\n  b: 1\n"),
        ("lid:\n  angle: 3\nkiln:\n  b: 1\n", "kiln:\n  b: 1\n  lid:\n    angle: 3\n"),
        ("kiln: {angle: 3, b: 1}\n", None),
        ("kiln:\n  lid: {}\n  angle: 3\n", None),
    ],
)
def test_a_key_moves_to_its_level_with_its_comment_or_there_is_no_fix(snapshot_of, before, after):
    files = TEMPLATE | {"c/values.yaml": before}
    assert fixed_texts(snapshot_of, files, "c/values.yaml", "Move") == [after] * bool(after)


def test_a_replaced_word_is_a_hint(snapshot_of):
    files = {".env": "KILN_COOL_PAUSE=4\n", "kiln.py": 'delay = os.environ["KILN_COOL_DELAY"]\n'}
    assert [each.severity for each in findings(snapshot_of, files)] == [Severity.HINT]


def test_the_index_of_names_misses_no_slip():
    name = "ventilation_angle"
    slips = {
        name[:at] + change + name[at + length :] for at in range(len(name)) for change in ("", "q") for length in (0, 1)
    }
    slips |= {name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in range(len(name) - 1)}
    near = [slip for slip in slips if gap_between(slip, name)]
    assert len(near) > 50
    assert all(keys_near([frozenset([name])], slip) and keys_near([frozenset([slip])], name) for slip in near)


def reported(project, *options):
    report = json.loads(project.run("check", "--format", "json", *options).stdout)
    return sorted((each["rule"], each["severity"]) for each in report["findings"])


def test_a_baseline_a_severity_and_sarif_cover_each_rule(project):
    project.write(ONE_OF_EACH)
    assert reported(project) == [(name, "warning") for name in NAMES]
    assert "note: KILN_COOL_DELAY is read here, but .env:1 sets KILN_COOL_DEALY" in project.run("check").stdout
    run = json.loads(project.run("check", "--format", "sarif").stdout)["runs"][0]
    assert sorted(each["ruleId"] for each in run["results"]) == NAMES
    assert set(NAMES) <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}

    project.run("check", "--write-baseline", "known.json")
    project.write_file("prj.conf", "\nCONFIG_KILN_HEAT=11\n")
    assert reported(project, "--baseline", "known.json") == [("invalid-value", "warning")]

    levels = "".join(f'{name} = "{"error" if name == "unread-key" else "off"}"\n' for name in NAMES)
    project.write_file(".ctx-lsp.toml", f"[conflicts.severity]\n{levels}")
    assert reported(project) == [("unread-key", "error")]


def test_a_read_that_an_edit_renames_leaves_the_old_key_unread(project):
    project.write(ONE_OF_EACH).write('//- .env.prod\nMAIL_HOST=a\n//- m.py\nhost = os.getenv("MAIL_HOST")\n').commit()
    project.write_file("m.py", 'host = os.getenv("SMTP_RELAY")\n')
    project.git("add", "m.py")
    (finding,) = json.loads(project.run("check", "--staged", "--format", "json").stdout)["findings"]
    assert (finding["rule"], finding["fixes"][0]["new_text"]) == ("unread-key", "SMTP_RELAY")


@pytest.mark.parametrize("mark", "[(*\\")
def test_a_half_typed_symbol_is_no_pattern(snapshot_of, mark):
    files = {"Kconfig": 'config KILN_HEAT\n\tint "Heat"\n', "prj.conf": f"CONFIG_KILN_HAET=1\nCONFIG_KILN_HEAT{mark}\n"}
    assert ("prj.conf", 1) in [
        (at.path, at.span.line) for each in findings(snapshot_of, files) for at in each.locations
    ]
