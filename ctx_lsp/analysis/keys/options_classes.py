""".NET: from a section of the configuration to the properties of the classes that are bound to it."""

import re
from collections import defaultdict

from ctx_lsp.analysis.keys.entries import steps_of
from ctx_lsp.analysis.platforms.spring import name_span
from ctx_lsp.analysis.settings.constants import constant_named
from ctx_lsp.model.facts import Claim, Form, Kind, Region
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.key_names import LIVE_PURPOSES, live_code_matching, unsaved_files
from ctx_lsp.store.link_lookup import Place, places_named
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import Steps

_SIGNS = '"get section" OR "get required section" OR "bind configuration"'
_SECTION = re.compile(
    r'\b(?:Get(?:Required)?Section|BindConfiguration)\(\s*+(?:"([\w:]++)"|nameof\((\w++)\)|([\w.]++))'
)
_TYPE = re.compile(r"\b(?:Configure|AddOptions\w*+|Get)<(\w++)>")
_HAS_MORE_KEYS = re.compile(r"\bpartial\b|\b(?:class|record) \w++\s*+:\s*+(?!I[A-Z])|ConfigurationKeyName")
_MAX_NAMESAKES = 20


@remembered
def properties_bound_to(snapshot: Snapshot, section: Steps) -> list[tuple[PlacedClaim, str]]:
    """Each with its whole key. None where a class takes keys that it does not show."""
    found = []
    for written, file, name in _classes_of(snapshot, section):
        types = [each for each in places_named(snapshot, name, _MAX_NAMESAKES) if _is_a_class(each)]
        types = [each for each in types if each.file.scope == file.scope] or types
        if len(types) != 1 or _HAS_MORE_KEYS.search(_text_of(snapshot, types[0])):
            return []
        claims = (Claim(each.name, Form.READ, name_span(each)) for each in _properties(snapshot, types[0]))
        found += [(PlacedClaim(types[0].file, claim), f"{written}:{claim.name}") for claim in claims]
    return list(dict.fromkeys(found))


def _classes_of(snapshot: Snapshot, section: Steps) -> list[tuple[str, FileInfo, str]]:
    """The section as code spells it, the file that names the class, and that name."""
    found = list(_bindings(snapshot).get(section, ()))
    for (file, claim), key in properties_bound_to(snapshot, section[:-1]) if len(section) > 1 else ():
        before = snapshot.lines(file.path)[claim.name_span.line - 1][: claim.name_span.column - 1]
        if steps_of(key) == section and (type := re.search(r"(\w++)\??\s++$", before)):
            found.append((key, file, type[1]))
    return found


@remembered
def _bindings(snapshot: Snapshot) -> dict[Steps, list[tuple[str, FileInfo, str]]]:
    """Of the statements that name one section and one class."""
    bound = defaultdict(list)
    unsaved = (each for each in unsaved_files(snapshot) if each.format == "csharp" and each.purpose in LIVE_PURPOSES)
    for file in sorted({*live_code_matching(snapshot, _SIGNS, ["csharp"]), *unsaved}):
        for statement in snapshot.text(file.path).split(";"):
            sections, types = _SECTION.findall(statement), _TYPE.findall(statement)
            if len(sections) == len(types) == 1:
                quoted, named, held = sections[0]
                constant = constant_named(snapshot, file, held) if held else None
                value = re.fullmatch(r'"([\w:]+)"|nameof\((\w+)\)', (constant and constant.claim.value) or "")
                if written := quoted or named or (value and (value[1] or value[2])):
                    bound[steps_of(written)].append((written, file, types[0]))
    return bound


def _is_a_class(place: Place) -> bool:
    return place.region.kind == Kind.TYPE and place.file.format == "csharp" and place.file.purpose in LIVE_PURPOSES


def _text_of(snapshot: Snapshot, type: Place) -> str:
    return "\n".join(snapshot.lines(type.path)[type.region.line - 1 : type.region.end_line])


def _properties(snapshot: Snapshot, type: Place) -> list[Region]:
    lines, owner = snapshot.lines(type.path), type.region.qualified_name
    members = (each for each in snapshot.regions(type.path) if each.qualified_name == f"{owner}.{each.name}")
    return [each for each in members if each.kind == Kind.FIELD and " const " not in lines[each.name_line - 1]]
