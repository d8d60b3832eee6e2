"""Where the terms of a query occur."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import repeat
from operator import rshift

from ctx_lsp.analysis.search.bm25 import inverse_frequency
from ctx_lsp.analysis.search.forms import Form, any_of
from ctx_lsp.analysis.search.terms import Term
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot

_MAX_COUNTED = 5000
"""A word that more contexts hold says so little that it counts once in each, which saves reading its positions."""
_EVERYWHERE = 15_000
"""For a word that more contexts hold, a second pass over its places, for names, is not worth its time."""


@dataclass
class Occurrences:
    """Where some forms of a term occur."""

    forms: tuple[Form, ...]
    rowids: list[int]
    """Ascending."""
    contexts_per_file: Counter[int]
    names: set[int]
    """The contexts whose name holds a form, and the files' own contexts whose path does."""
    per_context: Counter[int] = field(default_factory=Counter)
    per_file: Counter[int] = field(default_factory=Counter)
    """The last two are filled for the likeliest files, to which `names` is then narrowed."""

    def __post_init__(self) -> None:
        self.named_files = {rowid >> ORDINAL_BITS for rowid in self.names}
        self.paths = {id for id in self.named_files if id << ORDINAL_BITS in self.names}

    def in_files(self, files: Iterable[int]) -> list[int]:
        found = []
        for id in files:
            first, last = (bisect_left(self.rowids, each << ORDINAL_BITS) for each in (id, id + 1))
            found += self.rowids[first:last]
        return found

    def count_in(self, snapshot: Snapshot, files: Collection[int]) -> None:
        """A phrase, a prefix or a very common word counts once in each context."""
        words = [form.words[0] for form in self.forms if len(form.words) == 1 and not form.is_prefix]
        holding = self.in_files(files)
        rowids: list[int] = []
        for word in words if len(self.rowids) <= _MAX_COUNTED else ():
            rowids += postings.occurrences(snapshot, word, files)
        self.names = self.names.intersection(holding)
        if len(words) < len(self.forms) or len(self.rowids) > _MAX_COUNTED:
            rowids += set(holding).difference(rowids)
        self.per_context, self.per_file = Counter(rowids), Counter([rowid >> ORDINAL_BITS for rowid in rowids])


@dataclass
class Found:
    term: Term
    rarity: float
    file_rarity: float
    exact: Occurrences
    related: Occurrences

    def groups(self, ranking: Ranking) -> list[tuple[Occurrences, float]]:
        both = ((self.exact, 1.0), (self.related, ranking.related_word))
        return [(group, share) for group, share in both if group.forms]


def find(snapshot: Snapshot, term: Term, contexts: int, files: int) -> Found | None:
    exact, related = (_occurrences(snapshot, forms) for forms in (term.forms, term.related))
    counted = exact if exact.rowids else related
    rarity = inverse_frequency(len(counted.rowids), contexts)
    file_rarity = inverse_frequency(len(counted.contexts_per_file), files)
    return Found(term, rarity, file_rarity, exact, related) if counted.rowids else None


def _occurrences(snapshot: Snapshot, forms: tuple[Form, ...]) -> Occurrences:
    rowids = postings.matching(snapshot, any_of(forms)) if forms else []
    names = postings.matching(snapshot, "{name path}: " + any_of(forms)) if 0 < len(rowids) <= _EVERYWHERE else []
    return Occurrences(forms, rowids, Counter(map(rshift, rowids, repeat(ORDINAL_BITS))), set(names))
