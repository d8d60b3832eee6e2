"""The places that take a key from config, and the lines that set it for them.

Unlike the matches of a hover, which weigh likeness, these ask for the very same key.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

from ctx_lsp.analysis.keys.chains import CHAIN_LANGUAGES, SIGNS_OF_CHAINS, chains_in
from ctx_lsp.analysis.keys.entries import (
    OPTION_PREFIX,
    VARIABLE_NAME,
    Entry,
    Family,
    config_files,
    entries_in,
    entries_named,
    steps_of,
    written_steps,
)
from ctx_lsp.analysis.keys.fields import SCHEMA_LANGUAGES, fields_in
from ctx_lsp.analysis.keys.options_classes import properties_bound_to
from ctx_lsp.analysis.platforms.charts import chart_of, reads_a_chart
from ctx_lsp.analysis.platforms.spring import fields_of_its_type, name_span
from ctx_lsp.analysis.settings.assertions import resolve, users
from ctx_lsp.analysis.settings.idioms import taught_files, taught_in
from ctx_lsp.extract.code.claims.vocabulary import QUANTITY
from ctx_lsp.model.facts import Claim, ContextType, Form, Span, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.key_names import (
    LIVE_PURPOSES,
    Parts,
    cores_read,
    kept_while_typing,
    keys_read,
    live_code_matching,
    options_declared,
    sections_read,
    unsaved_files,
)
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.framework_files import DOTNET_FILE
from ctx_lsp.text.setting_names import DISTINCTIVE, GENERIC_WORDS, setting_name

_BINDS_FIELDS = (
    'configparser OR "configuration properties" OR "base settings" OR "base model"'
    ' OR "z object" OR "joi object" OR "create env"'
    ' OR NEAR(deserialize struct, 12) OR "class environment" OR "class env" OR "class validator" OR "process env"'
    " OR NEAR(validate min, 2) OR NEAR(validate max, 2) OR NEAR(validate gte, 2) OR NEAR(validate gt, 2) OR oneof"
)
_SIGNS_OF_BINDING = {"go": 'validate:"', "python": "configparser"} | dict.fromkeys(
    ("java", "kotlin"), "@ConfigurationProperties"
)
_PLAIN_IF_TYPED = re.compile(r"(?i)-?\d+(?:\.\d+)?|true|false")
_PLAIN_AS_TEXT = re.compile(r"-?\d+|true")
_NUMBER_OR_SWITCH = re.compile(r"""(?i)["']?(?:[-+.]?\d|(?:true|false|yes|no|on|off)\b)""")
_COUNTS = re.compile(rf"{QUANTITY.pattern}|size|count|limit|max|min|num|workers|threads")
_NEXT_ARGUMENT = re.compile(r"""["'], ?["']([a-z][\w-]+)["']""")
_ON_THE_JVM = ("java", "kotlin", "scala")
BINDS_VARIABLES_TO_KEYS = (*_ON_THE_JVM, "csharp")


class Binding(Enum):
    LITERAL = auto()
    """The key is written out, or held by a constant."""
    FIELD = auto()
    """A field takes the key that is named like it."""
    MEMBER = auto()
    """A field of a type that a bound field has. Nothing in its own file says so."""
    CHAIN = auto()
    """Code takes the members of a config file's object, as in `config.mail.host`."""
    OPTION = auto()
    """Kconfig declares it."""


class Use(NamedTuple):
    file: FileInfo
    claim: Claim
    key: str
    binding: Binding = Binding.LITERAL

    @property
    def placed(self) -> PlacedClaim:
        return PlacedClaim(self.file, self.claim)

    @property
    def steps(self) -> tuple[str, ...]:
        return steps_of(self.key)

    @property
    def is_variable(self) -> bool:
        return bool(VARIABLE_NAME.fullmatch(self.key))

    @property
    def is_whole(self) -> bool:
        """Whether the key starts at the top of its file. Others may be read from a section that was picked before."""
        if self.binding is Binding.CHAIN:
            return True
        is_dotted = len(self.steps) > 1 and not self.claim.traits & Trait.PARTIAL
        return reads_a_chart(self.claim) or (is_dotted and self.file.format != "python") or self.is_variable


@remembered
def uses_in(snapshot: Snapshot, file: FileInfo) -> list[Use]:
    if file.purpose not in LIVE_PURPOSES or file.type == ContextType.DOCUMENTATION:
        return []
    taught = taught_in(snapshot, file).values() if snapshot.config.idioms else ()
    claims = dict.fromkeys((*snapshot.claims(file.path), *taught))
    uses = [use for claim in claims for use in _as_uses(snapshot, file, claim)]
    uses += [Use(file, claim, key, Binding.CHAIN) for claim, key in chains_in(snapshot, file)]
    return uses + [Use(file, each.claim, key, Binding.FIELD) for each in fields_in(snapshot, file) for key in each.keys]


