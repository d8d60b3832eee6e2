"""The settings that a file reads, directly and through its imports, and the links that they make."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.graph.edges import Edge, place_at
from ctx_lsp.analysis.graph.pointers import is_used, pointers_from
from ctx_lsp.analysis.settings.queries import settings_in_file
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
"""From an import with more settings than this, only those that the importer names are taken."""
MAX_LINKS_OF_A_STATEMENT = 5
_WORD = re.compile(r"\w{3,}")
_BESIDE_THE_POINT = (Role.HISTORY, Role.TEST, Role.BOUND)
# A link points from the earlier of these to the later.
_DIRECTION: tuple[str, ...] = (ContextType.DOCUMENTATION, ContextType.TEST, ContextType.SOURCE_CODE, ContextType.CONFIG)
_TYPE_BY_SOURCE: dict[str, LinkType] = {ContextType.DOCUMENTATION: LinkType.DOCUMENTS, ContextType.TEST: LinkType.TESTS}


def used_settings(snapshot: Snapshot, file: FileInfo) -> list[UsedSetting]:
    """One for each name, and those in conflict first."""
    direct = [UsedSetting(setting, None) for _, setting in settings_in_file(snapshot, file.path)]
    used: dict[str, UsedSetting] = {}
    for each in sorted(direct, key=lambda each: not each.setting.findings) + indirect_settings(snapshot, file):
        used.setdefault(each.setting.name, each)
    return list(used.values())


def indirect_settings(snapshot: Snapshot, file: FileInfo) -> list[UsedSetting]:
    """Those that the file names come first."""
    imported = _imported_code(snapshot, file)
    words = {compact(word) for word in set(_WORD.findall(snapshot.text(file.path)))} if imported else set()
    found: list[tuple[bool, UsedSetting]] = []
    for path in imported:
        settings = [each for each in settings_in_file(snapshot, path) if _is_configured(snapshot, each[1])]
        for statement, setting in settings:
            around = place_at(snapshot, imported[path], statement.name_span.line).region.name
            is_named = compact(statement.name) in words or compact(around) in words
            if is_named or len(settings) <= FEW_SETTINGS:
                found.append((is_named, UsedSetting(setting, path)))
    found.sort(key=lambda each: not each[0])
    return [used for _, used in found[:MAX_INDIRECT_SETTINGS]]


def setting_edges(snapshot: Snapshot, file: FileInfo) -> Iterator[Edge]:
    for own, setting in settings_in_file(snapshot, file.path):
        for other in _linked_statements(own, setting):
            source, target = sorted((own, other), key=lambda each: (_rank(each), each.path))
            conflicting = _conflict(setting, own, other)
            if source.type != target.type or conflicting:
                default = LinkType.READS if source.type != target.type else LinkType.MENTIONS
                reason = f"{source.name} is {setting.name}"
                if conflicting:
                    reason += f", but {source.value} differs from {target.value}"
                ends = _place(snapshot, source), _place(snapshot, target)
                yield Edge(*ends, _TYPE_BY_SOURCE.get(source.type, default), reason, source.span.line, conflicting)


def indirect_edges(snapshot: Snapshot, file: FileInfo) -> Iterator[Edge]:
    for used in indirect_settings(snapshot, file):
        if entry := next((each for each in used.setting.statements if each.type == ContextType.CONFIG), None):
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


def _is_configured(snapshot: Snapshot, setting: Setting) -> bool:
    """Whether config or a defaults file sets it. A parameter that a doc describes is no concern of an importer."""
    places = ((each, snapshot.file(each.path)) for each in setting.statements if each.role not in _BESIDE_THE_POINT)
    return any(
        each.type == ContextType.CONFIG or each.role == Role.CONFIGURED or (file and file.purpose == Purpose.DEFAULTS)
        for each, file in places
    )


def _linked_statements(own: Statement, setting: Setting) -> list[Statement]:
    others = [each for each in setting.statements if each.path != own.path and each.role not in _BESIDE_THE_POINT]
    others.sort(key=lambda other: (not _conflict(setting, own, other), other.type == own.type))
    return others[:MAX_LINKS_OF_A_STATEMENT]


def _conflict(setting: Setting, one: Statement, other: Statement) -> bool:
    pair = {(one.path, one.name_span), (other.path, other.name_span)}
    compared = ({(each.path, each.name_span) for each in finding.locations} for finding in setting.findings)
    return (one.meaning or one.value) != (other.meaning or other.value) and any(pair <= places for places in compared)


def _rank(statement: Statement) -> int:
    return _DIRECTION.index(statement.type) if statement.type in _DIRECTION else 0


def _place(snapshot: Snapshot, statement: Statement) -> Place:
    file = snapshot.file(statement.path)
    assert file, "a statement comes from a file of its snapshot"
    return place_at(snapshot, file, statement.name_span.line)
