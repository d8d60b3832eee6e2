"""The JSON Schemas of the workspace, and what they find in the files that they describe. None is ever fetched."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ctx_lsp.analysis.platforms.charts import chart_of
from ctx_lsp.extract.config.flow import read_value
from ctx_lsp.extract.config.tree import Node, Outline, Style, nameless, unquoted
from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

if TYPE_CHECKING:
    from jsonschema.exceptions import ValidationError
    from jsonschema.protocols import Validator

_FORMATS = ("yaml", "json", "toml")
_SCHEMA_FOLDERS = ("", "schema", "schemas", "../schema", "../schemas")
_MAX_LENGTH = 300_000
_MAX_ERRORS = 50
_FROM_A_WRONG_SCHEMA = (RecursionError, re.error, TypeError, ValueError, AttributeError, ArithmeticError, LookupError)
"""The library takes a schema on trust, and checking it first would cost more than using it."""
_NAMED_IN_THE_FILE = re.compile(r"""(?m)(?:\$schema["']?\s*[:=]\s*["']?|^#:schema\s+)([^\s"',]+)""")
_DEPENDS_ON_THE_LOADER = re.compile(r"(?i)yes|no|on|off|\d+(?::\d\d)+|\d+e\d+")
"""YAML 1.1, which Helm reads, and 1.2 give these different types."""
_NOT_KNOWN_YET = re.compile(r"\$\{|\{\{|•")
_REPEATS_A_GROUP = re.compile(r"\)[*+{]")
_LONG = 17
_OR_ANY_LONG_TEXT = f"(?s:^.{{{_LONG}}})|"


class Breach(NamedTuple):
    claim: Claim
    key: str
    message: str
    is_about_the_value: bool
    allowed: list[Any]
    """Values, or for a key that the schema does not know, the names that it does."""


@remembered
def schema_of(snapshot: Snapshot, file: FileInfo) -> str | None:
    """The path of the one that the file names, else of its chart's, else of the one that is named after it."""
    if file.format not in _FORMATS or ".schema." in file.path:
        return None
    folder, name = posixpath.split(file.path)
    if named := _NAMED_IN_THE_FILE.search(snapshot.text(file.path), 0, 2000):
        path = posixpath.normpath(posixpath.join(folder, named[1]))
        return path if "://" not in named[1] and snapshot.file(path) else None
    chart = chart_of(snapshot, file.path) if "values" in name else None
    stem = re.split(r"[.]", name)[0]
    beside = (posixpath.normpath(posixpath.join(folder, each, f"{stem}.schema.json")) for each in _SCHEMA_FOLDERS)
    paths = beside if chart is None else [f"{chart}values.schema.json"]
    return next((path for path in paths if snapshot.file(path)), None)


def breaches_in(snapshot: Snapshot, file: FileInfo) -> list[Breach]:
    if (path := schema_of(snapshot, file)) is None:
        return []
    text = snapshot.text(file.path)
    if len(text) > _MAX_LENGTH or (data := _data(text, file.format)) is None:
        return []
    from jsonschema.exceptions import UnknownType
    from referencing.exceptions import Unresolvable

    errors: list[ValidationError] = []
    with suppress(Unresolvable, UnknownType, *_FROM_A_WRONG_SCHEMA):
        errors += islice(validator.iter_errors(data), _MAX_ERRORS) if (validator := _validator(snapshot, path)) else ()
    root, lines = (_outline(text, file.format), LineIndex(text)) if errors else (None, None)
    found = [breach for error in errors if root and lines for breach in _breaches(error, root, lines)]
    is_chart = path.endswith("values.schema.json")
    return [each for each in found if is_chart or not _DEPENDS_ON_THE_LOADER.fullmatch(each.claim.value or "")]


def schema_at(snapshot: Snapshot, file: FileInfo, steps: tuple[str, ...]) -> dict[str, Any]:
    """The part of the file's schema that describes a key. References inside that schema are followed."""
    path = schema_of(snapshot, file)
    part = root = _data(snapshot.text(path), "json") if path else None
    for step in (None, *steps):
        for name in ("properties", step) if step else ():
            part = part.get(name) if isinstance(part, dict) else None
        if isinstance(part, dict) and str(reference := part.get("$ref")).startswith("#/"):
            part = root
            for name in str(reference).split("/")[1:]:
                part = part.get(name) if isinstance(part, dict) else None
    return part if isinstance(part, dict) else {}


@lru_cache(maxsize=16)
def _data(text: str, format: str) -> Any:
    """None for a text that is not valid. Reporting that is the index's affair."""
    import tomllib

    import yaml

    from ctx_lsp.extract.config.yaml import yaml_outline

    with suppress(ValueError, TypeError, RecursionError, yaml.YAMLError):
        if format == "yaml":
            # An alias can make a small text stand for more values than could ever be checked.
            is_plain = len(re.findall(r"[\s\[,]\*\w", text)) <= 30
            # The outline refuses a depth at which the loader would overflow its stack.
            is_plain = is_plain and not yaml_outline(text).problems
            data = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) if is_plain else None
        else:
            data = json.loads(text) if format == "json" else tomllib.loads(text)
        return json.loads(json.dumps(data, default=str))
    return None


