"""The manual against the product: its commands run, its options exist, and its links lead somewhere."""

import argparse
import json
import re
import shlex
import subprocess
import sys

import pytest

from ctx_lsp.analysis.conflicts.rules.listing import RULES
from ctx_lsp.cli.main import COMMANDS, build_parser
from tests.cli.calls import call
from tests.support import REPOSITORY

PAGES = {
    path.relative_to(REPOSITORY).as_posix(): path.read_text("utf-8")
    for path in [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *sorted(REPOSITORY.glob("docs/*.md"))]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUN_ELSEWHERE = ("uv tool install ", "make lint", "make test", ".ci/run")
"""The first by tests/install/test_packages.py; the others are what runs this file."""
QUICK_BENCHMARKS = ("benchmarks.changed_defaults", "benchmarks.packs")
SHOP = """
    //- pom.xml
    <project><parent><artifactId>spring-boot-starter-parent</artifactId></parent></project>
    //- src/main/resources/application.yml
    shop:
      cart-limit: 40
    //- src/main/resources/application-prod.yml
    shop:
      cart-limit: 70
    //- src/main/resources/application-staging.yml
    shop:
      cart-limit: 55
"""


def blocks(page, language):
    return [text for each, text in BLOCK.findall(PAGES[page]) if each == language]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_a_row_with_exactly_its_options(command):
    (commands,) = [action for action in build_parser()._actions if isinstance(action.choices, dict)]
    options = [action for action in commands.choices[command]._actions if action.help != argparse.SUPPRESS]
    assert all(action.help for action in options)
    (row,) = re.findall(rf"^\| `{command}[ `].*", PAGES["docs/commands.md"], re.MULTILINE)
    real = {flag for action in options for flag in action.option_strings if flag.startswith("--")}
    assert set(re.findall(r"--[a-z-]+", row)) == real - {"--help", "--root"}


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_commands_of_a_page_run(page, project):
    project.copy_fixture("uart-firmware")
    (judged,) = map(json.loads, blocks("docs/search.md", "json"))
    questions = (judged["query"], "uart timeout", "UART timeout ms", "uart.timeout", "串口 timeout", "uart 超时")
    project.write_file("queries.jsonl", "".join(json.dumps(judged | {"query": each}) + "\n" for each in questions))
    project.git("update-ref", "refs/remotes/origin/main", project.commit())
    for line in re.split(r"\n| && ", "".join(blocks(page, "sh")).strip()):
        if line.startswith(RUN_ELSEWHERE):
            continue
        words = shlex.split(line.replace("FOLDER", "."), comments=True)
        program, *arguments = [REPOSITORY / word if word.startswith("benchmarks/") else word for word in words]
        if program == "ctx-lsp":
            status, out, err = call(project, *arguments)
            assert status in (0, 1) and (out or err) and "nothing" not in err, (line, err)
        else:
            assert program.endswith("python"), f"no test runs {line}"
            # The other benchmarks take minutes. They have to start, and tell their usage.
            arguments = [project.root if word == "." else word for word in arguments]
            arguments += [] if arguments[1] in QUICK_BENCHMARKS else ["--help"]
            subprocess.run([sys.executable, *arguments], cwd=REPOSITORY, check=True, capture_output=True)


@pytest.mark.parametrize("page", pages_with("console"))
def test_a_session_prints_what_the_page_shows(page, project):
    project.write(SHOP)
    for session in re.split(r"^\$ ctx-lsp ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, _, shown = session.partition("\n")
        assert call(project, *shlex.split(line)).out.split() == shown.split()


def test_the_descriptor_is_read_whole(project):
    (descriptor,) = blocks("docs/graph.md", "json")
    project.write_file("src/comm/uart.cpp", "int connect_uart() {}\n")
    project.write_file("needs.context.json", descriptor)
    assert "Report a silent board" in call(project, "related", "connect_uart").out


@pytest.mark.parametrize("page", pages_with("toml"))
def test_the_settings_of_a_page_load(page, project):
    for settings in blocks(page, "toml"):
        project.write_file(".ctx-lsp.toml", settings)
        assert call(project, "index").status == 0


def test_every_link_leads_to_a_file_and_heading():
    texts = [*PAGES.items(), *(("docs/rules.md", rule.manual) for rule in RULES)]
    broken = []
    for page, text in texts:
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', BLOCK.sub("", text)):
            path, _, anchor = link.partition("#")
            target = (REPOSITORY / page).parent / path if path else REPOSITORY / page
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page, link))
    assert broken == []


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_the_code_that_a_page_names_exists(page):
    files = [
        f"/{path.relative_to(REPOSITORY).as_posix()}"
        for top in ("ctx_lsp", "tests")
        for path in (REPOSITORY / top).rglob("*")
    ]
    named = re.findall(r"`([\w/]+(?:\.py|/))`", PAGES[page])
    assert [
        each
        for each in named
        if not (REPOSITORY / each).exists() and not any(file.endswith(f"/{each.rstrip('/')}") for file in files)
    ] == []
