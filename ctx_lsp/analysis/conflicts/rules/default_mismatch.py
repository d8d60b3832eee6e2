"""`default-mismatch`: a doc, or another reader of the key, states another default."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from ctx_lsp.analysis.conflicts.build_options import defaults_of_optional
from ctx_lsp.analysis.conflicts.certainty import (
    CLEAR_LEAD,
    TIE,
    Certainty,
    certainty_of,
    declares_settings,
    is_in_a_table_of_defaults,
    is_shipped_default,
)
from ctx_lsp.analysis.conflicts.drift import bits_of_rival, drifted_in, is_about_other_code
from ctx_lsp.analysis.conflicts.environments import is_override
from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.readers import differing_readers
from ctx_lsp.analysis.conflicts.references import is_reference_default, shows_defaults
from ctx_lsp.analysis.conflicts.rivals import has_rival, is_another_packages, is_spelled_as
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule, Doubt, Pair, judged, listed_doubts
from ctx_lsp.analysis.conflicts.verdicts import affinity, agrees, all_differ, means_not_set, shared_settings
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of
from ctx_lsp.analysis.settings.components import nearness
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.analysis.settings.matches import Match, best_of
from ctx_lsp.extract.code.claims.vocabulary import is_a_vague_call
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, UNMISTAKABLE, context_words
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Items, Number, Text
from ctx_lsp.text.words import compact

_MANUAL = """
```python
PORT = int(os.getenv("SHOP_PORT", "8080"))
```
```markdown
| `SHOP_PORT` | 3000 | The port to listen on |
```

