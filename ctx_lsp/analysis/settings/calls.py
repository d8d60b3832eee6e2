"""Claims that take a second file to see: a number that is passed by position is named by the function's parameter."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.settings.assertions import Assertion, resolve
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.analysis.settings.matches import namesakes
from ctx_lsp.analysis.settings.name_matching import best_name_match
from ctx_lsp.extract.code.rows import arguments_at, is_commented_out
from ctx_lsp.model.facts import Claim, ContextType, Form, Kind, Span
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf, callee_of
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.setting_names import context_words, folder_words, near_words
from ctx_lsp.text.words import split_identifier

_CALL_WITH_A_NUMBER = re.compile(r"\((?=(?:(?:[^();]|\([^();]{0,99}\)){0,300}?,)??\s*+[1-9][\w.]*+\s*+[,)*])")
_CALLEE = re.compile(r"\b(?:(?P<receiver>\w++)(?:\.|->|::))?(?P<name>\w++)$")
_NUMBER = re.compile(r"[1-9][\w.]*+(?: ?\* ?\d++)*+")
_RECEIVER = re.compile(r"[&\w ]*?\b(?:self|cls)")
_MOST_CALLERS = 60


def arguments_for(snapshot: Snapshot, entry: Assertion) -> Iterator[Assertion]:
    """The numbers that calls pass to parameters which are named as a config key is."""
    parameters = [each for each in namesakes(snapshot, entry, Shelf.PARAMETER) if best_name_match(each, entry)]
    for callee, name in sorted({(callee_of(each.claim), each.claim.name) for each in parameters}):
        yield from (
            each
            for file in _callers(snapshot, callee)
            for each in arguments_in(snapshot, file)
            if each.claim.name == name
        )


@remembered
def _callers(snapshot: Snapshot, callee: str) -> list[FileInfo]:
    files = filter(None, map(snapshot.file, sorted(files_naming(snapshot, callee))[:_MOST_CALLERS]))
    return [
        file for file in files if file.purpose == Purpose.MAIN and is_code(file) and callee in snapshot.text(file.path)
    ]


@remembered
def arguments_in(snapshot: Snapshot, file: FileInfo) -> list[Assertion]:
    if not is_code(file) or file.purpose != Purpose.MAIN:
        return []
    text, found = snapshot.text(file.path), []
    lines = LineIndex(text)
    known = {claim.value_span for claim in snapshot.claims(file.path)}
    for call in _CALL_WITH_A_NUMBER.finditer(text):
        callee = _CALLEE.search(text[max(call.start() - 60, 0) : call.start()])
        signatures = _signatures(snapshot, callee["name"], callee["receiver"] or "", file) if callee else {}
        cells = arguments_at(text, call.end()) if signatures and not is_commented_out(text, call.start()) else []
        for position, cell in enumerate(cells, 1):
            names = signatures.get(len(cells), {}).get(position, set())
            value, span = text[cell.start : cell.end], lines.span(cell.start, cell.end)
            if callee and len(names) == 1 and cell.label.isdigit() and _NUMBER.fullmatch(value) and span not in known:
                claim = Claim(min(names), Form.ARGUMENT, span, value, span, tuple(filter(None, callee.groups())))
                found += [] if _is_in_a_test(snapshot, file, span) else [resolve(snapshot, PlacedClaim(file, claim))]
    return list(filter(None, found))


def _is_in_a_test(snapshot: Snapshot, file: FileInfo, span: Span) -> bool:
    return any(
        each.type == ContextType.TEST and each.line <= span.line <= each.end_line
        for each in snapshot.regions(file.path)
    )


@remembered
def _signatures(snapshot: Snapshot, callee: str, receiver: str, caller: FileInfo) -> dict[int, dict[int, set[str]]]:
    """The names of a function's quantities, by its number of parameters and their position."""
    names: dict[int, dict[int, set[str]]] = {}
    is_telling = (callee[0].isupper() and not receiver) or len(split_identifier(callee)) > 1
    for file, claim in claims_named(snapshot, Shelf.CALLEE, callee, caller) if is_telling or receiver else ():
        # Many types have an `open`. This is theirs if the receiver is named after the type, its file or its folder.
        owner = near_words(file.path, claim.qualifiers[:-1]) | folder_words(file.path)
        if not is_telling and owner.isdisjoint(context_words(receiver)):
            continue
        functions = (each for each in snapshot.regions(file.path)[::-1] if each.kind in (Kind.FUNCTION, Kind.METHOD))
        function = next((each for each in functions if each.name_line <= claim.name_span.line), None)
        if function and LANGUAGES[file.format].queries[0] == LANGUAGES[caller.format].queries[0]:
            text = snapshot.text(file.path)
            lines = LineIndex(text)
            start = text.find("(", lines.offset(function.name_line, function.name_column)) + 1
            cells = arguments_at(text, start)
            cells = [cell for cell in cells if not _RECEIVER.fullmatch(text, cell.start, cell.end)]
            offset = lines.offset(*claim.name_span[:2])
            position = 1 + sum(cell.end <= offset for cell in cells)
            edges = pairwise([start, *(cell.end for cell in cells)])
            required = sum("=" not in text[first:last] for first, last in edges)
            for count in range(max(required, position), len(cells) + 1):
                names.setdefault(count, {}).setdefault(position, set()).add(claim.name)
    return names
