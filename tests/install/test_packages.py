"""The product as users get it: what `make dist` has built, a git URL and the Action, each outside the checkout."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest
import yaml
from uv import find_uv_bin

from tests.mcp.agent import agent_at
from tests.support import REPOSITORY, Project

pytestmark = pytest.mark.external


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the checkout's files as they are now, without anything that git ignores."""
    copy = Project(tmp_path_factory.mktemp("source"))
    for path in run("git", "ls-files", "-zco", "--exclude-standard", cwd=REPOSITORY).stdout.split("\0"):
        if (REPOSITORY / path).is_file():
            (copy.root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / path, copy.root / path)
    copy.commit()
    return copy.root


def built(ending):
    found = list((REPOSITORY / "dist").glob(f"*{ending}"))
    assert len(found) == 1, "run `make dist` first"
    return found[0]


def installed(folder, requirement):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(find_uv_bin(), "tool", "install", "--python", sys.executable, requirement, env=os.environ | places)
    return folder / "bin/ctx-lsp"


def assert_main_job(program, project):
    root = project.copy_fixture("uart-firmware").root
    assert "config/uart_config.xml:3" in run(program, "related", "TIMEOUT_MS", cwd=root).stdout
    assert "hardcoded-value" in run(program, "check", cwd=root, status=1).stdout
    run(program, "check", "--write-baseline", "baseline.json", cwd=root)
    run(program, "check", "--baseline", "baseline.json", cwd=root)
    assert json.loads(run(program, "status", "--format", "json", cwd=root).stdout)["damaged"] == []
    initialize = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}
    body = json.dumps(initialize).encode()
    with subprocess.Popen([program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        headers = http.client.parse_headers(server.stdout)
        assert b"hoverProvider" in server.stdout.read(int(headers["Content-Length"]))


def test_the_source_archive(project, tmp_path):
    program = installed(tmp_path, built(".tar.gz"))
    root = project.copy_fixture("uart-firmware").root
    assert "hardcoded-value" in run(program, "check", cwd=root, status=1).stdout


def test_the_extension_carries_the_same_wheel():
    with zipfile.ZipFile(built(".vsix")) as archive:
        assert archive.read(f"extension/dist/{built('.whl').name}") == built(".whl").read_bytes()
        assert f"-{json.loads(archive.read('extension/package.json'))['version']}-" in built(".whl").name


def test_the_wheel(project, tmp_path):
    with zipfile.ZipFile(built(".whl")) as archive:
        names = {Path(name).name for name in archive.namelist()}
    assert {"LICENSE", "CHANGELOG.md", "third-party-notices.txt"} <= names
    program = installed(tmp_path, built(".whl"))
    assert_main_job(program, project)
    for extra in ("mcp", "web"):
        assert f"ctx-lsp[{extra}]" in run(program, extra, cwd=project.root, status=2).stderr


def test_a_git_url_with_the_extras(source, project, tmp_path):
    program = installed(tmp_path, f"ctx-lsp[mcp,web] @ git+{source.as_uri()}")
    assert_main_job(program, project)
    with agent_at(project.root, [program]) as agent:
        assert agent.call("search", query="baudrate").structured_content["results"]
    command = [program, "web", "--port", "0"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline().decode())[0]
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assets = re.findall(r'(?:src|href)="/?([\w./-]+\.(?:js|css))"', browser.open(address).read().decode())
            assert assets and all(browser.open(f"{address}/{asset}").read() for asset in assets)
        finally:
            server.terminate()


def test_the_actions_own_step_installs_it_and_marks_a_push(source, project, tmp_path):
    (step,) = [step for step in yaml.safe_load((source / "action.yml").read_bytes())["runs"]["steps"] if "run" in step]
    before = project.commit()
    Project(project.root / "固件 v2").copy_fixture("uart-firmware")
    # A project's own modules must not take the place of Python's.
    project.write("//- pip.py\nraise SystemExit(9)\n//- venv.py\nraise SystemExit(9)\n").commit()
    (tmp_path / "event.json").write_text(json.dumps({"before": before}))
    variables = dict.fromkeys(step["env"], "") | {
        "PYTHON": sys.executable,
        "INPUT_ROOT": "固件 v2",
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(source),
        "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
        "GITHUB_REF": "refs/heads/main",
    }
    done = run("bash", "-eo", "pipefail", "-c", step["run"], cwd=project.root, env=os.environ | variables, status=1)
    assert "::warning file=固件 v2/src/comm/uart.cpp,line=2," in done.stdout
