"""Which lines of config are the project's own, and whether the project reads one."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ctx_lsp.analysis.keys.entries import Entry, Family, entries_in, written_steps
from ctx_lsp.analysis.keys.readers import is_built, is_in_a_table_that_is_read, is_named, is_read_outside, mentions
from ctx_lsp.analysis.keys.uses import Use, is_perhaps_taken, members_beside, uses_of
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

_ALWAYS_THE_PROJECTS = re.compile(r"(?i)(?:^|/)(?:\.env|application|bootstrap|appsettings)[^/]*$")
_OFTEN_THE_PROJECTS = re.compile(r"(?i)(?:^|/)(?:config|settings|default)\.(?!xml)\w+$")
_LEAST_SHARE_READ = 0.5
"""Of the keys of a file or a container. With fewer, they are another program's."""
_FEW_KEYS = 8
_FEWEST_WITH_A_PREFIX = 3


def own_entries(snapshot: Snapshot, file: FileInfo) -> Iterator[Entry]:
    """Without those of a file or a container that is another program's."""
    blocks = defaultdict(list)
    for entry in entries_in(snapshot, file):
        if not entry.is_inherited:
            blocks[entry.claim.qualifiers if entry.family is Family.VARIABLE else entry.family].append(entry)
    return (entry for entries in blocks.values() if _are_own(snapshot, entries) for entry in entries)


def _are_own(snapshot: Snapshot, entries: list[Entry]) -> bool:
    file, family, service = entries[0].file, entries[0].family, entries[0].claim.qualifiers[:2]
    if family in (Family.OPTION, Family.CHART) or file.format == "dockerfile" or _ALWAYS_THE_PROJECTS.search(file.path):
        return True
    if any((*claim.qualifiers, claim.name)[:3] == (*service, "build") for claim in snapshot.claims(file.path)):
        return True
    telling = [
        each
        for each in entries
        if not setting_name(each.claim.name).is_generic and not is_read_outside(snapshot, each.key, each.file)
    ]
    is_named_so = _OFTEN_THE_PROJECTS.search(file.path) and file.purpose != Purpose.DEPLOYMENT
    if is_named_so and len(telling) <= _FEW_KEYS:
        return True
    if not (is_named_so or family is Family.VARIABLE or any(known_uses(snapshot, each) for each in telling)):
        return False
    read = sum(is_read(snapshot, each) for each in telling)
    return read > 0 and read >= _LEAST_SHARE_READ * len(telling)


def known_uses(snapshot: Snapshot, entry: Entry) -> list[Use]:
    may_have_some = (
        entry.family is Family.OPTION or is_perhaps_taken(snapshot, entry) or members_beside(snapshot, entry)
    )
    return uses_of(snapshot, entry) if may_have_some else []


@remembered
def is_read(snapshot: Snapshot, entry: Entry) -> bool:
    if known_uses(snapshot, entry) or is_read_outside(snapshot, entry.key, entry.file):
        return True
    if members_beside(snapshot, entry):
        # Its table is bound to a type, which has no such field.
        named = mentions(snapshot, written_steps(entry.key)[-1], entry.file)
        return any(each.is_a_key and each.after.startswith('"') and not each.is_a_step for each in named)
    tables = (entry._replace(key=entry.key[: cut.start()]) for cut in re.finditer(r"[.:]|__", entry.key))
    if any(use.steps == table.steps for table in tables for use in members_beside(snapshot, table)):
        return True  # A list or a map.
    is_in_a_table = is_in_a_table_that_is_read(snapshot, entry)
    if is_in_a_table or entry.family is Family.CHART:
        return is_in_a_table
    if any(mentions(snapshot, entry.key, entry.file)) or is_built(snapshot, entry):
        return True
    if entry.family is Family.VARIABLE:
        return _has_a_librarys_prefix(snapshot, entry)
    return not _is_read_by_whole_keys(snapshot, entry.file) and _is_bound(snapshot, entry)


def _has_a_librarys_prefix(snapshot: Snapshot, entry: Entry) -> bool:
    """Whether the code names the rest of this variable, and of several others that start alike."""
    prefix, _, rest = entry.key.partition("_")
    if not is_named(snapshot, rest, entry.file):
        return False
    alike = (each for each in entries_in(snapshot, entry.file) if each.key.startswith(f"{prefix}_"))
    others = {each.key.partition("_")[2] for each in alike if not known_uses(snapshot, each)}
    return sum("_" in each and is_named(snapshot, each, entry.file) for each in others) >= _FEWEST_WITH_A_PREFIX


@remembered
def _is_read_by_whole_keys(snapshot: Snapshot, file: FileInfo) -> bool:
    own = [each for each in entries_in(snapshot, file) if not is_read_outside(snapshot, each.key, each.file)]
    return 2 * sum(any(use.is_whole for use in known_uses(snapshot, each)) for each in own) >= len(own)


def _is_bound(snapshot: Snapshot, entry: Entry) -> bool:
    """Whether a field of its name may take it, or a map that takes whatever its table holds."""
    *around, last = written_steps(entry.key)
    if is_named(snapshot, last, entry.file):
        return True
    beside = (each for each in entries_in(snapshot, entry.file) if each.steps[:-1] == entry.steps[:-1])
    is_a_record = any(is_named(snapshot, written_steps(each.key)[-1], entry.file) for each in beside)
    return not is_a_record and any(is_named(snapshot, each, entry.file) for each in around[-2:])
