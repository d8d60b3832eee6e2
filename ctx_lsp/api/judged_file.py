"""Reads a file of judged queries, as schema/judged-queries.schema.json describes it."""

import json
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ctx_lsp.analysis.search.evaluation import JudgedQuery
from ctx_lsp.analysis.search.query import require_within_limit
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.resources import schema_text
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends

VERSION = 1


def load_judged_queries(path: Path) -> list[JudgedQuery]:
    """Raises `UserError`, naming line and field, for a file that cannot be used."""
    try:
        lines = unify_line_ends(decode_text(path.read_bytes(), errors="strict")).split("\n")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise UserError(f"cannot read {path}: {cause}; give a JSON Lines file of judged queries") from error
    rows = [(f"{path}:{number}", line) for number, line in enumerate(lines, 1) if line.strip()]
    schemas = json.loads(schema_text("judged-queries.schema.json"))["$defs"]
    queries, folder = [], ""
    for index, (place, line) in enumerate(rows):
        row = _decoded(place, line)
        is_header = index == 0 and isinstance(row, dict) and not {"query", "relevant"} & row.keys()
        if is_header and isinstance(version := row.get("version"), int) and version > VERSION:
            raise UserError(f"{place}: version {version} is newer than this release reads; upgrade ctx-lsp")
        validator = Draft202012Validator({**schemas["header" if is_header else "query"], "$defs": schemas})
        if error_ := best_match(validator.iter_errors(row)):
            field = error_.json_path.removeprefix("$").removeprefix(".")
            raise UserError(f"{place}: {field + ': ' if field else ''}{error_.message[:200]}; correct the line")
        if is_header:
            folder = row.get("root", "")
        else:
            try:
                require_within_limit(row["query"])
            except UserError as error:
                raise UserError(f"{place}: {error}") from error
            queries.append(JudgedQuery(row["query"], tuple(row["relevant"]), tuple(row.get("secondary", ())), folder))
    if not queries:
        raise UserError(f'{path} has no queries; add lines such as {{"query": "timeout", "relevant": ["src/uart.c"]}}')
    return queries


def _decoded(place: str, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{place}: not JSON ({getattr(error, 'msg', 'too large')}); put one object on each line"
        ) from error
