"""The settings that a file reads, directly and through its imports, and the links that they make."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.catalog.queries import settings_in_file
from ctx_lsp.analysis.graph.edges import Edge, place_at
from ctx_lsp.analysis.graph.naming import is_telling
from ctx_lsp.analysis.graph.pointers import is_used, pointers_from
from ctx_lsp.extract.links.keys import Way
from ctx_lsp.model.contexts import LinkType, UsedSetting
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role, Setting, Statement
from ctx_lsp.store.link_lookup import Place, place_of
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.words import compact

MAX_IMPORTS_FOLLOWED = 12
MAX_INDIRECT_SETTINGS = 30
FEW_SETTINGS = 10
FEW_DEFINITIONS = 20
"""From an import with more of either, only the settings that the importer names are taken."""
MAX_LINKS_OF_A_STATEMENT = 5
_WORD = re.compile(r"\w{3,}")
_BESIDE_THE_POINT = (Role.HISTORY, Role.TEST, Role.BOUND)
# A link points from the earlier of these to the later.
_DIRECTION: tuple[str, ...] = (ContextType.DOCUMENTATION, ContextType.TEST, ContextType.SOURCE_CODE, ContextType.CONFIG)
_LINK_TYPES = dict(zip(_DIRECTION, (LinkType.DOCUMENTS, LinkType.TESTS, LinkType.READS), strict=False))


def used_settings(snapshot: Snapshot, file: FileInfo) -> list[UsedSetting]:
    """One for each name, and those in conflict first."""
    direct = [UsedSetting(setting, None) for _, setting in settings_in_file(snapshot, file.path)]
    used: dict[str, UsedSetting] = {}
    for each in sorted(direct, key=lambda each: not each.setting.findings) + indirect_settings(snapshot, file):
        used.setdefault(each.setting.name, each)
    return list(used.values())


def indirect_settings(snapshot: Snapshot, file: FileInfo) -> list[UsedSetting]:
    """Those that config sets; a parameter that a doc describes is no concern of an importer. Named ones come first."""
    imported = _imported_code(snapshot, file)
    words = {compact(word) for word in set(_WORD.findall(snapshot.text(file.path)))} if imported else set()
    found: list[tuple[bool, UsedSetting]] = []
    for path, source in imported.items():
        settings = [each for each in settings_in_file(snapshot, path) if _config_entry(snapshot, each[1])]
        is_small = len(settings) <= FEW_SETTINGS and len(snapshot.regions(path)) <= FEW_DEFINITIONS
        for statement, setting in settings:
            around = place_at(snapshot, source, statement.name_span.line).region.name
            is_named = any(is_telling(name) and compact(name) in words for name in (statement.name, around))
            if is_named or is_small:
                found.append((is_named, UsedSetting(setting, path)))
    found.sort(key=lambda each: not each[0])
    return [used for _, used in found[:MAX_INDIRECT_SETTINGS]]


def setting_edges(snapshot: Snapshot, file: FileInfo) -> Iterator[Edge]:
    for own, setting in settings_in_file(snapshot, file.path):
        for other in _linked_statements(own, setting):
            source, target = sorted((own, other), key=lambda each: (_DIRECTION.index(_part(snapshot, each)), each.path))
            part, conflicting = _part(snapshot, source), _conflict(setting, own, other)
            is_directed = part != _part(snapshot, target)
            if is_directed or conflicting:
                reason = f"names {source.name}" + f", which is {setting.name}" * (source.name != setting.name)
                if conflicting:
                    reason += f", but {source.value} differs from {target.value}"
                type = _LINK_TYPES[part] if is_directed else LinkType.MENTIONS
                yield Edge(
                    _place(snapshot, source), _place(snapshot, target), type, reason, source.span.line, conflicting
                )


def indirect_edges(snapshot: Snapshot, file: FileInfo) -> Iterator[Edge]:
    for used in indirect_settings(snapshot, file):
        if entry := _config_entry(snapshot, used.setting):
            reason = f"reads {used.setting.name} through {used.through}"
            yield Edge(place_of(snapshot, file), _place(snapshot, entry), LinkType.READS, reason, 1)


def _imported_code(snapshot: Snapshot, file: FileInfo) -> dict[str, FileInfo]:
    """With each C header comes the source file beside it, where its settings usually are."""
    imported: dict[str, FileInfo] = {}
    for pointer in pointers_from(snapshot, file):
        if len(imported) >= MAX_IMPORTS_FOLLOWED:
            break
        is_code = pointer.seek.way == Way.IMPORT and pointer.target.type == ContextType.SOURCE_CODE
        if is_code and is_used(snapshot, pointer):
            stem, _, extension = pointer.target.path.rpartition(".")
            bodies = [snapshot.file(f"{stem}.{suffix}") for suffix in ("c", "cc", "cpp") if extension[:1] == "h"]
            imported |= {each.path: each for each in (pointer.target, *bodies) if each and each.path != file.path}
    return imported


def _config_entry(snapshot: Snapshot, setting: Setting) -> Statement | None:
    current = (each for each in setting.statements if each.role not in _BESIDE_THE_POINT)
    return next((each for each in current if _part(snapshot, each) == ContextType.CONFIG), None)


def _part(snapshot: Snapshot, statement: Statement) -> str:
    """The file's type, but a module of settings or defaults counts as config."""
    file = snapshot.file(statement.path)
    is_config = statement.role == Role.CONFIGURED or (file is not None and file.purpose == Purpose.DEFAULTS)
    return ContextType.CONFIG if is_config and statement.type == ContextType.SOURCE_CODE else statement.type


def _linked_statements(own: Statement, setting: Setting) -> list[Statement]:
    others = [each for each in setting.statements if each.path != own.path and each.role not in _BESIDE_THE_POINT]
    others.sort(key=lambda other: (not _conflict(setting, own, other), other.type == own.type))
    return others[:MAX_LINKS_OF_A_STATEMENT]


def _conflict(setting: Setting, one: Statement, other: Statement) -> bool:
    pair = {(one.path, one.name_span), (other.path, other.name_span)}
    compared = ({(each.path, each.name_span) for each in finding.locations} for finding in setting.findings)
    return (one.meaning or one.value) != (other.meaning or other.value) and any(pair <= places for places in compared)


def _place(snapshot: Snapshot, statement: Statement) -> Place:
    file = snapshot.file(statement.path)
    assert file, "a statement comes from a file of its snapshot"
    return place_at(snapshot, file, statement.name_span.line)
