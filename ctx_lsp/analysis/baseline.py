"""Tells new findings from known ones, and keeps the known ones in a file.

A finding is known by its rule and by what its places say, never by line, so it survives moved code and expires
when a value changes.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ctx_lsp.model.errors import UserError
from ctx_lsp.model.resources import schema_text
from ctx_lsp.model.settings import Finding, Rule, Statement
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.writing import replace_file

FORMAT = "ctx-lsp-baseline"
VERSION = 1
_HEAD = re.compile(rf'(?:<{{7}} .*)?\s*\{{\s*"format":\s*"{FORMAT}",\s*"version":\s*{VERSION},')
_STYLE = re.compile(r"""[\s"'`]""")


class Place(NamedTuple):
    path: str
    name: str
    value: str


class Entry(NamedTuple):
    rule: str
    setting: str
    places: tuple[Place, ...]


class Comparison(NamedTuple):
    new: list[Finding]
    expired: int
    """The number of entries that cover no finding any more."""


def entry_of(finding: Finding) -> Entry:
    return Entry(str(finding.rule), finding.setting, tuple(sorted(map(_place_of, finding.locations))))


def _place_of(statement: Statement) -> Place:
    """A formatter may change spaces and quotes, so they are no part of a value."""
    return Place(statement.path, statement.name, _STYLE.sub("", statement.value or ""))


def reordered(finding: Finding, key: Callable[[Statement], Any]) -> Finding:
    """Each place keeps its message."""
    pairs = sorted(zip(finding.locations, finding.messages, strict=True), key=lambda pair: key(pair[0]))
    return replace(finding, locations=tuple(place for place, _ in pairs), messages=tuple(text for _, text in pairs))


def compare(findings: Iterable[Finding], known: Sequence[Entry], exists: Callable[[str], bool]) -> Comparison:
    """A finding that lost a place is still known; one that gained a place is new, and starts at that place."""
    by_statement: defaultdict[tuple[str, str], set[Entry]] = defaultdict(set)
    for entry in known:
        for place in entry.places:
            by_statement[place.name, place.value].add(entry)
    new, used, known_places = [], set(), {place for entry in known for place in entry.places}
    for finding in findings:
        rule, _, places = entry_of(finding)
        # A commit turns what an edit left behind into another rule's finding, and what was accepted stays so.
        stating = by_statement[places[0].name, places[0].value]
        candidates = [entry for entry in stating if entry.rule == rule or Rule.LEFT_BEHIND in (entry.rule, rule)]
        covering = {entry for entry in candidates if _covers(entry, places, exists)}
        used |= covering
        if not covering:
            new.append(reordered(finding, lambda statement: _place_of(statement) in known_places))
    return Comparison(new, len(set(known) - used))


def _covers(entry: Entry, places: Iterable[Place], exists: Callable[[str], bool]) -> bool:
    """A place whose file is gone stands for the same statement anywhere, since the file may have been renamed."""
    before, now = Counter(entry.places), Counter(places)
    moved = Counter((place.name, place.value) for place in (before - now).elements() if not exists(place.path))
    return Counter((place.name, place.value) for place in (now - before).elements()) <= moved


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
        Entry(entry["rule"], entry["setting"], tuple(Place(*place) for place in entry["places"]))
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
