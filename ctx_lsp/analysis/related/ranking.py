"""Merges what links say of a subject with the contexts whose text speaks of it."""

from collections import Counter
from dataclasses import replace

from ctx_lsp.analysis.graph.naming import is_telling
from ctx_lsp.analysis.related.leads import DEFINITION, Lead, Subject, best_leads, hit_of, is_shown
from ctx_lsp.analysis.related.linked import written_leads
from ctx_lsp.analysis.search.engine import rank_for_name
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.settings import Setting
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words, setting_name
from ctx_lsp.text.words import split_identifier

MAX_HITS = 8
MAX_LEADS = 5
MAX_OF_A_FILE = 2
CANDIDATES = 8
BY_TEXT = 3.0
"""The score of the best match by text; the others get their share of it."""
_BY_TYPE: dict[str, float] = {ContextType.CONFIG: 2.0, ContextType.DOCUMENTATION: 2.0}
_MOST_OF_A_TYPE: dict[str, int] = {ContextType.SOURCE_CODE: 3, ContextType.TEST: 2, ContextType.COMMIT: 1}


def ranked_hits(snapshot: Snapshot, origin: FileInfo | None, subject: Subject, with_definition: bool) -> list[Hit]:
    """Best first. `origin` is the file to which nearness is measured."""
    leads = written_leads(snapshot, origin, [subject])[0] if origin else []
    if subject.place and with_definition:
        leads.append(Lead(subject.place, subject.place.region.name_line, DEFINITION, f"defines {subject.name}"))
    linked = [hit_of(snapshot, lead) for lead in best_leads(leads, subject.setting, MAX_LEADS)]
    hits = {hit.context.id: hit for hit in linked}
    matches = _matches(snapshot, origin, subject)
    best = max((hit.score for hit in matches), default=0) or 1
    for match in matches:
        share = BY_TEXT * match.score / best
        if known := hits.get(match.context.id):
            hits[match.context.id] = replace(known, score=known.score + share)
        else:
            score, reason = share + _BY_TYPE.get(match.context.type, 0), f"speaks of {subject.name}"
            hits[match.context.id] = replace(match, score=score, reason=match.reason or reason, parts=())
    return _varied(sorted(hits.values(), key=lambda hit: (-hit.score, hit.context.id)))


def _matches(snapshot: Snapshot, origin: FileInfo | None, subject: Subject) -> list[Hit]:
    near, setting = origin.path if origin else None, subject.setting
    found = rank_for_name(snapshot, subject.name, near, CANDIDATES) if _is_worth_seeking(subject) else []
    if setting and not any(each.type == ContextType.DOCUMENTATION for each in setting.statements):
        found += _docs_on_topic(snapshot, near, subject.name, setting)
    distinct = {hit.context.id: hit for hit in reversed(found)}
    return [hit for hit in distinct.values() if not _is_known(subject, hit)]


def _is_worth_seeking(subject: Subject) -> bool:
    """Not for a word so common that a text which has it need not mean the subject."""
    kind = subject.place.region.kind if subject.place else Kind.KEY
    is_key = subject.setting is not None or kind in (Kind.KEY, Kind.DEPENDENCY)
    return is_telling(subject.name, kind) or (is_key and not setting_name(subject.name).is_generic)


def _docs_on_topic(snapshot: Snapshot, near: str | None, written: str, setting: Setting) -> list[Hit]:
    """Docs leave out units and prefixes: `TIMEOUT_MS` of the UART is the section "Timeout" of a page on the UART."""
    name = setting_name(written)
    if name.core == name.exact and not name.is_generic:
        return []
    words = [word for word in split_identifier(written) if context_words(word) <= set(name.words) and word != "default"]
    owners = context_words(f"{setting.name} {(near or '').rpartition('/')[2].partition('.')[0]}") - set(name.words)
    return [
        hit
        for hit in rank_for_name(snapshot, "_".join(words), near, CANDIDATES)
        if hit.context.type == ContextType.DOCUMENTATION
        and (not name.is_generic or owners & context_words(f"{hit.context.path} {hit.context.qualified_name}"))
    ]


def _is_known(subject: Subject, hit: Hit) -> bool:
    context, place = hit.context, subject.place
    if place and place.path == context.path and place.region.line <= hit.snippet_line <= place.region.end_line:
        return True
    lines = (hit.snippet_line, hit.snippet_line) if context.kind == Kind.FILE else (context.line, context.end_line)
    return is_shown(subject.setting, context.path, *lines)


def _varied(hits: list[Hit]) -> list[Hit]:
    files: Counter[str | None] = Counter()
    types: Counter[str] = Counter()
    kept = []
    for hit in hits:
        path, type = hit.context.path, hit.context.type
        if files[path] < MAX_OF_A_FILE and types[type] < _MOST_OF_A_TYPE.get(type, MAX_HITS):
            files[path] += 1
            types[type] += 1
            kept.append(hit)
    return kept[:MAX_HITS]
