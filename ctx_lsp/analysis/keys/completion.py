"""The keys, or the values of a key, that may be typed at a cursor."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ctx_lsp.analysis.keys.declared import Declaration, Type, declaration_named
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.fields import fields_by_last_step
from ctx_lsp.analysis.keys.slots import Slot, Wanted
from ctx_lsp.analysis.keys.spelling import in_the_style_of
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.key_lookup import KnownKey, keys_starting
from ctx_lsp.store.key_terms import OTHER_KEYS, VARIABLES, Source
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import SEPARATOR, is_variable, letters_of, own_sections, split_key
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.values.display import show, show_amount
from ctx_lsp.text.values.kinds import Flag, Items, Number, Text
from ctx_lsp.text.words import split_identifier

MOST_TERMS = 60
"""Of each kind. The editor asks again as the user types on."""
_READ = (Source.DECLARED, Source.READ, Source.BOUND)
_TAKE_KEYS_AS_VARIABLES = ("java", "kotlin", "csharp")
_SPRINGS_FILE = re.compile(r"(?:^|/)(?:application|bootstrap)[^/]*$")
_TYPES = {Flag: Type.BOOLEAN, Text: Type.TEXT, Items: "list"}


class Sort(Enum):
    KEY = auto()
    SECTION = auto()
    VALUE = auto()


class Offer(NamedTuple):
    label: str
    sort: Sort
    key: str = ""
    """The whole key."""
    type: str = ""
    default: str = ""
    note: str = ""
    place: str = ""
    """The path and line of what says most about it."""


def offers_at(
    snapshot: Snapshot, file: FileInfo, lines: Sequence[str], line: int, slot: Slot
) -> tuple[list[Offer], bool]:
    """Best first, and whether there are more."""
    if slot.value_of:
        return _values(snapshot, file, slot), False
    if slot.reader and not _reads_settings(snapshot, file, lines, line, slot.reader):
        return [], False
    known, is_cut = _known(snapshot, file, slot)
    by_label: dict[tuple[str, bool], list[tuple[str, KnownKey]]] = defaultdict(list)
    for key in known:
        is_being_typed = key.placed.file.path == file.path and key.placed.claim.name_span.line == line
        if not is_being_typed and (labelled := _label(key, file, slot)):
            label, is_section = labelled
            by_label[label if is_variable(label) else letters_of(label), is_section].append((label, key))
    taken = _already_set(snapshot, file, line, slot)
    ranked = []
    for (name, is_section), found in by_label.items():
        found.sort(
            key=lambda each: (each[1].source, -shared_folders(each[1].placed.file.path, file.path), each[1].placed)
        )
        label = next((label for label, key in found if key.placed.file.format == file.format), found[0][0])
        keys = [key for _, key in found]
        if is_section or (letters_of(label) not in taken and (name, True) not in by_label):
            offer = Offer(label, Sort.SECTION) if is_section else _described(snapshot, label, keys)
            nearness = max(shared_folders(key.placed.file.path, file.path) for key in keys)
            ranked.append(((slot.is_entry and keys[0].source not in _READ, -nearness, label), offer))
    return [offer for _, offer in sorted(ranked, key=lambda each: each[0])], is_cut


def _reads_settings(snapshot: Snapshot, file: FileInfo, lines: Sequence[str], line: int, reader: str) -> bool:
    """Whether the file has a read of the same kind on another line."""
    reads = {claim.name_span.line for claim in snapshot.claims(file.path) if claim.form == Form.READ} - {line}
    return any(reader in text for number in reads for text in lines[number - 1 : number])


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
    folder = f"{file.scope}/" if file.path.startswith(f"{file.scope}/") else file.path[: file.path.find("/") + 1]
    found = [keys_starting(snapshot, start, file.path, folder, MOST_TERMS) for start in starts]
    known = [key for keys, _ in found for key in keys]
    for placed, key in (each for fields in fields_by_last_step(snapshot).values() for each in fields):
        if ((VARIABLES if is_variable(key) else OTHER_KEYS) + letters_of(key)).startswith(tuple(starts)):
            known.append(KnownKey(key, Source.BOUND, placed))
    return known, any(is_cut for _, is_cut in found)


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
    if list(map(letters_of, steps[:depth])) != list(map(letters_of, slot.sections)) or len(steps) == depth:
        is_last_step = slot.is_entry and len(steps) == 1 and key.source in _READ and slot.typed
        return (written, False) if is_last_step and letters_of(written).startswith(letters_of(slot.typed)) else None
    if slot.is_entry and key.source is Source.SET and not _is_akin(source, file):
        return None
    if key.source is Source.BOUND and source.format in ("java", "kotlin") and _SPRINGS_FILE.search(file.path):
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
    """Where the file has one place for each key. A list of services or of stages has several."""
    if (
        not slot.is_entry
        or (slot.wanted is Wanted.VARIABLE and file.format != "dotenv")
        or _repeats_sections(snapshot, file)
    ):
        return set()
    return {
        letters_of(claim.name)
        for claim in snapshot.claims(file.path)
        if claim.form == Form.ENTRY
        and claim.name_span.line != line
        and slot.sections
        in (
            claim.qualifiers,
            own_sections(claim.qualifiers[:1], claim.name, file.format) + claim.qualifiers[1:]
            if file.format == "xml"
            else None,
        )
    }


def _repeats_sections(snapshot: Snapshot, file: FileInfo) -> bool:
    text = snapshot.text(file.path)
    return "\n---" in text or "\n[[" in text


def _described(snapshot: Snapshot, label: str, keys: list[KnownKey]) -> Offer:
    """From the places that are at hand. `declared_type` knows more, and takes longer."""
    defaults = [
        key
        for key in keys
        if key.placed.claim.value and key.placed.claim.form != Form.CONSTANT and _gives_the_default(key)
    ]
    valued = defaults or [key for key in keys if key.placed.claim.value and key.source is Source.SET]
    written = valued[0].placed.claim.value or "" if valued else ""
    value = evaluate(snapshot, valued[0].placed, written) if valued and MASK not in written else None
    type = _TYPES.get(value.__class__, "")
    if isinstance(value, Number):
        type = Type.INTEGER if value.amount == int(value.amount) and not value.unit else Type.NUMBER
    default = (show(value) if value else written) if defaults else ""
    documented = [key for key in keys if key.source is Source.DOCUMENTED]
    note = next(filter(None, (key.placed.claim.note for key in (*documented, *keys))), "")
    file, claim = keys[0].placed
    return Offer(label, Sort.KEY, keys[0].written, type, default, note, f"{file.path}:{claim.name_span.line}")


def _gives_the_default(key: KnownKey) -> bool:
    file = key.placed.file
    return key.source is not Source.SET or file.purpose == Purpose.DEFAULTS or file.path.endswith("values.yaml")


def declared_type(snapshot: Snapshot, file: FileInfo, key: str) -> str:
    """As in "integer, at least 1" or "one of fast, safe". Empty where the project declares none."""
    declaration = declaration_named(snapshot, key, file)
    return ", ".join(_worded(declaration)) if declaration else ""


def _worded(declaration: Declaration) -> Iterator[str]:
    if declaration.type:
        yield declaration.type
    if least := declaration.least:
        yield f"{'at least' if least.is_included else 'above'} {show_amount(least.amount)}"
    if most := declaration.most:
        yield f"{'at most' if most.is_included else 'below'} {show_amount(most.amount)}"
    if declaration.choices:
        yield f"one of {', '.join(declaration.choices)}"


def _values(snapshot: Snapshot, file: FileInfo, slot: Slot) -> list[Offer]:
    key = ".".join((*slot.sections, slot.value_of))
    declaration = declaration_named(snapshot, key, file) or Declaration()
    start = (VARIABLES if is_variable(key) else OTHER_KEYS) + letters_of(key) + " "
    known = sorted(keys_starting(snapshot, start, file.path, "", MOST_TERMS)[0], key=lambda each: each.source)
    known = [each for each in known if each.source is not Source.SET or _gives_the_default(each)]
    described = _described(snapshot, key, known) if known else Offer(key, Sort.KEY)
    is_a_switch = (declaration.type or described.type) == Type.BOOLEAN and slot.wanted is not Wanted.BUILD_OPTION
    choices = declaration.choices or (("true", "false") if is_a_switch else ())
    default = letters_of(described.default.rpartition(".")[2])
    return [Offer(each, Sort.VALUE, default=each if letters_of(each) == default else "") for each in choices]
