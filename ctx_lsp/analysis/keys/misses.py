"""The key that a line of config may have been meant to set, where no read is known to take the one that it has."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ctx_lsp.analysis.keys.conversions import read_at
from ctx_lsp.analysis.keys.entries import (
    Entry,
    Family,
    entries_in,
    entries_named,
    is_named_for_settings,
    steps_of,
    written_steps,
)
from ctx_lsp.analysis.keys.known import runtime_variables
from ctx_lsp.analysis.keys.nearness import NEAREST_FIRST, SURE_GAPS, Gap, gap_between, index_of, keys_near
from ctx_lsp.analysis.keys.readers import chart_uses, is_in_a_table_that_is_read
from ctx_lsp.analysis.keys.renamed_reads import renamed_reads
from ctx_lsp.analysis.keys.sections import read_in_another_section, section_of
from ctx_lsp.analysis.keys.uses import (
    BINDS_VARIABLES_TO_KEYS,
    Binding,
    Use,
    all_keys_read,
    can_reach,
    is_perhaps_taken,
    keys_by_end,
    members_beside,
    takes,
    uses_in,
    uses_like,
    uses_named,
    uses_of,
)
from ctx_lsp.analysis.platforms.charts import chart_of, reads_a_chart, values_files
from ctx_lsp.model.facts import Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.key_names import cores_read, names_set, variables_documented
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import compact, is_slip, split_identifier

_MAX_NEIGHBOURS = 12
_MANY_TABLES = 3


class Miss(NamedTuple):
    gap: Gap | None
    """None where an edit shows that the key was renamed."""
    key: str
    use: Use | None


def likeliest_miss(snapshot: Snapshot, entry: Entry) -> Miss | None:
    """The cheap tests come first: few keys are near another, and most of those are read."""
    if entry.family is Family.OPTION or entry.is_inherited:
        return None
    if entry.family is Family.NESTED and not _may_be_read_from(snapshot, entry.file):
        return None
    is_read = _is_read(snapshot, entry.key) or _is_a_key_read(snapshot, entry.claim.name)
    is_passed_on = f"${{{entry.key}" in (entry.claim.value or "")
    if is_read and entry.family is not Family.CHART and not is_passed_on:
        moved = read_in_another_section(snapshot, entry) if entry.family is Family.NESTED else None
        return miss if moved and not _is_set_beside(snapshot, entry, miss := Miss(Gap.LEVEL, *moved)) else None
    is_of_a_chart = entry.family is Family.CHART
    members = _chart_uses_for(snapshot, entry) if is_of_a_chart else members_beside(snapshot, entry)
    keys = {use.key for use in members}.union(() if is_of_a_chart else _keys_near(snapshot, entry))
    gaps = sorted((NEAREST_FIRST.index(gap), key, gap) for key in keys if (gap := _gap(entry, key)))
    renamed = [use for old, use in renamed_reads(snapshot) if takes(snapshot, use._replace(key=old), entry)]
    listed = list(_listed_variables(snapshot, entry))
    if not (gaps or renamed or listed) or uses_of(snapshot, entry):
        return None
    misses = [Miss(None, use.key, use) for use in renamed]
    for _, key, gap in gaps:
        uses = (use for use in (*members, *uses_like(snapshot, key, entry.file)) if use.key == key)
        able = [use for use in uses if _could_take(snapshot, use, entry, gap)]
        able.sort(key=lambda use: (use.file.scope != entry.file.scope, use.file, use.claim.name_span))
        misses += [Miss(gap, key, use) for use in able[:1]]
    return next((miss for miss in (*misses, *listed) if not _is_set_beside(snapshot, entry, miss)), None)


def entries_near(snapshot: Snapshot, file: FileInfo) -> Iterator[Entry]:
    """Those whose likeliest miss may be a use in the file."""
    keys = {use.key for use in uses_in(snapshot, file) if _is_certain(use)}
    if any(reads_a_chart(use.claim) for use in uses_in(snapshot, file)):
        chart = chart_of(snapshot, file.path) or ""
        yield from (entry for each in values_files(snapshot, chart) for entry in entries_in(snapshot, each))
    for key in sorted(keys):
        *around, last = written_steps(key)
        steps = (
            {last, f"{around[-1]}_{last}", "_".join(steps_of(key)), *split_identifier(last)[-1:]} if around else {last}
        )
        names = {name for step in steps for name in keys_near(names_set(snapshot), step, by_words=True)}
        for name in sorted(names):
            if _may_miss(name, key) and name != key and not (_is_a_key_read(snapshot, name) and not name.isupper()):
                yield from (entry for entry in entries_named(snapshot, name, file) if _gap(entry, key))
    for use in uses_in(snapshot, file):
        yield from entries_named(snapshot, use.key, file) if section_of(snapshot, use) else ()
    for old, use in renamed_reads(snapshot) if keys else ():
        for name in {old, written_steps(old)[-1]} if use.file == file else ():
            yield from entries_named(snapshot, name, file)


def _chart_uses_for(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """For a value that no template takes. A use of a table that is not set stands for the keys that it would hold."""
    if is_in_a_table_that_is_read(snapshot, entry):
        return []
    uses, own = chart_uses(snapshot, chart_of(snapshot, entry.file.path) or ""), written_steps(entry.key)
    whole = [
        use
        for use in uses
        if use.claim.name in own[:-1] and is_in_a_table_that_is_read(snapshot, entry._replace(key=use.key))
    ]
    unset = (use for use in whole if not _is_set_beside(snapshot, entry, Miss(Gap.LEVEL, use.key, use)))
    inside = [use._replace(key=".".join((use.key, *own[own.index(use.claim.name) + 1 :]))) for use in unset]
    return [
        use for use in uses if not set(use.steps).isdisjoint(entry.steps) or len(use.steps) == len(own) == 1
    ] + inside


def _may_miss(name: str, key: str) -> bool:
    """By an entry's own name, without the tables around it."""
    own, other = steps_of(name), steps_of(key)
    if "".join(other).endswith("".join(own)) and len(other) > 1:
        return True
    is_in_another_table = len(own) > 1 and len(other) > 1 and len(set(own) - set(other)) > 1
    is_near = (
        own[-1:] == other[-1:] or gap_between(written_steps(name)[-1], written_steps(key)[-1]) or gap_between(name, key)
    )
    return bool(is_near) and not is_in_another_table


