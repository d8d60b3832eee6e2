"""Reads and writes the file that keeps the known findings."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ctx_lsp.analysis.baseline import Entry, KnownPlace, entry_of
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.resources import schema_text
from ctx_lsp.model.settings import Finding
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.writing import replace_file

FORMAT = "ctx-lsp-baseline"
VERSION = 1
_HEAD = re.compile(rf'(?:<{{7}} .*)?\s*\{{\s*"format":\s*"{FORMAT}",\s*"version":\s*{VERSION},')


def read_baseline(file: Path) -> list[Entry]:
    import jsonschema

    document = _read_document(file)
    if document.get("version") != VERSION:
        raise UserError(f"{file}: baseline version {document.get('version')!r} is unknown; upgrade ctx-lsp")
    try:
        jsonschema.validate(document, json.loads(schema_text("baseline.schema.json")))
    except jsonschema.ValidationError as error:
        raise UserError(f"{file}: {error.json_path}: {error.message}; correct it or write it again") from error
    return [
        Entry(entry["rule"], entry["setting"], tuple(KnownPlace(*place) for place in entry["places"]))
        for entry in document["findings"]
    ]


def _read_document(file: Path) -> dict[str, Any]:
    try:
        document = json.loads(decode_text(file.read_bytes()))
    except FileNotFoundError as error:
        raise UserError(f"{file}: no such baseline; write it with `ctx-lsp check --write-baseline`") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file}: not a baseline in UTF-8 JSON ({error}); correct or delete it") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError(f"{file}: not a ctx-lsp baseline; name another file")
    return document


def write_baseline(file: Path, findings: Iterable[Finding], root: Path) -> None:
    """One sorted line for each entry, so that a review and a merge are easy."""
    # Places are arrays because objects with a name and a value would be indexed as settings.
    lines = [json.dumps(entry._asdict(), ensure_ascii=False) for entry in sorted(set(map(entry_of, findings)))]
    entries = ",".join(f"\n    {line}" for line in lines)
    text = f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "findings": [{entries}\n  ]\n}}\n'
    replace_file(file, text.encode(), root=root, kind=f"a ctx-lsp baseline of version {VERSION}", is_ours=_is_baseline)


def _is_baseline(content: bytes) -> bool:
    """Also one that a merge has left broken, since writing it again is how that is mended."""
    text = decode_text(content)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return bool(_HEAD.match(text))
    return isinstance(document, dict) and (document.get("format"), document.get("version")) == (FORMAT, VERSION)
