"""The keys, or the values of a key, that may be typed at a cursor."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.keys.declared import Type
from ctx_lsp.analysis.keys.descriptions import Description, describe, glance
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.fields import fields_in
from ctx_lsp.analysis.keys.read_sites import read_site
from ctx_lsp.analysis.keys.slots import Slot, Wanted
from ctx_lsp.analysis.keys.spelling import in_the_style_of
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.key_lookup import KnownKey, keys_starting
from ctx_lsp.store.key_names import kept_while_typing
from ctx_lsp.store.key_terms import OTHER_KEYS, VARIABLES, Source, term_start
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import SEPARATOR, is_springs, is_variable, letters_of, path_of, split_key
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.words import split_identifier

MOST_TERMS, MOST_OFFERS = 60, 30
"""The editor asks again as the user types on."""
_READS_COMPARED = 6
_SIGNS_OF_A_SCHEMA = '"base settings" OR "base model" OR "z object" OR "joi object" OR "create env"'
_READ = (Source.DECLARED, Source.READ, Source.BOUND)
_TAKE_KEYS_AS_VARIABLES = ("java", "kotlin", "csharp")


class Sort(Enum):
    KEY = auto()
    SECTION = auto()
    VALUE = auto()


class Offer(NamedTuple):
    label: str
    sort: Sort
    key: str = ""
    """The whole key."""
    description: Description = Description()
    is_default: bool = False


def offers_at(snapshot: Snapshot, file: FileInfo, line: int, slot: Slot) -> tuple[list[Offer], bool]:
    """Best first, and whether there are more."""
    if slot.value_of:
        return _values(snapshot, file, slot), False
    own = (
        (PlacedClaim(file, claim) for claim in snapshot.claims(file.path) if claim.form == Form.READ)
        if slot.reader
        else ()
    )
    is_a_read = not slot.reader or _is_read_with(
        snapshot, (each for each in own if each.claim.name_span.line != line), slot.reader
    )
    known, is_cut = _known(snapshot, file, slot) if is_a_read or len(slot.typed) > 1 else ([], False)
    known = [key for key in known if key.placed.claim.name_span.line != line or key.placed.file.path != file.path]
    if not (
        is_a_read or _is_read_with(snapshot, (key.placed for key in known if key.source is Source.READ), slot.reader)
    ):
        return [], False
    distances = {path: -shared_folders(path, file.path) for path in {key.placed.file.path for key in known}}
    known.sort(key=lambda key: (key.source, distances[key.placed.file.path], key.placed.file.path, key.written))
    alike: dict[str, list[tuple[str, bool, KnownKey]]] = defaultdict(list)
    for key in known:
        if labelled := _label(key, file, slot):
            alike[term_start(labelled[0])].append((*labelled, key))
    taken = set(map(term_start, _already_set(snapshot, file, line, slot))) if alike else set()

    def rank(name: str) -> tuple[bool, int, str]:
        is_unread = slot.is_entry and alike[name][0][2].source not in _READ
        return is_unread, min(distances[key.placed.file.path] for *_, key in alike[name]), name

    names = sorted(alike.keys() - taken, key=rank)
    return [_offer(file, alike[name]) for name in names[:MOST_OFFERS]], is_cut or len(names) > MOST_OFFERS


def _offer(file: FileInfo, found: list[tuple[str, bool, KnownKey]]) -> Offer:
    label = next((label for label, _, key in found if key.placed.file.format == file.format), found[0][0])
    if any(is_section for _, is_section, _ in found):
        return Offer(label, Sort.SECTION)
    return Offer(label, Sort.KEY, found[0][2].written, glance([key for *_, key in found]))


def _is_read_with(snapshot: Snapshot, reads: Iterable[PlacedClaim], reader: str) -> bool:
    """Whether one of the first few takes its key with the same function, or from the same table."""
    for file, claim in islice(reads, _READS_COMPARED):
        line, column, *_ = claim.name_span
        site = read_site(snapshot.lines(file.path)[line - 1][: max(column - 2, 0)], ())
        if site and site.reader == reader:
            return True
    return False


def _known(snapshot: Snapshot, file: FileInfo, slot: Slot) -> tuple[list[KnownKey], bool]:
    typed = letters_of(slot.typed)
    whole = letters_of("".join(slot.sections)) + typed
    prefix = letters_of(OPTION_PREFIX)
    starts = {
        Wanted.VARIABLE: [VARIABLES + typed, *([OTHER_KEYS + typed] if slot.is_entry and typed else [])],
        Wanted.BUILD_OPTION: [VARIABLES + (typed if len(typed) > len(prefix) else prefix)],
        Wanted.KCONFIG_SYMBOL: [VARIABLES + prefix + typed],
        Wanted.CHART_VALUE: [OTHER_KEYS + whole],
        # Code that is handed one section reads its keys by their last steps.
        Wanted.KEY: [OTHER_KEYS + whole, *([OTHER_KEYS + typed] if slot.is_entry and slot.sections and typed else [])],
        Wanted.ANY: [OTHER_KEYS + typed, VARIABLES + typed],
    }[slot.wanted]
    if slot.wanted is Wanted.KEY and slot.is_entry and slot.typed[:1].isupper():
        starts.append(VARIABLES + typed)
    found = [keys_starting(snapshot, start, file, MOST_TERMS // len(starts)) for start in starts]
    wanted = tuple(starts)
    fields = [key for term, key in _keys_of_fields(snapshot) if term.startswith(wanted)]
    known = [key for keys, _ in found for key in keys] + fields[:MOST_TERMS]
    return known, len(fields) > MOST_TERMS or any(is_cut for _, is_cut in found)


def _keys_of_fields(snapshot: Snapshot) -> list[tuple[str, KnownKey]]:
    """Those of pydantic, zod and their like, which the index does not have. Each after the start of its term."""

    def keys_in(path: str) -> list[tuple[str, KnownKey]]:
        file = snapshot.file(path)
        return [
            (term_start(key), KnownKey(key, Source.BOUND, PlacedClaim(file, each.claim)))
            for each in (fields_in(snapshot, file) if file else ())
            for key in each.keys
            if file
        ]

    def find() -> list[str]:
        return [
            path for path in files_matching(snapshot, _SIGNS_OF_A_SCHEMA) if path in snapshot.buffers or keys_in(path)
        ]

    def saved() -> list[tuple[str, KnownKey]]:
        paths = sorted(set(snapshot.until_saved(_keys_of_fields, find)) - snapshot.buffers.keys())
        return [each for path in paths for each in snapshot.derived(path, _keys_of_fields, partial(keys_in, path))]

    return kept_while_typing(snapshot, _keys_of_fields, saved) + [
        each for path in sorted(snapshot.buffers) for each in keys_in(path)
    ]


def _label(key: KnownKey, file: FileInfo, slot: Slot) -> tuple[str, bool] | None:
    """What is to be typed for the key here, and whether that is only a section of it."""
    written, source = key.written, key.placed.file
    is_an_option = written.startswith(OPTION_PREFIX) and source.format not in ("dotenv", "dockerfile", "python", "go")
    if slot.wanted in (Wanted.BUILD_OPTION, Wanted.KCONFIG_SYMBOL):
        bare = written.removeprefix(OPTION_PREFIX)
        return (bare if slot.wanted is Wanted.KCONFIG_SYMBOL else written, False) if bare and bare != written else None
    is_of_a_chart = key.source is Source.CHART or (source.purpose == Purpose.DEPLOYMENT and "values" in source.path)
    if is_an_option or (not is_variable(written) and is_of_a_chart != (slot.wanted is Wanted.CHART_VALUE)):
        return None
    if is_variable(written):
        return written, False
    steps = split_key(written)
    if slot.wanted is Wanted.VARIABLE:
        if len(steps) < 2 or key.source not in _READ or source.format not in _TAKE_KEYS_AS_VARIABLES:
            return (written, False) if key.source is Source.SET and source.format == "dotenv" else None
        return "__".join(steps) if source.format == "csharp" else "_".join(split_identifier(written)).upper(), False
    depth = len(slot.sections)
    if len(steps) <= depth or (depth and path_of(steps[:depth]) != path_of(slot.sections)):
        is_last_step = slot.is_entry and len(steps) == 1 and key.source in _READ and slot.typed
        return (written, False) if is_last_step and letters_of(written).startswith(letters_of(slot.typed)) else None
    if slot.is_entry and key.source is Source.SET and not _is_akin(source, file):
        return None
    if key.source is Source.BOUND and source.format in ("java", "kotlin") and is_springs(file.path):
        steps = tuple(in_the_style_of("a-b", step, "-") for step in steps)
    is_flat = not depth and source.format == "xml" and key.placed.claim.name == written
    shown = depth + len(SEPARATOR.findall(slot.typed)) + 1 if slot.by_step and not is_flat else len(steps)
    return (":" if file.format == "csharp" else ".").join(steps[depth:shown]), shown < len(steps)


def _is_akin(source: FileInfo, file: FileInfo) -> bool:
    """Whether one config file may have the keys of another, as a profile has those of its base."""
    (folder, _, name), (other_folder, _, other) = source.path.rpartition("/"), file.path.rpartition("/")
    is_beside = folder == other_folder != "" and source.format == file.format
    is_alike = split_identifier(name)[:1] == split_identifier(other)[:1]
    return source.path != file.path and (is_beside or is_alike or source.purpose in (Purpose.DEFAULTS, Purpose.EXAMPLE))


def _already_set(snapshot: Snapshot, file: FileInfo, line: int, slot: Slot) -> set[str]:
    """Where the file has one place for each key. A list of services, of stages or of tables has several."""
    if not slot.is_entry or (slot.wanted is Wanted.VARIABLE and file.format != "dotenv"):
        return set()
    text, root = snapshot.text(file.path), int(file.format == "xml")
    claims = () if "\n---" in text or "\n[[" in text else snapshot.claims(file.path)
    entries = (claim for claim in claims if claim.qualifiers[root:] == slot.sections and claim.form == Form.ENTRY)
    return {claim.name for claim in entries if claim.name_span.line != line}


def _values(snapshot: Snapshot, file: FileInfo, slot: Slot) -> list[Offer]:
    description, declaration = describe(snapshot, file, ".".join((*slot.sections, slot.value_of)))
    is_a_switch = description.type == Type.BOOLEAN and slot.wanted is not Wanted.BUILD_OPTION
    choices = (declaration and declaration.choices) or (("true", "false") if is_a_switch else ())
    default = letters_of(description.default.rpartition(".")[2])
    return [Offer(each, Sort.VALUE, is_default=letters_of(each) == default) for each in choices]