The documented default comes from [a doc, a doc comment, a help text or a comment in a config
file](formats.md#docs). Each doc is judged alone, so a right English page does not excuse a wrong Chinese one;
only a passing remark, or a doc of a common name such as `timeout`, is excused by one that agrees.
Commented-out lines count where the file's header says that it shows the defaults, or where most of them
[agree with the code](rules.md#lists-that-agree).

A function's docstring or comment (Sphinx, Google, NumPy, JSDoc, Doxygen, C# XML) is compared with that function's
parameters alone. A Helm chart's values are compared only with docs in the chart or about it. A Kconfig default is
compared unless it holds only under an `if`. Where the option depends on another, its default is also compared with the
number, above 1, that code uses in builds without it.

It cannot see a default that a library supplies or that is computed at run time. Where code or doc gives several
alternatives, one that agrees is enough. Two readers are compared only for a number or a switch under an environment
variable or a dotted key, within one package, and outside scripts and separate programs.

It stays silent where:

{}
Unless [the two lists agree](rules.md#lists-that-agree), it also stays silent where:

{}"""
_SOMEONE_ELSES = re.compile(
    r"\b(?!The|By|Its|Optional|Use|Set|Our|This|System)[A-Z]\w+(?: default:|'s default\b)|'s own default\b"
)
_COUNT_OF_ITEMS = re.compile(r"\(?(\d{1,15}) ?\* ?[A-Za-z_][\w.:]*\)?")
_CHART_WORDS = context_words("helm chart kubernetes")
_FEW_CLAIMS = 8
_ENOUGH_SIGNALS = 3
_FULL_AFFINITY = 2
_MANY_DIFFERENCES = 5


def _other_defaults(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> Iterator[Match]:
    """Each doc is judged alone; agreement elsewhere is no excuse."""
    if subject.claim.form == Form.ARGUMENT:
        return
    found: dict[Assertion, Match] = {}
    docs = [match for match in stated if _is_a_doc(snapshot, match.other)]
    for rows in _rows_by_doc(subject, docs):
        pairs = [Pair(snapshot, subject, *row, stated) for row in all_differ(snapshot, subject, rows)]
        if all(matches := [judged(pair, (*_DOUBTS, *_DOUBTS_ABOUT_NAMES)) for pair in pairs]):
            found |= {match.other: match for match in matches if match}
    for line in drifted_in(snapshot, subject.file).get(subject, ()):
        match = not is_shipped_default(snapshot, line.other) and judged(Pair(snapshot, subject, *line, stated), _DOUBTS)
        if match and (match.evidence.is_firm or match.other not in found):
            found[match.other] = match
    yield from found.values()
    yield from differing_readers(snapshot, subject, stated)
    yield from defaults_of_optional(snapshot, subject, stated)


def _is_a_doc(snapshot: Snapshot, place: Assertion) -> bool:
    return place.claim.form == Form.COMMENTED or role_of(snapshot, place) is Role.DOCUMENTED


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
        best = best_of([row for row in best_of(rows, CLEAR_LEAD - TIE) if row.other.claim.value is not None], TIE)
        # An unmistakable name means one thing, so a table row is not excused by a paragraph of the same page.
        is_apart = best and best[0].evidence.weight >= UNMISTAKABLE and certainty_of(subject) is Certainty.SURELY
        chosen += [list(same) for _, same in groupby(best, key=lambda row: is_apart and row.other.claim.name_span)]
    return chosen


def _is_shadowed(pair: Pair) -> bool:
    snapshot, subject, doc, _, stated = pair
    in_doc = (other for other, _ in stated if other.file == doc.file != subject.file)
    return not subject.is_stated and any(is_shipped_default(snapshot, other) for other in in_doc)


def _lacks_the_other_branch(pair: Pair) -> bool:
    doc = pair.other
    entry = (
        other for other, _ in pair.stated if other.order[:2] == doc.order[:2] and other.claim.form == doc.claim.form
    )
    return doc.has(Trait.CONDITIONAL) and sum(other.claim.value is not None for other in entry) < 2


def _is_above_an_edited_constant(pair: Pair) -> bool:
    subject = pair.subject
    return (
        pair.other.file == subject.file
        and subject.claim.form == Form.CONSTANT
        and certainty_of(subject) < Certainty.SURELY
    )


def _names_the_constant(pair: Pair) -> bool:
    names = site_of(pair.snapshot, pair.subject).claim.name, pair.subject.claim.name
    return re.split(r"[.#:]", pair.other.claim.value or "")[-1] in names


def _marks_it_unset(pair: Pair) -> bool:
    subject = pair.subject
    # C++ zeroes a field so that it holds no garbage until it is loaded.
    is_zeroed = subject.has(Trait.STARTING) and subject.file.format == "cpp" and subject.claim.value == "0"
    if is_zeroed and isinstance(pair.theirs, Number) and pair.theirs.amount > 1:
        return True
    return not subject.is_stated and means_not_set(pair.snapshot, subject)


def _lists_the_choices(pair: Pair) -> bool:
    is_list = isinstance(pair.own, Items) and len(pair.own.items) > 1
    return is_list and not isinstance(pair.theirs, Items) and "," not in (pair.other.claim.value or "")


def _counts_items(pair: Pair) -> bool:
    product = _COUNT_OF_ITEMS.fullmatch(site_of(pair.snapshot, pair.subject).claim.value or "")
    return product is not None and pair.theirs == Number(int(product[1]))


def _is_a_sample_line(pair: Pair) -> bool:
    return pair.other.claim.form == Form.COMMENTED and not is_reference_default(pair.snapshot, pair.other)


def _is_outweighed(pair: Pair) -> bool:
    snapshot, subject, doc, evidence, stated = pair
    is_weak = _is_a_sample_line(pair) or doc.has(Trait.LOOSE) or doc.key.weight < DISTINCTIVE or pair.own == Number(0)
    # A much farther entry is another component's.
    near = (other for other, its in stated if its.score >= evidence.score - CLEAR_LEAD and not other.has(Trait.LOOSE))
    return is_weak and any(
        agrees(snapshot, subject, each) for each in near if role_of(snapshot, each) is Role.DOCUMENTED
    )


def _is_beside_a_right_line(pair: Pair) -> bool:
    snapshot, subject, line, _, stated = pair
    beside = (other for other, _ in stated if other.file == line.file and other.key.core == line.key.core)
    return _is_a_sample_line(pair) and any(agrees(snapshot, subject, other) for other in beside)


def _shows_an_idea(pair: Pair) -> bool:
    if _is_a_sample_line(pair) and (is_sentinel(pair.own) or not isinstance(pair.own, Number)):
        return True  # Samples show switches thrown and addresses filled in.
    return pair.other.claim.form == Form.COMMENTED and not shows_defaults(pair.snapshot, pair.other.file)


def _is_passing(pair: Pair) -> bool:
    _, subject, doc, _, _ = pair
    if certainty_of(subject) is not Certainty.HARDLY:
        return False
    around = compact(" ".join(doc.claim.qualifiers[-2:]))
    owners = [owner for owner in map(compact, subject.claim.qualifiers) if len(owner) > 4 and owner in around]
    is_its_function = doc.has(Trait.PARAMETER) or (doc.key.core == subject.key.core and owners)
    return not (subject.has(Trait.PARAMETER) and is_its_function)


def _has_few_signals(pair: Pair) -> bool:
    snapshot, subject, doc, evidence, _ = pair
    if subject.is_stated and subject.file.purpose == Purpose.DEPLOYMENT and not _is_about_the_chart(doc, subject):
        return True
    if evidence.is_same_key or doc.file == subject.file:
        return False
    if subject.is_stated:
        return evidence.weight < DISTINCTIVE and nearness(snapshot, doc, subject) is None
    is_sure = certainty_of(subject) is Certainty.SURELY or is_in_a_table_of_defaults(subject)
    signals = evidence.weight + evidence.is_backed + is_sure
    signals += (evidence.is_whole - doc.has(Trait.LOOSE) - (not isinstance(pair.own, Number))) / 2
    is_small_doc = doc.file.type != ContextType.CONFIG and len(snapshot.claims(doc.file.path)) < _FEW_CLAIMS
    return signals + (is_small_doc or min(affinity(snapshot, subject.file, doc.file), _FULL_AFFINITY)) < _ENOUGH_SIGNALS


def _is_another_programs(pair: Pair) -> bool:
    snapshot, subject, doc, evidence, _ = pair
    is_keyed = evidence.is_same_key or doc.file == subject.file or evidence.weight >= UNMISTAKABLE
    return bits_of_rival(snapshot, subject, doc) > 0 or (not is_keyed and is_about_other_code(snapshot, subject, doc))


def _reads_mostly_differ(pair: Pair) -> bool:
    """Drift is rare. Where it seems to be the rule, a call that doesn't say that it reads may well set its key."""
    snapshot, (file, claim) = pair.snapshot, pair.subject.placed
    before = snapshot.lines(file.path)[claim.name_span.line - 1][: claim.name_span.column - 1]
    is_guessed = claim.form == Form.READ and not pair.subject.has(Trait.FLAG) and is_a_vague_call(before)
    shared = Counter(shared_settings(snapshot, file, pair.other.file) if is_guessed else ())
    return shared[0.5] >= _MANY_DIFFERENCES and shared[0.5] > 3 * shared[1]


def _may_be_a_bound(pair: Pair) -> bool:
    return pair.subject.claim.form == Form.READ and not pair.subject.is_stated and pair.subject.has(Trait.CONDITIONAL)


def _is_a_stray_field(pair: Pair) -> bool:
    snapshot, subject, doc, evidence, _ = pair
    is_field = subject.claim.form == Form.INITIAL and not evidence.is_same_key and not declares_settings(subject)
    is_elsewhere = doc.file != subject.file and (
        is_code(doc.file) or len(snapshot.claims(doc.file.path)) >= _FEW_CLAIMS
    )
    return is_field and is_elsewhere and affinity(snapshot, subject.file, doc.file) <= 1


def _is_about_the_chart(doc: Assertion, value: Assertion) -> bool:
    """A Helm chart's values are defaults to the chart's own docs. To the program's docs they are overrides."""
    is_beside = doc.file.path.startswith(value.file.path[: value.file.path.rfind("/") + 1])
    return is_beside or not _CHART_WORDS.isdisjoint(doc.words)


_DOUBTS = (
    Doubt("the doc gives the default of another product", lambda pair: _SOMEONE_ELSES.search(pair.other.claim.note)),
    Doubt("the doc is a comment in a defaults file, whose value replaces that of the code", _is_shadowed),
    Doubt("the doc gives the default for one case only", _lacks_the_other_branch),
    Doubt(
        "a declared default holds only in some builds",
        lambda pair: pair.subject.is_stated and pair.subject.has(Trait.SECONDARY),
    ),
    Doubt("a comment tells the value that a constant came with, before users edited it", _is_above_an_edited_constant),
    Doubt(
        "the value is one [environment's](environments.md) override, and the doc is not beside it",
        lambda pair: pair.other.file != pair.subject.file and is_override(pair.snapshot, pair.subject),
    ),
    Doubt("the doc names the constant", _names_the_constant),
    Doubt("the value in code only marks the setting as unset", _marks_it_unset),
    Doubt(
        "the value in code replaces a documented -1",
        lambda pair: pair.theirs == Number(-1) and pair.subject.claim.form == Form.INITIAL,
    ),
    Doubt("the code lists the choices, of which the doc names one", _lists_the_choices),
    Doubt("a line is commented out in a file that also gives the right value", _is_beside_a_right_line),
    Doubt("the doc gives `64 * PAGE_SIZE` as 64", _counts_items),
)
_DOUBTS_ABOUT_NAMES = (
    Doubt("a sample, a remark, a common name or a zero is set against an entry that agrees", _is_outweighed),
    Doubt("a commented-out line shows an idea", _shows_an_idea),
    Doubt("the code only assigns the value in passing", _is_passing),
    Doubt("the name is common, and little else joins the two places", _has_few_signals),
    Doubt(
        "another place has as good a right to the doc",
        lambda pair: has_rival(pair.snapshot, pair.subject, Match(pair.other, pair.evidence)),
    ),
    Doubt(
        "the doc agrees with other code, so this may be another program",
        _is_another_programs,
        silences=False,
    ),
    Doubt(
        "calls that may be no reads differ from the doc on nearly all settings", _reads_mostly_differ, silences=False
    ),
    Doubt(
        "only other packages spell out the doc's key",
        lambda pair: is_another_packages(pair.snapshot, pair.subject, pair.other),
        silences=False,
    ),
    Doubt("a call has several literals, which may all be bounds", _may_be_a_bound, silences=False),
    Doubt("a field's file shares no other setting with the doc", _is_a_stray_field, silences=False),
    Doubt(
        "the doc's name is one word, and is only a part of the code's or stands for a text",
        lambda pair: len(pair.other.key.words) == 1 and (isinstance(pair.own, Text) or not pair.evidence.is_whole),
        silences=False,
    ),
)
"""Lists that agree settle these."""

DEFAULT_MISMATCH = ComparingRule(
    name=Rule.DEFAULT_MISMATCH,
    severity=Severity.WARNING,
    summary="Two places state different defaults for one setting",
    manual=_MANUAL.format(listed_doubts(_DOUBTS), listed_doubts(_DOUBTS_ABOUT_NAMES)),
    contradictions=_other_defaults,
    message=contradiction_message,
    fixes=value_fixes,
)
