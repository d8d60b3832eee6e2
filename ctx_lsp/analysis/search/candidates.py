"""Gathers what the index knows of a query, in two bounded steps: the likeliest files, then their contexts."""

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.search.answers import answers
from ctx_lsp.analysis.search.bm25 import saturated
from ctx_lsp.analysis.search.definitions import definitions_of
from ctx_lsp.analysis.search.occurrences import Found, Occurrences, find
from ctx_lsp.analysis.search.terms import Sought
from ctx_lsp.analysis.search.weights import standing
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.postings import SavedContext, SavedFile, file_of
from ctx_lsp.store.snapshot import Snapshot

_MIN_FILES = 20
_MIN_CONTEXTS = 60
_FILES_PER_TERM = 160
# A file is about a word when it uses it again and again, so frequency saturates late and length matters little.
_FILE_K1 = 8.0
_FILE_B = 0.3
_USES_PER_CONTEXT = 2.0


@dataclass
class Candidates:
    found: list[Found]
    files: Mapping[int, SavedFile]
    mean_length: float
    mean_file_length: float
    defining: dict[int, float]
    """What the definitions of the query's names earn, by rowid."""
    answering: dict[int, float]
    """The same for the settings that answer it."""
    contexts: list[SavedContext] = field(default_factory=list)

    def add_file_scores(self, scores: dict[int, float], most: float, frequencies: Mapping[int, float]) -> None:
        """Adds one term's BM25 for whole files, scaled so that it approaches `most`."""
        files = self.files
        fixed, per_character = _FILE_K1 * (1 - _FILE_B), _FILE_K1 * _FILE_B / self.mean_file_length
        for id, frequency in frequencies.items():
            scores[id] += most * frequency / (frequency + fixed + per_character * files[id].length)


def gather(snapshot: Snapshot, sought: Sought, allowed: set[int] | None, limit: int, ranking: Ranking) -> Candidates:
    totals, files = postings.totals(snapshot), postings.saved_files(snapshot)
    found = [each for term in sought.terms if (each := find(snapshot, term, totals.contexts, len(files)))]
    defining = _definitions(snapshot, sought, found, allowed)
    answering = answers(snapshot, found, sought.asks_for_value, allowed)
    mean_file_length = totals.mean_length * max(totals.contexts, 1) / max(len(files), 1)
    candidates = Candidates(found, files, totals.mean_length, mean_file_length, defining, answering)
    likeliest = _likeliest_files(candidates, allowed, max(_MIN_FILES, limit + 1), ranking)
    chosen = {*likeliest, *map(file_of, defining | answering)}
    for each in found:
        each.exact.count_in(snapshot, chosen)
        each.related.count_in(snapshot, chosen)
    rowids = _likeliest_contexts(candidates, allowed, max(_MIN_CONTEXTS, 3 * limit), ranking)
    candidates.contexts = postings.saved_contexts(snapshot, {*rowids, *defining, *answering})
    return candidates


def weighted_sum(counts: Sequence[tuple[Mapping[int, int], float]]) -> dict[int, float]:
    (first, first_weight), *others = counts
    total = {key: first_weight * count for key, count in first.items()}
    for other, weight in others:
        for key, count in other.items():
            total[key] = total.get(key, 0) + weight * count
    return total


def _definitions(
    snapshot: Snapshot, sought: Sought, found: Sequence[Found], allowed: set[int] | None
) -> dict[int, float]:
    rarities = {each.term.label: each.rarity for each in found}
    earned: dict[int, float] = defaultdict(float)
    for name, strength in sought.names.items():
        rarity = rarities.get(name) or max(rarities.values(), default=0)
        for rowid, share in definitions_of(snapshot, name).items():
            if allowed is None or rowid in allowed:
                earned[rowid] += strength * rarity * share
    return dict(earned)


def _likeliest_files(candidates: Candidates, allowed: set[int] | None, wanted: int, ranking: Ranking) -> list[int]:
    """By an estimate of the final score that needs only to know which contexts hold a term."""
    files = candidates.files
    pool = _pool(candidates, None if allowed is None else set(map(file_of, allowed)), max(_FILES_PER_TERM, wanted))
    scores = dict.fromkeys(pool, 0.0)
    for found in candidates.found:
        for group, share in found.groups(ranking):
            counts = group.contexts_per_file
            frequencies = {id: _USES_PER_CONTEXT * counts[id] for id in pool & counts.keys()}
            candidates.add_file_scores(scores, share * (ranking.whole_file + 1) * found.file_rarity, frequencies)
            in_path = math.sqrt(found.rarity) * (ranking.file_name + ranking.folder) / 2
            for ids, bonus in (
                (frequencies, found.rarity / 2),
                (group.named_files, found.rarity),
                (group.paths, in_path),
            ):
                for id in pool.intersection(ids):
                    scores[id] += share * bonus
    kinds = {files[id][1:3] for id in pool}
    factors = {(type, purpose): standing(type, purpose, ranking)[1] for type, purpose in kinds}
    ordered = [(-score * factors[files[id][1:3]], files[id].path, id) for id, score in scores.items()]
    return [id for _, _, id in heapq.nsmallest(wanted, ordered)]


def _pool(candidates: Candidates, allowed: set[int] | None, size: int) -> set[int]:
    """For each term, the files that use it most, overall and among those that hold all the rarer terms."""
    pool: set[int] = set()
    shared = allowed
    for found in sorted(candidates.found, key=lambda each: (-each.rarity, each.term.label)):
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


def _likeliest_contexts(candidates: Candidates, allowed: set[int] | None, wanted: int, ranking: Ranking) -> list[int]:
    """By BM25 without lengths, with each file's best context before any file's second."""
    scores: dict[int, float] = defaultdict(float)
    for found in candidates.found:
        groups = found.groups(ranking)
        frequencies = weighted_sum(
            [(group.per_context, share) for group, share in groups]
            + [(dict.fromkeys(group.names, 2), share * ranking.definition) for group, share in groups]
        )
        earned = {frequency: found.rarity * saturated(frequency, ranking.k1) for frequency in set(frequencies.values())}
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
