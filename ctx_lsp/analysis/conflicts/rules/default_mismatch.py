"""`default-mismatch`: a doc, or another reader of the key, states another default."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import inf

from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.references import is_reference_default, shows_defaults
from ctx_lsp.analysis.conflicts.rivals import has_rival, is_spelled_as
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule
from ctx_lsp.analysis.conflicts.standing import (
    CLEAR_LEAD,
    OWN_PROGRAM,
    TIE,
    Certainty,
    certainty_of,
    is_in_a_table_of_defaults,
    is_shipped_default,
)
from ctx_lsp.analysis.conflicts.verdicts import affinity, agrees, all_differ, means_not_set
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, value_of
from ctx_lsp.analysis.settings.components import nearness
from ctx_lsp.analysis.settings.matches import Match, best_of, candidates, matches_on
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, UNMISTAKABLE, context_words
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Flag, Items, Number, Value
from ctx_lsp.text.words import compact

_MANUAL = """
```python
PORT = int(os.getenv("SHOP_PORT", "8080"))
```
```markdown
| `SHOP_PORT` | 3000 | The port to listen on |
```

The documented default comes from [a doc, a doc comment, a help text or a comment in a config
file](documented-defaults.md). Each doc is judged alone, so a right English page does not excuse a wrong Chinese one;
only a passing remark, or a doc of a common name such as `timeout`, is excused by one that agrees.
Commented-out lines count where the file's header says that it shows the defaults, or where nearly all of them agree
with the code.

A function's docstring or comment (Sphinx, Google, NumPy, JSDoc, Doxygen, C# XML) is compared with that function's
parameters alone. A Helm chart's values are compared only with docs in the chart or about it. A Kconfig default is
compared unless it holds only under an `if`.

