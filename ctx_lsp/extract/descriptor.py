"""`*.context.json`: contexts and links that users write, such as requirements and tickets."""

import json
import json.decoder
import json.scanner
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError

from ctx_lsp.extract.links.declared import DESCRIPTOR_VERSION, MAX_PROBLEMS, DeclaredLink, as_reference
from ctx_lsp.model.facts import Facts, Kind, Reference, Region
from ctx_lsp.model.resources import schema_text
from ctx_lsp.text.positions import LineIndex


class _Object(dict[str, Any]):
    """A JSON object that knows its offsets in the text."""

    start = end = 0


class _Fault(NamedTuple):
    owner: _Object
    message: str


def read_descriptor(text: str) -> Facts:
    """An entry that breaks the schema is left out and reported; the others are read."""
    try:
        document = _decode(text)
    except json.JSONDecodeError as error:
        return Facts(problems=(f"line {error.lineno}: {error.msg}; the descriptor was not read",))
    if not isinstance(document, _Object):
        return Facts(problems=('line 1: a descriptor is an object such as {"version": 1, "contexts": []}',))
    if type(version := document.get("version")) is int and version > DESCRIPTOR_VERSION:
        return Facts(problems=(f"version: {version} is newer than this release can read; upgrade ctx-lsp",))

    index = LineIndex(text)
    faults = [_fault(document, error) for error in _validator().iter_errors(document)]
    faulty = {id(fault.owner) for fault in faults}

    def sound(owner: _Object, field: str) -> Iterator[_Object]:
        entries = owner.get(field)
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, _Object) and id(entry) not in faulty:
                yield entry

    contexts: dict[str, _Object] = {}
    for entry in sound(document, "contexts"):
        if contexts.setdefault(entry["id"], entry) is not entry:
            faults.append(_Fault(entry, f"id: {entry['id']!r} is already used in this file; the entry was left out"))

    def reference(source: str, link: _Object) -> Reference:
        declared = DeclaredLink.written(source, link["target"], link["type"], link.get("reason", ""), contexts)
        return as_reference(declared, index.position(link.start)[0])

    references = [reference(name, link) for name, entry in contexts.items() for link in sound(entry, "links")]
    references += [reference(link["source"], link) for link in sound(document, "links")]
    faults.sort(key=lambda fault: (fault.owner.start, fault.message))
    return Facts(
        tuple(_region(entry, text, index) for entry in contexts.values()),
        (),
        tuple(references),
        tuple(f"line {index.position(fault.owner.start)[0]}: {fault.message}" for fault in faults[:MAX_PROBLEMS]),
    )


def _region(entry: _Object, text: str, index: LineIndex) -> Region:
    name = " ".join(entry.get("name", "").split()) or entry["id"]
    written = text.find(f'"{name}"', entry.start, entry.end)
    place = index.position(written + 1 if written >= 0 else entry.start)
    lines = index.position(entry.start)[0], index.position(entry.end - 1)[0]
    tags = tuple(" ".join(tag.split()) for tag in entry.get("tags", ()))
    return Region(Kind.DESCRIBED, name, entry["id"], *lines, *place, entry.get("type", ""), tags)


def _fault(document: _Object, error: ValidationError) -> _Fault:
    owner = value = document
    for step in error.absolute_path:
        value = value[step]  # type: ignore[index]
        owner = value if isinstance(value, _Object) else owner
    field = error.json_path.removeprefix("$").removeprefix(".")
    message = error.message if len(error.message) < 200 else f"must satisfy {error.validator} {error.validator_value}"
    consequence = "" if owner is document else "; the entry was left out"
    return _Fault(owner, (f"{field}: " if field else "") + message + consequence)


def _decode(text: str) -> Any:
    def parse_object(text_and_start: tuple[str, int], *arguments: Any) -> tuple[_Object, int]:
        fields, end = json.decoder.JSONObject(text_and_start, *arguments)  # type: ignore[attr-defined]
        placed = _Object(fields)
        placed.start, placed.end = text_and_start[1] - 1, end
        return placed, end

    # Only the scanner that is written in Python lets a caller see where an object stands.
    decoder: Any = json.JSONDecoder()
    decoder.parse_object = parse_object
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads(schema_text("descriptor.schema.json")))
