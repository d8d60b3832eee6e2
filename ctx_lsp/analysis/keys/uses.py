"""The places that take a key from config, and the lines that set it for them.

Unlike the matches of a hover, which weigh likeness, these ask for the very same key.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ctx_lsp.analysis.keys.entries import (
    LIVE_PURPOSES,
    OPTION_PREFIX,
    VARIABLE_NAME,
    Entry,
    Family,
    entries_named,
    steps_of,
    written_steps,
)
from ctx_lsp.analysis.keys.fields import fields_by_last_step, fields_in
from ctx_lsp.analysis.platforms.charts import chart_of, reads_a_chart
from ctx_lsp.analysis.settings.assertions import resolve, users
from ctx_lsp.analysis.settings.idioms import taught_files, taught_in
from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, setting_name

_ON_THE_JVM = ("java", "kotlin", "scala")
_BINDS_VARIABLES_TO_KEYS = (*_ON_THE_JVM, "csharp")


class Binding(Enum):
    LITERAL = auto()
    """The key is written out, or held by a constant."""
    FIELD = auto()
    """A field takes the key that is named like it."""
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
        is_dotted = len(self.steps) > 1 and not self.claim.traits & Trait.PARTIAL
        return reads_a_chart(self.claim) or (is_dotted and self.file.format != "python") or self.is_variable


@remembered
def uses_in(snapshot: Snapshot, file: FileInfo) -> list[Use]:
    if file.purpose not in LIVE_PURPOSES or file.type == ContextType.DOCUMENTATION:
        return []
    taught = taught_in(snapshot, file).values() if snapshot.config.idioms else ()
    claims = dict.fromkeys((*snapshot.claims(file.path), *taught))
    uses = [use for claim in claims for use in _as_uses(snapshot, file, claim)]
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
        span = claim.name_span
        is_field = span.end_column - span.column < len(claim.name) and file.format in _ON_THE_JVM
        yield Use(file, claim, read.key.written, Binding.FIELD if is_field else Binding.LITERAL)


@remembered
def read_terms(snapshot: Snapshot) -> list[str]:
    """The terms of reads and of the constants that hold keys, one a line, in a part for saved and one for unsaved."""
    query = "SELECT group_concat(term, char(10)) FROM claim_terms WHERE term > ?1 AND term < ?1 || x'F4' AND shown(id)"
    return [terms for shelf in (Shelf.READ, Shelf.KEY_HOLDER) for (terms,) in snapshot.select(query, shelf) if terms]


@remembered
def uses_named(snapshot: Snapshot, core: str, near: FileInfo) -> list[Use]:
    """Those that are filed under a `SettingName.core`, apart from the fields of schemas."""
    found = [each for shelf in (Shelf.READ, Shelf.CODE) for each in claims_named(snapshot, shelf, core, near)]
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
    cores = dict.fromkeys(setting_name(".".join(steps[start:])).core for start in range(len(steps)))
    fields = fields_by_last_step(snapshot).get("".join(steps_of(key)[-1:]), ())
    found = [use for core in cores if core for use in uses_named(snapshot, core, near)]
    return list(dict.fromkeys(found + [Use(*placed, key, Binding.FIELD) for placed, key in fields]))


@remembered
def uses_of(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """Those that get the entry's value: of several, those that spell most of its key, in its own component."""
    found = [use for use in uses_like(snapshot, entry.key, entry.file) if takes(snapshot, use, entry)]

    def closeness(use: Use) -> tuple[int, bool]:
        return len("".join(use.steps)), use.file.scope == entry.file.scope

    best = max(map(closeness, found), default=None)
    return sorted((use for use in found if closeness(use) == best), key=lambda use: (use.file, use.claim.name_span))


def entries_of(snapshot: Snapshot, use: Use) -> list[Entry]:
    """The reverse of `uses_of`."""
    steps = written_steps(use.key)
    names = dict.fromkeys(".".join(steps[start:]) for start in range(len(steps)))
    found = dict.fromkeys(entry for name in names for entry in entries_named(snapshot, name, use.file))
    return [entry for entry in found if takes(snapshot, use, entry) and use in uses_of(snapshot, entry)]


def takes(snapshot: Snapshot, use: Use, entry: Entry) -> bool:
    if not can_reach(snapshot, use, entry):
        return False
    if entry.family is Family.CHART or (use.is_variable and use.binding is not Binding.FIELD):
        return use.key == entry.key
    if entry.family is not Family.NESTED:
        is_relaxed = len(use.steps) > 1 and use.file.format in _BINDS_VARIABLES_TO_KEYS
        is_alike = use.key == (entry.key.upper() if use.file.format == "python" else entry.key)
        return "".join(use.steps) == "".join(entry.steps) if is_relaxed else is_alike
    if use.steps == entry.steps:
        return len(use.steps) > 1 or use.binding is Binding.FIELD or not setting_name(use.key).is_generic
    is_its_end = not use.is_whole and use.steps == entry.steps[-len(use.steps) :]
    return is_its_end and use.binding is Binding.LITERAL and setting_name(use.key).weight >= DISTINCTIVE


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
