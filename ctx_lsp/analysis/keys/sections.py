"""Reads that pick a section first, as `config["rack"]["turns"]` does, and keys that stand in another."""

import re
from collections import defaultdict
from functools import lru_cache

from ctx_lsp.analysis.keys.entries import Entry, entries_in, is_named_for_settings, written_steps
from ctx_lsp.analysis.keys.uses import Use, uses_of
from ctx_lsp.extract.code.claims.vocabulary import speaks_of_settings
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.key_names import keys_read, sections_read
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


def section_of(snapshot: Snapshot, use: Use) -> str | None:
    if not use.claim.qualifiers:
        return None
    section, (line, column, _, _) = use.claim.qualifiers[-1], use.claim.name_span
    before = snapshot.lines(use.file.path)[line - 1][max(column - 100, 0) : column - 1]
    picked = re.search(r"""["']([\w-]+)["'](?:\]\[|\]\.get\w*\(|, ?)["']\Z""", before)
    return section if picked and picked[1] == section else None


def read_in_another_section(snapshot: Snapshot, entry: Entry) -> tuple[str, Use] | None:
    """The whole key that is read, where every read of the entry's name is from another table of its file."""
    *around, name = written_steps(entry.key)
    sections = {each for part in sections_read(snapshot) for each in _by_name(part).get(name, ())}
    tables = _tables(snapshot, entry.file)
    if not around and is_named_for_settings(entry.file):  # The file may lack the section altogether.
        read = (each for each in sections if any(each in part for part in keys_read(snapshot)))
        tables = {each: each for each in read if not speaks_of_settings(each)} | tables
    if not sections.isdisjoint(around[-1:]) or sections.isdisjoint(tables):
        return None
    uses = uses_of(snapshot, entry)
    picked = {section_of(snapshot, use) for use in uses}
    table = tables.get(picked.pop() or "") if len(picked) == 1 else None
    return (f"{table}.{name}", uses[0]) if table else None


@lru_cache(maxsize=4)
def _by_name(reads: frozenset[str]) -> dict[str, list[str]]:
    sections = defaultdict(list)
    for section, _, name in (each.partition("\t") for each in reads):
        sections[name].append(section)
    return sections


@remembered
def _tables(snapshot: Snapshot, file: FileInfo) -> dict[str, str]:
    """The whole key of each, by its last step."""
    around = dict.fromkeys(entry.claim.qualifiers for entry in entries_in(snapshot, file))
    return {steps[length - 1]: ".".join(steps[:length]) for steps in around for length in range(1, len(steps) + 1)}
