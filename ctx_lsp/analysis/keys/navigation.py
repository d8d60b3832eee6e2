"""The key under the cursor, and its places."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctx_lsp.analysis.catalog.entries import setting_of
from ctx_lsp.analysis.catalog.queries import seed_at
from ctx_lsp.analysis.graph.cursor import language_of
from ctx_lsp.analysis.keys.occurrences import IDENTIFIERS, SETTING_USAGES, Occurrence, Usage
from ctx_lsp.analysis.keys.places import Survey, survey_of
from ctx_lsp.analysis.keys.read_sites import SPEAKS_OF_SETTINGS, SPEAKS_OF_VARIABLES
from ctx_lsp.analysis.keys.scanning import occurrence_at
from ctx_lsp.analysis.keys.texts import UNWRITTEN, Text, holds_letters
from ctx_lsp.analysis.name_places import files_naming, nearest_paths
from ctx_lsp.model.facts import Form, Span
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import is_variable, letters_of
from ctx_lsp.text.words import split_identifier

_MOST_FILES, _MOST_FILES_FOR_A_WORD = 1_000, 60
_LISTED_IN_DOUBT = (Usage.ENTRY, Usage.READ, Usage.LOOKUP)
_FILE_NAME = re.compile(r"\.(?:json|ya?ml|toml|properties|conf|txt|md|html?|xml|pem|log)$")
_DEFINING_ROLES = (
    (Role.BOUND,),  # A declaration, as Kconfig's or a schema's.
    (Role.DEFAULT, Role.CONFIGURED, Role.FIXED),
    (Role.READ, Role.OVERRIDE),
    (Role.DOCUMENTED,),
)


class Location(NamedTuple):
    path: str
    span: Span


def name_at(text: Text, line: int, column: int) -> Occurrence | None:
    """What could be a key at a cursor. An identifier belongs to the language's own server."""
    if not 0 < line <= len(text.lines) or text.file.type in UNWRITTEN:
        return None
    found = occurrence_at(text, line, column) or occurrence_at(text, line, max(column - 1, 1))
    if found is None or found.usage is Usage.NAME or found.is_history or found.is_foreign:
        return None
    owners = ".".join(found.sections)
    if found.usage is Usage.MEMBER and not (SPEAKS_OF_SETTINGS.search(owners) or SPEAKS_OF_VARIABLES.search(owners)):
        return None
    return found if found.steps and letters_of(found.steps[-1]) else None


def key_at(snapshot: Snapshot, path: str, line: int, column: int) -> Survey | None:
    """From the files that the index proposes, which is quick but not sure to be complete."""
    file = snapshot.file(path)
    origin = name_at(Text(snapshot, file, snapshot.text(path)), line, column) if file else None
    if origin is None:
        return None
    paths = sorted({path, *_proposed(snapshot, origin)})
    survey = survey_of(snapshot, origin, lambda letters: _indexed(snapshot, paths, letters))
    return survey if _is_a_key(survey) else None