def _as_uses(snapshot: Snapshot, file: FileInfo, claim: Claim) -> Iterator[Use]:
    if claim.traits & Trait.TEST or file.purpose not in LIVE_PURPOSES:
        return
    if claim.form == Form.DECLARED and file.format == "kconfig":
        yield Use(file, claim, OPTION_PREFIX + claim.name, Binding.OPTION)
    elif claim.form == Form.INITIAL and file.format in _ON_THE_JVM:
        yield from (Use(file, claim, alias, Binding.FIELD) for alias in claim.aliases if "." in alias)
    elif reads_a_chart(claim):
        yield Use(file, claim, claim.aliases[0])
    elif claim.form == Form.READ and (read := resolve(snapshot, PlacedClaim(file, claim))):
        if own := _key_after_its_section(snapshot, file, claim):
            yield Use(file, own, f"{claim.name}.{own.name}")
        span = claim.name_span
        is_field = span.end_column - span.column < len(claim.name) and file.format in _ON_THE_JVM
        yield Use(file, claim, read.key.written, Binding.FIELD if is_field else Binding.LITERAL)


def _key_after_its_section(snapshot: Snapshot, file: FileInfo, claim: Claim) -> Claim | None:
    """In `parser.get("rack", "turns")`, the index takes the section for the key."""
    if file.format != "python" or claim.name.isupper() or "configparser" not in snapshot.text(file.path):
        return None
    number, _, _, end = claim.name_span
    key = _NEXT_ARGUMENT.match(snapshot.lines(file.path)[number - 1], end - 1)
    return Claim(key[1], Form.READ, Span(number, key.start(1) + 1, number, key.end(1) + 1)) if key else None


@remembered
def bound_uses(snapshot: Snapshot) -> dict[str, list[Use]]:
    """Those that the index does not file as reads, or whose limits it does not tell. By the end of their key."""
    found: dict[str, list[Use]] = {}
    for use in _all_bound(snapshot):
        for end in {*use.steps[-1:], "".join(use.steps)}:
            found.setdefault(end, []).append(use)
    return found


def _all_bound(snapshot: Snapshot) -> list[Use]:
    def saved() -> list[Use]:
        files = live_code_matching(snapshot, _BINDS_FIELDS, (*_SIGNS_OF_BINDING, *SCHEMA_LANGUAGES))
        files += live_code_matching(snapshot, SIGNS_OF_CHAINS, CHAIN_LANGUAGES)
        return [use for file in dict.fromkeys(files) for use in _bound_in(snapshot, file)]

    unsaved = [use for file in unsaved_files(snapshot) for use in _bound_in(snapshot, file)]
    return sorted(kept_while_typing(snapshot, Binding.FIELD, saved) + unsaved, key=lambda use: use.file.path)


def _bound_in(snapshot: Snapshot, file: FileInfo) -> Iterator[Use]:
    is_bound = file.format in _SIGNS_OF_BINDING and snapshot.verdict(
        file.path, Binding.FIELD, partial(_is_bound, snapshot, file)
    )
    for use in uses_in(snapshot, file) if is_bound or fields_in(snapshot, file) or chains_in(snapshot, file) else ():
        is_literal = is_bound and file.format not in _ON_THE_JVM and not use.claim.traits & Trait.INDIRECT
        yield from [use] if use.binding in (Binding.FIELD, Binding.CHAIN) or is_literal else ()


def _is_bound(snapshot: Snapshot, file: FileInfo) -> bool:
    return _SIGNS_OF_BINDING[file.format] in snapshot.text(file.path)


@remembered
def all_keys_read(snapshot: Snapshot) -> Parts:
    taught = _taught_uses(snapshot).values() if snapshot.config.idioms else ()
    return [
        *keys_read(snapshot),
        frozenset(use.key for uses in (*bound_uses(snapshot).values(), *taught) for use in uses),
    ]


@remembered
def uses_named(snapshot: Snapshot, core: str, near: FileInfo | None) -> list[Use]:
    """Those that are filed under a `SettingName.core`, apart from `bound_uses`."""
    is_read = any(core[::-1] in part for part in cores_read(snapshot))
    found = list(claims_named(snapshot, Shelf.READ, core, near)) if is_read else []
    for holder in claims_named(snapshot, Shelf.KEY_HOLDER, core, near):
        if constant := resolve(snapshot, holder):
            found += [user.placed for user in users(snapshot, constant) if user.has(Trait.INDIRECT)]
    uses = [use for file, claim in dict.fromkeys(found) for use in _as_uses(snapshot, file, claim)]
    return uses + (_taught_uses(snapshot).get(core, []) if snapshot.config.idioms else [])


