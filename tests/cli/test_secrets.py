"""A secret planted in each kind of source comes out of no front end and is in no byte of the cache."""

import os
from pathlib import Path

import pytest

from tests.cli.calls import CODE, UART, call, edit
from tests.mcp.agent import agent_at

SECRET, OLD_SECRET = "zq7plantedpass91x", "kw4formerpass28y"
PLANTED = f"""
//- .ctx-lsp.toml
logs = ["ci/*.log"]
//- .env
DB_PASSWORD={SECRET}
# DB_TOKEN={SECRET}
//- config/db.yaml
db:
  password: {OLD_SECRET}
  url: postgres://app:{SECRET}@db/shop
//- db.py
import os

DB_PASSWORD = os.getenv("DB_PASSWORD", "{SECRET}")
//- ci/build.log
export DB_PASSWORD={SECRET}
db.py:3: error: db login failed for postgres://app:{SECRET}@db/shop
"""
COMMANDS = [
    "status",
    "index --export -",
    *(f"check --format {format}" for format in ("text", "json", "sarif", "github")),
    "check --staged",
    "check --since HEAD",
    "check --write-baseline ../baseline.json",
    "search db password --limit 100 --explain",
    "search db password --limit 100 --rev HEAD --format json",
    "pack db password login --budget 9000",
    "related DB_PASSWORD --depth 2 --format json",
    "related db.py --format json",
    "related db.py --depth 2 --format dot",
    "history config/db.yaml",
    "history db.py --format json",
    "setting DB_PASSWORD --format json",
    "setting db.url",
    "settings --format json",
    "environments default --format json",
]


def test_a_planted_secret_stays_out(project):
    on_the_conflicts_line = f'500  // password = "{SECRET}"'
    project.write(UART.replace("500", on_the_conflicts_line) + PLANTED)
    project.commit(f"Set the db login\n\nUse DB_PASSWORD={SECRET} for now.")
    edit(project, "config/db.yaml", OLD_SECRET, SECRET)
    edit(project, CODE, "500", "600")
    project.git("add", "--all")
    edit(project, CODE, "600", "700")

    outputs = {}
    for command in COMMANDS:
        status, out, err = call(project, *command.split())
        assert status in (0, 1), err
        outputs[command] = out + err
    outputs["baseline"] = (project.root.parent / "baseline.json").read_text("utf-8")
    with agent_at(project.root) as agent:
        hits = agent.call("search", query="db password login", limit=50).structured_content["results"]
        texts = {hit["type"]: agent.read(hit["id"].partition("#")[0]) for hit in hits}
        answers = [
            agent.call("pack", question="db password login", budget=9000),
            agent.call("related", target="db.py", depth=2),
            agent.call("setting", name="DB_PASSWORD"),
            agent.call("check"),
        ]
        assert agent.call("search", query=SECRET).structured_content["results"] == []
    assert not any(answer.is_error for answer in answers)
    assert all("•••" in texts[type] for type in ("config_schema", "source_code", "build_log", "commit"))
    outputs["mcp"] = repr([hits, texts, answers])

    stored = {str(file): file.read_bytes() for file in Path(os.environ["CTX_LSP_CACHE_DIR"]).rglob("*.db*")}
    assert stored
    for secret in (SECRET, OLD_SECRET):
        assert [name for name, text in outputs.items() if secret in text] == []
        assert [name for name, content in stored.items() if secret.encode() in content] == []


def test_a_secret_under_a_misspelt_name_stays_out_of_the_report(project):
    project.write(
        f"""
        //- .env
        SMTP_PASWORD={SECRET}
        //- mail.py
        login = os.environ["SMTP_PASSWORD"]
        //- Kconfig
        config UPLINK_TOKEN
            string "Token"
        //- prj.conf
        CONFIG_UPLINK_TOKN="{SECRET}"
        //- config.yaml
        relay:
          api:
            key: plainwords
          passphraze: plainwords
        //- relay.js
        open(config.get("relay.api_key"), config.get("relay.passphrase"));
        """
    )
    _, out, _ = call(project, "settings", "--format", "json")
    assert "relay.passphraze" in out
    assert "plainwords" not in out
    for format in ("text", "json", "sarif", "github"):
        _, out, _ = call(project, "check", "--format", format)
        assert "SMTP_PASWORD" in out
        assert "CONFIG_UPLINK_TOKN" in out
        assert "relay.api.key" in out
        assert "plainwords" not in out
        assert SECRET not in out


@pytest.mark.parametrize("name", ["pasword", "passwrod", "psasword", "secert", "secert_key", "api_kye", "authToekn"])
def test_a_slip_in_a_secrets_name_leaves_it_masked(project, name):
    project.write(
        f"""
        //- config.yaml
        mail:
          {name}: plainwords
          seats_taken: window
        """
    )
    for command in (["settings", "--format", "json"], ["pack", "mail"]):
        _, out, _ = call(project, *command)
        assert "plainwords" not in out
        assert "window" in out
