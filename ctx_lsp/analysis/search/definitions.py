"""The definitions of a name that a query spells out."""

import math
import re

from ctx_lsp.model.facts import Kind
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.postings import SavedContext
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.tokens import words

_MOST = 20
_QUALIFIED = re.compile(r"(.*\w)(?:::|->|[.#\\])(\w+)")
_OTHER_SPELLING = 0.6
_KIND_SHARES: dict[str, float] = {
    Kind.TYPE: 1,
    Kind.FIELD: 0.4,
    Kind.VARIABLE: 0.5,
    Kind.SECTION: 0.5,
    Kind.MODULE: 0.2,
}
_OTHER_KINDS = 0.7
_FULL_SIZE_LINES = 30
_ONE_LINE_SHARE = 0.3


def definitions_of(snapshot: Snapshot, written: str) -> dict[int, float]:
    """By rowid, how likely each is meant. `Pool::Entry` is an `Entry` whose path or owner says `Pool`."""
    written = written.removesuffix("()")
    found = _defining(snapshot, written, "")
    if qualified := _QUALIFIED.fullmatch(written):
        found |= _defining(snapshot, qualified[2], "".join(words(re.split(r"\W+", qualified[1])[-1])))
    return found


def share_of(context: SavedContext, kind: str = "") -> float:
    """A body outweighs a prototype or a forwarding stub. A config key has no body to show."""
    kind = kind or context.kind
    size = 1 if kind == Kind.KEY else min(math.log1p(context.lines) / math.log1p(_FULL_SIZE_LINES), 1)
    return _KIND_SHARES.get(kind, _OTHER_KINDS) * (_ONE_LINE_SHARE + (1 - _ONE_LINE_SHARE) * size)


def _defining(snapshot: Snapshot, written: str, owner: str) -> dict[int, float]:
    name = symbols.name_of(written)
    declared = postings.declared(snapshot, name.key, _MOST)
    parsed = [symbol.id for symbol in symbols.named(snapshot, name, _MOST)]
    shares: dict[int, float] = {}
    for context in postings.saved_contexts(snapshot, {*parsed, *(each.rowid for each in declared)}):
        if not owner or owner in "".join(words(f"{context.path} {context.qualified_name}")):
            own = [each[1:] for each in declared if each.rowid == context.rowid] or [(context.name, context.kind)]
            shares[context.rowid] = max(
                share_of(context, kind) * (1 if spelled == written else _OTHER_SPELLING) for spelled, kind in own
            )
    return shares
