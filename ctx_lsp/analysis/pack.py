"""The source passages that answer a question: the best contexts, their config and docs, and their conflicts."""

import re
from collections.abc import Iterator
from itertools import islice

from ctx_lsp.analysis.catalog.queries import settings_in_file
from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.analysis.passages import PassageSheet, Wanted, estimate_tokens
from ctx_lsp.analysis.related.queries import related_to
from ctx_lsp.analysis.search.engine import search
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.packs import Pack, Passage
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.store.snapshot import Snapshot

_LEADING_HITS = 4
"""These come before anything that is only linked."""
_LINKED_PER_HIT = 3
_PASSAGES_PER_BUDGET = 7
_MIN_PASSAGE_TOKENS = 80
_MAX_PASSAGE_TOKENS = 1200
_MIN_SHARE_OF_BEST = 0.2
_MAX_HITS = 200
_LINES_AROUND_A_KEY = 1
_AROUND_CODE = (ContextType.CONFIG, ContextType.DOCUMENTATION)
_TELLING_ROLES = (Role.DEFAULT, Role.CONFIGURED, Role.DOCUMENTED)
_NAME = re.compile(r"\w+")


def pack(snapshot: Snapshot, question: str, budget: int) -> Pack:
    sheet = PassageSheet(snapshot, budget)
    most = min(max(budget // _PASSAGES_PER_BUDGET, _MIN_PASSAGE_TOKENS), _MAX_PASSAGE_TOKENS)
    hits = _hits(snapshot, question, min(max(budget // 150, 10), _MAX_HITS))
    leading = [passage for hit in hits[:_LEADING_HITS] if (passage := sheet.add(_wanted(hit, ""), most))]
    _add_conflicts(snapshot, sheet)
    for passage in leading:
        linked = (added for wanted in _linked(snapshot, passage) if (added := sheet.add(wanted, most // 2)))
        if sheet.room > most // 2:
            list(islice(linked, _LINKED_PER_HIT))
    _add_conflicts(snapshot, sheet)
    for hit in hits[_LEADING_HITS:]:
        if sheet.room < _MIN_PASSAGE_TOKENS:
            sheet.truncated = True
            break
        sheet.add(_wanted(hit, ""), most)
        _add_conflicts(snapshot, sheet)
    sheet.spend_the_rest()
    markdown = sheet.markdown()
    passages, findings = tuple(sheet.passages), tuple(sheet.findings)
    return Pack(question, budget, estimate_tokens(markdown), passages, findings, sheet.truncated, markdown)


def _hits(snapshot: Snapshot, question: str, limit: int) -> list[Hit]:
    """Quotes and capitals in a question are seldom meant as operators, so without hits it is asked as plain words."""
    hits = search(snapshot, question, limit=limit).hits
    if not hits and (plain := " ".join(_NAME.findall(re.sub(r"\b(?:AND|OR|NOT|NEAR)\b", "", question)))) != question:
        hits = () if re.search(r"\b(?:type|scope|path|tag):", question) else search(snapshot, plain, limit=limit).hits
    return [hit for hit in hits if hit.score >= _MIN_SHARE_OF_BEST * hits[0].score]


def _wanted(hit: Hit, reason: str) -> Wanted:
    return Wanted(hit.context, hit.snippet_line, reason, hit.context.line, hit.context.end_line)


def _linked(snapshot: Snapshot, passage: Passage) -> Iterator[Wanted]:
    """The config and docs of the settings that a passage states or uses, then those that name its context."""
    context = passage.context
    if context.path is None:
        return
    used = set(_NAME.findall(passage.text))
    for own, setting in settings_in_file(snapshot, context.path):
        if own.name in used or passage.line <= own.name_span.line <= passage.end_line:
            others = [each for each in setting.statements if each.role in _TELLING_ROLES and each.path != context.path]
            for statement in [*others[:2], own]:
                yield from _around(snapshot, statement, setting.name)
    related = related_to(snapshot, context.id) if context.kind != Kind.FILE else None
    for hit in related.hits if related else ():
        if hit.context.type in _AROUND_CODE:
            yield _wanted(hit, hit.reason)


def _around(snapshot: Snapshot, statement: Statement, setting: str) -> Iterator[Wanted]:
    line = statement.name_span.line
    if context := snapshot.context_at(statement.path, line):
        first, last = context.line, context.end_line
        if context.kind == Kind.FILE:
            first, last = line - _LINES_AROUND_A_KEY, line + _LINES_AROUND_A_KEY
        verb = "describes" if statement.role is Role.DOCUMENTED else "reads" if statement.role is Role.READ else "sets"
        yield Wanted(context, line, f"{verb} {setting}", first, last)


def _add_conflicts(snapshot: Snapshot, sheet: PassageSheet) -> None:
    for passage in sheet.passages:
        path = passage.context.path
        for finding in findings_in_file(snapshot, path) if path else ():
            if any(at.path == path and passage.line <= at.span.line <= passage.end_line for at in finding.locations):
                sheet.add_finding(finding)
