"""Gathers what the index knows of a query, in two bounded steps: the likeliest files, then their contexts."""

import heapq
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from operator import rshift

from ctx_lsp.analysis.search.bm25 import inverse_frequency, saturated
from ctx_lsp.analysis.search.forms import Form, any_of
from ctx_lsp.analysis.search.terms import Term
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.postings import SavedContext, SavedFile, file_of
from ctx_lsp.store.snapshot import Snapshot

_MIN_FILES = 20
_MIN_CONTEXTS = 60
_DEFINITIONS = 20
_FILES_PER_TERM = 160
_MAX_COUNTED = 5000
"""A word that more contexts hold says so little that it counts once in each, which saves reading its positions."""
_EVERYWHERE = 15_000
"""For a word that more contexts hold, a second pass over its places, for names or for pairs, is not worth its time."""
# A file is about a word when it uses it again and again, so frequency saturates late and length matters little.
_FILE_K1 = 8.0
_FILE_B = 0.3
_USES_PER_CONTEXT = 2.0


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


@dataclass
class Found:
    term: Term
    rarity: float
    file_rarity: float
    exact: Occurrences
    related: Occurrences

    def weight(self, ranking: Ranking) -> float:
        return ranking.word_pair if self.term.is_pair else 1.0

    def groups(self, ranking: Ranking) -> list[tuple[Occurrences, float]]:
        both = ((self.exact, 1.0), (self.related, ranking.related_word))
        return [(group, share) for group, share in both if group.forms]


@dataclass
class Candidates:
    found: list[Found]
    contexts: list[SavedContext]
    files: Mapping[int, SavedFile]
    mean_length: float
    mean_file_length: float

    def add_file_scores(self, scores: dict[int, float], most: float, frequencies: Mapping[int, float]) -> None:
        """Adds one term's BM25 for whole files, scaled so that it approaches `most`."""
        files = self.files
        fixed, per_character = _FILE_K1 * (1 - _FILE_B), _FILE_K1 * _FILE_B / self.mean_file_length
        for id, frequency in frequencies.items():
            scores[id] += most * frequency / (frequency + fixed + per_character * files[id].length)


def gather(
    snapshot: Snapshot, terms: Sequence[Term], allowed: set[int] | None, limit: int, ranking: Ranking
) -> Candidates:
    totals, files = postings.totals(snapshot), postings.saved_files(snapshot)
    found = list(_find_all(snapshot, terms, totals.contexts, len(files)))
    candidates = Candidates(found, [], files, totals.mean_length, _mean_file_length(snapshot))
    defining = _definitions(snapshot, terms, allowed)
    chosen = {*_likeliest_files(candidates, allowed, max(_MIN_FILES, limit + 1), ranking), *map(file_of, defining)}
    for each in found:
        for group in (each.exact, each.related):
            _count_in(snapshot, group, chosen)
    rowids = _likeliest_contexts(candidates, allowed, max(_MIN_CONTEXTS, 3 * limit), ranking)
    candidates.contexts = postings.saved_contexts(snapshot, {*rowids, *defining})
    return candidates


def weighted_sum(counts: Sequence[tuple[Mapping[int, int], float]]) -> dict[int, float]:
    (first, first_weight), *others = counts
    total = {key: first_weight * count for key, count in first.items()}
    for other, weight in others:
        for key, count in other.items():
            total[key] = total.get(key, 0) + weight * count
    return total


def _find_all(snapshot: Snapshot, terms: Sequence[Term], contexts: int, files: int) -> Iterator[Found]:
    everywhere: set[str] = set()
    for term in terms:
        words = {word for form in term.forms for word in form.words}
        if term.is_pair and everywhere.issuperset(term.forms[0].words):
            continue
        if found := _find(snapshot, term, contexts, files):
            everywhere |= words if len(found.exact.rowids) > _EVERYWHERE else set()
            yield found


def _find(snapshot: Snapshot, term: Term, contexts: int, files: int) -> Found | None:
    exact, related = (_occurrences(snapshot, forms, term.is_pair) for forms in (term.forms, term.related))
    counted = exact if exact.rowids else related
    rarity = inverse_frequency(len(counted.rowids), contexts)
    file_rarity = inverse_frequency(len(counted.contexts_per_file), files)
    return Found(term, rarity, file_rarity, exact, related) if counted.rowids else None


def _occurrences(snapshot: Snapshot, forms: tuple[Form, ...], is_pair: bool) -> Occurrences:
    rowids = postings.matching(snapshot, any_of(forms)) if forms else []
    may_name = 0 < len(rowids) <= _EVERYWHERE and not is_pair
    names = postings.matching(snapshot, "{name path}: " + any_of(forms)) if may_name else []
    return Occurrences(forms, rowids, Counter(map(rshift, rowids, repeat(ORDINAL_BITS))), set(names))


def _definitions(snapshot: Snapshot, terms: Sequence[Term], allowed: set[int] | None) -> list[int]:
    named = (symbols.named(snapshot, symbols.name_of(term.label), _DEFINITIONS) for term in terms if term.name_key)
    rowids = [symbol.id for found in named for symbol in found if not symbol.buffer]
    return [rowid for rowid in rowids if allowed is None or rowid in allowed]


