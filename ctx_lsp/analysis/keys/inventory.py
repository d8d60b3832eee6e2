"""Every key of the project, and those that nothing reads, sets or documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from ctx_lsp.analysis.keys.conversions import read_at
from ctx_lsp.analysis.keys.declared import member_at
from ctx_lsp.analysis.keys.entries import (
    OPTION_PREFIX,
    Entry,
    Family,
    config_files,
    entries_in,
    steps_of,
    written_steps,
)
from ctx_lsp.analysis.keys.kconfig import kconfig_files, symbols_at_work
from ctx_lsp.analysis.keys.misses import likeliest_miss
from ctx_lsp.analysis.keys.ownership import is_read, known_uses, own_entries
from ctx_lsp.analysis.keys.readers import is_read_outside, mentions
from ctx_lsp.analysis.keys.reports import statement_at
from ctx_lsp.analysis.keys.requirements import is_required
from ctx_lsp.analysis.keys.uses import Binding, Use, bound_uses, uses_in
from ctx_lsp.analysis.platforms.charts import chart_of, reads_a_chart
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.extract.code.claims.vocabulary import speaks_of_settings
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.model.settings import Lack, Setting
from ctx_lsp.store.claim_lookup import claims_named, paths_with_claims
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of
from ctx_lsp.text.setting_names import setting_name


@dataclass(eq=False)
class _Key:
    name: str
    entries: list[Entry] = field(default_factory=list)
    uses: dict[Use, None] = field(default_factory=dict)


@remembered
def inventory(snapshot: Snapshot, lacks: frozenset[Lack]) -> list[Setting]:
    """By name. With `lacks`, the keys that have them all."""
    tests = {Lack.UNREAD: _is_unread, Lack.UNSET: _is_unset, Lack.UNDOCUMENTED: _is_undocumented}
    keys = (key for key in _keys(snapshot) if all(tests[lack](snapshot, key) for lack in sorted(lacks)))
    return sorted(
        (_setting(snapshot, key) for key in keys), key=lambda each: (each.name.lower(), each.statements[0].path)
    )


def _setting(snapshot: Snapshot, key: _Key) -> Setting:
    places = {entry.placed: "it sets the key" for entry in key.entries}
    places |= {
        use.placed: "it declares the key" if use.binding is Binding.OPTION else "it reads the key" for use in key.uses
    }
    is_shown = not _is_meant_for_a_secret(snapshot, key)
    return Setting(key.name, tuple(statement_at(snapshot, *place, is_shown) for place in places.items()), ())


def _is_meant_for_a_secret(snapshot: Snapshot, key: _Key) -> bool:
    """The index masks by a key's own name, and only by the commonest slips in it."""
    misses = (likeliest_miss(snapshot, entry) for entry in key.entries)
    return any(miss and sensitivity_of(miss.key) >= Sensitivity.LOGIN for miss in misses)


@remembered
def _keys(snapshot: Snapshot) -> list[_Key]:
    keys: dict[tuple[str | None, str], _Key] = {}

    def key_named(name: str, chart: FileInfo | None) -> _Key:
        identity = chart_of(snapshot, chart.path) if chart else None, "".join(steps_of(name))
        return keys.setdefault(identity, _Key(name))

    for entry in (entry for file in config_files(snapshot) for entry in own_entries(snapshot, file)):
        key = key_named(entry.key, entry.file if entry.family is Family.CHART else None)
        key.entries.append(entry)
        key.uses |= dict.fromkeys(known_uses(snapshot, entry))
    taken = {use.placed for key in keys.values() for use in key.uses}
    files = {
        *filter(None, map(snapshot.file, paths_with_claims(snapshot))),
        *(use.file for uses in bound_uses(snapshot).values() for use in uses),
    }
    reading = {(use.file, use.binding) for key in keys.values() for use in key.uses}
    for file in sorted(files):
        # Of the keys of one field, the last is its variable.
        for use in {use.placed: use for use in uses_in(snapshot, file) if use.placed not in taken}.values():
            if _is_a_setting(snapshot, use, (file, use.binding) in reading):
                key_named(use.key, file if reads_a_chart(use.claim) else None).uses[use] = None
    return list(keys.values())


def _is_a_setting(snapshot: Snapshot, use: Use, is_beside_others: bool) -> bool:
    """For a use that no config sets. A lookup in some dictionary, a flag or a script's own variable is none."""
    if use.binding is Binding.OPTION or not is_code(use.file):
        return True
    if use.claim.traits & Trait.PARTIAL or use.key.startswith(OPTION_PREFIX) or "*" in use.key:
        return False
    if use.file.format == "shell":
        return use.is_variable and not re.search(rf"\b{use.key}=(?!\"?\$\{{{use.key})", snapshot.text(use.file.path))
    if (member := member_at(snapshot, use)) and member.name:
        return use.is_variable or is_beside_others or use.file.format in ("java", "kotlin")
    if (read := read_at(snapshot, use)) is None or use.claim.traits & Trait.FLAG:
        return bool(use.claim.traits & Trait.INDIRECT) and is_beside_others
    if re.search(r"(?i)request|query", read.getter):
        return False
    is_whole = use.is_whole or "." in use.key
    is_of_settings = speaks_of_settings(read.getter) and (is_whole or is_beside_others)
    return read.is_of_the_environment or is_of_settings or (is_whole and is_beside_others)


