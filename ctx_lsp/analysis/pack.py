"""The source passages that answer a question: the best contexts, their config and docs, and their conflicts."""

import re
from collections.abc import Iterator
from itertools import islice

from ctx_lsp.analysis.catalog.queries import settings_in_file
from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.analysis.graph.cursor import language_of, word_at
from ctx_lsp.analysis.graph.definitions import definition_used
from ctx_lsp.analysis.graph.reads import HOLDER_LINES, VALUE_KINDS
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
_LINKED_PER_HIT = 4
_CONSTANTS_PER_HIT = 4
_NAMES_TRIED = 24
_PASSAGES_PER_BUDGET = 7
_MIN_PASSAGE_TOKENS = 80
_MAX_PASSAGE_TOKENS = 1200
_MIN_SHARE_OF_BEST = 0.2
_MIN_SHARE_OF_FURTHER = 0.35
_MAX_HITS = 200
_LINES_AROUND_A_KEY = 1
_LINES_BEFORE_A_MATCH, _LINES_AFTER_A_MATCH = 5, 20
_AROUND_CODE = (ContextType.CONFIG, ContextType.DOCUMENTATION)
_TELLING_ROLES = (Role.DEFAULT, Role.CONFIGURED, Role.DOCUMENTED)
_CONSTANT = re.compile(r"\b(?:_?[A-Z][A-Z\d_]{2,}|k[A-Z]\w+|(?:[dD]efault|[mM]ax|[mM]in)[A-Z]\w+)\b")
_VERBS = {Role.DOCUMENTED: "describes", Role.READ: "reads", Role.OVERRIDE: "overrides"}
_NAME = re.compile(r"\w+")


def pack(snapshot: Snapshot, question: str, budget: int) -> Pack:
    sheet = PassageSheet(snapshot, budget)
    most = min(max(budget // _PASSAGES_PER_BUDGET, _MIN_PASSAGE_TOKENS), _MAX_PASSAGE_TOKENS)
    hits = _hits(snapshot, question, min(max(budget // 150, 10), _MAX_HITS))
    leading = [passage for hit in hits[:_LEADING_HITS] if (passage := sheet.add(_wanted(hit, ""), most))]
    _add_conflicts(snapshot, sheet)
    for passage in leading:
        for wanted in islice(_constants(snapshot, passage), _CONSTANTS_PER_HIT):
            sheet.add(wanted, most // 4)
    for passage in leading:
        linked = (added for wanted in _linked(snapshot, passage) if (added := sheet.add(wanted, most // 2)))
        if sheet.room > most // 2:
            list(islice(linked, _LINKED_PER_HIT))
    _add_conflicts(snapshot, sheet)
    for hit in hits[_LEADING_HITS:]:
        if hit.score < _MIN_SHARE_OF_FURTHER * hits[0].score:
            break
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
    """In a whole file, what lies far from the matching line is licence, imports and other contexts."""
    first, last = hit.context.line, hit.context.end_line
    if hit.context.kind == Kind.FILE:
        first, last = (
            max(first, hit.snippet_line - _LINES_BEFORE_A_MATCH),
            min(last, hit.snippet_line + _LINES_AFTER_A_MATCH),
        )
    return Wanted(hit.context, hit.snippet_line, reason, first, last)


def _constants(snapshot: Snapshot, passage: Passage) -> Iterator[Wanted]:
    """The definitions of the constants that a passage of code uses, and of those that they use in turn."""
    file = snapshot.file(passage.context.path) if passage.context.path else None
    pending = [(file, range(passage.line, passage.end_line + 1))] if file and language_of(file) else []
    tried: set[str] = set()
    for user, numbers in pending:
        lines = snapshot.lines(user.path)
        for number, match in ((n, match) for n in numbers for match in _CONSTANT.finditer(lines[n - 1])):
            word = None if match[0] in tried else word_at(lines, number, match.start() + 1, language_of(user))
            if word is None or not word.in_code or len(tried) >= _NAMES_TRIED:
                continue
            tried.add(match[0])
            place = definition_used(snapshot, user, word)
            if (
                place
                and place.region.kind in VALUE_KINDS
                and not (place.file == user and place.region.name_line in numbers)
            ):
                region = place.region
                pending.append((place.file, range(region.name_line, region.end_line + 1)[:HOLDER_LINES]))
                context = snapshot.context(place.path, region)
                yield Wanted(context, region.name_line, f"defines {region.name}", region.line, region.end_line)


def _linked(snapshot: Snapshot, passage: Passage) -> Iterator[Wanted]:
    """The config and docs of the settings that a passage states or uses, then those that name its context."""
    context = passage.context
    if context.path is None:
        return
    used = set(_NAME.findall(passage.text))
    for own, setting in settings_in_file(snapshot, context.path):
        if own.name in used or passage.line <= own.name_span.line <= passage.end_line:
            others = [each for each in setting.statements if each.role in _TELLING_ROLES and each.path != context.path]
            overrides = [each for each in setting.statements if each.role is Role.OVERRIDE and each != own]
            for statement in [*others[:2], *overrides[:2], own]:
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
        yield Wanted(context, line, f"{_VERBS.get(statement.role, 'sets')} {setting}", first, last)


def _add_conflicts(snapshot: Snapshot, sheet: PassageSheet) -> None:
    for passage in sheet.passages:
        path = passage.context.path
        for finding in findings_in_file(snapshot, path) if path else ():
            if any(at.path == path and passage.line <= at.span.line <= passage.end_line for at in finding.locations):
                sheet.add_finding(finding)
