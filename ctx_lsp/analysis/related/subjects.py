"""From a position or a name to what it means: a setting, a definition, both, or only a name."""

import re

from ctx_lsp.analysis.catalog.entries import setting_of
from ctx_lsp.analysis.catalog.queries import seed_at
from ctx_lsp.analysis.edits.owners import indent_of
from ctx_lsp.analysis.graph.cursor import Word, language_of, word_at
from ctx_lsp.analysis.graph.definitions import CALLABLES, definition_used, has_body, local_binding, nearest
from ctx_lsp.analysis.graph.edges import place_at, place_named
from ctx_lsp.analysis.graph.naming import FEW_NAMESAKES, is_qualified_by, meant_by, namesakes
from ctx_lsp.analysis.graph.reads import (
    is_read_from_settings,
    passed_on,
    seed_held,
    seed_used,
    seed_written,
    sought_at,
)
from ctx_lsp.analysis.graph.written import Meant, Sought
from ctx_lsp.analysis.related.leads import Subject
from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.seeds import seed_named
from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import ContextType, Kind, Span
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.link_lookup import Mention, Place, files_of_format
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.declarations import declarations
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import split_identifier

_NEVER_SETTINGS = (*CALLABLES, Kind.TYPE, Kind.TABLE)
_SYMBOLS = (*CALLABLES, Kind.TYPE, Kind.MODULE)
_PROSE_KINDS = (Kind.FILE, Kind.CHUNK, Kind.SECTION, Kind.FAILURE)
_LOOKS_LIKE_A_NAME = re.compile(r"[^\W_][_.:]+[^\W\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")


def subject_at(snapshot: Snapshot, file: FileInfo, line: int, column: int) -> Subject | None:
    if found := seed_at(snapshot, file.path, line, column):
        span, seed = found
        setting = setting_of(snapshot, seed)
        own = (each.name for each in setting.statements if each.path == file.path and each.name_span == span)
        word = Word(next(own, setting.name), span, in_code=False, is_marked=True)
        # A heading looks like a documented key, but may be the name of a type or a function.
        is_only_documented = all(each.type == ContextType.DOCUMENTATION for each in setting.statements)
        named = _of_prose(snapshot, file, word) if is_only_documented else None
        return named or _subject(snapshot, file, word, _defined_at(snapshot, file, *span[:2]), seed, Meant.KEY)
    if defined := _defined_at(snapshot, file, line, column):
        return subject_of(snapshot, defined)
    if under := word_at(snapshot.lines(file.path), line, column, language_of(file)):
        return _of_use(snapshot, file, under) if under.in_code else _of_prose(snapshot, file, under)
    return None


def subject_named(snapshot: Snapshot, written: str) -> Subject:
    for descriptor in files_of_format(snapshot, "descriptor"):
        if written and (described := place_named(snapshot, descriptor.path, written)):
            return Subject(written, None, described, None)
    qualifier, name = split_mention(written)
    candidates = namesakes(snapshot, written) or [
        place for place in namesakes(snapshot, name) if not qualifier or is_qualified_by(place, qualifier)
    ]
    # `shop.hold.expire` is the key with that whole path, and not any `expire` under a `hold`.
    called = [place for place in candidates if f".{place.region.qualified_name}".endswith(f".{written}")]
    if place := max((called or candidates)[:FEW_NAMESAKES], key=has_body, default=None):
        subject = subject_of(snapshot, place)._replace(span=None)
        seed = None if subject.setting else seed_named(snapshot, written, None)
        return subject._replace(setting=setting_of(snapshot, seed)) if seed else subject
    sought = Sought(written.lstrip("-"), Meant.KEY, None)
    seed = seed_named(snapshot, written, None) or seed_written(snapshot, sought)
    return Subject(written, None, None, setting_of(snapshot, seed) if seed else None, sought)


def subject_of(snapshot: Snapshot, place: Place) -> Subject:
    name, line, column = place.region.name, place.region.name_line, place.region.name_column
    word = Word(name, Span(line, column, line, column + len(name)), in_code=True)
    return _subject(snapshot, place.file, word, place, seed_held(snapshot, place, 0), Meant.VALUE)


