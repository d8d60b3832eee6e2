"""The other files that use a subject's names, and how many of them an answer leaves out."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from ctx_lsp.analysis.graph.cursor import language_of, word_at
from ctx_lsp.analysis.graph.definitions import accessed_field, definition_used, nearness
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.graph.naming import is_telling, is_widespread
from ctx_lsp.analysis.graph.reads import HOLDER_LINES, VALUE_KINDS, seed_used
from ctx_lsp.analysis.graph.written import Meant
from ctx_lsp.analysis.name_places import NamePlace, files_by_kind, files_spelling, nearest_paths, places_in
from ctx_lsp.analysis.related.leads import USED, Lead, Subject, hit_of
from ctx_lsp.model.contexts import Related, Unlisted
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.name_lookup import FileKind
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, setting_name
from ctx_lsp.text.words import compact

_MOST_NAMES = 3
_FILES_READ = {ContextType.SOURCE_CODE: 2, ContextType.TEST: 1, ContextType.BUILD_LOG: 1, ContextType.COMMIT: 1}
_IMPORT = re.compile(r"\s*(?:(?:import|using|use|#\s*include)\b|from \S+ import |[\w.]+,$)")


def names_of(snapshot: Snapshot, subject: Subject) -> tuple[str, ...]:
    """Its own, its key, and those that hold its value in code. Not one so common that a text need not mean it."""
    place, setting = subject.place, subject.setting
    if setting is None and subject.sought is None:
        return ()
    if setting is None:
        name, kind = subject.sought.name if subject.sought else subject.name, place.region.kind if place else Kind.KEY
        is_of_a_test = place is not None and place.type == ContextType.TEST
        is_own = is_telling(name, kind) and (kind in (Kind.KEY, Kind.DEPENDENCY) or not is_widespread(snapshot, name))
        return (name,) if (is_own or kind == Kind.DEPENDENCY) and not is_of_a_test else ()
    names = [subject.sought.name if subject.sought else subject.name, setting.name]
    for each in setting.statements[:8]:
        file = snapshot.file(each.path)
        if file and each.type == ContextType.SOURCE_CODE and each.role not in (Role.TEST, Role.EXAMPLE):
            holder = place_at(snapshot, file, each.name_span.line).region
            names += [holder.name] * (holder.kind in VALUE_KINDS and holder.end_line - holder.name_line < HOLDER_LINES)
    distinct = {compact(name): name for name in reversed(names) if is_telling(name)}
    return tuple(sorted(distinct.values(), key=names.index))[:_MOST_NAMES]


def use_leads(
    snapshot: Snapshot, origin: FileInfo | None, subject: Subject, names: tuple[str, ...], types: Set[str], room: int
) -> Iterator[Lead]:
    """The first use in each of the nearest files that the answer does not show yet."""
    shown = {each.path for each in subject.setting.statements} if subject.setting else set()
    shown |= {subject.place.path} if subject.place else set()
    near = origin.path if origin else ""
    for type, at_most in _FILES_READ.items():
        most = max(min(at_most, room), 0)
        groups = [
            paths for name in names for kind, paths in _files(snapshot, subject, name).items() if kind.type == type
        ]
        nearest = nearest_paths(groups, near, (most + len(shown)) * len(names)) if type in types and most else []
        for path in [path for path in dict.fromkeys(nearest) if path not in shown][:most]:
            file = snapshot.file(path)
            use = next(_uses(snapshot, path, names), None)
            if file and use and _means(snapshot, subject, file, use):
                score = USED + (nearness(origin, file) if origin else 0) / 10
                room -= 1
                yield Lead(place_at(snapshot, file, use.line), use.line, score, f"uses {use.written}")


def _files(snapshot: Snapshot, subject: Subject, name: str) -> dict[FileKind, list[str]]:
    is_a_symbol = subject.setting is None and subject.sought is not None and subject.sought.meant is Meant.SYMBOL
    return files_spelling(snapshot, name) if is_a_symbol else files_by_kind(snapshot, name, 0)


def _uses(snapshot: Snapshot, path: str, names: tuple[str, ...]) -> Iterator[NamePlace]:
    """The places that have one of the names whole, as a member or behind an accessor; import lines last."""
    imports = []
    for name in names:
        for place in places_in(snapshot, path, name, 0):
            leading, last = place.likeness.leading, place.written.rpartition(".")[2]
            is_longer = place.likeness.shared.core == setting_name(name).core
            is_whole = not leading or (is_longer and (place.likeness.is_whole_step or _is_accessor(last, name)))
            if is_whole and (place.likeness.is_spelled_alike or setting_name(name).plain == setting_name(last).plain):
                if "." not in name:
                    place = place._replace(written=last, column=place.column + len(place.written) - len(last))
                if _IMPORT.match(snapshot.lines(path)[place.line - 1]):
                    imports.append(place)
                else:
                    yield place
    yield from imports


def _is_accessor(written: str, name: str) -> bool:
    return compact(accessed_field(written) or "") == compact(name)


def _means(snapshot: Snapshot, subject: Subject, file: FileInfo, use: NamePlace) -> bool:
    """A setting goes by many spellings, but other code by one. Common words must lead back to the setting."""
    line = snapshot.lines(file.path)[use.line - 1]
    if _IMPORT.match(line):
        return subject.place is not None and subject.place.region.kind == Kind.DEPENDENCY
    is_exact = use.written == subject.name
    if subject.setting is None:
        region = place_at(snapshot, file, use.line).region
        is_namesake = region.name == subject.name and region.name_line == use.line and subject.place is not None
        is_key = subject.sought is not None and subject.sought.meant is Meant.KEY
        return not is_namesake and (is_exact or (is_key and use.likeness.shared.weight >= DISTINCTIVE))
    if use.likeness.shared.weight > DISTINCTIVE or (use.written == subject.setting.name and use.written.isupper()):
        return True
    word = word_at(snapshot.lines(file.path), use.line, use.column, language_of(file))
    seed = seed_used(snapshot, file, word, definition_used(snapshot, file, word)) if word and word.in_code else None
    places = {(each.path, each.name_span) for each in subject.setting.statements}
    return seed is not None and (seed.file.path, seed.claim.name_span) in places


def unlisted_files(
    snapshot: Snapshot, subject: Subject, names: tuple[str, ...], related: Related, asker: str | None
) -> Unlisted:
    """As the index proposes them. `checked` reads them."""
    paths: set[str] = set()
    for name in names:
        paths.update(*(found for kind, found in _files(snapshot, subject, name).items() if kind.format != "commit"))
    paths -= {each.path for each in related.setting.statements} if related.setting else set()
    paths -= {asker, related.subject and related.subject.path, *(hit.context.path for hit in related.hits)}
    return Unlisted(names, frozenset(paths), not paths)


def checked(snapshot: Snapshot, related: Related, most: int) -> Related:
    """With an exact count of the files left out, if that takes reading no more than `most` of them."""
    unlisted = related.unlisted
    if unlisted.is_exact or len(unlisted.paths) > most:
        return related
    if any(file.purpose == Purpose.HISTORY for file in snapshot.files_at(sorted(unlisted.paths))):
        return related  # A changelog takes as long to read as ten other files.
    paths = frozenset(path for path in unlisted.paths if next(_uses(snapshot, path, unlisted.names), None))
    return replace(related, unlisted=replace(unlisted, paths=paths, is_exact=True))


def with_every_file(snapshot: Snapshot, related: Related) -> Related:
    """With a hit for the first place in each file that was left out."""
    hits = []
    for path in sorted(related.unlisted.paths):
        if (file := snapshot.file(path)) and (use := next(_uses(snapshot, path, related.unlisted.names), None)):
            hits.append(hit_of(snapshot, Lead(place_at(snapshot, file, use.line), use.line, 0, f"names {use.written}")))
    return replace(related, hits=(*related.hits, *hits), unlisted=Unlisted(related.unlisted.names))
