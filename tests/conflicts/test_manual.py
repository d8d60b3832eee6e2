import json

from ctx_lsp.analysis.conflicts.rules.listing import RULES
from ctx_lsp.model.settings import Rule
from tests.conflicts.manual import PAGE, START, current_page
from tests.support import REPOSITORY


def test_the_manual_lists_the_rules_as_their_files_give_them():
    assert START in PAGE.read_text("utf-8")
    assert PAGE.read_text("utf-8") == current_page(), "run `python -m tests.conflicts.manual`"


def test_every_rule_has_a_definition_and_a_setting_in_vs_code():
    assert sorted(rule.name for rule in RULES) == sorted(Rule)
    manifest = json.loads((REPOSITORY / "clients/vscode/package.json").read_text("utf-8"))
    assert all(f"ctxLsp.severity.{rule}" in manifest["contributes"]["configuration"]["properties"] for rule in Rule)
