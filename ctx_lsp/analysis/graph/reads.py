"""Follows values: the setting that a name in code stands for, and the settings that some lines read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.catalog.queries import setting_at, setting_named
from ctx_lsp.analysis.edits.owners import comment_text
from ctx_lsp.analysis.graph.cursor import Word, language_of, word_at
from ctx_lsp.analysis.graph.definitions import CALLABLES, SELF, accessed_field, definition_used
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.graph.naming import is_telling
from ctx_lsp.analysis.graph.written import Meant, Sought, Stance, Written, written_places
from ctx_lsp.model.facts import ContextType, Form, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role, Setting, Statement
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words, folder_words, near_words
from ctx_lsp.text.words import split_identifier

VALUE_KINDS = (Kind.CONSTANT, Kind.MACRO, Kind.VARIABLE, Kind.FIELD)
MOST_READS = 4
_MAX_STEPS = 3
_HOLDER_LINES = 6
"""A longer initialiser or getter does more than pass a value on."""
_HOLDS_SETTINGS = r"(?i:\w*?(?:conf(?:ig(?:uration)?)?|cfg|settings?|opt(?:ion)?s|prop(?:ertie)?s|env(?:iron)?)_?)"
_CANDIDATE = re.compile(
    r"""(?:["'`{]|(?<![\w:]):)(?P<key>[A-Za-z]\w*+(?:[.:-]\w++)*+)(?=["'`:}\],)])"""
    r"|(?<![\w.])(?P<chain>[A-Za-z_]\w*+(?:(?:\(\))?(?:[?&]?\.|->|::)[A-Za-z_]\w*+)*+)"
)
_STEPS = re.compile(r"\w+")
_GIVES = re.compile(r"(?<![=!<>])=>?(?!=)|\breturn\b|^\s*#\s*define\s+\w+")
_ONLY_A_NAME = re.compile(r"\s*[\w.:>-]+(?:\(\))?\s*[;,]?\s*}?\s*$")
_BESIDE_THE_POINT = (Role.TEST, Role.HISTORY, Role.BOUND)


class Reading(NamedTuple):
    """A key that code reads, with the setting if one is known, and else with the lines that write it."""

    name: str
    line: int
    setting: Setting | None
    written: tuple[Written, ...] = ()

    @property
    def key(self) -> str:
        return self.setting.name if self.setting else self.name


def sought_at(snapshot: Snapshot, file: FileInfo, word: Word, meant: Meant) -> Sought:
    """With the words of the file's name and folder, of the definitions around the word, and of the steps before it."""
    outer = place_at(snapshot, file, word.span.line).region.qualified_name
    around = near_words(file.path, ()) | folder_words(file.path) | context_words(" ".join([outer, *word.owners]))
    return Sought(word.text, meant, file, around)


def is_read_from_settings(word: Word) -> bool:
    """As in `settings.LIMIT` and `config.server.port`."""
    return any(re.fullmatch(_HOLDS_SETTINGS, owner) for owner in word.owners)


def setting_written(snapshot: Snapshot, sought: Sought) -> Setting | None:
    """The setting of the best entry that has the name."""
    entries = [each for each in written_places(snapshot, sought) if each.stance is Stance.ENTRY]
    current = [each for each in entries if each.file.purpose != Purpose.HISTORY]
    found = (setting_at(snapshot, each.file.path, each.at.line, each.at.column) for each in current[:3])
    return next((each[1] for each in found if each), None)


def setting_used(snapshot: Snapshot, file: FileInfo, word: Word, place: Place | None, steps: int = 0) -> Setting | None:
    """That of the word's definition. What the code does not define may be a key: `CONFIG_BAUD`, `options.retries`."""
    if place and (setting := setting_held(snapshot, place, steps)):
        return setting
    if place and place.region.kind != Kind.FIELD:
        return None
    is_key = is_read_from_settings(word)
    name = accessed_field(word.text) if word.is_called else word.text
    if name is None or (word.is_called and not (is_key or place)):
        return None
    if is_key and word.qualifier and not re.fullmatch(_HOLDS_SETTINGS, word.qualifier):
        section = accessed_field(word.qualifier) or word.qualifier
        if setting := setting_named(snapshot, f"{section}.{name}", file.path):
            return setting
    may_be_setting = name.isupper() or word.qualifier is not None or file.format == "shell"
    return setting_named(snapshot, name, file.path) if may_be_setting and is_telling(name) else None


@remembered
def setting_held(snapshot: Snapshot, place: Place, steps: int) -> Setting | None:
    """That of a definition's name, or the one whose value it passes on: `PORT = getenv("SHOP_PORT")`, or a getter."""
    region = place.region
    if found := setting_at(snapshot, place.path, region.name_line, region.name_column):
        return found[1]
    if place.type != ContextType.SOURCE_CODE or region.kind not in (*VALUE_KINDS, *CALLABLES):
        return None
    if region.kind in VALUE_KINDS:
        spans = [claim.name_span for claim in snapshot.claims(place.path)]
        inside = [span for span in spans if region.line <= span.line <= region.end_line]
        if len(inside) == 1 and (found := setting_at(snapshot, place.path, *inside[0][:2])):
            return found[1]
    if region.end_line - region.name_line >= _HOLDER_LINES:
        return None
    reading = passed_on(snapshot, place.file, region.name, range(region.name_line, region.end_line + 1), steps)
    return reading.setting if reading else None


def passed_on(snapshot: Snapshot, file: FileInfo, holder: str, lines: range, steps: int = 0) -> Reading | None:
    """The one setting that these lines give to `holder`: it is all of the value, or the two share a word."""
    text = snapshot.lines(file.path)
    first = next((number for number in lines if _GIVES.search(text[number - 1])), None)
    if first is None or steps >= _MAX_STEPS:
        return None
    given = _GIVES.split(text[first - 1], maxsplit=1)[-1]
    is_whole = bool(_ONLY_A_NAME.fullmatch(given))
    readings, is_cut = readings_in(snapshot, file, range(first, lines.stop), 2, holder, steps + 1, is_whole)
    if len(readings) != 1 or is_cut:
        return None
    shared = context_words(holder) & context_words(f"{readings[0].name} {readings[0].key}")
    return readings[0] if shared or is_whole else None


def body_of(place: Place) -> range | None:
    """The lines of a definition in code, with the annotations above it."""
    region = place.region
    has_body = region.kind in (*CALLABLES, *VALUE_KINDS, Kind.TYPE, Kind.MODULE) and language_of(place.file)
    return range(region.line, region.end_line + 1) if has_body and place.type != ContextType.TEST else None


def readings_in(
    snapshot: Snapshot,
    file: FileInfo,
    lines: range,
    most: int,
    own_name: str = "",
    steps: int = 0,
    follows_all: bool = False,
) -> tuple[list[Reading], bool]:
    """Up to `most` settings that config or docs state, and whether names that may be settings were left untried."""
    found: dict[str, Reading] = {}
    tries = 4 * most
    for word in _candidates(snapshot, file, lines, own_name, follows_all):
        if len(found) >= most or not tries:
            return list(found.values()), True
        tries -= 1
        if reading := _reading(snapshot, file, word, lines, steps):
            found.setdefault(reading.key, reading)
    return list(found.values()), False


def stated_places(reading: Reading, path: str, lines: range) -> list[Statement]:
    """The best place in config, in docs and in other code, in the setting's order."""
    best: dict[str, Statement] = {}
    for each in reading.setting.statements if reading.setting else ():
        is_own = each.path == path and each.name_span.line in lines
        is_a_use = each.type == ContextType.SOURCE_CODE and each.value is None
        if not is_own and not is_a_use and each.role not in _BESIDE_THE_POINT:
            best.setdefault(each.type, each)
    return list(best.values())


def _reading(snapshot: Snapshot, file: FileInfo, word: Word, lines: range, steps: int) -> Reading | None:
    line, column, *_ = word.span
    place = None
    if found := setting_at(snapshot, file.path, line, column):
        setting: Setting | None = found[1]
    elif word.in_code:
        place = definition_used(snapshot, file, word)
        setting = setting_used(snapshot, file, word, place, steps)
    else:
        setting = None
    reading = Reading(word.text, line, setting)
    if any(_is_stated(each) for each in stated_places(reading, file.path, lines)):
        return reading
    is_key = not word.in_code or word.text.isupper() or is_read_from_settings(word)
    if not is_key or word.is_called or not is_telling(word.text):
        return None
    sought = sought_at(snapshot, file, word, Meant.KEY)
    # A plain string or a constant of the code's own is a key only where it is spelled as one.
    written = tuple(
        each
        for each in written_places(snapshot, sought)
        if each.file.purpose not in (Purpose.HISTORY, Purpose.TOOLING, Purpose.TEST)
        and (each.stance is Stance.ENTRY or (each.stance is Stance.MARKED and not word.text.replace("_", "").islower()))
        and (
            each.at.written == word.text
            or (not place and (word.in_code or not word.text.islower() or "." in word.text))
        )
    )
    if not written:
        return None
    reading = Reading(word.text, line, setting_written(snapshot, sought), written)
    return reading if stated_places(reading, file.path, lines) else reading._replace(setting=None)


def _is_stated(statement: Statement) -> bool:
    return statement.type in (ContextType.CONFIG, ContextType.DOCUMENTATION) or statement.role is Role.CONFIGURED


def _candidates(snapshot: Snapshot, file: FileInfo, lines: range, own_name: str, follows_all: bool) -> Iterator[Word]:
    """The names that may be settings, each once and the likeliest first."""
    text, claims = snapshot.lines(file.path), snapshot.claims(file.path)
    ranked: dict[str, tuple[int, int, int]] = {}
    for claim in claims:
        if claim.name_span.line in lines and (claim.form == Form.READ or claim.aliases):
            ranked.setdefault(claim.name.rpartition(".")[2], (0, *claim.name_span[:2]))
    claimed = {claim.name for claim in claims}
    for number in lines:
        line = text[number - 1] if number <= len(text) else ""
        for match in _CANDIDATE.finditer(line) if comment_text(line) is None else ():
            if key := match["key"]:
                rank, name, at = _rank_of_key(key), key, match.start("key")
            else:
                *owners, name = _STEPS.findall(match["chain"])
                rank, at = _rank_of_name(name, owners, claimed, follows_all), match.end() - len(name)
            is_itself = name == own_name and not (match["key"] or owners)
            if rank and not is_itself and name.rpartition(".")[2] not in ranked:
                ranked.setdefault(name, (rank, number, at + 1))
    for _, number, column in sorted(ranked.values()):
        if word := word_at(text, number, column, language_of(file)):
            yield word


def _rank_of_key(key: str) -> int:
    """From 1, for the likeliest, to 4; 0 for what is not worth trying."""
    if len(split_identifier(key)) < 2:
        return 0
    return 1 if key.isupper() or key.count(".") > 1 else 2 if "." in key else 3


def _rank_of_name(name: str, owners: list[str], claimed: set[str], follows_all: bool) -> int:
    if name.startswith("CONFIG_") or any(re.fullmatch(_HOLDS_SETTINGS, owner) for owner in owners):
        return 1 if name.isupper() else 2 if is_telling(name) or len(owners) > 1 else 0
    if name.isupper() and is_telling(name):
        return 2 if name in claimed else 4
    is_own_field = name in claimed and ((is_telling(name) and not owners) or "".join(owners) in SELF)
    is_getter = bool(owners) and is_telling(accessed_field(name) or "") and not name.startswith("set")
    return 3 if is_own_field else 4 if is_getter or (follows_all and name != "return") else 0
