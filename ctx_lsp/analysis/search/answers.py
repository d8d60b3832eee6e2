"""The settings that answer a query. A setting is a line or two, so what its file is about says little of it."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from ctx_lsp.analysis.search.occurrences import Found
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import Purpose
from ctx_lsp.store import postings
from ctx_lsp.store.postings import SavedContext, file_of
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import words

_FILES = 8
_READ, _READ_FOR_A_QUESTION = 20, 400
_KEPT = 15
_IN_COMMENT, _IN_OWNER = 0.8, 0.7
"""What a term counts in the setting's comment or value, and in its owners or its path, beside one in its name."""
_SHORT = 400
"""A longer definition is a list or a table, which holds a term by chance."""
_NO_QUESTION = 0.3
_KIND_SHARES: dict[str, float] = {Kind.KEY: 1, Kind.CONSTANT: 0.9, Kind.MACRO: 0.9, Kind.VARIABLE: 0.8, Kind.FIELD: 0.8}


def answers(
    snapshot: Snapshot, found: Sequence[Found], asks_for_value: bool, allowed: set[int] | None
) -> dict[int, float]:
    """By rowid, the rarity of the terms that a setting accounts for, lessened by those that it leaves out.

    Any query of several words may mean a config key; only a question for a value means a constant too.
    """
    if len(found) < 2 and not asks_for_value:
        return {}
    holding = _holding(snapshot, found, asks_for_value)
    total = sum(each.rarity for each in found)
    earned = {}
    for context in _likeliest(snapshot, found, holding, allowed, _READ_FOR_A_QUESTION if asks_for_value else _READ):
        if context.kind == Kind.KEY or (asks_for_value and context.kind in _KIND_SHARES):
            covered = sum(_shares(context, found, holding))
            share = _KIND_SHARES[context.kind] * (1 if asks_for_value else _NO_QUESTION)
            earned[context] = share * covered * (covered / total) ** 2
    best = heapq.nsmallest(_KEPT, earned, key=lambda each: (-earned[each], each.path, each.rowid))
    return {context.rowid: earned[context] for context in best}


def _holding(snapshot: Snapshot, found: Sequence[Found], anywhere: bool) -> list[set[int]]:
    """For each term, the contexts that hold it: anywhere, or in the config files that hold the most terms."""
    if anywhere:
        return [{*each.exact.rowids, *each.related.rowids} for each in found]
    files, config = postings.saved_files(snapshot), _config_files(snapshot)
    covered: dict[int, float] = defaultdict(float)
    for each in found:
        for id in config & each.exact.contexts_per_file.keys() | config & each.related.contexts_per_file.keys():
            covered[id] += each.rarity
    best = _highest(covered, _FILES, lambda id: files[id].path)
    return [{*each.exact.in_files(best), *each.related.in_files(best)} for each in found]


def _config_files(snapshot: Snapshot) -> set[int]:
    if (ids := snapshot.memo.get(_config_files)) is None:
        files = postings.saved_files(snapshot).items()
        ids = {id for id, file in files if file.type == ContextType.CONFIG and file.purpose != Purpose.DATA}
        snapshot.memo[_config_files] = ids
    return ids


def _likeliest(
    snapshot: Snapshot, found: Sequence[Found], holding: Sequence[set[int]], allowed: set[int] | None, wanted: int
) -> list[SavedContext]:
    files, config = postings.saved_files(snapshot), _config_files(snapshot)
    scores: dict[int, float] = defaultdict(float)
    for each, rowids in zip(found, holding, strict=True):
        for rowid in rowids if allowed is None else rowids & allowed:
            is_named = rowid in each.exact.names or rowid in each.related.names
            scores[rowid] += each.rarity * (1 + is_named + (file_of(rowid) in config))
    best = _highest(scores, wanted, lambda rowid: files[file_of(rowid)].path)
    return postings.saved_contexts(snapshot, best)


def _highest(scores: Mapping[int, float], wanted: int, path_of: Callable[[int], str]) -> list[int]:
    least = min(sorted(scores.values())[-wanted:], default=0)
    ordered = sorted([(-score, path_of(id), id) for id, score in scores.items() if score >= least])
    return [id for _, _, id in ordered[:wanted]]


def _shares(context: SavedContext, found: Sequence[Found], holding: Sequence[set[int]]) -> Iterable[float]:
    around = f"{context.path.rpartition('/')[2]} {context.qualified_name}"
    for each, rowids in zip(found, holding, strict=True):
        if context.rowid in each.exact.names or context.rowid in each.related.names:
            yield each.rarity
        elif context.rowid in rowids:
            yield each.rarity * _IN_COMMENT * _SHORT / max(context.length, _SHORT)
        elif any(_stems(" ".join(form.words)) in _stems(around) for form in each.term.forms + each.term.related):
            yield each.rarity * _IN_OWNER


@lru_cache(maxsize=512)
def _stems(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