def _is_read(snapshot: Snapshot, key: str) -> bool:
    return any(key in part for part in all_keys_read(snapshot))


def _is_a_key_read(snapshot: Snapshot, name: str) -> bool:
    """A generic name may be read anywhere, and says nothing of a nested key."""
    return _is_read(snapshot, name) and not setting_name(name).is_generic


def _keys_near(snapshot: Snapshot, entry: Entry) -> set[str]:
    steps, parts = entry.steps, all_keys_read(snapshot)
    near = _keys_ending_nearly_in(snapshot, written_steps(entry.key)[-1])
    if len(steps) < 2 and entry.family is Family.VARIABLE:
        words = tuple(entry.key.lower().split("_"))
        return near.union(
            *(index_of(part, False).inside(words[:cut]) for part in parts for cut in range(1, len(words)))
        )
    beside = [key for part in parts for key in index_of(part, False).inside(steps[:-1])] if len(steps) > 1 else []
    ends = ("".join(steps[-1:]), "".join(steps))
    alike = (key for part in parts for end in ends for key in keys_by_end(part).get(end, ()))
    return near.union(beside, (key for key in alike if len(set(steps).symmetric_difference(steps_of(key))) < 4))


@remembered
def _keys_ending_nearly_in(snapshot: Snapshot, step: str) -> set[str]:
    near, letters = keys_near(all_keys_read(snapshot), step), "".join(steps_of(step))
    if not step.isupper():
        lasts = ((key, "".join(steps_of(key)[-1:])) for key in near)
        near = {key for key, last in lasts if is_slip(letters, last) or (letters == last and not key.endswith(step))}
        name = setting_name(step)
        if not name.is_generic and any(name.core[::-1] in part for part in cores_read(snapshot)):
            near.update(use.key for use in uses_named(snapshot, name.core, None))
    return {key for key in near if gap_between(step, written_steps(key)[-1])}


def _gap(entry: Entry, key: str) -> Gap | None:
    if entry.family is Family.VARIABLE:
        if key.isupper() or "__" in key:
            return gap_between(entry.key, key)
        is_dotted = len(steps_of(key)) > 1 and is_slip("".join(entry.steps), "".join(steps_of(key)))
        return Gap.SLIP if is_dotted and gap_between(entry.key, key) is Gap.SLIP else None
    if key.isupper() or entry.claim.name.isupper():
        return None
    own, other = written_steps(entry.key), written_steps(key)
    if len(other) == 1 and entry.family is Family.NESTED:
        gap = None if own[-1] == key or setting_name(own[-1]).is_generic else gap_between(own[-1], key)
        return None if gap in (Gap.EXTRA_WORD, Gap.OTHER_WORD) else gap
    first, second = (tuple(own), tuple(other)) if entry.family is Family.CHART else (entry.steps, steps_of(key))
    if len(own) == len(other) == len(first) == len(second):
        differing = [at for at in range(len(own)) if first[at] != second[at]] or [len(own) - 1]
        gap = gap_between(own[differing[0]], other[differing[0]]) if len(differing) == 1 else None
        if gap is None and entry.family is Family.CHART and differing == [len(own) - 1]:
            fewer, more = sorted((setting_name(own[-1]).words, setting_name(other[-1]).words), key=len)
            return Gap.EXTRA_WORD if more[:-1] == fewer and more[-1] in ("count", "name") else None
        return gap if differing[0] == len(own) - 1 or gap in SURE_GAPS else None
    short, long = sorted((first, second), key=len)
    if len(long) != len(short) + 1:
        return None
    is_moved = any(long[:at] + long[at + 1 :] == short for at in range(len(short)))
    return Gap.LEVEL if is_moved or compact(entry.key) == compact(key) else None