def _proposed(snapshot: Snapshot, origin: Occurrence) -> list[str]:
    """A common word is in thousands of files. Then the nearest of each kind count, and first those with its section."""
    last = origin.steps[-1]
    paths = files_naming(snapshot, last)
    if len(paths) <= (most := _MOST_FILES if len(split_identifier(last)) > 1 else _MOST_FILES_FOR_A_WORD):
        return list(paths)
    if len(origin.all_steps) > 1:
        paths = paths & files_naming(snapshot, origin.all_steps[-2]) or paths
    by_type: dict[str, list[str]] = defaultdict(list)
    for file in filter(None, map(snapshot.file, sorted(paths))):
        by_type[file.type].append(file.path)
    return [path for alike in by_type.values() for path in nearest_paths([alike], origin.file.path, most // 4)]


def _indexed(snapshot: Snapshot, paths: Iterable[str], letters: str) -> Iterator[Text]:
    for file in filter(None, map(snapshot.file, paths)):
        if file.type not in UNWRITTEN and holds_letters(content := snapshot.text(file.path), letters):
            yield Text(snapshot, file, content)


def _is_a_key(survey: Survey) -> bool:
    """Config sets it, or a read leaves no doubt. A macro that the code defines is the compiler's."""
    origin, found = survey.origin, [*survey.places, *(doubt.at for doubt in survey.doubts)]
    is_a_macro = any(each.before.rstrip().endswith("define") for each in found if each.text.language)
    if origin not in found or (is_a_macro and origin.text.language and not survey.keys.symbol):
        return False
    is_documented = any(each.text.is_doc and not each.is_one_word for each in survey.places)
    reads = [each for each in found if each.usage is Usage.READ]
    return any(each.usage in SETTING_USAGES for each in found) or any(is_documented or _is_sure(each) for each in reads)


def _is_sure(read: Occurrence) -> bool:
    """Many calls look like reads, such as those that declare a metric or a permission."""
    if _FILE_NAME.search(read.spelling):
        return False
    if not (read.text.language and read.before.endswith(("'", '"', "`"))):
        return read.is_flag or read.is_telling or is_variable(read.spelling) or read.reads_a_chart
    statement = " ".join(read.text.lines[read.statement.start - 1 : read.span.line - 1]) + read.before
    return bool(SPEAKS_OF_VARIABLES.search(statement) or (read.is_telling and SPEAKS_OF_SETTINGS.search(statement)))


def definitions_at(snapshot: Snapshot, path: str, line: int, column: int) -> list[Location]:
    """The other places that declare the key or give it a value. Without any, those that read it, or else its docs."""
    others = [
        each for each in _places_at(snapshot, path, line, column) if (each[0].path, each[0].span.line) != (path, line)
    ]
    for roles in _DEFINING_ROLES:
        if found := [location for location, role in others if role in roles]:
            return found
    return []


def references_at(snapshot: Snapshot, path: str, line: int, column: int, with_own: bool) -> list[Location]:
    places = sorted(location for location, _ in _places_at(snapshot, path, line, column))
    others = [each for each in places if each.path != path or not each.span.holds(line, column)]
    return places if others and with_own else others


def _places_at(snapshot: Snapshot, path: str, line: int, column: int) -> list[tuple[Location, Role]]:
    """Where the key is written, and where its setting has a value under another name, as a constant in code."""
    file, survey = snapshot.file(path), key_at(snapshot, path, line, column)
    if file is None or (survey is None and language_of(file)):
        return []
    found = (
        (*survey.places, *(doubt.at for doubt in survey.doubts if doubt.at.usage in _LISTED_IN_DOUBT)) if survey else ()
    )
    places = {Location(each.file.path, each.span): _role_of(each) for each in found if not each.before.endswith("</")}
    lines = {(each.path, each.span.line) for each in places}
    seed = seed_at(snapshot, path, line, column)
    for each in setting_of(snapshot, seed[1]).statements if seed else ():
        if (each.path, each.name_span.line) not in lines and (survey is None or _is_under_another_name(each, survey)):
            places[Location(each.path, each.name_span)] = each.role
    return list(places.items())


def _is_under_another_name(statement: Statement, survey: Survey) -> bool:
    """A likeness of names joins a setting's places, so among its entries and reads may be those of another key."""
    is_written_out = any(
        (each.file.path, each.span) == (statement.path, statement.name_span) and each.usage not in IDENTIFIERS
        for each in survey.occurrences
    )
    return not is_written_out and statement.role is not Role.HISTORY


def _role_of(place: Occurrence) -> Role:
    claim, purpose = place.claim, place.file.purpose
    if purpose == Purpose.TEST:
        return Role.TEST
    if place.usage in SETTING_USAGES and not place.is_comment:
        if claim and claim.form == Form.DECLARED:
            return Role.BOUND
        is_base = purpose in (Purpose.MAIN, Purpose.DEFAULTS) or place.file.path.endswith("values.yaml")
        return Role.CONFIGURED if is_base else Role.OVERRIDE
    if place.usage in (Usage.READ, Usage.LOOKUP, Usage.MEMBER):
        return Role.DEFAULT if claim and claim.value and place.text.language else Role.READ
    return Role.DOCUMENTED if place.text.is_doc else Role.EXAMPLE