def _likeliest_files(candidates: Candidates, allowed: set[int] | None, wanted: int, ranking: Ranking) -> list[int]:
    """By an estimate of the final score that needs only to know which contexts hold a term."""
    files = candidates.files
    pool = _pool(candidates, None if allowed is None else set(map(file_of, allowed)), max(_FILES_PER_TERM, wanted))
    scores = dict.fromkeys(pool, 0.0)
    for found in candidates.found:
        for group, share in found.groups(ranking):
            weight, counts = found.weight(ranking) * share, group.contexts_per_file
            frequencies = {id: _USES_PER_CONTEXT * counts[id] for id in pool & counts.keys()}
            candidates.add_file_scores(scores, weight * (ranking.whole_file + 1) * found.file_rarity, frequencies)
            in_path = math.sqrt(found.rarity) * (ranking.file_name + ranking.folder) / 2
            for ids, bonus in (
                (frequencies, found.rarity / 2),
                (group.named_files, found.rarity),
                (group.paths, in_path),
            ):
                for id in pool.intersection(ids):
                    scores[id] += weight * bonus
    kinds = {files[id][1:3] for id in pool}
    factors = {(type, purpose): standing(type, purpose, ranking)[1] for type, purpose in kinds}
    ordered = [(-score * factors[files[id][1:3]], files[id].path, id) for id, score in scores.items()]
    return [id for _, _, id in heapq.nsmallest(wanted, ordered)]


def _pool(candidates: Candidates, allowed: set[int] | None, size: int) -> set[int]:
    """For each term, the files that use it most, overall and among those that hold all the rarer terms."""
    pool: set[int] = set()
    shared = allowed
    for found in sorted(candidates.found, key=lambda each: (each.term.is_pair, -each.rarity, each.term.label)):
        group = found.exact if found.exact.rowids else found.related
        holding = {*found.exact.contexts_per_file, *found.related.contexts_per_file}
        own = holding if allowed is None else holding & allowed
        pool.update(_most_using(candidates, group, own, size))
        pool.update(_most_using(candidates, group, group.paths & own, size // 2))
        if shared is not allowed and shared:
            pool.update(_most_using(candidates, group, shared & holding, size // 2))
        shared = own if shared is None else shared & holding or shared
    return pool


def _most_using(candidates: Candidates, group: Occurrences, ids: set[int], size: int) -> Collection[int]:
    if len(ids) <= size:
        return ids
    counts, files = group.contexts_per_file, candidates.files
    ascending = sorted(ids, key=counts.__getitem__)
    least = counts[ascending[-size]]
    first, last = (bisect_left(ascending, count, key=counts.__getitem__) for count in (least, least + 1))
    above = ascending[last:]
    return above + heapq.nsmallest(size - len(above), ascending[first:last], key=files.__getitem__)


def _count_in(snapshot: Snapshot, group: Occurrences, files: set[int]) -> None:
    """A phrase, a prefix or a very common word counts once in each context."""
    words = [form.words[0] for form in group.forms if len(form.words) == 1 and not form.is_prefix]
    holding = _in_files(group.rowids, files)
    rowids: list[int] = []
    for word in words if len(group.rowids) <= _MAX_COUNTED else ():
        rowids += postings.occurrences(snapshot, word, files)
    group.names = group.names.intersection(holding)
    if len(words) < len(group.forms) or len(group.rowids) > _MAX_COUNTED:
        rowids += set(holding).difference(rowids)
    group.per_context, group.per_file = Counter(rowids), Counter([rowid >> ORDINAL_BITS for rowid in rowids])


def _in_files(ascending: list[int], files: set[int]) -> list[int]:
    found = []
    for id in files:
        first, last = (bisect_left(ascending, each << ORDINAL_BITS) for each in (id, id + 1))
        found += ascending[first:last]
    return found


def _likeliest_contexts(candidates: Candidates, allowed: set[int] | None, wanted: int, ranking: Ranking) -> list[int]:
    """By BM25 without lengths, with each file's best context before any file's second."""
    scores: dict[int, float] = defaultdict(float)
    for found in candidates.found:
        groups = found.groups(ranking)
        frequencies = weighted_sum(
            [(group.per_context, share) for group, share in groups]
            + [(dict.fromkeys(group.names, 2), share * ranking.name_field) for group, share in groups]
        )
        most = found.rarity * found.weight(ranking)
        earned = {frequency: most * saturated(frequency, ranking.k1) for frequency in set(frequencies.values())}
        for rowid, frequency in frequencies.items():
            scores[rowid] += earned[frequency]
    by_file: dict[int, list[int]] = defaultdict(list)
    rowids = sorted(scores if allowed is None else scores.keys() & allowed)
    for rowid in sorted(rowids, key=scores.__getitem__, reverse=True):
        by_file[rowid >> ORDINAL_BITS].append(rowid)
    each = wanted if len(by_file) < _MIN_FILES else wanted // 4
    ordered = [
        (place > 1, -scores[rowid] / math.sqrt(place), candidates.files[file].path, rowid)
        for file, best in by_file.items()
        for place, rowid in enumerate(best[:each], 1)
    ]
    return [entry[-1] for entry in sorted(ordered)[:wanted]]


def _mean_file_length(snapshot: Snapshot) -> float:
    if (mean := snapshot.memo.get(_mean_file_length)) is None:
        lengths = [file.length for file in postings.saved_files(snapshot).values()]
        mean = snapshot.memo[_mean_file_length] = max(sum(lengths), 1) / max(len(lengths), 1)
    return float(mean)