def _is_certain(use: Use) -> bool:
    return use.binding is not Binding.OPTION and not use.claim.traits & Trait.PARTIAL and "*" not in use.key


def _could_take(snapshot: Snapshot, use: Use, entry: Entry, gap: Gap) -> bool:
    if not (_is_certain(use) and can_reach(snapshot, use, entry)):
        return False
    if entry.family is Family.VARIABLE and gap is Gap.EXTRA_WORD and entry.key.endswith(use.key):
        # A helper may put the prefix before the name itself.
        read = read_at(snapshot, use)
        return use.binding is Binding.FIELD or bool(read and read.is_of_the_environment)
    if entry.family is not Family.NESTED:
        return entry.family is Family.CHART or use.is_variable or use.file.format in BINDS_VARIABLES_TO_KEYS
    if gap is Gap.LEVEL and not (use.is_whole or _has_the_section(snapshot, entry, use)):
        return False
    if entry.steps[1:] == use.steps and _is_loaded_alone(snapshot, entry.file, entry.steps[0]):
        return False
    # A read does not say which file it reads from, but the file's name and its other keys do.
    beside = [other for each in _neighbours(snapshot, entry.file) for other in uses_of(snapshot, each)]
    if any(other.file == use.file or (use.is_whole and other.is_whole) for other in beside):
        return True
    is_a_guess = use.claim.traits & Trait.LOOSE and not use.is_whole
    return _is_the_projects(entry.file) and not is_a_guess and (use.is_whole or gap is Gap.SLIP or not beside)


def _is_the_projects(file: FileInfo) -> bool:
    """XML is mostly a library's, and what deploys a project mostly another program's."""
    return is_named_for_settings(file) and file.format != "xml" and file.purpose != Purpose.DEPLOYMENT


def _has_the_section(snapshot: Snapshot, entry: Entry, use: Use) -> bool:
    return any(each.steps[:1] == use.steps[:1] for each in entries_in(snapshot, entry.file))


@remembered
def _is_loaded_alone(snapshot: Snapshot, file: FileInfo, section: str) -> bool:
    """A slip moves one table. Where many of a section's are read without its name, the loader takes that section."""
    inside = (written_steps(each.key)[1:] for each in entries_in(snapshot, file) if each.steps[:1] == (section,))
    tables = {steps[0] for steps in inside if len(steps) > 1 and _is_read(snapshot, ".".join(steps))}
    return len(tables) >= _MANY_TABLES


@remembered
def _neighbours(snapshot: Snapshot, file: FileInfo) -> list[Entry]:
    """Some entries of the file that may show who reads it."""
    taken = (each for each in entries_in(snapshot, file) if is_perhaps_taken(snapshot, each))
    telling = (each for each in taken if len(each.steps) > 1 or len(split_identifier(each.key)) > 1)
    return list(islice(telling, _MAX_NEIGHBOURS))


@remembered
def _may_be_read_from(snapshot: Snapshot, file: FileInfo) -> bool:
    return _is_the_projects(file) or any(uses_of(snapshot, each) for each in _neighbours(snapshot, file))


def _listed_variables(snapshot: Snapshot, entry: Entry) -> Iterator[Miss]:
    """A library may do the reading. Then a doc's list of variables tells which there are."""
    if entry.family is Family.VARIABLE:
        parts = [runtime_variables(), *variables_documented(snapshot)]
        near = (
            () if any(entry.key in part for part in parts) else keys_near(map(_in_lower_case, parts), entry.key.lower())
        )
        gaps = [(key.upper(), gap_between(entry.key, key.upper())) for key in sorted(near)]
        yield from (Miss(gap, key, None) for key, gap in gaps if gap in SURE_GAPS)


@lru_cache(maxsize=4)
def _in_lower_case(names: frozenset[str]) -> frozenset[str]:
    """So they are indexed by their letters alone."""
    return frozenset(map(str.lower, filter(str.isupper, names)))


def _is_set_beside(snapshot: Snapshot, entry: Entry, miss: Miss) -> bool:
    """Then they are two keys. Another container may have a slip in the same variable, but not another name for it."""
    steps, others = steps_of(miss.key), (each for each in entries_in(snapshot, entry.file) if each != entry)
    if entry.family is Family.CHART or (entry.family is Family.NESTED and len(steps) > 1):
        return any(each.steps[: len(steps)] == steps for each in others)
    is_anywhere = entry.family is Family.VARIABLE and miss.gap not in (None, *SURE_GAPS)
    beside = (each for each in others if is_anywhere or each.claim.qualifiers == entry.claim.qualifiers)
    return any(each.steps[-len(steps) :] == steps for each in beside)
