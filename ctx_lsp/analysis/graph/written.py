"""Where config and docs write a name, told from the text alone, and which of those places mean it."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.edits.owners import parents_of
from ctx_lsp.analysis.edits.prose_owners import names_in_cell, names_introduced
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.name_places import NamePlace, files_by_kind, files_spelling, nearest_paths, places_in
from ctx_lsp.analysis.platforms.services import is_for_another_service
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.name_lookup import FileKind
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, GENERIC_WORDS, UNMISTAKABLE, context_words, setting_name
from ctx_lsp.text.words import split_identifier

_FILES_READ = {ContextType.CONFIG: 3, ContextType.DOCUMENTATION: 4, ContextType.SOURCE_CODE: 2}
_LINES_OF_A_FILE = 30
_LONGEST_LEAD = 120
_NAME_COLUMNS = 3
_BEFORE_A_KEY = re.compile(r"""[\s#;/*<"'-]*+(?:(?:export|set|ENV|ARG|config|<?(?:name|key)\W+)\s*+["']?)?""")
_IN_A_SENTENCE = re.compile(r"[a-z] [a-z]+ [a-z]")
_AFTER_A_KEY = re.compile(r"""["']?\s*+(?:[:?]?=|:(?!:)|[<>]|$)|\s++\S++\s*+$""")


class Meant(IntEnum):
    """What the code shows a name to be."""

    SYMBOL = 0
    """A function or a type, which has one spelling."""
    UNKNOWN = 1
    """It may as well be a library's, so only an entry of that name speaks of it."""
    VALUE = 2
    """A constant or a field."""
    KEY = 3


class Stance(IntEnum):
    PASSING = 0
    MARKED = 1
    """In quotes or a code span."""
    ENTRY = 2
    """The line is about it: it is the key, the heading, the term or the name in a table's row."""


class Sought(NamedTuple):
    name: str
    meant: Meant
    near: FileInfo | None
    around: frozenset[str] = frozenset()
    """The `context_words` of the place that asks."""
    is_one_of_many: bool = False
    """Fewer files are read for it."""
    known: frozenset[str] = frozenset()
    """The types of file that need not be read."""


class Written(NamedTuple):
    file: FileInfo
    at: NamePlace
    stance: Stance
    backing: int
    """How many words of its sections and its prefix are also around the place that asks."""


@remembered
def written_places(snapshot: Snapshot, sought: Sought) -> list[Written]:
    """In the nearest files, entries first. A prefix more or less counts only where no entry has the name whole."""
    found = list(_in_nearest_files(snapshot, sought, 0))
    whole = [each for each in found if not each.at.likeness.leading and _is_the_name(sought, each)]
    # `languages` is a misspelling of `language` only as long as nothing is called `language`.
    whole = [each for each in whole if each.at.likeness.is_spelled_alike] or whole
    if sought.meant is Meant.SYMBOL:
        whole += [each for each in found if each.at.written.endswith(f".{sought.name}") and _is_a_doc(each)]
    elif not any(each.stance is Stance.ENTRY for each in whole):
        whole += _with_other_prefix(snapshot, sought, found)
    return sorted(whole, key=lambda each: (-each.stance, -each.backing))


def _is_a_doc(written: Written) -> bool:
    return written.file.type == ContextType.DOCUMENTATION


def _in_nearest_files(snapshot: Snapshot, sought: Sought, kept: int) -> Iterator[Written]:
    near, name = sought.near.path if sought.near else "", sought.name
    by_kind = files_spelling(snapshot, name) if sought.meant is Meant.SYMBOL else files_by_kind(snapshot, name, kept)
    for type, most in _FILES_READ.items():
        groups = {kind: paths for kind, paths in by_kind.items() if kind.type == type and _may_state(kind, sought)}
        if type == ContextType.SOURCE_CODE:  # A file of an unknown kind may be config, unless it is like the asker.
            suffix = "." + near.rpartition(".")[2]
            groups = {kind: [path for path in paths if not path.endswith(suffix)] for kind, paths in groups.items()}
        current = (paths for kind, paths in groups.items() if kind.purpose != Purpose.HISTORY)
        paths = nearest_paths(current, near, (most + 1) // 2 if sought.is_one_of_many else most)
        for path in paths or nearest_paths(groups.values(), near, not sought.is_one_of_many):
            if (file := snapshot.file(path)) and _applies(snapshot, file, sought):
                yield from _in_file(snapshot, file, sought, kept)


def _in_file(snapshot: Snapshot, file: FileInfo, sought: Sought, kept: int) -> Iterator[Written]:
    for place in places_in(snapshot, file.path, sought.name, kept, _LINES_OF_A_FILE):
        if sought.near and is_for_another_service(snapshot, file, place.line, place.written, sought.near):
            continue
        stance = _stance(file, snapshot.lines(file.path), place)
        if stance is Stance.ENTRY:
            yield Written(file, place, stance, _backing(snapshot, file, place, sought))
        elif file.type != ContextType.SOURCE_CODE or (stance is Stance.MARKED and place.written.isupper()):
            yield Written(file, place, stance, 0)


def _may_state(kind: FileKind, sought: Sought) -> bool:
    if kind.type in sought.known:
        return False
    if kind.type == ContextType.SOURCE_CODE:
        return kind.format == PLAIN and sought.meant >= Meant.VALUE
    return kind.purpose not in (Purpose.TOOLING, Purpose.TEST) or sought.meant in (Meant.KEY, Meant.SYMBOL)


def _applies(snapshot: Snapshot, file: FileInfo, sought: Sought) -> bool:
    """The config and docs of another component speak of its own names."""
    near = sought.near
    if near is None or setting_name(sought.name).weight >= UNMISTAKABLE or sought.meant is Meant.SYMBOL:
        return True
    is_variable = sought.meant is Meant.KEY and sought.name.isupper() and "_" in sought.name
    return is_variable or near.path.startswith(home_of(snapshot, file)) or file.path.startswith(home_of(snapshot, near))


def _stance(file: FileInfo, lines: list[str], place: NamePlace) -> Stance:
    line = lines[place.line - 1]
    before, after = line[: place.column - 1], line[place.column - 1 + len(place.written) :]
    if len(before) > _LONGEST_LEAD:
        is_entry = False
    elif file.type != ContextType.DOCUMENTATION:
        is_key = _BEFORE_A_KEY.fullmatch(before) and _AFTER_A_KEY.match(after)
        is_entry = bool(is_key) and (file.format != PLAIN or bool(re.match(r"=\S|: \S", after)))
    elif line.count("|") > 1:
        is_entry = before.count("|") <= _NAME_COLUMNS and place.written in names_in_cell(
            before.rpartition("|")[2] + place.written + after.partition("|")[0]
        )
    elif _IN_A_SENTENCE.search(before):
        is_entry = False
    else:
        terms = names_introduced(line, "".join(lines[place.line : place.line + 1]))
        is_entry = any(f".{term}".endswith(f".{place.written.strip('_')}") for term in terms)
    if is_entry:
        return Stance.ENTRY
    is_marked = before.rstrip("-$~")[-1:] in tuple("`\"'{") or before.count("`") % 2 or before.endswith("<code>")
    return Stance.MARKED if is_marked else Stance.PASSING


def _sections(snapshot: Snapshot, file: FileInfo, place: NamePlace) -> str:
    """The key or the headings above a place."""
    if file.type == ContextType.DOCUMENTATION:
        return place_at(snapshot, file, place.line).region.qualified_name
    lines = snapshot.lines(file.path)
    return " ".join(lines[at] for at in islice(parents_of(lines, place.line - 1), 1))


def _backing(snapshot: Snapshot, file: FileInfo, place: NamePlace, sought: Sought) -> int:
    asked = setting_name(sought.name)
    if not sought.around or (asked.weight >= DISTINCTIVE and not place.likeness.leading):
        return 0
    sections = _sections(snapshot, file, place)
    # A doc's page is about one thing; a config file has a section for each.
    stem = "" if sections and file.type == ContextType.CONFIG else file.path.rpartition("/")[2].partition(".")[0]
    steps = place.written if len(setting_name(place.written).core) > len(asked.core) else ""
    words = context_words(f"{stem} {sections} {steps}") - GENERIC_WORDS
    return len((words & sought.around).difference(place.likeness.shared.words))


def _is_the_name(sought: Sought, written: Written) -> bool:
    """Whether a place with the same words means the name. The commoner the words, the more else must fit."""
    name, stance, is_exact = setting_name(sought.name), written.stance, written.at.written.strip("_") == sought.name
    if sought.meant is Meant.SYMBOL:
        return is_exact and (stance is not Stance.PASSING or len(split_identifier(sought.name)) > 1)
    if written.file.purpose in (Purpose.TOOLING, Purpose.TEST) and not (is_exact and sought.name.isupper()):
        return False
    is_compound = len(split_identifier(sought.name)) > 1
    is_sure = name.weight >= DISTINCTIVE
    if stance is not Stance.ENTRY:
        is_spelled_as_code = is_exact and is_compound and (is_sure or sought.name.isupper() or stance is Stance.MARKED)
        is_other_spelling = is_sure and stance is Stance.MARKED and written.at.likeness.is_spelled_alike
        return sought.meant >= Meant.VALUE and (is_spelled_as_code or is_other_spelling)
    if is_sure:
        are_variables = sought.meant is Meant.KEY and sought.name.isupper() and written.at.written.isupper()
        return written.at.likeness.is_spelled_alike or (sought.meant >= Meant.VALUE and not are_variables)
    if written.backing:
        return sought.meant >= Meant.VALUE or not name.is_generic
    if is_compound:
        is_a_key = sought.meant is Meant.KEY or (written.at.written.isupper() and not _is_a_doc(written))
        return is_exact or (is_a_key and written.at.likeness.is_spelled_alike)
    return sought.meant is Meant.KEY and is_exact and (sought.name.isupper() or not name.is_generic)


def _with_other_prefix(snapshot: Snapshot, sought: Sought, found: list[Written]) -> list[Written]:
    """The entries of the one name that fits best. Where several fit alike, none is meant."""
    fitting = [each for each in found if _prefix_fits(snapshot, sought, each)]
    may_have_prefix = "." in sought.name or sought.name.isupper()
    if not fitting and may_have_prefix and len(setting_name(sought.name).words) > 2 and not sought.is_one_of_many:
        fitting = [
            each
            for each in _in_nearest_files(snapshot, sought, _shortest(sought.name))
            if _prefix_fits(snapshot, sought, each)
        ]

    def fit(each: Written) -> tuple[float, int, int]:
        return each.at.likeness.shared.weight, each.backing, -len(each.at.likeness.leading)

    most = max(map(fit, fitting), default=None)
    best = [each for each in fitting if fit(each) == most]
    return best if len({setting_name(each.at.written).core for each in best}) == 1 else []


def _shortest(name: str) -> int:
    """How many of its last words an entry must keep. More make the search cheaper."""
    words = len(setting_name(name).words)
    return max(2, min(len(setting_name(name.rpartition(".")[2]).words), words - 1))


def _prefix_fits(snapshot: Snapshot, sought: Sought, written: Written) -> bool:
    (shared, leading, is_whole_step, _), file = written.at.likeness, written.file
    if written.stance is not Stance.ENTRY or not leading or file.purpose in (Purpose.TOOLING, Purpose.TEST):
        return False
    if shared.core == setting_name(sought.name).core:  # The entry has the prefix.
        if leading[-1] in sought.around and leading[-1] not in GENERIC_WORDS:
            return sought.meant >= Meant.VALUE or not shared.is_generic
        is_variable = written.at.written.isupper() and len(leading) == 1
        return (is_whole_step or is_variable) and shared.weight >= DISTINCTIVE
    sections = _sections(snapshot, file, written.at)
    if leading[-1] in context_words(f"{file.path} {sections}") or (is_whole_step and shared.weight >= UNMISTAKABLE):
        return not shared.is_generic or is_whole_step
    is_nested = bool(sections) and not _is_a_doc(written)
    is_a_prefix = is_whole_step or (len(leading) == 1 and sought.name.isupper()) or shared.weight >= UNMISTAKABLE
    return is_a_prefix and not is_nested and shared.weight > DISTINCTIVE
