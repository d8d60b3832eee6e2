"""From a position or a name to what it means: a setting, a definition, or both."""

import re

from ctx_lsp.analysis.catalog.queries import setting_at, setting_named
from ctx_lsp.analysis.graph.edges import place_at, place_named, places_in
from ctx_lsp.analysis.graph.naming import (
    FEW_NAMESAKES,
    is_qualified_by,
    is_telling,
    may_hold_owner,
    meant_by,
    namesakes,
    owner_name,
)
from ctx_lsp.analysis.graph.pointers import pointers_from
from ctx_lsp.analysis.related.cursor import Word, word_at
from ctx_lsp.analysis.related.leads import Subject, nearness
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.model.facts import ContextType, Kind, ReferenceKind, Span
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.settings import Setting
from ctx_lsp.store.link_lookup import Mention, Place, files_of_format
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

_MEMBERS = (Kind.METHOD, Kind.FIELD)
_CALLABLES = (Kind.FUNCTION, Kind.METHOD)
_NEVER_SETTINGS = (*_CALLABLES, Kind.TYPE, Kind.TABLE)
_SELF = ("self", "this", "cls", "Self")
_IMPLICIT_THIS = ("cpp", "java", "csharp")
_GLOBAL_NAMES = ("c", "cpp", "java", "csharp", "go", "shell")
"""Languages in which a name can be used without importing that name."""
_PROSE_KINDS = (Kind.FILE, Kind.CHUNK, Kind.SECTION, Kind.FAILURE, Kind.MODULE)


def subject_at(snapshot: Snapshot, file: FileInfo, line: int, column: int) -> Subject | None:
    defined = _defined_at(snapshot, file, line, column)
    if found := setting_at(snapshot, file.path, line, column):
        span, setting = found
        own = (each.name for each in setting.statements if each.path == file.path and each.name_span == span)
        subject = Subject(next(own, setting.name), span, _defined_at(snapshot, file, *span[:2]), setting)
        # A heading looks like a documented key, but may be the name of a type or a function.
        if all(each.type == ContextType.DOCUMENTATION for each in setting.statements):
            return _of_prose(snapshot, file, Word(subject.name, span, in_code=False, is_marked=True)) or subject
        return subject
    if defined:
        name, start = defined.region.name, defined.region.name_column
        return Subject(name, Span(line, start, line, start + len(name)), defined, _setting_of(snapshot, defined))
    word = word_at(snapshot.lines(file.path), line, column, file.format if file.format in LANGUAGES else None)
    if word is None:
        return None
    return _of_use(snapshot, file, word) if word.in_code else _of_prose(snapshot, file, word)


def subject_named(snapshot: Snapshot, written: str) -> Subject:
    for descriptor in files_of_format(snapshot, "descriptor"):
        if written and (described := place_named(snapshot, descriptor.path, written)):
            return Subject(written, None, described, None)
    qualifier, name = split_mention(written)
    candidates = namesakes(snapshot, written) or [
        place for place in namesakes(snapshot, name) if not qualifier or is_qualified_by(place, qualifier)
    ]
    place = max(candidates[:FEW_NAMESAKES], key=_has_body, default=None)
    setting = (place and _setting_of(snapshot, place)) or setting_named(snapshot, written)
    return Subject(place.region.name if place else written, None, place, setting)


def subject_of(snapshot: Snapshot, place: Place) -> Subject:
    return Subject(place.region.name, None, place, _setting_of(snapshot, place))


def _defined_at(snapshot: Snapshot, file: FileInfo, line: int, column: int) -> Place | None:
    for region in snapshot.regions(file.path):
        is_here = region.name_line == line and 0 <= column - region.name_column <= len(region.name)
        if is_here and region.kind not in _PROSE_KINDS:
            return Place(file, region)
    return None


def _setting_of(snapshot: Snapshot, place: Place) -> Setting | None:
    """That of its name, or the one that a constant or field is read from: `PORT = getenv("SHOP_PORT")`."""
    region = place.region
    if found := setting_at(snapshot, place.path, region.name_line, region.name_column):
        return found[1]
    if region.kind in _NEVER_SETTINGS or place.type != ContextType.SOURCE_CODE:
        return None
    spans = [claim.name_span for claim in snapshot.claims(place.path)]
    inside = [span for span in spans if region.line <= span.line <= region.end_line]
    found = setting_at(snapshot, place.path, *inside[0][:2]) if len(inside) == 1 else None
    return found[1] if found else None


