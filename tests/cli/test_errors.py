import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ctx_lsp.version import __version__
from tests.cli.calls import UART, call
from tests.support import COMMAND, Project


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "required: COMMAND"),
        ("serch x", "invalid choice: 'serch'"),
        ("search", "give a QUERY or a filter"),
        ("search x --limit 0", "from 1 to 10000, not '0'"),
        ("search x --limit many", "not 'many'"),
        ("search x --type picture", "no context type 'picture'"),
        ("search x --rev nowhere", "'nowhere'"),
        ("search x --colour", "see `ctx-lsp search --help`"),
        pytest.param("search " + "uart " * 500, "limit of 2,000", id="long query"),
        pytest.param("pack " + "uart " * 500, "limit of 2,000", id="long question"),
        ("check --format xml", "invalid choice: 'xml'"),
        ("check --root missing", "the root missing is not a folder"),
        ("check src/missing.c", "src/missing.c: no such file or folder"),
        ("check ../elsewhere", "outside the root"),
        ("check --staged", "needs git and a repository"),
        ("check --since HEAD", "needs git and a repository"),
        ("check --staged --since HEAD", "not allowed with"),
        ("check --baseline none.json", "--write-baseline"),
        ("check --write-baseline b.json src", "give no PATH"),
        ("related src/missing.c:3", "src/missing.c: no such file"),
        ("related src/uart.cpp:99", "has no line 99; name one from 1 to 6"),
        ("related src", "is a folder"),
        ("related mcp://local/src/uart.cpp#gone", "no context has the id"),
        ("history nothing_has_this_name", "nothing is named"),
        ("index src/missing.c", "src/missing.c: no such file or folder"),
        ("eval none.json", "none.json"),
        ("hook install", "needs git and a repository"),
        ("web --port 70000", "from 0 to 65535"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(uart, arguments, cause):
    status, out, err = call(uart, *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_wrong_settings_name_file_and_key(project):
    status, _, err = call(project.write("//- .ctx-lsp.toml\nexclud = []\n"), "check")
    assert status == 2
    assert ".ctx-lsp.toml" in err and "exclud" in err


def test_a_fault_of_the_program_is_not_mistaken_for_a_conflict(project, monkeypatch):
    monkeypatch.setattr("ctx_lsp.workspace.Workspace.refresh", lambda *_: 1 / 0)
    status, _, err = call(project, "check")
    assert (status, err.count("\n")) == (2, 1)
    assert "ZeroDivisionError" in err and "CTX_LSP_DEBUG" in err


def test_an_interrupt_ends_quietly(project, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("ctx_lsp.workspace.Workspace.refresh", interrupt)
    assert call(project, "index") == (130, "", "")


@pytest.mark.parametrize(("command", "module"), [("mcp", "mcp"), ("web", "starlette")])
def test_a_missing_extra_says_how_to_install_it(project, monkeypatch, command, module):
    monkeypatch.setitem(sys.modules, module, None)
    status, _, err = call(project, command)
    assert status == 2
    assert f'pip install ".[{command}]"' in err


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_ends_quietly(uart, format):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "status", "--format", format]
    done = subprocess.run(command, cwd=uart, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_ascii_locale_gets_escapes_in_text_and_utf8_in_json(uart):
    project = Project(uart)
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "\\u8d85\\u65f6" in project.run("search", "超时", env=environment).stdout
    assert "串口超时" in project.run("search", "超时", "--format", "json", env=environment).stdout


def test_a_query_that_is_not_utf8_is_still_a_query(uart):
    assert "src/uart.cpp" in call(uart, "search", os.fsdecode(b"connect_uart \xff")).out


def test_the_version_needs_no_heavy_import():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--version"], capture_output=True, text=True
    )
    assert done.stdout == f"ctx-lsp {__version__}\n"
    assert not [name for name in ("rich", "sqlite3", "pygls", "tree_sitter", "pathspec") if name in done.stderr]


def test_damage_that_only_a_query_meets_is_mended_in_the_same_call(project):
    expected = call(project.write(UART), "history", "TIMEOUT_MS")
    with closing(sqlite3.connect(call(project, "status", "--format", "json").json["database"])) as index, index:
        index.execute("UPDATE texts SET text = x'00'")
    assert call(project, "history", "TIMEOUT_MS")[:2] == expected[:2]
    assert "500" in expected.out
