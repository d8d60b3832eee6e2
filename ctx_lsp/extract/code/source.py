"""Reads source code into definitions, imports and claims."""

from ctx_lsp.extract.code.claims.collect import find_claims
from ctx_lsp.extract.code.parsing import parse
from ctx_lsp.model.facts import Facts


def read_source(language: str, text: str) -> Facts:
    return Facts((), tuple(find_claims(parse(language, text), [])))
