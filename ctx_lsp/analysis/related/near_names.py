"""The names that someone may have meant by one that the workspace does not have."""

from difflib import get_close_matches

from ctx_lsp.model.facts import Kind
from ctx_lsp.store import symbols
from ctx_lsp.store.claim_lookup import claims_ending_in
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import compact

_MOST = 5
_CANDIDATES = 200
_SURE_LETTERS = 3
_LEAST_LIKENESS = 0.75


def near_names(snapshot: Snapshot, typed: str) -> list[str]:
    """A slip leaves the start, the end or a word of a name whole, and those are what the index can look up."""
    key, words = compact(typed)[:64], symbols.name_words(typed)[:6]
    if len(key) < _SURE_LETTERS:
        return []
    starts = {key[:_SURE_LETTERS], key[: len(key) // 2 + 1], *(word[:_SURE_LETTERS] for word in words[-1:])}
    found = [symbol for start in sorted(starts) for symbol in symbols.starting_with(snapshot, start, _CANDIDATES)]
    found += [symbol for word in words for symbol in symbols.with_words(snapshot, [word], [], _CANDIDATES)]
    names = set()
    for context in snapshot.contexts_by_rowids([symbol.id for symbol in found]):
        names |= {context.name, context.qualified_name} if context.kind == Kind.KEY else {context.name}
    for shelf in (Shelf.STATED, Shelf.READ):
        end = setting_name(typed).core[-_SURE_LETTERS:]
        names |= {placed.claim.name for placed in claims_ending_in(snapshot, shelf, end, None)}
    by_key = {compact(name): name for name in sorted(names - {typed}, reverse=True) if " " not in name}
    return [by_key[close] for close in get_close_matches(key, by_key, _MOST, _LEAST_LIKENESS)]