@remembered
def _taught_uses(snapshot: Snapshot) -> dict[str, list[Use]]:
    taught: dict[str, list[Use]] = {}
    for file in taught_files(snapshot):
        for use in (use for claim in taught_in(snapshot, file).values() for use in _as_uses(snapshot, file, claim)):
            taught.setdefault(setting_name(use.key).core, []).append(use)
    return taught


def uses_like(snapshot: Snapshot, key: str, near: FileInfo) -> list[Use]:
    """Those whose key has the words of this one, or of its last steps."""
    if key.startswith(OPTION_PREFIX):
        declared = claims_named(snapshot, Shelf.STATED, setting_name(key.removeprefix(OPTION_PREFIX)).core, near)
        options = [
            use for file, claim in declared if file.format == "kconfig" for use in _as_uses(snapshot, file, claim)
        ]
        if options:
            return options
    steps = written_steps(key)
    ends_of_it = (setting_name(".".join(steps[start:])) for start in range(1, len(steps)))
    cores = dict.fromkeys((setting_name(key).core, *(end.core for end in ends_of_it if end.weight >= DISTINCTIVE)))
    ends = dict.fromkeys((*steps_of(key)[-1:], "".join(steps_of(key))))
    found = [use for core in cores if core for use in uses_named(snapshot, core, near)]
    return list(dict.fromkeys(found + [use for end in ends for use in bound_uses(snapshot).get(end, ())]))


