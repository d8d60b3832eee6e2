"""How well a list in code and a list in a doc or sample agree. Where they do on most keys, the rest have drifted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from ctx_lsp.analysis.conflicts.certainty import COMPARED_PURPOSES
from ctx_lsp.analysis.conflicts.columns import Column, columns_in_code, stated_columns
from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in, value_of
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.extract.code.rows import FEWEST_ROWS
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.list_lookup import files_sharing
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import CHANGES_THE_MEANING
from ctx_lsp.text.values.kinds import Flag, Member, Number, Unset, Value

_FEWEST_AGREED, _FEWEST_BITS = 4, 12
_PRIOR_ROWS = 4
_USUAL_PREFIX = 3
_MOST_NAMES, _MOST_DOCS, _MOST_CODE_FILES = 200, 8, 40

Words = tuple[str, ...]
Endings = dict[str, list[tuple[Words, Assertion]]]


class SharedKey(NamedTuple):
    in_code: list[Assertion]
    stated: list[Assertion]
    is_agreed: bool
    """Some value of one side is that of the other."""
    value: Value
    chance: float = 0
    """That it would agree if the two lists had nothing to do with each other."""


class Agreement(NamedTuple):
    keys: list[SharedKey]
    column: Sequence[Assertion] = ()
    """All of the code's list, also the keys that the other lacks."""
    beside: frozenset[Assertion] = frozenset()
    """The cells of the same table whose columns do not agree: bounds, flags and counts."""

    @property
    def agreed(self) -> int:
        return sum(key.is_agreed for key in self.keys)

    @property
    def bits(self) -> float:
        """How unlikely the agreeing keys are by chance. A key that drifts takes away only its own share."""
        return sum(-log2(key.chance) for key in self.keys if key.is_agreed)

    @property
    def kappa(self) -> float:
        """0 for as much agreement as chance gives, and 1 for full agreement."""
        expected = sum(key.chance for key in self.keys)
        return (self.agreed - expected) / (len(self.keys) - expected) if self.keys else 0

    @property
    def is_no_accident(self) -> bool:
        return self.agreed >= _FEWEST_AGREED and self.bits >= _FEWEST_BITS and self.kappa > 0.25

    def among(self, kind: type) -> "Agreement":
        return Agreement([key for key in self.keys if isinstance(key.value, kind)])

    @property
    def sentence(self) -> str:
        return f"these two lists agree on {self.agreed} of their other {len(self.keys) - 1} keys"


@remembered
def agreements_of(snapshot: Snapshot, code: FileInfo) -> list[Agreement]:
    """With the docs and samples that share most keys with the file."""
    return [each for doc in _docs_for(snapshot, code) for each in agreements_between(snapshot, code, doc)]


@remembered
def agreements_with(snapshot: Snapshot, doc: FileInfo) -> list[Agreement]:
    """The same, from the other end."""
    names = _names(each for column in stated_columns(snapshot, doc) for each in column) if _may_state(doc) else []
    sharing = files_sharing(snapshot, names, (Shelf.READ, Shelf.CODE, Shelf.ROW, Shelf.STATED)) if names else []
    files = [file for file in sharing if _is_about(snapshot, doc, file)][:_MOST_CODE_FILES]
    return [
        each for code in files if doc in _docs_for(snapshot, code) for each in agreements_between(snapshot, code, doc)
    ]


@remembered
def _docs_for(snapshot: Snapshot, code: FileInfo) -> list[FileInfo]:
    is_compared = is_code(code) and code.purpose in COMPARED_PURPOSES and len(snapshot.claims(code.path)) >= FEWEST_ROWS
    listed = [each for each in assertions_in(snapshot, code.path) if not each.is_stated] if is_compared else []
    has_values = sum(each.claim.value is not None or each.claim.form == Form.ROW for each in listed) >= FEWEST_ROWS
    sharing = files_sharing(snapshot, _names(iter(listed)), (Shelf.STATED, Shelf.ASIDE)) if has_values else []
    return [file for file in sharing if _is_about(snapshot, file, code)][:_MOST_DOCS]


def _may_state(file: FileInfo) -> bool:
    return not is_code(file) and file.purpose in (Purpose.MAIN, Purpose.DEFAULTS, Purpose.EXAMPLE)


def _is_about(snapshot: Snapshot, doc: FileInfo, code: FileInfo) -> bool:
    return _may_state(doc) and is_code(code) and code.path.startswith(home_of(snapshot, doc))


