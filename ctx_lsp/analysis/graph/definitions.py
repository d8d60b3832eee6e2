"""The definition that a name in code stands for, told by names, imports and nearness, without types."""

import re

from ctx_lsp.analysis.graph.cursor import Word
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.graph.naming import is_qualified_by, is_telling, may_hold_owner, namesakes, owner_name
from ctx_lsp.analysis.graph.pointers import pointers_from
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.model.facts import Kind, ReferenceKind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders

CALLABLES = (Kind.FUNCTION, Kind.METHOD)
SELF = ("self", "this", "cls", "Self")
_MEMBERS = (Kind.METHOD, Kind.FIELD)
_IMPLICIT_THIS = ("cpp", "java", "kotlin", "scala", "csharp", "ruby")
_GLOBAL_NAMES = ("c", "cpp", "java", "kotlin", "scala", "csharp", "go", "ruby", "php", "shell")
"""Languages in which a name can be used without importing that name."""
_ACCESSOR = re.compile(r"(?:[Gg]et|[Ss]et|[Ii]s)(?:_|(?=[A-Z]))(\w+)")
_SAME_SCOPE = 1.0
_SHARED_FOLDER = 0.2
_BY_PURPOSE: dict[str, float] = {Purpose.EXAMPLE: -2, Purpose.TOOLING: -2, Purpose.HISTORY: -5, Purpose.VENDORED: -5}


def nearness(origin: FileInfo, other: FileInfo) -> float:
    folders = min(shared_folders(origin.path, other.path), 5)
    return _SAME_SCOPE * (origin.scope == other.scope) + _SHARED_FOLDER * folders + _BY_PURPOSE.get(other.purpose, 0)


def local_binding(snapshot: Snapshot, file: FileInfo, word: Word) -> int | None:
    """The last line, up to the word's, at which its function takes the name as a parameter, declares or assigns it."""
    function = place_at(snapshot, file, word.span.line).region
    if function.kind not in CALLABLES or word.qualifier is not None or word.is_called or word.text[0].isupper():
        return None
    lines, name = snapshot.lines(file.path), re.escape(word.text)
    having = [n for n in range(word.span.line, function.name_line - 1, -1) if word.text in lines[n - 1]]
    declared = rf"(?:\b(?!return|else|case|in|and|or|not|if)\w+[ *&>\]]+|^\s*(?=\w+ :=)){name}\s*(?::?=[^=]|;|: |in )"
    assigned = rf"^\s*{name}\s*=[^=]"
    is_local = re.search(rf"[(,].*\b{name}\b", lines[function.name_line - 1]) or any(
        re.search(f"{declared}|{assigned}" if file.format == "python" else declared, lines[n - 1]) for n in having
    )
    bindings = (n for n in having if re.search(f"{declared}|{assigned}", lines[n - 1]))
    return next(bindings, function.name_line) if is_local else None


def definition_used(snapshot: Snapshot, file: FileInfo, word: Word) -> Place | None:
    """An accessor that is not written anywhere was generated, and stands for its field."""
    if file.format not in LANGUAGES:
        return None
    if place := _definition_named(snapshot, file, word):
        return place
    if word.is_called and (field := accessed_field(word.text)):
        as_member = word._replace(text=field, qualifier=word.qualifier or ("" if word.owners else "this"))
        place = _definition_named(snapshot, file, as_member._replace(is_called=False))
        return place if place and place.region.kind == Kind.FIELD else None
    original = _imported_as(snapshot, file, word.text) if word.qualifier is None else None
    return _definition_named(snapshot, file, word._replace(text=original)) if original else None


def accessed_field(name: str) -> str | None:
    """`idleLimit` for `getIdleLimit`, and `idle_limit` for `get_idle_limit`."""
    field = accessor[1] if (accessor := _ACCESSOR.fullmatch(name)) else ""
    return field[0].lower() + field[1:] if field else None


def _imported_as(snapshot: Snapshot, file: FileInfo, alias: str) -> str | None:
    text = snapshot.text(file.path)
    at = text.find(f" as {alias}")
    renamed = re.search(rf"(\w+) as {re.escape(alias)}\b", text[max(at - 100, 0) : at + 200]) if at > 0 else None
    return renamed[1] if renamed and _is_imported(snapshot, file, renamed[1]) else None


def _definition_named(snapshot: Snapshot, file: FileInfo, word: Word) -> Place | None:
    is_bare, is_own = word.qualifier is None, word.qualifier in SELF
    here = [Place(file, region) for region in snapshot.regions(file.path) if region.name == word.text]
    if is_bare and file.format not in _IMPLICIT_THIS:
        here = [place for place in here if place.region.kind not in _MEMBERS]
    if here and (is_bare or is_own):
        around = place_at(snapshot, file, word.span.line).region.qualified_name.split(".")
        return max(here, key=lambda place: (place.region.kind == Kind.TYPE, owner_name(place) in around))

    family = LANGUAGES[file.format].family
    candidates = [
        place
        for place in namesakes(snapshot, word.text)
        if place.file.format in LANGUAGES and LANGUAGES[place.file.format].family == family
    ]
    if qualified := [place for place in candidates if word.qualifier and is_qualified_by(place, word.qualifier)]:
        return nearest(snapshot, file, qualified)
    if is_bare:
        is_plain = word.text.islower() and word.text.isalpha()
        is_global = file.format in _GLOBAL_NAMES and (is_telling(word.text, Kind.TYPE) or word.is_called)
        is_visible = (is_global and not is_plain) or _is_imported(snapshot, file, word.text)
        visible = [place for place in candidates if place.region.kind not in _MEMBERS or word.is_called]
        return nearest(snapshot, file, visible) if is_visible else None
    # Without types, a member is known only by a telling name together with some tie to its owner.
    place = nearest(snapshot, file, candidates) if is_telling(word.text) else None
    if place is None or is_own or may_hold_owner(word.qualifier or "", place):
        return place
    is_sibling = place.path.rpartition("/")[0] == file.path.rpartition("/")[0]
    return place if is_sibling or place.path in _imported_paths(snapshot, file) else None


def nearest(snapshot: Snapshot, file: FileInfo, places: list[Place]) -> Place | None:
    imported = _imported_paths(snapshot, file) if len(places) > 1 else set()

    def fit(place: Place) -> tuple[bool, float, bool]:
        return place.path in imported, nearness(file, place.file), has_body(place)

    return max(places, key=fit, default=None)


def _imported_paths(snapshot: Snapshot, file: FileInfo) -> set[str]:
    return {pointer.target.path for pointer in pointers_from(snapshot, file)} | {file.path}


def _is_imported(snapshot: Snapshot, file: FileInfo, name: str) -> bool:
    return any(
        kind == ReferenceKind.IMPORT and (target.endswith((f".{name}", f"::{name}", "*")) or _lists(detail, name))
        for kind, target, _, detail in snapshot.references(file.path)
    )


def _lists(names: str, name: str) -> bool:
    return name in names.split() or (names == "*" and is_telling(name))


def has_body(place: Place) -> bool:
    return place.region.end_line > place.region.name_line