def _is_unread(snapshot: Snapshot, key: _Key) -> bool:
    if options := [use for use in key.uses if use.binding is Binding.OPTION]:
        is_in_kconfig = any(
            options[0].claim.name in symbols_at_work(snapshot, each) for each in kconfig_files(snapshot)
        )
        return not is_in_kconfig and not any(mentions(snapshot, key.name, options[0].file))
    is_an_sdks = any(entry.family is Family.OPTION for entry in key.entries)
    return not key.uses and not is_an_sdks and not any(is_read(snapshot, entry) for entry in key.entries)


def _is_unset(snapshot: Snapshot, key: _Key) -> bool:
    required = next((use for use in key.uses if is_required(snapshot, use)), None)
    if required is None or is_read_outside(snapshot, key.name, required.file) or any(map(_gives_a_value, key.entries)):
        return False
    if not required.is_variable and required.steps[-1] in _tables(snapshot):
        return False
    # A script, a workflow or a file that was taken for another program's may set it.
    known = {entry.placed for entry in key.entries}
    others = (each for each in _stated(snapshot, required.key, required.file) if each not in known)
    return not any(
        claim.form in (Form.ENTRY, Form.DECLARED)
        and claim.value
        and file.purpose not in (Purpose.TEST, Purpose.EXAMPLE)
        for file, claim in others
    )


@remembered
def _tables(snapshot: Snapshot) -> set[str]:
    return {
        step for file in config_files(snapshot) for entry in entries_in(snapshot, file) for step in entry.steps[:-1]
    }


def _stated(snapshot: Snapshot, key: str, near: FileInfo) -> Iterator[PlacedClaim]:
    """The claims whose key ends in this one, outside release notes."""
    steps, cores = steps_of(key), {setting_name(name).core for name in (key, written_steps(key)[-1])}
    for core, shelf in product(sorted(cores), (Shelf.STATED, Shelf.ASIDE)):
        for file, claim in claims_named(snapshot, shelf, core, near):
            is_alike = steps_of(".".join((*claim.qualifiers, claim.name)))[-len(steps) :] == steps
            yield from [PlacedClaim(file, claim)] if is_alike and file.purpose != Purpose.HISTORY else ()


def _gives_a_value(entry: Entry) -> bool:
    """A line that passes on the variable of the same name gives none."""
    written = entry.claim.value
    if written is None:  # A secret, or a text of several lines.
        return entry.family is Family.VARIABLE and entry.file.format == "yaml"
    return written.strip("\"' ") not in ("", "~", "null") and not re.fullmatch(
        rf"""["']?\$\{{{re.escape(entry.claim.name)}(?::?\?.*)?\}}["']?""", written
    )


def _is_undocumented(snapshot: Snapshot, key: _Key) -> bool:
    """Only for a key that the project itself reads. A comment at the key counts, and so does a sample to copy."""
    places = [entry.placed for entry in key.entries] + [use.placed for use in key.uses]
    if is_read_outside(snapshot, key.name, places[0].file) or any(claim.note for _, claim in places):
        return False
    is_an_sdks = key.name.startswith(OPTION_PREFIX) and all(use.binding is not Binding.OPTION for use in key.uses)
    if is_an_sdks or (not key.uses and _is_unread(snapshot, key)):
        return False
    members = (member_at(snapshot, use) for use in key.uses)
    if any(member and re.search(r"description=|\.describe\(|\.description\(", member.text) for member in members):
        return False
    near = places[0].file
    names = {key.name, key.name.removeprefix(OPTION_PREFIX), *(use.key for use in key.uses if use.is_whole)}
    last = written_steps(key.name)[-1]
    names.update([] if setting_name(last).is_generic else [last])
    for name in sorted(names):
        # A plain word in a sentence is no key.
        if any(
            each.is_a_key or not each.written.isalpha() or each.written[1:] != each.written[1:].lower()
            for each in mentions(snapshot, name, near, in_docs=True)
        ):
            return False
    return not any(
        not is_code(file)
        and (file.purpose == Purpose.EXAMPLE or claim.form in (Form.DOCUMENTED, Form.COMMENTED, Form.EXAMPLE))
        for file, claim in _stated(snapshot, key.name, near)
    )
