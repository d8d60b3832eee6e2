"""`unread-key`: nothing reads a key, and it is nearly one that is read."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.conversions import variable_of
from ctx_lsp.analysis.keys.entries import Entry, Family, config_files, entries_in, entries_named, written_steps
from ctx_lsp.analysis.keys.known import runtime_variables
from ctx_lsp.analysis.keys.misses import Miss, entries_near, likeliest_miss
from ctx_lsp.analysis.keys.moves import rekeying, renaming
from ctx_lsp.analysis.keys.nearness import SURE_GAPS, Gap
from ctx_lsp.analysis.keys.readers import Mention, is_built, is_in_a_table_that_is_read, is_read_outside, mentions
from ctx_lsp.analysis.keys.reports import Fault, KeyRule, Remark, where
from ctx_lsp.analysis.keys.uses import Binding
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.settings import Fix, Rule, Severity
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.words import compact

_MANUAL = """
```ini
SMTP_RETRY_LIMT=9          # the code reads SMTP_RETRY_LIMIT
```

The two differ by a letter, a level, separators, an abbreviation or one more word, or an uncommitted edit renamed the
read. With one word replaced, it is a hint. It stays silent where:

- the file sets both keys, or the docs name both
- code or a script names the key, builds such names, or takes the whole table around it
- three or more tables of a section are read without its name, as where a loader takes that section
- a runtime or a well-known library reads it
"""


def _faults(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Fault]:
    entries = [entry for each in ([file] if file else config_files(snapshot)) for entry in entries_in(snapshot, each)]
    for entry in (*entries, *(entries_near(snapshot, file) if file else ())):
        if (miss := likeliest_miss(snapshot, entry)) and _is_unread(snapshot, entry, miss):
            same = (each for each in entries_named(snapshot, entry.claim.name, entry.file) if each.key == entry.key)
            copies = {
                each for each in same if likeliest_miss(snapshot, each) == miss and _is_unread(snapshot, each, miss)
            }
            yield _fault(snapshot, sorted({entry, *copies}, key=lambda each: (each.file, each.claim.name_span)), miss)


@remembered
def _is_unread(snapshot: Snapshot, entry: Entry, miss: Miss) -> bool:
    is_misplaced = miss.gap is Gap.LEVEL and not is_read_outside(snapshot, miss.key, entry.file)
    is_mistyped = miss.gap in SURE_GAPS and (miss.key in runtime_variables() or miss.use is not None)
    if is_read_outside(snapshot, entry.key, entry.file) and not (is_misplaced or is_mistyped):
        return False
    is_a_member = miss.use and miss.use.binding is Binding.MEMBER
    if not is_a_member and is_in_a_table_that_is_read(snapshot, entry):
        return False
    if entry.family is Family.CHART:
        return True
    if miss.use is None and not _is_the_projects_variable(snapshot, miss.key, entry.file):
        return False
    # Where keys are read without their sections, so may this one be.
    names = {entry.key} if miss.use is None or miss.use.is_whole else {entry.key, written_steps(entry.key)[-1]}
    names -= set() if len(names) == 1 else {written_steps(miss.key)[-1]}
    found = (each for name in sorted(names) for each in mentions(snapshot, name, entry.file))
    others = (each for each in found if (each.file, each.line) != (entry.file, entry.claim.name_span.line))
    if not all(_is_explained(snapshot, miss, each) for each in others):
        return False
    is_plainly_stale = miss.use is not None and miss.gap in (None, Gap.SPELLING)
    are_documented = (any(mentions(snapshot, key, entry.file, in_docs=True)) for key in (entry.key, miss.key))
    return (is_plainly_stale or not all(are_documented)) and not is_built(snapshot, entry)


def _is_the_projects_variable(snapshot: Snapshot, key: str, near: FileInfo) -> bool:
    """Docs also show the variables of other programs, but not in the README or without any trace in the code."""
    if key in runtime_variables() or any(mentions(snapshot, key, near)):
        return True
    is_set = any(each.key == key and each.file.format == "dockerfile" for each in entries_named(snapshot, key, near))
    return is_set or any(
        each.file.path.lower().startswith("readme") for each in mentions(snapshot, key, near, in_docs=True)
    )


def _is_explained(snapshot: Snapshot, miss: Miss, mention: Mention) -> bool:
    """The variable that takes the value often keeps the old name, as in `db_url = getenv("DATABASE_URL")`."""
    if mention.written == miss.key or (
        miss.gap is Gap.LEVEL and ".".join(written_steps(miss.key)[-2:-1]) in mention.before
    ):
        return True
    if miss.use is None or (mention.is_a_key and not mention.before.endswith("settings.")):
        return False
    return compact(mention.written) == compact(variable_of(snapshot, miss.use) or "")


def _fault(snapshot: Snapshot, entries: list[Entry], miss: Miss) -> Fault:
    (gap, key, use), first = miss, entries[0]
    reader = (
        f"{where(use.placed)} reads" if use else "a runtime reads" if key in runtime_variables() else "the docs name"
    )
    remarks = [Remark(each.placed, f"nothing reads {each.key}, but {reader} {key}") for each in entries]
    if use and use.binding is not Binding.MEMBER:
        remarks.append(Remark(use.placed, f"{key} is read here, but {where(first.placed)} sets {first.key}"))
    reason = f"the two differ {gap}" if gap else "an edit has renamed the key where it is read"
    fixes = [_fix(snapshot, each, key) for each in entries]
    if use and use.binding is Binding.LITERAL and use.is_variable and gap in SURE_GAPS:
        fixes.append(renaming(snapshot, use.placed, first.key))  # The slip may be the code's.
    return Fault(key, remarks, reason, fixes, gap is not Gap.OTHER_WORD)


def _fix(snapshot: Snapshot, entry: Entry, key: str) -> Fix | None:
    if entry.family is Family.VARIABLE:
        as_variable = key.replace(":", "__") if ":" in key else key.replace(".", "_").replace("-", "").upper()
        return renaming(snapshot, entry.placed, as_variable if re.search("[.:]", key) else key)
    steps = written_steps(key)
    is_without_sections = entry.family is Family.NESTED and len(steps) == 1
    return rekeying(snapshot, entry, written_steps(entry.key)[:-1] + steps if is_without_sections else steps)


UNREAD_KEY = KeyRule(
    name=Rule.UNREAD_KEY,
    severity=Severity.WARNING,
    summary="Nothing reads a key that is nearly one that is read",
    manual=_MANUAL,
    faults=_faults,
)
