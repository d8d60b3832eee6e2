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

_DIGITS = r"[1-9][\w.]*+(?: ?\* ?(?:\d++|time\.\w++))*+"
_NUMBER = re.compile(rf"{_DIGITS}|(?:[\w.:]++\((?:\w++=)?{_DIGITS}\))")
"""Also as a duration: `5 * time.Second`, `Duration.ofSeconds(5)`."""
_WITH_A_NUMBER = r"(?=(?:(?:[^();{]|\([^();]{0,99}\)){0,300}?,)??\s*+(?:[\w.:]++\((?:\w++=)?)?[1-9][\w.]*+\s*+[,)}*])"
_CALL, _CALL_OR_BRACES = re.compile(rf"\({_WITH_A_NUMBER}"), re.compile(rf"(?:\(|\{{(?<![)\s]\s\{{)){_WITH_A_NUMBER}")
_CALLEE = re.compile(r"\b(?:(?P<receiver>\w++)(?:\.|->|::))?(?P<name>\w++)$")
_CONSTRUCTED = re.compile(r"\b(?P<receiver>)(?P<name>\w++)(?: \w++(?: = ?)?|>|\.new)$")
"""The type in `Modem modem(`, `struct line first = {`, `make_unique<Modem>(` and `Modem.new(`."""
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
    for call in (_CALL_OR_BRACES if file.format in ("c", "cpp") else _CALL).finditer(text):
        before = text[max(call.start() - 60, 0) : call.start()]
        for callee in (_CALLEE.search(before), _CONSTRUCTED.search(before)):
            signatures = _signatures(snapshot, callee["name"], callee["receiver"] or "", file) if callee else {}
            if signatures:
                break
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
        if LANGUAGES[file.format].queries[0] == LANGUAGES[caller.format].queries[0]:
            position, counts = _position_of(snapshot, file, claim)
            for count in counts:
                names.setdefault(count, {}).setdefault(position, set()).add(claim.name)
    return names


def _position_of(snapshot: Snapshot, file: FileInfo, parameter: Claim) -> tuple[int, range]:
    """Among its function's parameters or its struct's fields, and how many of those a call may give."""
    regions, at = snapshot.regions(file.path), parameter.name_span[:2]
    owners = (each for each in regions if each.kind in (Kind.FUNCTION, Kind.METHOD, Kind.TYPE))
    owner = next((each for each in reversed(list(owners)) if each.line <= at[0] <= each.end_line), None)
    if owner is None:
        return 0, range(0)
    if owner.kind == Kind.TYPE and file.format in ("c", "cpp"):
        fields = [each for each in regions if each.qualified_name == f"{owner.qualified_name}.{each.name}"]
        return 1 + sum((each.name_line, each.name_column) < at for each in fields), range(len(fields), len(fields) + 1)
    text = snapshot.text(file.path)
    lines = LineIndex(text)
    start = text.find("(", lines.offset(owner.name_line, owner.name_column)) + 1
    cells = [cell for cell in arguments_at(text, start) if not _RECEIVER.fullmatch(text, cell.start, cell.end)]
    position = 1 + sum(cell.end <= lines.offset(*at) for cell in cells)
    required = sum("=" not in text[first:last] for first, last in pairwise([start, *(cell.end for cell in cells)]))
    return position, range(max(required, position), len(cells) + 1)
