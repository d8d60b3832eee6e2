"""Secrets stay out of the database, and a workspace's own programs are never run."""

import sqlite3
from contextlib import closing

import zstandard

from ctx_lsp.workspace import Workspace
from tests.index.support import cached_bytes, started, texts, word_counts

SECRET = "zq7fakepass91x"
PLANTED = f"""
//- .ctx-lsp.toml
logs = ["*.log"]
//- .env
DB_PASSWORD={SECRET}
# API_TOKEN={SECRET}
TOKEN_TTL=3600
//- app.yaml
database:
  url: postgres://app:{SECRET}@db/shop
//- deploy/db_password.txt
{SECRET}
//- app.xml
<db><password>{SECRET}</password></db>
//- app.py
API_SECRET = "{SECRET}"
//- README.md
Run it with `DB_PASSWORD={SECRET}`.
//- ci.log
app.py:1: error: cannot reach postgres://app:{SECRET}@db/shop
"""


def test_a_planted_secret_is_in_no_byte_of_the_database(project):
    project.write(PLANTED).commit(f"Set DB_PASSWORD={SECRET}")
    workspace = project.workspace()
    project.write(PLANTED.replace("app.", "moved.").replace("3600", "60"))
    project.write_file("app.py", "")
    workspace.refresh()
    assert "TOKEN_TTL=60" in texts(workspace)[".env"]
    with closing(sqlite3.connect(workspace.status().database)) as index:
        packed = index.execute("SELECT text FROM texts UNION ALL SELECT facts FROM retired").fetchall()
        words = str(word_counts(index))
    unpacked = b"".join(zstandard.decompress(blob) for (blob,) in packed)
    assert b"Set DB_PASSWORD" in unpacked and b"cannot reach" in unpacked and "shop" in words
    assert b"fakepass" not in cached_bytes() + unpacked + words.encode()


def test_gits_configured_helpers_never_run(project, tmp_path):
    project.write("//- .gitattributes\n* filter=x diff=x\n//- a.yaml\na: 1\n").commit()
    project.write("//- a.yaml\na: 2\n").commit()
    project.write_file("a.yaml", "a: 3\n")
    ran, helper = tmp_path / "ran", tmp_path / "helper"
    helper.write_text(f"#!/bin/sh\necho $0 $* >> {ran}\ncat\n")
    helper.chmod(0o755)
    (project.root / ".git/hooks").mkdir(exist_ok=True)
    for hook in ("post-index-change", "reference-transaction"):
        (project.root / ".git/hooks" / hook).symlink_to(helper)
    keys = "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.external gpg.program"
    for key in keys.split():
        project.git("config", key, str(helper))
    project.git("config", "log.showSignature", "true")

    workspace, _ = started(project)
    workspace.set_buffer("new.yaml", "b: 1\n")
    with Workspace(project.root, revision="HEAD~1") as old:
        old.refresh()
        assert (texts(workspace)["a.yaml"], texts(old)["a.yaml"]) == ("a: 3\n", "a: 1\n")
    assert not ran.exists()
    project.git("status")
    assert ran.exists()
