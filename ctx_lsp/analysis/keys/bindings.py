"""The identifiers that get a key's value because of what they are called, which a rename would cut off."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.chains import CHAIN_LANGUAGES
from ctx_lsp.analysis.keys.fields import fields_in
from ctx_lsp.analysis.keys.nesting import sections_at
from ctx_lsp.analysis.keys.occurrences import IDENTIFIERS, Occurrence, Usage
from ctx_lsp.analysis.keys.places import WITH_FIXED_TYPES, Survey
from ctx_lsp.analysis.keys.read_sites import SPEAKS_OF_SETTINGS, SPEAKS_OF_VARIABLES
from ctx_lsp.analysis.platforms.spring import fields_bound_to
from ctx_lsp.model.facts import Form, Kind, Region
from ctx_lsp.model.files import PlacedClaim, Purpose
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import is_variable, letters_of, path_of, split_key
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.words import split_identifier

_BINDS_ITS_FIELDS = re.compile(r"BaseSettings|ConfigurationProperties|ConfigMapping")
_HOLDS_SETTINGS = re.compile(rf"{SPEAKS_OF_SETTINGS.pattern}|option|env(?!elope)")
_LABELS_A_VALUE = re.compile(r"\??:(?!:)|=(?!=)")
_NAME_OF = re.compile(r"(?i:\bnameof|\bstringify!?)\(\s*+[\w.]*+$")
_ITS_NAME = re.compile(r"\.(?:name\b|[tT]oString\(|to_s)")
_IN_A_PATTERN = re.compile(r"\s*+(?=[,:=}])[^{};]*+\}[\s}]*+((?:=(?!=)|:|[\w\s,]*+\)\s*+(?:=>|\{)).*)")
_CALLED = re.compile(r"""(?<![\w.])([\w.]++)\s*+[(\[]\s*+["'`]$""")


def bound_names(snapshot: Snapshot, survey: Survey) -> Iterator[Occurrence]:
    """The surest first. One that a read gives its value in the same statement is free to keep its name."""
    reads, names = survey.reads, _names_like(survey)
    fed = {each.spelling for each in names if survey.shares_a_statement_with_a_read(each)}
    fed |= {each.spelling for each in reads if each.is_shorthand}
    reading_files = {each.file for each in reads}
    unfed = [each for each in names if not survey.shares_a_statement_with_a_read(each)]
    yield from (each for each in schema_fields(snapshot, survey) if not survey.shares_a_statement_with_a_read(each))
    yield from _springs_fields(snapshot, survey, unfed)
    yield from (each for each in names if _is_made_a_string(survey, each))
    yield from (each for each in unfed if _is_bound(survey, each, each.spelling in fed, each.file in reading_files))
    yield from (each for each in unfed if _takes_it_from_any_object(survey, each))
    if not any(each.usage is not Usage.STRING and each.file.purpose != Purpose.TEST for each in reads):
        own = (each for each in unfed if each.spelling not in fed and each.file.purpose != Purpose.TEST)
        yield from (each for each in own if _type_around(each) or (each.usage is Usage.NAME and not each.is_one_word))


def schema_fields(snapshot: Snapshot, survey: Survey) -> Iterator[Occurrence]:
    """Those of pydantic, zod and their like that take the key."""
    letters = {survey.letters, *(letters_of(each) for each in survey.spellings if is_variable(each))}
    names = {(each.file, each.span): each for each in survey.occurrences if each.usage is Usage.NAME}
    for file in dict.fromkeys(file for file, _ in names):
        for field in fields_in(snapshot, file):
            name = names.get((file, field.claim.name_span))
            if name and not letters.isdisjoint(map(letters_of, field.keys)):
                yield name


def _is_made_a_string(survey: Survey, name: Occurrence) -> bool:
    """`nameof(Wait)` and `Key.WAIT.name` write the key as an identifier."""
    is_spelled_so = name.spelling.lower() in map(str.lower, survey.last_steps) or not name.is_one_word
    is_an_enums = name.spelling.isupper() and _ITS_NAME.match(name.after)
    return is_spelled_so and bool(is_an_enums or _NAME_OF.search(name.before))


def _takes_it_from_any_object(survey: Survey, name: Occurrence) -> bool:
    """`options.retryLimit` or `const { retryLimit } = mail`, where that object may be a section of the config."""
    if name.spelling not in survey.last_steps or is_variable(name.spelling) or name.file.format in WITH_FIXED_TYPES:
        return False
    is_script = name.file.format in CHAIN_LANGUAGES
    if name.usage is Usage.MEMBER:
        is_own = name.sections in (("this",), ("self",)) or (not is_script and name.spelling in survey.anchors.declared)
        is_taken, owner = not is_own and not name.after.startswith("("), ".".join(name.sections)
    else:
        pattern = _IN_A_PATTERN.match(name.text.content, name.text.index.offset(*name.span[2:])) if is_script else None
        is_taken, owner = bool(pattern) and name.before.rstrip()[-1:] in ("", "{", ","), pattern[1] if pattern else ""
    is_likely = not name.is_one_word or SPEAKS_OF_SETTINGS.search(owner) or survey.keys.has_section_nearby(name)
    return is_taken and bool(is_likely or any(each.usage is Usage.MEMBER for each in survey.places))


def _springs_fields(snapshot: Snapshot, survey: Survey, names: list[Occurrence]) -> list[Occurrence]:
    """Their type may stand in another file than the class that has the prefix."""
    entries = (PlacedClaim(each.file, each.claim) for each in survey.places if each.claim and each.usage is Usage.ENTRY)
    fields = {(file, claim.name_span) for entry in entries for file, claim in fields_bound_to(snapshot, entry)}
    return [each for each in names if (each.file, each.span) in fields]


def _names_like(survey: Survey) -> list[Occurrence]:
    """Those that are called as the key or its last step is, or as a variable is after a prefix that their file has."""
    words = split_identifier(survey.origin.spelling) if is_variable(survey.origin.spelling) else ()
    heads = {"".join(words[count:]): "_".join(words[:count]) for count in range(1, len(words))}

    def is_like(name: Occurrence) -> bool:
        if (letters := letters_of(name.spelling)) in (survey.letters, letters_of(survey.steps[-1])):
            return True
        return letters in heads and bool(re.search(rf"""(?i)prefix\W+{heads[letters]}_*["']""", name.text.content))

    places = set(survey.places)
    names = (each for each in survey.occurrences if each.usage in IDENTIFIERS and each not in places)
    return [each for each in names if not each.is_foreign and is_like(each)]


def _type_around(name: Occurrence) -> Region | None:
    """The type of which it declares a member."""
    around = [each for each in name.regions if each.kind != Kind.FIELD and each.name != name.spelling]
    return around[0] if name.usage is Usage.NAME and around and around[0].kind == Kind.TYPE else None


def _is_bound(survey: Survey, name: Occurrence, is_fed: bool, is_beside_a_read: bool) -> bool:
    if given := _keys_given_to(name):
        return not given.isdisjoint({survey.letters, *map(letters_of, survey.spellings)})
    is_free = is_fed or is_beside_a_read
    if type := _type_around(name):
        header = "\n".join(name.text.lines[type.line - 1 : type.name_line + 1])
        is_in_its_section = len(survey.steps) == 1 or survey.keys.has_section_nearby(name) or not name.is_one_word
        is_a_setting = _HOLDS_SETTINGS.search(type.name) and not is_free
        if is_in_its_section and (is_a_setting or _BINDS_ITS_FIELDS.search(header)):
            return True
    is_a_label = name.usage is Usage.NAME and bool(_LABELS_A_VALUE.match(name.after))
    if is_variable(name.spelling) and name.spelling in survey.spellings:
        return not is_fed or (is_a_label and _is_among_variables(name))
    is_a_row = is_a_label and not name.before.strip() and letters_of(name.spelling) == survey.letters
    if is_a_row and not is_free and not name.is_one_word and is_config_module(name.file.path):
        return True  # As in the table from which a macro makes the settings.
    if any(each.is_flag for each in survey.reads):
        return not is_fed
    if name.usage is Usage.MEMBER:
        is_of_settings = any(map(_HOLDS_SETTINGS.search, name.sections)) and not name.after.startswith("(")
        is_whole = path_of(survey.keys.steps_at(name)) == path_of(survey.steps) or not name.is_one_word
        return is_of_settings and is_whole and not is_free and not all(map(is_variable, survey.spellings))
    is_in_a_table = is_a_label and len(survey.steps) > 1 and name.spelling in survey.last_steps
    return is_in_a_table and path_of(_labels_around(name)[-1:]) == path_of(survey.steps[-2:-1])


def _keys_given_to(name: Occurrence) -> set[str]:
    """Where the reader of its file has seen that a framework binds it."""
    claim = name.claim
    keys = [claim.name, *claim.aliases] if claim and claim.form in (Form.READ, Form.INITIAL) else []
    return {letters_of(key) for key in keys if key != name.spelling and (len(split_key(key)) > 1 or is_variable(key))}


def _labels_around(label: Occurrence) -> tuple[str, ...]:
    return sections_at(label.text.lines, label.span.line, label.span.column, has_headers=False)


def _is_among_variables(label: Occurrence) -> bool:
    """`spawn(command, { env: { SHOP_PORT: "80" } })`, or `patch.dict(os.environ, SHOP_PORT="80")`."""
    return bool(SPEAKS_OF_VARIABLES.search(" ".join((*_labels_around(label)[-1:], label.before))))


def strings_that_name_code(survey: Survey) -> Iterator[tuple[Occurrence, Occurrence]]:
    """After `LIMIT = getenv("LIMIT")`, `config["LIMIT"]` and `getattr(settings, "LIMIT")` mean the identifier.

    Each such string, with the read that gives the identifier its value.
    """
    names = [each for each in survey.occurrences if each.usage is Usage.NAME and each.spelling in survey.spellings]
    named = {(each.file, each.span.line) for each in names}
    reads = [each for each in survey.reads if each.text.language and is_variable(each.spelling)]
    strings = [each for each in reads if each.before.endswith(('"', "'", "`"))]
    feeding = [each for each in reads if any((each.file, line) in named for line in each.statement)]
    readers = {_reader_of(each) for each in set(feeding).intersection(strings)}
    if feeding and "" not in readers:  # Else the identifier holds the key, and not its value.
        for each in strings:
            is_of_variables = SPEAKS_OF_VARIABLES.search(f"{_reader_of(each)} {each.before}")
            if _reader_of(each) not in readers and not is_of_variables and each.file.format == feeding[0].file.format:
                yield each, feeding[0]


def _reader_of(string: Occurrence) -> str:
    start = string.text.index.offset(*string.span[:2])
    called = _CALLED.search(string.text.content[max(start - 80, 0) : start])
    return called[1] if called else ""