It cannot see a default that a library supplies or that is computed at run time. Where code or doc gives several
alternatives, one that agrees is enough. Two readers are compared only for a number or a switch under an environment
variable or a dotted key, within one package, and outside scripts and separate programs.
"""
_MAIN_FILE = re.compile(r"(?:^|/)_*main_*\.\w+$")
_SOMEONE_ELSES = re.compile(
    r"\b(?!The|By|Its|Optional|Use|Set|Our|This|System)[A-Z]\w+(?: default:|'s default\b)|'s own default\b"
)
_COUNT_OF_ITEMS = re.compile(r"\(?(\d{1,15}) ?\* ?[A-Za-z_][\w.:]*\)?")
_CHART_WORDS = context_words("helm chart kubernetes")
_FEW_CLAIMS = 8
_ENOUGH_SIGNALS = 3
_FULL_AFFINITY = 2


def _other_defaults(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterator[Match]:
    yield from _contradicting_docs(snapshot, subject, stated)
    yield from _differing_readers(snapshot, subject, stated)


def _contradicting_docs(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterator[Match]:
    """Each doc is judged alone; agreement elsewhere is no excuse."""
    if subject.claim.form == Form.ARGUMENT:
        return
    docs = [
        match
        for match in stated
        if match.other.claim.form == Form.COMMENTED or role_of(snapshot, match.other) is Role.DOCUMENTED
    ]
    # Where a defaults file's comment is the doc, that file's value is the default, not the fallback in code.
    shadowing = {other.file for other, _ in stated if is_shipped_default(snapshot, other) and not subject.is_stated}
    for rows in _rows_by_doc(subject, docs):
        differing = all_differ(snapshot, subject, rows)
        is_shadowed = rows[0].other.file in shadowing - {subject.file}
        lacks_other_branch = len(differing) == 1 and differing[0].other.has(Trait.CONDITIONAL)
        if (
            differing
            and not is_shadowed
            and not lacks_other_branch
            and _is_believed(snapshot, subject, differing[0], docs)
            and all(_is_about(snapshot, match, subject) for match in differing)
        ):
            yield from differing


def _rows_by_doc(subject: Assertion, docs: list[Match]) -> list[list[Match]]:
    """For each doc, the rows that speak of the subject. A comment and the line under it count as two docs."""
    top = next((match.score for match in docs if match.other.file != subject.file), 0)
    by_doc: dict[tuple[FileInfo, str], list[Match]] = defaultdict(list)
    for other, evidence in docs:
        is_near = evidence.is_same_key or other.file == subject.file or evidence.score >= top - 2 * CLEAR_LEAD
        is_own_key = subject.claim.form == Form.READ and evidence.is_backed and is_spelled_as(subject, other)
        if evidence.is_firm and (is_near or (is_own_key and evidence.weight >= DISTINCTIVE)):
            by_doc[other.file, other.claim.form].append(Match(other, evidence))
    chosen = []
    for rows in by_doc.values():
        # When the subject's own row gives no default, a row of the same name elsewhere must not stand in.
        valued = [row for row in best_of(rows, CLEAR_LEAD - TIE) if row.other.claim.value is not None]
        best = best_of(valued, TIE)
        if best and best[0].evidence.weight >= UNMISTAKABLE and certainty_of(subject) is Certainty.SURELY:
            # Such a name means one thing, so a table row is not excused by a paragraph of the same page.
            chosen += [list(same) for _, same in groupby(best, key=lambda row: row.other.claim.name_span)]
        elif best:
            chosen.append(best)
    return chosen


def _is_believed(snapshot: Snapshot, subject: Assertion, match: Match, docs: list[Match]) -> bool:
    """Whether the line is meant as a statement of this default at all."""
    doc = match.other
    if doc.file == subject.file and subject.claim.form == Form.CONSTANT and certainty_of(subject) < Certainty.SURELY:
        return False  # Above a constant that users edit, the comment tells the value that it came with.
    if _SOMEONE_ELSES.search(doc.claim.note):
        return False
    is_common_flag = subject.has(Trait.FLAG) and doc.key.weight < DISTINCTIVE and doc.file != subject.file
    if is_common_flag and not is_spelled_as(subject, doc) and any(is_spelled_as(subject, each) for each, _ in docs):
        return False  # The flag has an entry of its own, and this one is another program's or a config file's.
    is_sample_line = doc.claim.form == Form.COMMENTED and not is_reference_default(snapshot, doc)
    value = value_of(snapshot, subject)
    # A sample, a passing remark, a common name or what a zero may stand for is believed only where no doc agrees.
    if is_sample_line or doc.has(Trait.LOOSE) or doc.key.weight < DISTINCTIVE or value == Number(0):
        # A much farther entry of a common name is another component's.
        least = -inf if is_sample_line or doc.has(Trait.LOOSE) else match.score - CLEAR_LEAD
        near = [other for other, evidence in docs if evidence.score >= least]
        plain = [other for other in near if other.claim.form == Form.DOCUMENTED and not other.has(Trait.LOOSE)]
        if any(agrees(snapshot, subject, other) for other in plain):
            return False
    if is_sample_line and (is_sentinel(value) or not isinstance(value, Number)):
        return False  # Samples show switches thrown and addresses filled in.
    return doc.claim.form != Form.COMMENTED or shows_defaults(snapshot, doc.file)


def _is_about(snapshot: Snapshot, match: Match, subject: Assertion) -> bool:
    """Whether the doc is about this place, and not about another of a like name or another branch."""
    doc = match.other
    if not _states_the_default(snapshot, subject, doc) or not _has_enough_signals(snapshot, subject, match):
        return False
    return not has_rival(snapshot, subject, match)


def _states_the_default(snapshot: Snapshot, subject: Assertion, doc: Assertion) -> bool:
    certainty = certainty_of(subject)
    if certainty is Certainty.HARDLY and not (subject.has(Trait.PARAMETER) and _describes_its_function(doc, subject)):
        return False
    value, documented = value_of(snapshot, subject), value_of(snapshot, doc)
    if re.split(r"[.#:]", doc.claim.value or "")[-1] in (site_of(snapshot, subject).claim.name, subject.claim.name):
        return False  # The doc names the constant.
    is_cpp_field = subject.has(Trait.STARTING) and subject.file.format == "cpp"
    if is_cpp_field and subject.claim.value == "0" and isinstance(documented, Number) and documented.amount > 1:
        return False  # C++ zeroes a field so that it holds no garbage until it is loaded.
    is_filled_in = certainty < Certainty.SURELY or (subject.claim.form == Form.INITIAL and subject.has(Trait.GUARDED))
    if documented == Number(-1) and is_filled_in:
        return False  # The value that -1 is replaced with.
    is_choice = isinstance(value, Items) and len(value.items) > 1 and not isinstance(documented, Items)
    if is_choice and "," not in (doc.claim.value or ""):
        return False  # The allowed values, of which the doc names one.
    if subject.is_stated:
        return not subject.has(Trait.SECONDARY)
    return not (means_not_set(snapshot, subject) or _counts_items(snapshot, subject, documented))


def _counts_items(snapshot: Snapshot, subject: Assertion, documented: Value | None) -> bool:
    """A doc may give `64 * PAGE_SIZE` as 64."""
    product = _COUNT_OF_ITEMS.fullmatch(site_of(snapshot, subject).claim.value or "")
    return product is not None and documented == Number(int(product[1]))


def _describes_its_function(doc: Assertion, parameter: Assertion) -> bool:
    if doc.has(Trait.PARAMETER):
        return True
    around = compact(" ".join(doc.claim.qualifiers[-2:]))
    owners = [compact(name) for name in parameter.claim.qualifiers]
    return doc.key.core == parameter.key.core and any(len(owner) > 4 and owner in around for owner in owners)


def _has_enough_signals(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    doc, evidence = match
    if subject.is_stated and subject.file.purpose == Purpose.DEPLOYMENT and not _is_about_the_chart(doc, subject):
        return False
    if evidence.is_same_key or doc.file == subject.file:
        return True
    if subject.is_stated:
        return evidence.weight >= DISTINCTIVE or nearness(snapshot, doc, subject) is not None
    is_sure = certainty_of(subject) is Certainty.SURELY or is_in_a_table_of_defaults(subject)
    signals = evidence.weight + evidence.is_backed + is_sure
    signals += (evidence.is_whole - doc.has(Trait.LOOSE) - (not isinstance(value_of(snapshot, subject), Number))) / 2
    is_small_doc = doc.file.type != ContextType.CONFIG and len(snapshot.claims(doc.file.path)) < _FEW_CLAIMS
    shared = is_small_doc or min(affinity(snapshot, subject.file, doc.file), _FULL_AFFINITY)
    return signals + shared >= _ENOUGH_SIGNALS


def _is_about_the_chart(doc: Assertion, value: Assertion) -> bool:
    """A Helm chart's values are defaults to the chart's own docs. To the program's docs they are overrides."""
    is_beside = doc.file.path.startswith(value.file.path[: value.file.path.rfind("/") + 1])
    return is_beside or not _CHART_WORDS.isdisjoint(doc.words)


