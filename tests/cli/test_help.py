"""Help, `explain` and completion."""

import io
import json
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from ctx_lsp.analysis.conflicts.rules.listing import RULES
from ctx_lsp.cli.main import COMMANDS, build_parser, main
from tests.cli.calls import call
from tests.support import Project

SERVERS = ("serve", "mcp", "web")


def examples_in_help(*command):
    """Each as its arguments, up to a pipe or a redirection."""
    with redirect_stdout(io.StringIO()) as printed, pytest.raises(SystemExit):
        main([*command, "--help"])
    calls = re.findall(r"^  # .+\n  ctx-lsp (.+)$", printed.getvalue().partition("\nexamples:\n")[2], re.MULTILINE)
    return [shlex.split(re.split(" [|>] ", each)[0]) for each in calls]


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("help") / "project").copy_fixture("uart-firmware")
    questions = ("uart timeout", "connect uart", "open the port", "baud rate", "TIMEOUT_MS", "retry", "serial", "uart")
    judged = [{"query": question, "relevant": ["src/comm/uart.cpp"]} for question in questions]
    project.write_file("queries.jsonl", "".join(json.dumps(each) + "\n" for each in judged))
    project.git("update-ref", "refs/remotes/origin/main", project.commit())
    return project


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_help_has_examples_that_work(command, firmware, monkeypatch):
    monkeypatch.setenv("CTX_LSP_CACHE_DIR", str(firmware.root.parent / "cache"))
    examples = examples_in_help(*filter(None, [command]))
    assert examples
    for words in examples:
        assert words[0] == command or not command
        if command in SERVERS:
            build_parser().parse_args(words)
        elif "--help" not in words:
            status, _, err = call(firmware, *words)
            assert status in (0, 1) and "nothing" not in err, (words, err)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_explain_prints_a_rules_whole_entry_without_a_workspace(rule, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, out, _ = call(tmp_path, "explain", rule.name)
    assert status == 0
    assert out.startswith(f"{rule.name} ({rule.severity}): ")
    entry = re.sub(r"```\w+", "", rule.manual)
    assert set(re.findall(r"[A-Za-z]+", entry)) <= set(re.findall(r"[A-Za-z]+", out))
    assert re.search(rf"^{rule.name} +{rule.severity} +{rule.summary[:20]}", call(tmp_path, "explain").out, re.M)


def test_explain_says_truly_how_to_switch_a_rule_off(project):
    project.copy_fixture("uart-firmware")
    line, table = re.search(
        r"put (.+) under (\S+)", " ".join(call(project, "explain", "hardcoded-value").out.split()[-20:])
    ).groups()
    project.write_file(".ctx-lsp.toml", f"{table}\n{line}\n")
    assert call(project, "check").status == 0


def test_explain_takes_a_pasted_name_and_lists_the_rules_for_a_wrong_one(tmp_path):
    assert call(tmp_path, "explain", "[Left_Behind]") == call(tmp_path, "explain", "left-behind")
    status, _, err = call(tmp_path, "explain", "left")
    assert status == 2 and all(rule.name in err for rule in RULES)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ch", ["check"]),
        ("check --s", ["--staged", "--since"]),
        ("check --format s", ["sarif"]),
        ("explain left", ["left-behind"]),
        ("related RE", ["README.md"]),
        ("status --root s", ["src"]),
    ],
)
def test_bash_completes(firmware, typed, offered):
    script = call(firmware, "completion", "bash").out
    script += f"COMP_WORDS=(ctx-lsp {typed}); COMP_CWORD={len(typed.split())}\n"
    script += '_shtab_ctx_lsp; printf "%s\\n" "${COMPREPLY[@]}"\n'
    done = subprocess.run(["bash"], input=script, cwd=firmware.root, capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered


def test_other_commands_do_not_import_the_completion_library():
    script = "import sys, ctx_lsp.cli.main as cli; cli.build_parser(); sys.exit('shtab' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_status_counts_binary_files_and_lists_what_should_have_been_text(project):
    for number in range(3):
        project.write_file(f"art/{number}.bin", b"\x89\0\0\1" * 9)
    project.write_file("config.xml", b"\x89\0\0\1" * 9)
    out = call(project, "status").out
    assert "3 binary or minified files" in out and "art/" not in out and "config.xml: binary" in out
    assert len(call(project, "status", "--format", "json").json["skipped"]) == 4