@remembered
def uses_of(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """Those that get the entry's value: of several, those that spell most of its key, in its own component."""
    alike = (*uses_like(snapshot, entry.key, entry.file), *members_beside(snapshot, entry))
    found = [use for use in alike if takes(snapshot, use, entry)]

    def closeness(use: Use) -> tuple[int, bool]:
        return len("".join(use.steps)), use.file.scope == entry.file.scope

    best = max(map(closeness, found), default=None)
    return sorted((use for use in found if closeness(use) == best), key=lambda use: (use.file, use.claim.name_span))


def members_beside(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """Where Spring or .NET binds the entry's table to a type in another file, the fields of that type."""
    if "__" in entry.key or re.fullmatch(DOTNET_FILE, entry.file.path.rpartition("/")[2]):
        properties = properties_bound_to(snapshot, entry.steps[:-1])
        return [Use(*placed, key, Binding.MEMBER) for placed, key in properties]
    is_for_spring = (
        entry.family is Family.NESTED and entry.file.format in ("yaml", "properties") and len(entry.steps) > 2
    )
    return _members(snapshot, entry.steps[:-1]) if is_for_spring and bound_uses(snapshot) else []


@remembered
def _members(snapshot: Snapshot, table: tuple[str, ...]) -> list[Use]:
    around = bound_uses(snapshot).get(table[-1], []) + (_members(snapshot, table[:-1]) if len(table) > 2 else [])
    owner = next((use for use in around if use.steps == table and use.file.format in _ON_THE_JVM), None)
    return [
        Use(file, Claim(field.name, Form.READ, name_span(field)), f"{owner.key}.{field.name}", Binding.MEMBER)
        for file, field in (fields_of_its_type(snapshot, owner.placed) if owner else ())
        if owner and (file != owner.file or owner.binding is Binding.MEMBER)
    ]


def sure_uses(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """Without those that spell only the end of the key, in a file that never names the section around it."""

    def is_sure(use: Use) -> bool:
        outside = entry.steps[: -len(use.steps)] if entry.family is Family.NESTED else ()
        return not outside or outside[-1] in re.sub(r"[_-]", "", snapshot.text(use.file.path).lower())

    return list(filter(is_sure, uses_of(snapshot, entry)))


def entries_of(snapshot: Snapshot, use: Use, counts: Callable[[Snapshot, Entry], bool] | None = None) -> list[Entry]:
    """The reverse of `uses_of`."""
    steps = written_steps(use.key)
    names = dict.fromkeys(".".join(steps[start:]) for start in range(len(steps)))
    found = dict.fromkeys(entry for name in names for entry in entries_named(snapshot, name, use.file))
    wanted = (entry for entry in found if counts is None or counts(snapshot, entry))
    return [entry for entry in wanted if takes(snapshot, use, entry) and use in uses_of(snapshot, entry)]


def entries_to_judge(
    snapshot: Snapshot, file: FileInfo | None, counts: Callable[[Snapshot, Use], object]
) -> list[Entry]:
    """Those of the file or of all whose value may be wrong; and those that the file's uses take, where they count."""
    own = [entry for each in ([file] if file else config_files(snapshot)) for entry in _worth_judging(snapshot, each)]
    uses = [use for use in uses_in(snapshot, file) if counts(snapshot, use)] if file else []
    taken = [entry for use in uses for entry in entries_of(snapshot, use, _is_worth_judging)]
    return list(dict.fromkeys(own + taken))


@remembered
def _worth_judging(snapshot: Snapshot, file: FileInfo) -> list[Entry]:
    return [entry for entry in entries_in(snapshot, file) if _is_worth_judging(snapshot, entry)]


def _is_worth_judging(snapshot: Snapshot, entry: Entry) -> bool:
    """Finding the uses is dear. A plain number or switch can only be wrong for a field that declares more of it."""
    value = entry.claim.value
    if not value or entry.family is Family.OPTION:
        return bool(value) and any(entry.key.removeprefix(OPTION_PREFIX) in part for part in options_declared(snapshot))
    if entry.family is Family.VARIABLE:
        return not entry.is_inherited and bool(is_perhaps_taken(snapshot, entry) or members_beside(snapshot, entry))
    if "".join(entry.steps[-1:]) in bound_uses(snapshot) or members_beside(snapshot, entry):
        return True
    is_typed = entry.file.format not in ("ini", "properties")
    if (_PLAIN_IF_TYPED if is_typed else _PLAIN_AS_TEXT).fullmatch(value):
        return "application" in entry.file.path and is_perhaps_taken(snapshot, entry)
    is_doubtful = _NUMBER_OR_SWITCH.match(value) or _COUNTS.search(entry.claim.name) or "application" in entry.file.path
    return bool(is_doubtful) and is_perhaps_taken(snapshot, entry)


def is_perhaps_taken(snapshot: Snapshot, entry: Entry) -> bool:
    """A test that needs no lookup."""
    steps = entry.steps
    last, whole = "".join(steps[-1:]), "".join(steps)
    for ends in map(keys_by_end, all_keys_read(snapshot)):
        alike = map(steps_of, ends.get(last, ()))
        if whole in ends or any(
            each == steps[-len(each) :] and (each[1:] or last not in GENERIC_WORDS) for each in alike
        ):
            return True
    in_its_section = "\t".join((*entry.claim.qualifiers[-1:], entry.claim.name))
    return any(in_its_section in part for part in sections_read(snapshot))


@lru_cache(maxsize=8)
def keys_by_end(keys: frozenset[str]) -> dict[str, list[str]]:
    """By the letters of their last step, and by all their letters."""
    found = defaultdict(list)
    for key in keys:
        steps = steps_of(key)
        for end in (steps[-1], "".join(steps)) if len(steps) > 1 else steps:
            found[end].append(key)
    return found


def takes(snapshot: Snapshot, use: Use, entry: Entry) -> bool:
    if not can_reach(snapshot, use, entry):
        return False
    if entry.family is Family.CHART or (use.is_variable and use.binding is not Binding.FIELD):
        return use.key == entry.key
    if entry.family is not Family.NESTED:
        is_relaxed = len(use.steps) > 1 and use.file.format in BINDS_VARIABLES_TO_KEYS
        is_alike = use.key == (entry.key.upper() if use.file.format == "python" else entry.key)
        return "".join(use.steps) == "".join(entry.steps) if is_relaxed else is_alike
    if use.binding is Binding.CHAIN:
        return use.key == entry.key
    is_any_style = use.binding is Binding.FIELD or use.file.format in _ON_THE_JVM or use.claim.traits & Trait.LOOSE
    if not is_any_style and written_steps(use.key)[-1].lower() != written_steps(entry.key)[-1].lower():
        return False
    if use.steps == entry.steps:
        return len(use.steps) > 1 or use.binding is Binding.FIELD or not setting_name(use.key).is_generic
    is_its_end = not use.is_whole and use.steps == entry.steps[-len(use.steps) :]
    is_rootless = use.binding is Binding.LITERAL or use.file.format == "rust"
    names_the_section = steps_of(".".join(use.claim.qualifiers[-1:])) == entry.steps[-2:-1]
    return is_its_end and is_rootless and (names_the_section or setting_name(use.key).weight >= DISTINCTIVE)


def can_reach(snapshot: Snapshot, use: Use, entry: Entry) -> bool:
    """Whether the entry would get to the use if it had its key."""
    if entry.family is Family.CHART or reads_a_chart(use.claim):
        is_both = entry.family is Family.CHART and reads_a_chart(use.claim)
        return is_both and chart_of(snapshot, use.file.path) == chart_of(snapshot, entry.file.path)
    if use.binding is Binding.OPTION:
        return entry.family is Family.OPTION
    if entry.family is Family.NESTED and use.is_variable:
        return False
    if use.file == entry.file and entry.family is Family.VARIABLE and entry.file.format == "yaml":
        return False  # Compose fills in `${NAME}` from the shell, and not from a service's variables.
    scopes = sorted((use.file.scope, entry.file.scope), key=len)
    return f"{scopes[1]}/".startswith(f"{scopes[0]}/".lstrip("/")) or setting_name(use.key).weight >= DISTINCTIVE
