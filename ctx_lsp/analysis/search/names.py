"""The contexts that speak of one name, for hover. The cost does not grow with how common the name is."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice

from ctx_lsp.analysis.search.bm25 import inverse_frequency, length_factor, saturated
from ctx_lsp.analysis.search.forms import Form, any_of, form_of
from ctx_lsp.analysis.search.scoring import Scored, best_first, spread_over_files, with_standing
from ctx_lsp.analysis.search.snippets import hit_at
from ctx_lsp.model.contexts import Context, Hit
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.store import postings
from ctx_lsp.store.fulltext import divide_lines
from ctx_lsp.store.postings import SavedContext, SavedText
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.symbols import name_of
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.tokens import is_cjk
from ctx_lsp.text.words import split_identifier

_MAX_CONTEXTS = 100
_MAX_FILES = 3000
_SPARE_READS = 2
_ASIDE = frozenset({Purpose.DATA, Purpose.VENDORED})
_AROUND_CODE = frozenset({ContextType.CONFIG, ContextType.DOCUMENTATION})


def rank_for_name(
    snapshot: Snapshot, name: str, near: str | None, limit: int, types: Collection[str] = ()
) -> list[Hit]:
    """Contexts that hold the whole name, in any case style, best first. `near` is the path that asks.

    A name of one word must be a heading, a key, or written as code in a doc. For a name that
    many contexts hold, only those in the folders around `near` count.
    """
    if limit < 1:
        return []
    is_word = len(split_identifier(name)) == 1
    contexts = [
        each
        for each in _contexts_with(snapshot, name, near)
        if each.purpose not in _ASIDE
        and (not types or each.type in types)
        and (not is_word or each.type in _AROUND_CODE)
    ]
    ranked = _ranked(snapshot, contexts, name, near, snapshot.config.ranking)[: limit + _SPARE_READS]
    hits = (_hit_if_named(snapshot, scored, name) for scored in ranked)
    return list(islice(filter(None, hits), limit))


@remembered
def _contexts_with(snapshot: Snapshot, name: str, near: str | None) -> list[SavedContext]:
    form = form_of(name)
    if not form.words:
        return []
    expression = any_of(dict.fromkeys([form, Form(("".join(form.words),))]))
    attempts = (
        postings.few_matching(snapshot, expression, _MAX_CONTEXTS, files) for files in _ever_nearer(snapshot, near)
    )
    rowids = next((found for found in attempts if found is not None), [])
    saved = [each for each in postings.saved_contexts(snapshot, rowids) if each.path not in snapshot.buffers]
    return saved + list(islice(_unsaved_contexts_with(snapshot, name), _MAX_CONTEXTS))


def _unsaved_contexts_with(snapshot: Snapshot, name: str) -> Iterator[SavedContext]:
    """The full-text index knows nothing of buffers. Their contexts have their ordinals for row ids."""
    key, first_word = name_of(name).key, split_identifier(name)[0]
    for record in filter(None, snapshot.buffers.values()):
        if first_word not in record.text.lower():
            continue
        path, _, type, purpose, scope = record.info
        lines = snapshot.lines(path)
        for ordinal, (region, parts) in enumerate(zip(record.facts.regions, _own_parts(snapshot, path), strict=True)):
            text = "\n".join([line for part in parts for line in lines[part]]).lower()
            if first_word in text and (_whole_name(name).search(text) or name_of(region.name).key == key):
                sizes = region.end_line - region.name_line + 1, len(text.split()), len(split_identifier(region.name))
                yield SavedContext(ordinal, path, region.type or type, purpose, scope, region.kind, region.name, *sizes)


@remembered
def _own_parts(snapshot: Snapshot, path: str) -> list[list[slice]]:
    return divide_lines([(region.line, region.end_line) for region in snapshot.regions(path)])


def _context_and_text(snapshot: Snapshot, found: SavedContext) -> tuple[Context, SavedText]:
    if found.path not in snapshot.buffers:
        return snapshot.context_by_rowid(found.rowid), postings.saved_text(snapshot, found)
    region, lines = snapshot.regions(found.path)[found.rowid], snapshot.lines(found.path)
    parts = _own_parts(snapshot, found.path)[found.rowid]
    own = [numbered for part in parts for numbered in enumerate(lines[part], part.start + 1)]
    return snapshot.context(found.path, region), SavedText((region.name_line, lines[region.name_line - 1]), own)


def _ever_nearer(snapshot: Snapshot, near: str | None) -> Iterator[list[int] | None]:
    """All files, then those of the top folder, then those of the innermost."""
    yield None
    folders = (near or "").split("/")[:-1]
    for depth in sorted({1, len(folders)}) if folders else ():
        files = postings.files_below(snapshot, "/".join(folders[:depth]), _MAX_FILES + 1)
        if len(files) <= _MAX_FILES:
            yield files


def _ranked(
    snapshot: Snapshot, contexts: list[SavedContext], name: str, near: str | None, ranking: Ranking
) -> list[Scored]:
    totals = postings.totals(snapshot)
    rarity = inverse_frequency(len(contexts), totals.contexts)
    key = name_of(name).key
    asking = snapshot.file(near) if near else None
    scored = []
    for context in contexts:
        is_named = name_of(context.name).key == key
        frequency = 1 / length_factor(context.length, totals.mean_length, ranking.b) + is_named * ranking.name_field
        shared = shared_folders(near or "", context.path)
        in_scope = asking is not None and asking.scope == context.scope
        parts = [
            (f"text: {name}", rarity * saturated(frequency, ranking.k1)),
            ("nearness", rarity * ranking.nearness * (in_scope + shared / (shared + 1))),
            ("config or doc", rarity * (context.type in _AROUND_CODE)),
        ]
        scored.append(with_standing(context, parts, ranking))
    return spread_over_files(best_first(scored), ranking)


def _hit_if_named(snapshot: Snapshot, scored: Scored, name: str) -> Hit | None:
    """The index holds stems and parts of identifiers, so `TIMEOUT_MS` also matches `read_timeout_ms`."""
    context, ((number, line), own_lines) = _context_and_text(snapshot, scored.context)
    if name_of(scored.context.name).key == name_of(name).key:
        return hit_at(context, scored, line, number, 0, "has the same name")
    first_word = split_identifier(name)[0]
    for number, line in own_lines:
        if first_word in (lower := line.lower()) and (match := _whole_name(name).search(lower)):
            return hit_at(context, scored, line, number, match.start(), f"names {name}")
    return None


@lru_cache(maxsize=64)
def _whole_name(name: str) -> re.Pattern[str]:
    """For a line in lower case: a pattern that ignores case takes longer to compile than a hover may."""
    words = split_identifier(name)
    if len(words) == 1 and not is_cjk(name):
        return re.compile(rf"`(?:[\w.:~]*[.:])?{re.escape(name.lower())}(?:\(\))?`")
    return re.compile(rf"(?<![a-z0-9_])_*{'[_.-]*'.join(map(re.escape, words))}(?![a-z0-9_])")