def _differing_readers(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterable[Match]:
    """One component reads a key in two places, with two fallbacks."""
    if not _is_plain_read(snapshot, subject) or any(is_shipped_default(snapshot, match.other) for match in stated):
        return []
    namesakes = candidates(snapshot, subject.key, Shelf.READ, subject.file, subject.claim.qualifiers, is_keyed=False)
    if all(other.file == subject.file for other in namesakes):
        return []  # Weighing them costs far more than finding them.
    return (
        match
        for match in matches_on(snapshot, subject, Shelf.READ)
        if match.evidence.is_same_key
        and match.other.key.written == subject.key.written
        and match.other.file.scope == subject.file.scope
        and match.other.file != subject.file
        and agrees(snapshot, subject, match.other) is False
        and _is_plain_read(snapshot, match.other)
        # Two constants side by side were chosen apart.
        and site_of(snapshot, match.other).file != site_of(snapshot, subject).file
    )


def _is_plain_read(snapshot: Snapshot, read: Assertion) -> bool:
    if read.claim.form != Form.READ or read.is_stated or read.file.purpose != Purpose.MAIN:
        return False
    is_special = read.has(Trait.LOOSE | Trait.PARTIAL | Trait.CONDITIONAL | Trait.FLAG | Trait.SECONDARY)
    is_own_program = (
        read.file.format == "shell" or OWN_PROGRAM.search(read.file.path) or _MAIN_FILE.search(read.file.path)
    )
    # Two texts, such as hosts or names, are mostly chosen apart on purpose.
    value = value_of(snapshot, read)
    return not is_special and not is_own_program and isinstance(value, Number | Flag) and not is_sentinel(value)


DEFAULT_MISMATCH = ComparingRule(
    name=Rule.DEFAULT_MISMATCH,
    severity=Severity.WARNING,
    summary="Two places state different defaults for one setting",
    manual=_MANUAL,
    contradictions=_other_defaults,
    message=contradiction_message,
    fixes=value_fixes,
)
