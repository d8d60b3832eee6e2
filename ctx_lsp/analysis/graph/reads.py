"""Follows values: the setting that a name in code stands for, and the settings that some lines read."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.catalog.entries import stated_entry
from ctx_lsp.analysis.catalog.queries import seed_at
from ctx_lsp.analysis.edits.owners import comment_text, parents_of
from ctx_lsp.analysis.graph.cursor import Word, language_of, word_at
from ctx_lsp.analysis.graph.definitions import CALLABLES, SELF, accessed_field, definition_used, nearness
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.graph.naming import is_telling, namesakes
from ctx_lsp.analysis.graph.written import Meant, Sought, Stance, Written, written_places
from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.analysis.settings.seeds import seed_named
from ctx_lsp.model.facts import ContextType, Form, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.link_lookup import Mention, Place, mentions_named
from ctx_lsp.store.links import split_mention
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import context_words, folder_words, near_words, setting_name
from ctx_lsp.text.words import split_identifier

VALUE_KINDS = (Kind.CONSTANT, Kind.MACRO, Kind.VARIABLE, Kind.FIELD)
MOST_READS = 5
_SPARE_TRIES = 4
_MENTIONS_READ = 4
_MAX_STEPS = 3
HOLDER_LINES = 6
"""A longer initialiser or getter does more than pass a value on."""
_HOLDS_SETTINGS = re.compile(
    r"(?i:\w*?(?:conf(?:ig(?:uration)?)?|cfg|settings?|opt(?:ion)?s|prop(?:ertie)?s|env(?:iron)?)_?)"
)
_OPENS_A_BLOCK = re.compile(r"""\s*["']?(\w+)["']?\s*(?:=>?|:)""")
_BLOCK_COMMENT = re.compile(r'(?ms)^[ \t]*(?:/\*.*?\*/|r?""".*?""")')
_CANDIDATE = re.compile(
    r"""(?:["'`{]|(?<![\w:]):)(?P<key>[A-Za-z]\w*+(?:[.:-]\w++)*+)(?=["'`:}\],)])"""
    r"|(?<![\w.])(?P<chain>[A-Za-z_]\w*+(?:(?:\(\))?(?:[?&]?\.|->|::)[A-Za-z_]\w*+)*+)"
)
_STEPS = re.compile(r"\w+")
_GIVES = re.compile(r"(?<![=!<>])=>?(?!=)|\breturn\b|^\s*#\s*define\s+\w+")
_ONLY_A_NAME = re.compile(r"\s*[\w.:>-]+(?:\(\))?\s*[;,]?\s*}?\s*$")
_BESIDE_THE_POINT = (Role.TEST, Role.HISTORY, Role.BOUND)


class Reading(NamedTuple):
    """A key that code reads."""

    name: str
    """As the code writes it."""
    line: int
    key: str
    seed: Assertion | None
    stated: tuple[Statement, ...]
    """Its best place in config and in docs, and its default in code."""
    written: tuple[Written, ...] = ()
    """Where no setting is known, or only in another spelling, the lines that write it."""
    mention: Mention | None = None
    """A further doc that speaks of it."""


def sought_at(snapshot: Snapshot, file: FileInfo, word: Word, meant: Meant) -> Sought:
    """With the words of the file's name and folder, and of the definitions, blocks and steps that lead to the word."""
    if meant is Meant.SYMBOL:
        return Sought(word.text, meant, file)
    lines, outer = snapshot.lines(file.path), place_at(snapshot, file, word.span.line).region
    blocks = (lines[at] for at in islice(parents_of(lines, word.span.line - 1), 2))
    heads = [head[1] for block in blocks if (head := _OPENS_A_BLOCK.match(block))]
    around = context_words(" ".join([outer.qualified_name, *heads, *word.owners]))
    return Sought(word.text, meant, file, around | near_words(file.path, ()) | folder_words(file.path))


def is_read_from_settings(word: Word) -> bool:
    """As in `settings.LIMIT` and `config.server.port`."""
    return any(_HOLDS_SETTINGS.fullmatch(owner) for owner in word.owners)


def seed_written(snapshot: Snapshot, sought: Sought) -> Assertion | None:
    """The best entry that has the name, where a reader of config or docs knows it."""
    entries = [each for each in written_places(snapshot, sought) if each.stance is Stance.ENTRY]
    current = [each for each in entries if each.file.purpose != Purpose.HISTORY]
    found = (seed_at(snapshot, each.file.path, each.at.line, each.at.column) for each in current[:3])
    return next((each[1] for each in found if each), None)


def seed_used(snapshot: Snapshot, file: FileInfo, word: Word, place: Place | None, steps: int = 0) -> Assertion | None:
    """That of the word's definition. What the code does not define may be a key: `CONFIG_BAUD`, `options.retries`."""
    if place and (seed := seed_held(snapshot, place, steps)):
        return seed
    if place and place.region.kind != Kind.FIELD:
        return None
    is_key = is_read_from_settings(word)
    name = accessed_field(word.text) if word.is_called else word.text
    if name is None or (word.is_called and not (is_key or place)):
        return None
    if is_key and word.qualifier and not _HOLDS_SETTINGS.fullmatch(word.qualifier):
        section = accessed_field(word.qualifier) or word.qualifier
        if seed := seed_named(snapshot, f"{section}.{name}", file.path):
            return seed
    may_be_setting = name.isupper() or word.qualifier is not None or file.format == "shell"
    return seed_named(snapshot, name, file.path) if may_be_setting and is_telling(name) else None


@remembered
def seed_held(snapshot: Snapshot, place: Place, steps: int) -> Assertion | None:
    """That of a definition's name, or the one whose value it passes on: `PORT = getenv("SHOP_PORT")`, or a getter."""
    region = place.region
    if found := seed_at(snapshot, place.path, region.name_line, region.name_column):
        return found[1]
    if place.type != ContextType.SOURCE_CODE or region.kind not in (*VALUE_KINDS, *CALLABLES):
        return None
    lines = range(region.name_line, region.end_line + 1)
    if region.kind in VALUE_KINDS:
        inside = [claim.name_span for claim in snapshot.claims(place.path) if claim.name_span.line in lines]
        if len(inside) == 1 and inside[0][:2] == (region.name_line, region.name_column):
            inside = []
        if len(inside) == 1 and (found := seed_at(snapshot, place.path, *inside[0][:2])):
            return found[1]
    if region.kind == Kind.FIELD and len(lines) == 1 and not _GIVES.search(snapshot.lines(place.path)[lines[0] - 1]):
        lines = _first_assignment(snapshot, place) or lines
    reading = passed_on(snapshot, place.file, region.name, lines, steps) if len(lines) <= HOLDER_LINES else None
    return reading.seed if reading else None


def _first_assignment(snapshot: Snapshot, field: Place) -> range | None:
    """A field that is declared without a value gets it in a constructor or a method."""
    name, text = field.region.name, snapshot.lines(field.path)
    for number, line in enumerate(text, 1):
        if name in line and line.partition("=")[0].strip().rpartition(".")[2] == name and "=" in line:
            return range(number, min(number + (1 if line.rstrip().endswith((";", ")")) else 2), len(text) + 1))
    return None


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
    tries, is_cut = most + _SPARE_TRIES, False
    for word in _candidates(snapshot, file, lines, own_name, follows_all):
        if len(found) >= most or not tries:
            is_cut = True
            break
        tries -= 1
        if reading := _reading(snapshot, file, word, lines, steps):
            found.setdefault(reading.key, reading)
    return list(found.values()), is_cut


def places_of(snapshot: Snapshot, reading: Reading) -> list[tuple[FileInfo, int]]:
    """The files and lines to show for it."""
    places = [(file, each.name_span.line) for each in reading.stated if (file := snapshot.file(each.path))]
    places += {
        (each.file.type, each.at.written == reading.name): (each.file, each.at.line)
        for each in reversed(reading.written)
    }.values()
    places += [(reading.mention.section.file, reading.mention.line)] if reading.mention else []
    return list(dict.fromkeys(places))


def _reading(snapshot: Snapshot, file: FileInfo, word: Word, lines: range, steps: int) -> Reading | None:
    line, place = word.span.line, None
    found = seed_at(snapshot, file.path, line, word.span.column)
    seed = found[1] if found else None
    if word.in_code and not seed:
        place = definition_used(snapshot, file, word)
        seed = seed_used(snapshot, file, word, place, steps)
    elif seed and word.qualifier and seed.claim.value is None and (defined := definition_used(snapshot, file, word)):
        seed = seed_held(snapshot, defined, steps) or seed  # `settings.LIMIT` has its default where it is defined.
    if seed and (reading := stated_reading(snapshot, file, word, lines, seed)):
        return reading
    if place and place.region.kind in VALUE_KINDS and place.region.name_line not in lines and not seed:
        own = range(place.region.name_line, place.region.end_line + 1)[:HOLDER_LINES]
        if held := passed_on(snapshot, place.file, place.region.name, own, steps):
            return held._replace(name=word.text, line=line)
    is_key = not word.in_code or (word.text.isupper() and not place) or is_read_from_settings(word)
    if not is_key or word.is_called or len(split_identifier(word.text)) < 2:
        return None
    # Any string may have the words of a key, so only one that is spelled as a key can be spelled otherwise there.
    is_spelled_as_key = word.in_code or word.text.isupper() or "." in word.text
    if not is_spelled_as_key and not _is_stated(snapshot, file, word.text):
        return None
    sought = sought_at(snapshot, file, word, Meant.KEY)._replace(is_one_of_many=True)
    written = tuple(
        each
        for each in written_places(snapshot, sought)
        if each.file.purpose not in (Purpose.HISTORY, Purpose.TOOLING, Purpose.TEST)
        and (each.stance is Stance.ENTRY or (each.stance is Stance.MARKED and is_spelled_as_key))
        and (is_spelled_as_key or each.at.written == word.text)
    )
    if not is_spelled_as_key:
        written = tuple(each for each in written if each.file.purpose != Purpose.EXAMPLE)
    seed = seed_written(snapshot, sought) if written else None
    if seed and (reading := stated_reading(snapshot, file, word, lines, seed)):
        is_respelled = all(each.name != word.text for each in reading.stated)
        return reading._replace(
            written=tuple(each for each in written if is_respelled and each.at.written == word.text)
        )
    mention = mention_of(snapshot, file, word.text) if is_spelled_as_key else None
    return Reading(word.text, line, word.text, None, (), written, mention) if written or mention else None


def _is_stated(snapshot: Snapshot, file: FileInfo, name: str) -> bool:
    """Whether a reader of config or docs knows it, letter for letter. That is far cheaper than searching their text."""
    if any(place.type == ContextType.CONFIG for place in namesakes(snapshot, name)):
        return True
    return any(each.claim.name == name for each in claims_named(snapshot, Shelf.STATED, setting_name(name).core, file))


def stated_reading(snapshot: Snapshot, file: FileInfo, word: Word, lines: range, seed: Assertion) -> Reading | None:
    setting = stated_entry(snapshot, seed)
    best: dict[str, Statement] = {}
    for each in setting.statements:
        is_own = each.path == file.path and each.name_span.line in lines
        # A sample's key that has no value, and is no variable, is the field of some schema.
        is_a_field = each.role is Role.EXAMPLE and not each.name.isupper()
        is_a_use = each.value is None and (each.type == ContextType.SOURCE_CODE or is_a_field)
        # `default` is no part of a name that has a value, but the heading `app.defaults` is not about `APP`.
        is_another = each.value is None and setting_name(each.name).says_default > seed.key.says_default
        if not (is_own or is_a_use or is_another) and each.role not in _BESIDE_THE_POINT:
            best.setdefault(each.type, each)
    is_configuration = seed.claim.form == Form.READ or seed.is_stated or is_config_module(seed.file.path)
    if not any(type != ContextType.SOURCE_CODE or is_configuration for type in best):
        return None
    keys = dict.fromkeys([setting.name, seed.key.written])
    mention = next(filter(None, (mention_of(snapshot, file, key, best.values()) for key in keys)), None)
    key = setting.name if word.in_code or setting.name.endswith(word.text) else word.text
    return Reading(word.text, word.span.line, key, seed, tuple(best.values()), (), mention)


def mention_of(snapshot: Snapshot, file: FileInfo, key: str, stated: Iterable[Statement] = ()) -> Mention | None:
    """The nearest line of a current doc that has the whole key in a code span."""
    qualifier, name = split_mention(key)
    shown = {(each.path, each.name_span.line) for each in stated}
    fitting = [
        each
        for each in (mentions_named(snapshot, [name]).get(name, ()) if len(split_identifier(key)) > 1 else ())
        if each.qualifier == qualifier
        and each.section.file.purpose == Purpose.MAIN
        and (each.section.path, each.line) not in shown
        and (qualifier or key.isupper() or file.path.startswith(home_of(snapshot, each.section.file)))
    ]
    fitting.sort(key=lambda each: -nearness(file, each.section.file))
    whole = (
        each for each in fitting[:_MENTIONS_READ] if f"`{key}`" in snapshot.lines(each.section.path)[each.line - 1]
    )
    return next(whole, None)


def _candidates(snapshot: Snapshot, file: FileInfo, lines: range, own_name: str, follows_all: bool) -> Iterator[Word]:
    """The names that may be settings, each once and the likeliest first."""
    text, claims, language = snapshot.lines(file.path), snapshot.claims(file.path), language_of(file)
    ranked: dict[str, tuple[int, int, int]] = {}
    for claim in claims:
        if claim.name_span.line in lines and (claim.form == Form.READ or claim.aliases):
            ranked.setdefault(claim.name, (0, *claim.name_span[:2]))
    read = {rank[1:] for rank in ranked.values()}
    claimed = {claim.name for claim in claims}
    body = _BLOCK_COMMENT.sub(
        lambda comment: re.sub(".", " ", comment[0]), "\n".join(text[lines.start - 1 : lines.stop - 1])
    )
    for number, line in enumerate(body.split("\n"), lines.start):
        for match in _CANDIDATE.finditer(line) if comment_text(line) is None else ():
            if key := match["key"]:
                rank, name, at = _rank_of_key(key), key, match.start("key")
            else:
                *owners, name = _STEPS.findall(match["chain"])
                rank, at = _rank_of_name(name, owners, claimed, follows_all), match.end() - len(name)
                rank *= name != own_name or bool(owners)
            if rank and (number, match.start() + 1) not in read:
                ranked.setdefault(name, (rank, number, at + 1))
    for name, (rank, number, column) in sorted(ranked.items(), key=lambda each: each[1]):
        word = word_at(text, number, column, language)
        # A word of a sentence in a string is no read, but `${KEY}` is.
        if word and (word.in_code or word.is_marked or not rank or f"{{{name}" in text[number - 1]):
            yield word


def _rank_of_key(key: str) -> int:
    """From 1, for the likeliest, to 4; 0 for what is not worth trying."""
    if len(split_identifier(key)) < 2:
        return 0
    return 1 if key.isupper() or key.count(".") > 1 else 2 if "." in key else 3


def _rank_of_name(name: str, owners: list[str], claimed: set[str], follows_all: bool) -> int:
    if name.startswith("CONFIG_") or any(_HOLDS_SETTINGS.fullmatch(owner) for owner in owners):
        return 1 if name.isupper() else 2 if is_telling(name) or len(owners) > 1 else 0
    if name.isupper() and (name in claimed or "_" in name):
        return 2 if name in claimed else 4
    is_own_field = name in claimed and ((is_telling(name) and not owners) or "".join(owners) in SELF)
    is_getter = bool(owners) and is_telling(accessed_field(name) or "") and not name.startswith("set")
    return 3 if is_own_field else 4 if is_getter or (follows_all and name != "return") else 0