def _of_use(snapshot: Snapshot, file: FileInfo, word: Word) -> Subject | None:
    if word.qualifier is None and _is_local(snapshot, file, word):
        return None
    place = _definition_used(snapshot, file, word)
    setting = _setting_of(snapshot, place) if place else None
    # What the code does not define may still be a setting: `CONFIG_UART_BAUD`, `options.max_retries`.
    may_be_setting = word.text.isupper() or word.qualifier is not None or file.format == "shell"
    is_open = not setting and (place is None or place.region.kind == Kind.FIELD)
    if is_open and may_be_setting and not word.is_called and is_telling(word.text):
        setting = setting_named(snapshot, word.text, file.path)
    return Subject(word.text, word.span, place, setting) if place or setting else None


def _is_local(snapshot: Snapshot, file: FileInfo, word: Word) -> bool:
    """Whether the enclosing function has the name as a parameter, or declares or assigns it."""
    function = place_at(snapshot, file, word.span.line).region
    if function.kind not in _CALLABLES or word.is_called or word.text[0].isupper():
        return False
    lines = snapshot.lines(file.path)
    head, body = lines[function.name_line - 1], "\n".join(lines[function.name_line - 1 : word.span.line])
    name = re.escape(word.text)
    declared = rf"(?:\b(?!return|else|case|in|and|or|not|if)\w+[ *&>\]]+|^\s*(?=\w+ :=)){name}\s*(?::?=[^=]|;|: |in )"
    assigned = rf"^\s*{name}\s*=[^=]" if file.format == "python" else "$^"
    return bool(re.search(rf"[(,].*\b{name}\b", head) or re.search(f"{declared}|{assigned}", body, re.MULTILINE))


def _definition_used(snapshot: Snapshot, file: FileInfo, word: Word) -> Place | None:
    is_bare, is_own = word.qualifier is None, word.qualifier in _SELF
    here = [place for place in places_in(snapshot, file) if place.region.name == word.text]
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
        return _nearest(snapshot, file, qualified)
    if is_bare:
        is_plain = word.text.islower() and word.text.isalpha()
        is_global = file.format in _GLOBAL_NAMES and (is_telling(word.text, Kind.TYPE) or word.is_called)
        is_visible = (is_global and not is_plain) or _is_imported(snapshot, file, word.text)
        visible = [place for place in candidates if place.region.kind not in _MEMBERS or word.is_called]
        return _nearest(snapshot, file, visible) if is_visible else None
    # Without types, a member is known only by a telling name together with some tie to its owner.
    place = _nearest(snapshot, file, candidates) if is_telling(word.text) else None
    if place is None or is_own or may_hold_owner(word.qualifier or "", place):
        return place
    is_sibling = place.path.rpartition("/")[0] == file.path.rpartition("/")[0]
    return place if is_sibling or place.path in _imported_paths(snapshot, file) else None


def _nearest(snapshot: Snapshot, file: FileInfo, places: list[Place]) -> Place | None:
    imported = _imported_paths(snapshot, file) if len(places) > 1 else set()

    def fit(place: Place) -> tuple[bool, float, bool]:
        return place.path in imported, nearness(file, place.file), _has_body(place)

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


def _has_body(place: Place) -> bool:
    return place.region.end_line > place.region.name_line


def _of_prose(snapshot: Snapshot, file: FileInfo, word: Word) -> Subject | None:
    is_a_name = bool(re.search(r"[^\W_][_.:]+[^\W\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}", word.text))
    if not is_a_name and not (word.is_marked and not setting_name(word.text).is_generic):
        return None
    qualifier, name = split_mention(word.text)
    mention = Mention(place_at(snapshot, file, word.span.line), word.span.line, qualifier)
    place = _nearest(snapshot, file, meant_by(snapshot, name, mention))
    setting = _setting_of(snapshot, place) if place else None
    if not setting and not (place and place.region.kind in _NEVER_SETTINGS):
        setting = setting_named(snapshot, word.text, file.path)
    return (
        Subject(name if place and not setting else word.text, word.span, place, setting) if place or setting else None
    )