def _names(assertions: Iterator[Assertion]) -> list[Words]:
    names = sorted({words for each in assertions for words in _spellings(each)})
    return names[:: len(names) // _MOST_NAMES + 1]


def _spellings(assertion: Assertion) -> list[Words]:
    names = [name.words for name in assertion.names]
    return [*names, names[0][:-1]] if assertion.has(Trait.SUFFIXED) and len(names[0]) > 1 else names


@remembered
def agreements_between(snapshot: Snapshot, code: FileInfo, doc: FileInfo) -> list[Agreement]:
    """For each table of the code and each list of the doc, that of the column which agrees best."""
    found = []
    for stated in _stated_endings(snapshot, doc):
        for table in _endings_in_code(snapshot, code):
            tried = [_agreement(snapshot, _paired(own, stated))._replace(column=column) for column, own in table]
            best = max(tried, key=lambda agreement: (agreement.is_no_accident, agreement.bits))
            others = [each.column for each in tried if each is not best and 2 * each.agreed < len(each.keys)]
            found.append(best._replace(beside=frozenset().union(*others)))
    return [agreement for agreement in found if agreement.is_no_accident]


@remembered
def _stated_endings(snapshot: Snapshot, doc: FileInfo) -> list[Endings]:
    return list(map(_by_ending, stated_columns(snapshot, doc)))


@remembered
def _endings_in_code(snapshot: Snapshot, code: FileInfo) -> list[list[tuple[Column, Endings]]]:
    return [[(column, _by_ending(column)) for column in table] for table in columns_in_code(snapshot, code) if table]


def _by_ending(column: Column) -> Endings:
    """Each under every ending of its names, with the words before that."""
    endings = defaultdict(list)
    for each in column:
        for words in _spellings(each):
            for cut in range(len(words)):
                if not cut or words[cut - 1] not in CHANGES_THE_MEANING:
                    endings["".join(words[cut:])].append((words[:cut], each))
    return endings


def _paired(in_code: Endings, stated: Endings) -> list[tuple[Column, Column]]:
    """Names pair up if they are equal but for prefixes, which stand around the other place or which several share."""
    candidates = [
        (len(ours) + len(theirs), (ours, theirs), ending, own, other)
        for ending in sorted(in_code.keys() & stated.keys())
        if len(in_code[ending]) * len(stated[ending]) <= _MOST_NAMES
        for ours, own in in_code[ending]
        for theirs, other in stated[ending]
        if not (ours and theirs) or (len(ours) == 1 == len(theirs) and ours != theirs)
    ]
    uses = Counter(prefixes for prefixes, _ in {each[1:3] for each in candidates})
    taken: dict[Assertion, object] = {}
    pairs: dict[object, tuple[dict[Assertion, None], dict[Assertion, None]]] = defaultdict(lambda: ({}, {}))
    for _, prefixes, ending, own, other in sorted(candidates, key=lambda each: (each[0], -uses[each[1]])):
        key = prefixes, ending
        is_explained = other.words.issuperset(prefixes[0]) and own.words.issuperset(prefixes[1])
        if (is_explained or uses[prefixes] >= _USUAL_PREFIX) and taken.get(own, key) == key == taken.get(other, key):
            taken[own] = taken[other] = key
            pairs[key][0][own] = pairs[key][1][other] = None
    return [(list(own), list(others)) for own, others in pairs.values()]


def _agreement(snapshot: Snapshot, pairs: list[tuple[Column, Column]]) -> Agreement:
    keys = []
    for in_code, stated in pairs if len(pairs) >= FEWEST_ROWS else ():
        verdicts = {agrees(snapshot, own, other) for own in in_code for other in stated}
        if (value := value_of(snapshot, in_code[0])) and (True in verdicts or verdicts == {False}):
            plain = (value.value or value) if isinstance(value, Member) else value
            keys.append(SharedKey(in_code, stated, True in verdicts, plain))
    # A value that many rows hold would fit any of them.
    shown = [value_of(snapshot, key.stated[0]) for key in keys]
    in_doc, in_own, rows = Counter(shown), Counter(key.value for key in keys), len(keys) - 1 + _PRIOR_ROWS
    repeats = [max(in_doc[value], in_own[key.value]) - 1 for key, value in zip(keys, shown, strict=True)]
    chances = [(count + _PRIOR_ROWS * _commonness(key.value)) / rows for key, count in zip(keys, repeats, strict=True)]
    return Agreement([key._replace(chance=chance) for key, chance in zip(keys, chances, strict=True)])


def _commonness(value: Value) -> float:
    if isinstance(value, Number) and value.amount not in (0, 1, -1):
        return 0.1 if value.amount % 10 == 0 or value.amount < 10 else 0.02
    return 0.5 if isinstance(value, Number | Flag | Unset) else 0.02
