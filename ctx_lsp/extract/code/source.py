"""Reads source code into definitions, imports and claims."""

from ctx_lsp.extract.code.claims.collect import find_claims
from ctx_lsp.extract.code.definitions import find_definitions
from ctx_lsp.extract.code.imports import find_imports
from ctx_lsp.extract.code.parsing import OverLimitError, parse
from ctx_lsp.extract.code.regions import nest
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts


def read_source(language: str, text: str) -> Facts:
    try:
        parsed = parse(language, text)
    except OverLimitError as error:
        return read_plain(text)._replace(problems=(f"{error}; the file was read as plain text",))
    regions = nest(parsed, find_definitions(parsed))
    claims = find_claims(parsed, regions)
    if parsed.mended:  # A value that is still being typed is not known.
        claims = [
            each for each in claims if all(map(parsed.is_written, (each.name_span, each.value_span or each.name_span)))
        ]
    return Facts(tuple(regions), tuple(claims), tuple(find_imports(parsed)), parsed.problems)
