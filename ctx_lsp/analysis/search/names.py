"""The contexts that speak of one name, for hover. The cost does not grow with how common the name is."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.search.bm25 import inverse_frequency, length_factor, saturated
from ctx_lsp.analysis.search.forms import Form, any_of, form_of
from ctx_lsp.analysis.search.scoring import Scored, best_first, spread_over_files, with_standing
from ctx_lsp.analysis.search.snippets import hit_at, numbered_own_lines
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings
from ctx_lsp.store.postings import SavedContext
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.symbols import name_of, name_words

_MAX_CONTEXTS = 150
_MAX_FILES = 3000
_SPARE_READS = 4
_AROUND_CODE = frozenset({ContextType.CONFIG, ContextType.DOCUMENTATION})


def rank_for_name(snapshot: Snapshot, name: str, near: str | None, limit: int) -> list[Hit]:
    """Contexts that hold the whole name, in any case style, best first. `near` is the path that asks.

    A name of one word must be a heading, a key, or written as code in a doc. For a name that
    many contexts hold, only those in the folders around `near` count.
    """
    form = form_of(name)
    if not form.words or limit < 1:
        return []
    expression = any_of(dict.fromkeys([form, Form(("".join(form.words),))]))
    rowids = next((found for found in _ever_narrower(snapshot, expression, near) if len(found) <= _MAX_CONTEXTS), [])
    is_word = len(name_words(name)) == 1
    contexts = [each for each in postings.saved_contexts(snapshot, rowids) if not is_word or each.type in _AROUND_CODE]
    ranked = _ranked(snapshot, contexts, name, near, snapshot.config.ranking)
    hits = []
    for scored in ranked[: limit + _SPARE_READS]:
        if hit := _hit_if_named(snapshot, scored, name, is_word):
            hits.append(hit)
            if len(hits) == limit:
                break
    return hits


def _ever_narrower(snapshot: Snapshot, expression: str, near: str | None) -> Iterator[list[int]]:
    yield postings.matching(snapshot, expression, None, _MAX_CONTEXTS + 1)
    folders = (near or "").split("/")[:-1]
    for depth in sorted({1, len(folders)}) if folders else ():
        files = postings.files_below(snapshot, "/".join(folders[:depth]), _MAX_FILES + 1)
        if len(files) <= _MAX_FILES:
            yield postings.matching(snapshot, expression, files, _MAX_CONTEXTS + 1)


def _ranked(
    snapshot: Snapshot, contexts: list[SavedContext], name: str, near: str | None, ranking: Ranking
) -> list[Scored]:
    totals = postings.totals(snapshot)
    rarity = inverse_frequency(len(contexts), totals.contexts)
    key = name_of(name).key
    asking = snapshot.file(near) if near else None
    folders = (near or "").split("/")[:-1]
    scored = []
    for context in contexts:
        is_named = name_of(context.name).key == key
        frequency = 1 / length_factor(context.length, totals.mean_length, ranking.b) + is_named * ranking.name_field
        shared = next(
            (
                depth
                for depth, pair in enumerate(zip(folders, context.path.split("/"), strict=False))
                if pair[0] != pair[1]
            ),
            len(folders),
        )
        in_scope = asking is not None and asking.scope == context.scope
        parts = [
            (f"text: {name}", rarity * saturated(frequency, ranking.k1)),
            ("nearness", rarity * ranking.nearness * (in_scope + shared / (shared + 1))),
            ("config or doc", rarity * (context.type in _AROUND_CODE)),
        ]
        scored.append(with_standing(context, parts, ranking))
    return spread_over_files(best_first(scored), ranking)


def _hit_if_named(snapshot: Snapshot, scored: Scored, name: str, is_word: bool) -> Hit | None:
    """The index holds stems and parts of identifiers, so `TIMEOUT_MS` also matches `read_timeout_ms`."""
    context = scored.context
    lines, regions = postings.saved_content(snapshot, context)
    ordinal = postings.ordinal_of(context.rowid)
    if context.kind != Kind.FILE and name_of(context.name).key == name_of(name).key:
        line = regions[ordinal].name_line
        return hit_at(snapshot, scored, lines[line - 1], line, regions[ordinal].name_column, "has the same name")
    if is_word:
        pattern = re.compile(rf"`[\w.:~]*?(?<!\w){re.escape(name)}(?:\(\))?`")
    else:
        pattern = re.compile(
            r"(?<![A-Za-z0-9_])" + "[_.-]?".join(map(re.escape, name_words(name))) + r"(?![A-Za-z0-9_])", re.I
        )
    for number, text in numbered_own_lines(lines, regions, ordinal):
        if match := pattern.search(text):
            return hit_at(snapshot, scored, text, number, match.start(), f"names {name}")
    return None
