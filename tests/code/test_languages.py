"""Runs the `examples.toml` of each language: code, and every claim that it makes."""

import tomllib

import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import describe_file
from ctx_lsp.model.languages import LANGUAGES, LANGUAGES_DIR


@pytest.mark.parametrize("name", LANGUAGES)
def test_examples(name):
    examples = tomllib.loads((LANGUAGES_DIR / name / "examples.toml").read_text("utf-8"))["examples"]
    assert examples
    for example in examples:
        facts = extract(name, example["code"])
        found = [f"{claim.form} {claim.name}" + (f" = {claim.value}" if claim.value else "") for claim in facts.claims]
        assert (found, facts.problems) == (example["claims"], ())


@pytest.mark.parametrize("name", LANGUAGES)
def test_no_other_format_takes_its_suffixes(name):
    assert {describe_file(f"relay.{suffix}", "").format for suffix in LANGUAGES[name].suffixes} == {name}
