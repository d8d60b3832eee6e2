"""Reads source code into definitions, imports and claims."""

from ctx_lsp.extract.code.claims.collect import find_claims
from ctx_lsp.extract.code.definitions import find_definitions
from ctx_lsp.extract.code.imports import find_imports
from ctx_lsp.extract.code.parsing import MAX_PARSE_SECONDS, TooSlowError, parse
from ctx_lsp.extract.code.regions import nest
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts

MAX_LINE_LENGTH = 2000
_MIN_MINIFIED_STATEMENTS = 50


def read_source(language: str, text: str) -> Facts:
    if _is_minified(text):
        return _as_plain(text, f"most of the code is in lines of more than {MAX_LINE_LENGTH:,} characters")
    try:
        parsed = parse(language, text)
    except TooSlowError:
        return _as_plain(text, f"parsing took more than {MAX_PARSE_SECONDS:g} seconds")
    regions = nest(parsed, find_definitions(parsed))
    return Facts(tuple(regions), tuple(find_claims(parsed, regions)), tuple(find_imports(parsed)), parsed.problems)


def _as_plain(text: str, cause: str) -> Facts:
    return read_plain(text)._replace(problems=(f"{cause}; the file was read as plain text",))


def _is_minified(text: str) -> bool:
    """A long line of data, such as an embedded image, has few statements and does not count."""
    if len(text) <= MAX_LINE_LENGTH or text.count("\n") * 100 > len(text):
        return False
    long = "".join([line for line in text.split("\n") if len(line) > MAX_LINE_LENGTH])
    return 2 * len(long) > len(text) and long.count(";") + long.count("{") > _MIN_MINIFIED_STATEMENTS