def _subject(
    snapshot: Snapshot, file: FileInfo, word: Word, place: Place | None, seed: Assertion | None, meant: Meant
) -> Subject:
    """Where the readers of code know no setting, an entry of the same name in config or docs gives it."""
    if place and place.region.kind in _SYMBOLS:
        meant = Meant.SYMBOL
    elif place and place.region.kind in (Kind.KEY, Kind.DEPENDENCY):
        meant = Meant.KEY
    sought = sought_at(snapshot, file, word, meant)
    is_open = meant is not Meant.SYMBOL and (place is None or place.type == ContextType.SOURCE_CODE)
    if seed is None and is_open and file.purpose not in (Purpose.DATA, Purpose.VENDORED):
        seed = seed_written(snapshot, sought)
    return Subject(word.text, word.span, place, setting_of(snapshot, seed) if seed else None, sought)


def _defined_at(snapshot: Snapshot, file: FileInfo, line: int, column: int) -> Place | None:
    for region in snapshot.regions(file.path):
        is_here = region.name_line == line and 0 <= column - region.name_column <= len(region.name)
        if is_here and region.kind not in _PROSE_KINDS:
            return Place(file, region)
    return None


def declared_body(snapshot: Snapshot, file: FileInfo, name: str, line: int) -> range | None:
    """In code without a grammar, the lines of the function or type that this line declares, by their indentation."""
    lines = snapshot.lines(file.path)
    if file.format != PLAIN or all(declared != name for _, declared, _ in declarations(lines[line - 1])):
        return None
    end, indent = line, indent_of(lines[line - 1])
    while end < len(lines) and (indent_of(lines[end]) > indent or lines[end].strip()[:1] in ("", "{", ")")):
        end += 1
    return range(line, end + 1)


def _of_use(snapshot: Snapshot, file: FileInfo, word: Word) -> Subject | None:
    if declared_body(snapshot, file, word.text, word.span.line):
        return _subject(snapshot, file, word, None, None, Meant.SYMBOL)
    if (bound := local_binding(snapshot, file, word) or _assigned_here(snapshot, file, word)) is not None:
        if reading := passed_on(snapshot, file, word.text, range(bound, bound + 1)):
            setting = setting_of(snapshot, reading.seed) if reading.seed else None
            return Subject(word.text, word.span, None, setting, Sought(reading.key, Meant.KEY, file))
        if file.format != PLAIN:
            return None
    place = definition_used(snapshot, file, word)
    seed = seed_used(snapshot, file, word, place)
    is_key = (word.text.isupper() and place is None) or is_read_from_settings(word)
    if place or seed or is_key:
        return _subject(snapshot, file, word, place, seed, Meant.KEY if is_key else Meant.VALUE)
    is_compound, is_a_function = len(split_identifier(word.text)) > 1, word.is_called and word.qualifier is None
    if is_compound and not is_a_function:
        return _subject(snapshot, file, word, None, None, Meant.UNKNOWN)
    return None if word.is_called else Subject(word.text, word.span, None, None)


def _assigned_here(snapshot: Snapshot, file: FileInfo, word: Word) -> int | None:
    """Without a grammar, the nearest line above that assigns the name."""
    if file.format != PLAIN or word.is_called or word.qualifier not in (None, "this", "self"):
        return None
    lines, assigned = snapshot.lines(file.path), re.compile(rf"\b{re.escape(word.text)}(?:: [\w?]+)?\s*=(?![=>~])")
    above = (number for number in range(word.span.line, 0, -1) if word.text in lines[number - 1])
    return next((number for number in above if assigned.search(lines[number - 1])), None)


def _of_prose(snapshot: Snapshot, file: FileInfo, word: Word) -> Subject | None:
    is_a_name = _LOOKS_LIKE_A_NAME.search(word.text) or (word.is_marked and word.text.isupper())
    if not is_a_name and not (word.is_marked and not setting_name(word.text).is_generic):
        return None
    qualifier, name = split_mention(word.text)
    mention = Mention(place_at(snapshot, file, word.span.line), word.span.line, qualifier)
    place = nearest(snapshot, file, meant_by(snapshot, name, mention))
    seed = seed_held(snapshot, place, 0) if place else None
    if not seed and not (place and place.region.kind in _NEVER_SETTINGS):
        seed = seed_named(snapshot, word.text, file.path)
    if not (place or seed or is_a_name or "-" in word.text):
        return None
    named = word._replace(text=name) if place and not seed else word
    return _subject(snapshot, file, named, place, seed, Meant.KEY)
