"""Gathers what the index knows of a query, in two bounded steps: the likeliest files, then their contexts."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.search.bm25 import inverse_frequency, saturated
from ctx_lsp.analysis.search.forms import Form, any_of
from ctx_lsp.analysis.search.terms import Term
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.postings import SavedContext, SavedFile, file_of, ordinal_of
from ctx_lsp.store.snapshot import Snapshot

_MIN_FILES = 30
_MIN_CONTEXTS = 150
_DEFINITIONS = 20
FILE_B = 0.4


@dataclass
class Occurrences:
    """Where some forms of a term occur."""

    forms: tuple[Form, ...]
    contexts_per_file: Counter[int]
    names: set[int]
    """The contexts whose name holds a form, and the files' own contexts whose path does."""
    in_body: Counter[int] = field(default_factory=Counter)
    """By rowid; filled for the likeliest files."""

    def __post_init__(self) -> None:
        self.names_per_file = Counter([rowid >> 16 for rowid in self.names])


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
    files: dict[int, SavedFile]
    mean_length: float
    mean_file_length: float
    has_more: bool = False
    """Whether other contexts match too."""


def gather(
    snapshot: Snapshot, terms: Sequence[Term], allowed: set[int] | None, limit: int, ranking: Ranking
) -> Candidates:
    totals, files = postings.totals(snapshot), postings.saved_files(snapshot)
    found = [_find(snapshot, term, totals.contexts, len(files)) for term in terms]
    candidates = Candidates(found, [], files, totals.mean_length, _mean_file_length(snapshot))
    defining = _definitions(snapshot, terms, allowed)
    scores = file_scores(candidates, ranking, None if allowed is None else set(map(file_of, allowed)))
    likeliest = heapq.nsmallest(
        max(_MIN_FILES, limit + 1),
        scores,
        key=lambda id: (-scores[id] * standing(files[id].type, files[id].purpose, ranking)[1], files[id].path),
    )
    chosen = {*likeliest, *map(file_of, defining)}
    for each in found:
        for group in (each.exact, each.related):
            group.in_body = _frequencies(snapshot, group.forms, chosen)
    rowids = _likeliest_contexts(candidates, chosen, allowed, ranking)
    wanted = max(_MIN_CONTEXTS, 3 * limit)
    candidates.contexts = postings.saved_contexts(snapshot, {*rowids[:wanted], *defining})
    candidates.has_more = len(rowids) > wanted or len(scores) > len(chosen)
    return candidates


def file_scores(candidates: Candidates, ranking: Ranking, among: Collection[int] | None) -> dict[int, float]:
    """BM25 of whole files, where a term's frequency is the number of contexts and names that hold it."""
    scores: dict[int, float] = defaultdict(float)
    files, k1 = candidates.files, ranking.k1
    fixed, per_character = k1 * (1 - FILE_B), k1 * FILE_B / candidates.mean_file_length
    for found in candidates.found:
        frequencies: dict[int, float] = defaultdict(float)
        for group, share in found.groups(ranking):
            for counts, weight in (
                (group.contexts_per_file, share),
                (group.names_per_file, share * ranking.name_field),
            ):
                for id in counts if among is None else counts.keys() & among:
                    frequencies[id] += weight * counts[id]
        most = found.file_rarity * found.weight(ranking) * (k1 + 1)
        for id, frequency in frequencies.items():
            scores[id] += frequency and most * frequency / (frequency + fixed + per_character * files[id].length)
    return scores


def _find(snapshot: Snapshot, term: Term, contexts: int, files: int) -> Found:
    exact, related = _occurrences(snapshot, term.forms), _occurrences(snapshot, term.related)
    counts = exact.contexts_per_file or related.contexts_per_file
    return Found(
        term, inverse_frequency(counts.total(), contexts), inverse_frequency(len(counts), files), exact, related
    )


def _occurrences(snapshot: Snapshot, forms: tuple[Form, ...]) -> Occurrences:
    if not forms:
        return Occurrences(forms, Counter(), set())
    expression = any_of(forms)
    names = set(postings.matching(snapshot, "{name path}: " + expression))
    return Occurrences(forms, postings.contexts_per_file(snapshot, expression), names)


def _frequencies(snapshot: Snapshot, forms: Sequence[Form], files: Collection[int]) -> Counter[int]:
    """A phrase or a prefix counts once in each context."""
    counts: Counter[int] = Counter()
    for form in forms:
        if len(form.words) == 1 and not form.is_prefix:
            counts.update(postings.occurrences(snapshot, form.words[0], files))
        else:
            counts.update(postings.matching(snapshot, f"body: {form.expression}", files))
    return counts


def _definitions(snapshot: Snapshot, terms: Sequence[Term], allowed: set[int] | None) -> list[int]:
    named = (symbols.named(snapshot, symbols.name_of(term.label), _DEFINITIONS) for term in terms if term.name_key)
    rowids = [symbol.id for found in named for symbol in found if not symbol.buffer]
    return [rowid for rowid in rowids if allowed is None or rowid in allowed]


def _likeliest_contexts(
    candidates: Candidates, files: set[int], allowed: set[int] | None, ranking: Ranking
) -> list[int]:
    """By BM25 without lengths, with each file's best context before any file's second."""
    scores: dict[int, float] = defaultdict(float)
    for found in candidates.found:
        frequencies: dict[int, float] = defaultdict(float)
        for group, share in found.groups(ranking):
            for rowid, count in group.in_body.items():
                frequencies[rowid] += share * count
            for rowid in group.names:
                if rowid >> 16 in files:
                    frequencies[rowid] += share * ranking.name_field
        most = found.rarity * found.weight(ranking)
        for rowid, frequency in frequencies.items():
            scores[rowid] += most * saturated(frequency, ranking.k1)
    seen: Counter[int] = Counter()
    ordered = []
    for rowid in sorted(scores if allowed is None else scores.keys() & allowed, key=lambda id: (-scores[id], id)):
        file = file_of(rowid)
        seen[file] += 1
        ordered.append((seen[file] > 1, -scores[rowid] / math.sqrt(seen[file]), candidates.files[file].path, rowid))
    return [rowid for *_, rowid in sorted(ordered)]


def _mean_file_length(snapshot: Snapshot) -> float:
    if (mean := snapshot.memo.get(_mean_file_length)) is None:
        lengths = [file.length for file in postings.saved_files(snapshot).values()]
        mean = snapshot.memo[_mean_file_length] = max(sum(lengths), 1) / max(len(lengths), 1)
    return float(mean)