def _validator(snapshot: Snapshot, path: str) -> "Validator | None":
    from jsonschema import Draft7Validator, validators
    from referencing import Registry, Resource
    from referencing.exceptions import NoSuchResource
    from referencing.jsonschema import DRAFT7

    def contents(path: str) -> Any:
        file = snapshot.file(path)
        data = _data(snapshot.text(path), file.format) if file and file.format in _FORMATS else None
        return json.loads(json.dumps(data), object_hook=_with_bounded_patterns)

    def from_the_workspace(uri: str) -> Resource[Any]:
        found = None if "://" in uri else contents(posixpath.normpath(posixpath.join(posixpath.dirname(path), uri)))
        if found is None:
            raise NoSuchResource(ref=uri)  # type: ignore[call-arg]
        return Resource.from_contents(found, DRAFT7)

    if not isinstance(schema := contents(path), dict):
        return None
    registry: Registry[Any] = Registry(retrieve=from_the_workspace)  # type: ignore[call-arg]
    own = {name: value for name, value in schema.items() if name != "$id"}
    return validators.validator_for(schema, Draft7Validator)(own, registry=registry)


def _with_bounded_patterns(part: dict[str, Any]) -> dict[str, Any]:
    """One that repeats a group, as `(\\w+-?)*` does, can take twice as long for each letter. It passes long texts."""

    def bounded(pattern: str) -> str:
        return _OR_ANY_LONG_TEXT + pattern if _REPEATS_A_GROUP.search(pattern) else pattern

    if isinstance(part.get("pattern"), str):
        part["pattern"] = bounded(part["pattern"])
    if isinstance(by_pattern := part.get("patternProperties"), dict):
        part["patternProperties"] = {bounded(pattern): each for pattern, each in by_pattern.items()}
    return part


def _outline(text: str, format: str) -> Node | None:
    if format == "toml":
        from ctx_lsp.extract.config.toml import toml_outline

        return toml_outline(text).root
    from ctx_lsp.extract.config.yaml import yaml_outline

    if format == "yaml":
        return next((each for each in yaml_outline(text).root.children if each.style is Style.DOCUMENT), None)
    read_value(Outline(text), text, 0, document := nameless(0, Style.DOCUMENT), ":")
    return document


def _breaches(error: "ValidationError", root: Node, lines: LineIndex) -> Iterator[Breach]:
    """A key that is missing may come from another layer, so only what the file does say is judged."""
    steps, schema = list(error.absolute_path), error.schema if isinstance(error.schema, dict) else {}
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        known, patterns = list(schema.get("properties", ())), schema.get("patternProperties", ())
        for name in error.instance:
            is_known = name in known or name == "$schema" or any(re.search(each, name) for each in patterns)
            if not is_known and (claim := _claim_at(root, [*steps, name], lines)):
                yield Breach(claim, ".".join(map(str, (*steps, name))), "it allows no such key", False, known)
    elif error.instance is not None and not _NOT_KNOWN_YET.search(str(error.instance)):
        if error.validator in ("oneOf", "not") and isinstance(error.instance, str) and len(error.instance) >= _LONG:
            return  # It may have passed a pattern only by its length.
        is_table, message = isinstance(error.instance, dict), error.message.replace(_OR_ANY_LONG_TEXT, "")
        if (error.validator == "type" or not is_table) and (claim := _claim_at(root, steps, lines)):
            yield Breach(claim, ".".join(map(str, steps)), message, not is_table, _nearest_values(error))


def _nearest_values(error: "ValidationError") -> list[Any]:
    if error.validator in ("minimum", "maximum", "const"):
        return [error.validator_value]
    if (
        error.validator == "type"
        and isinstance(error.instance, str)
        and re.fullmatch(r"-?\d+|true|false", error.instance)
    ):
        return [json.loads(error.instance.lstrip("0") or "0")] if "-0" not in error.instance else []
    return error.validator_value if error.validator == "enum" and isinstance(error.validator_value, list) else []


def _claim_at(root: Node, steps: list[str | int], lines: LineIndex) -> Claim | None:
    """An item of a list goes by the list's name."""
    node, name, rest = root, root.name, steps
    while rest:
        live = [child for child in node.children if child.form is Form.ENTRY]
        if isinstance(rest[0], int):
            found, taken = live[rest[0] : rest[0] + 1], 1
        else:  # TOML writes several steps as one name.
            names = {".".join(map(str, rest[:length])): length for length in range(1, len(rest) + 1)}
            found = [child for child in live if unquoted(child.name).text in names]
            found = [each for each in found if each.name.text == max((one.name.text for one in found), key=len)]
            taken = names[unquoted(found[0].name).text] if found else 0
            if len(found) > 1 and taken < len(rest) and isinstance(item := rest[taken], int):
                found, taken = found[item : item + 1], taken + 1
        if not found:
            return None
        node, rest = found[-1], rest[taken:]
        name = node.name if node.name.text else name
    value, span = (node.value.text, lines.span(*node.value[1:])) if node.value else (None, None)
    return Claim(name.text, Form.ENTRY, lines.span(*name[1:]), value, span) if name.text else None
