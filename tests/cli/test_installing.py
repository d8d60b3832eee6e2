"""The product as users get it: from a wheel and from a git URL, in a clean environment outside the checkout."""

import http.client
import json
import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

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


def installed(folder, requirement):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder, "install", "--quiet", "--no-compile", requirement)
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


def test_the_wheel_built_from_the_source_archive(source, project, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as archive:
        assert {"LICENSE", "CHANGELOG.md", "third-party-notices.txt"} <= {
            Path(name).name for name in archive.namelist()
        }
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    program = installed(tmp_path / "environment", wheel)
    assert_main_job(program, project)
    for extra in ("mcp", "web"):
        assert f"ctx-lsp[{extra}]" in run(program, extra, cwd=project.root, status=2).stderr


def test_a_git_url_with_the_extras(source, project, tmp_path):
    # Older pip takes a named requirement only with a host in its URL.
    program = installed(tmp_path / "environment", f"ctx-lsp[mcp,web] @ git+file://localhost{source}")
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
