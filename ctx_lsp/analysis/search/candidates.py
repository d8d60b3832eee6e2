"""Gathers what the index knows of a query, in two bounded steps: the likeliest files, then their contexts."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.search.bm25 import inverse_frequency, saturated
from ctx_lsp.analysis.search.forms import Form, any_of
from ctx_lsp.analysis.search.terms import Term
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.postings import SavedContext, SavedFile, file_of
from ctx_lsp.store.snapshot import Snapshot

_MIN_FILES = 30
_MIN_CONTEXTS = 100
_DEFINITIONS = 20
# A file is about a word when it uses it again and again, so frequency saturates late and length matters little.
_FILE_K1 = 8.0
_FILE_B = 0.3
_USES_PER_CONTEXT = 2.0


@dataclass
class Occurrences:
    """Where some forms of a term occur."""

    forms: tuple[Form, ...]
    contexts_per_file: Counter[int]
    names: Collection[int]
    """The contexts whose name holds a form, and the files' own contexts whose path does."""
    per_context: Counter[int] = field(default_factory=Counter)
    per_file: Counter[int] = field(default_factory=Counter)
    """The last two are filled for the likeliest files, to which `names` is then narrowed."""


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
    found = [_find(snapshot, term, totals.contexts, len(files)) for term in terms]
    candidates = Candidates(found, [], files, totals.mean_length, _mean_file_length(snapshot))
    defining = _definitions(snapshot, terms, allowed)
    chosen = {*_likeliest_files(candidates, allowed, max(_MIN_FILES, limit + 1), ranking), *map(file_of, defining)}
    for each in found:
        for group in (each.exact, each.related):
            _count_in(snapshot, group, chosen)
    rowids = _likeliest_contexts(candidates, allowed, ranking)[: max(_MIN_CONTEXTS, 3 * limit)]
    candidates.contexts = postings.saved_contexts(snapshot, {*rowids, *defining})
    return candidates


def weighted_sum(counts: Sequence[tuple[Mapping[int, int], float]]) -> dict[int, float]:
    (first, first_weight), *others = counts
    total = {key: first_weight * count for key, count in first.items()}
    for other, weight in others:
        for key, count in other.items():
            total[key] = total.get(key, 0) + weight * count
    return total


def _find(snapshot: Snapshot, term: Term, contexts: int, files: int) -> Found:
    exact, related = _occurrences(snapshot, term.forms), _occurrences(snapshot, term.related)
    counts = exact.contexts_per_file or related.contexts_per_file
    rarities = inverse_frequency(counts.total(), contexts), inverse_frequency(len(counts), files)
    return Found(term, *rarities, exact, related)


def _occurrences(snapshot: Snapshot, forms: tuple[Form, ...]) -> Occurrences:
    if not forms:
        return Occurrences(forms, Counter(), ())
    expression = any_of(forms)
    names = postings.matching(snapshot, "{name path}: " + expression)
    return Occurrences(forms, postings.contexts_per_file(snapshot, expression), names)


def _definitions(snapshot: Snapshot, terms: Sequence[Term], allowed: set[int] | None) -> list[int]:
    named = (symbols.named(snapshot, symbols.name_of(term.label), _DEFINITIONS) for term in terms if term.name_key)
    rowids = [symbol.id for found in named for symbol in found if not symbol.buffer]
    return [rowid for rowid in rowids if allowed is None or rowid in allowed]


def _likeliest_files(candidates: Candidates, allowed: set[int] | None, wanted: int, ranking: Ranking) -> list[int]:
    """By an estimate of the final score that needs only to know which contexts hold a term."""
    scores: dict[int, float] = defaultdict(float)
    for found in candidates.found:
        groups, weight = found.groups(ranking), found.weight(ranking)
        frequencies = weighted_sum([(group.contexts_per_file, share * _USES_PER_CONTEXT) for group, share in groups])
        candidates.add_file_scores(scores, weight * (ranking.whole_file + 1) * found.file_rarity, frequencies)
        for group, share in groups:
            in_text = weight * share * found.rarity
            in_path = weight * share * math.sqrt(found.rarity) * (ranking.file_name + ranking.folder) / 2
            for id in group.contexts_per_file if len(candidates.found) > 1 else ():
                scores[id] += in_text / 2
            for id in {rowid >> ORDINAL_BITS for rowid in group.names}:
                scores[id] += in_text
            for rowid in group.names:
                if not rowid % (1 << ORDINAL_BITS):
                    scores[rowid >> ORDINAL_BITS] += in_path
    files, factors = candidates.files, {}
    ordered = []
    for id in scores if allowed is None else scores.keys() & set(map(file_of, allowed)):
        path, type, purpose, _, _ = files[id]
        if (type, purpose) not in factors:
            factors[type, purpose] = standing(type, purpose, ranking)[1]
        ordered.append((-scores[id] * factors[type, purpose], path, id))
    return [id for _, _, id in heapq.nsmallest(wanted, ordered)]


def _count_in(snapshot: Snapshot, group: Occurrences, files: set[int]) -> None:
    """A phrase or a prefix counts once in each context."""
    rowids: list[int] = []
    for form in group.forms:
        if len(form.words) == 1 and not form.is_prefix:
            rowids += postings.occurrences(snapshot, form.words[0], files)
        else:
            rowids += postings.matching(snapshot, f"body: {form.expression}", files)
    group.per_context, group.per_file = Counter(rowids), Counter([rowid >> ORDINAL_BITS for rowid in rowids])
    group.names = {rowid for rowid in group.names if rowid >> ORDINAL_BITS in files}


def _likeliest_contexts(candidates: Candidates, allowed: set[int] | None, ranking: Ranking) -> list[int]:
    """By BM25 without lengths, with each file's best context before any file's second."""
    scores: dict[int, float] = defaultdict(float)
    for found in candidates.found:
        groups = found.groups(ranking)
        frequencies = weighted_sum(
            [(group.per_context, share) for group, share in groups]
            + [(dict.fromkeys(group.names, 2), share * ranking.name_field) for group, share in groups]
        )
        most = found.rarity * found.weight(ranking)
        for rowid, frequency in frequencies.items():
            scores[rowid] += most * saturated(frequency, ranking.k1)
    seen: dict[int, int] = {}
    ordered = []
    for negated, rowid in sorted(
        [(-scores[id], id) for id in (scores if allowed is None else scores.keys() & allowed)]
    ):
        file = rowid >> ORDINAL_BITS
        place = seen[file] = seen.get(file, 0) + 1
        ordered.append((place > 1, negated / math.sqrt(place), candidates.files[file].path, rowid))
    return [each[-1] for each in sorted(ordered)]


def _mean_file_length(snapshot: Snapshot) -> float:
    if (mean := snapshot.memo.get(_mean_file_length)) is None:
        lengths = [file.length for file in postings.saved_files(snapshot).values()]
        mean = snapshot.memo[_mean_file_length] = max(sum(lengths), 1) / max(len(lengths), 1)
    return float(mean)
