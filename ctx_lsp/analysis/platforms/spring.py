"""Spring: from a key to the field that binds it, through member types that stand in other files, and back."""

import re
from collections.abc import Iterator

from ctx_lsp.model.facts import Claim, Form, Kind, Region, Span
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_ending_in, claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.link_lookup import Place, places_named
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import compact

_LANGUAGES, _FORMATS = ("java", "kotlin"), ("yaml", "properties")
_DECLARATION = re.compile(r"(?:<[^<>]{0,200}+|[^,({])++")
"""One field, where a line declares several."""
_TYPE = re.compile(r"(?<![@\w])[A-Z]\w*+")
_MAX_STEPS, _MAX_NAMESAKES = 10, 20


def fields_bound_to(snapshot: Snapshot, entry: PlacedClaim) -> Iterator[PlacedClaim]:
    for file, field in _bound(snapshot, _steps(entry)) if entry.file.format in _FORMATS else ():
        span = name_span(field)
        own = (claim for claim in snapshot.claims(file.path) if claim.name_span == span)
        yield PlacedClaim(file, next(own, None) or Claim(".".join(_steps(entry)), Form.READ, span))


def entries_bound_by(snapshot: Snapshot, file: FileInfo, name: Span) -> Iterator[PlacedClaim]:
    """Those that set the field whose name stands there, if one does."""
    fields = _fields(snapshot, file) if file.format in _LANGUAGES else ()
    for field in (each for each in fields if name_span(each).holds(name.line, name.column)):
        if file not in _bound_files(snapshot, file.scope):
            return
        core = setting_name(field.name).core
        named = claims_named(snapshot, Shelf.STATED, core, file) + claims_ending_in(snapshot, Shelf.STATED, core, file)
        for entry in dict.fromkeys(named):
            if entry.file.format in _FORMATS and (file, field) in _bound(snapshot, _steps(entry)):
                yield entry


def fields_of_its_type(snapshot: Snapshot, bound: PlacedClaim) -> list[Place]:
    """For a field that is no map, whose keys would stand between."""
    owners = [
        Place(bound.file, each) for each in _fields(snapshot, bound.file) if name_span(each) == bound.claim.name_span
    ]
    return [
        member for each in owners if "Map<" not in _declaration(snapshot, each) for member in _members(snapshot, each)
    ]


@remembered
def _bound_files(snapshot: Snapshot, scope: str) -> list[FileInfo]:
    """Those of a package that bind keys, and those of their members' types. Other fields are spared the search."""
    paths = sorted(files_matching(snapshot, '"configuration properties"'))
    files = [file for file in snapshot.files_at(paths) if file.format in _LANGUAGES and file.scope == scope]
    files = [file for file in files if "ConfigurationProperties" in snapshot.text(file.path)]
    for file in files:  # It grows meanwhile.
        owners = (Place(file, field) for field in _fields(snapshot, file) if file.purpose == Purpose.MAIN)
        files += {member.file for owner in owners for member in _members(snapshot, owner)}.difference(files)
    return files


def _steps(entry: PlacedClaim) -> tuple[str, ...]:
    return tuple(re.sub(r"\[\d+\]", "", ".".join((*entry.claim.qualifiers, entry.claim.name))).split("."))


@remembered
def _bound(snapshot: Snapshot, steps: tuple[str, ...]) -> list[Place]:
    """A field that has the key as its own, or else a member of the type that binds the key's section."""
    if not 1 < len(steps) <= _MAX_STEPS:
        return []
    key = setting_name(".".join(steps))
    roots = [
        Place(file, field)
        for shelf in (Shelf.READ, Shelf.CODE)
        for file, claim in claims_named(snapshot, shelf, key.core, None)
        if file.format in _LANGUAGES and key.exact in map(compact, (claim.name, *claim.aliases))
        for field in _fields(snapshot, file)
        if name_span(field) == claim.name_span
    ]
    # The step before the last may be the key of a map.
    owners = [each for each in _bound(snapshot, steps[:-1]) if "Map<" not in _declaration(snapshot, each)]
    owners += [each for each in _bound(snapshot, steps[:-2]) if "Map<" in _declaration(snapshot, each)]
    return roots or [
        member
        for owner in owners
        for member in _members(snapshot, owner)
        if compact(member.region.name) == compact(steps[-1])
    ]


def _members(snapshot: Snapshot, owner: Place) -> Iterator[Place]:
    for name in dict.fromkeys(_TYPE.findall(_declaration(snapshot, owner))):
        if type := max(_types_named(snapshot, name), key=lambda each: _likelihood(snapshot, owner, each), default=None):
            for field in _fields(snapshot, type.file):
                is_member = field.qualified_name == f"{type.region.qualified_name}.{field.name}"
                yield from [Place(type.file, field)] if is_member else ()


@remembered
def _types_named(snapshot: Snapshot, name: str) -> list[Place]:
    return [each for each in places_named(snapshot, name, _MAX_NAMESAKES) if each.region.kind == Kind.TYPE]


def _likelihood(snapshot: Snapshot, user: Place, type: Place) -> tuple[bool, bool, int]:
    imported = ".".join([*type.path.split("/")[-2:-1], type.region.name])
    return type.file == user.file, imported in snapshot.text(user.path), shared_folders(type.path, user.path)


def _declaration(snapshot: Snapshot, field: Place) -> str:
    parts = _DECLARATION.finditer(snapshot.lines(field.path)[field.region.name_line - 1])
    return next((part[0] for part in parts if part.end() >= field.region.name_column), "")


def _fields(snapshot: Snapshot, file: FileInfo) -> Iterator[Region]:
    return (region for region in snapshot.regions(file.path) if region.kind == Kind.FIELD)


def name_span(region: Region) -> Span:
    return Span(region.name_line, region.name_column, region.name_line, region.name_column + len(region.name))
