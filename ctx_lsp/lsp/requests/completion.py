"""Completion of keys and their values. It runs at each keystroke, so it answers from the text as it is typed."""

import json
import re
from types import SimpleNamespace
from typing import Any

from lsprotocol import types

from ctx_lsp.analysis.keys.completion import Offer, Sort, offers_at
from ctx_lsp.analysis.keys.descriptions import Description, describe
from ctx_lsp.analysis.keys.slots import slot_at
from ctx_lsp.extract.formats import HEAD_LENGTH, describe_file
from ctx_lsp.lsp.markup import PlainText, one_line
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.uris import path_of
from ctx_lsp.lsp.view import View
from ctx_lsp.model.facts import Span

_KINDS = {
    Sort.KEY: types.CompletionItemKind.Property,
    Sort.SECTION: types.CompletionItemKind.Module,
    Sort.VALUE: types.CompletionItemKind.EnumMember,
}
_REST_OF_A_WORD = re.compile(r"\w*")
_BARE_VALUE = re.compile(r"true|false|-?[\d.]+")
_DEFAULT_WIDTH, _NOTE_WIDTH = 60, 400


async def completion(server: Server, params: types.CompletionParams) -> SimpleNamespace | None:
    session, uri = server.session, params.text_document.uri
    place, file = session.locate(uri), path_of(uri)
    if place is None or file is None or not session.options.completion:
        return None
    root, path = place
    has_both_ranges = session.client.capability("text_document.completion.completion_item.insert_replace_support")

    def answer(view: View) -> SimpleNamespace | None:
        typed = session.buffers.documents.get(file)
        text, snapshot = typed.text if typed else view.text(path), view.snapshot
        info = snapshot.file(path) or describe_file(path, text.content[:HEAD_LENGTH], snapshot.config.format_of(path))
        line, column = text.cursor(params.position)
        lines = text.lines
        slot = slot_at(info, lines, line, column, snapshot.config.reading_idioms) if line <= len(lines) else None
        offers, is_cut = offers_at(snapshot, info, line, slot) if slot else ([], False)
        if slot is None or not offers:
            return None
        rest = _REST_OF_A_WORD.match(lines[line - 1], column - 1)
        before = Span(line, column - len(slot.typed), line, column)
        whole = before._replace(end_column=rest.end() + 1 if rest else column)
        inserted, replaced = (_plain(text.range(span)) for span in (before, whole))
        where = {"insert": inserted, "replace": replaced} if has_both_ranges else {"range": inserted}
        # pygls writes this as it is. Converting lsprotocol's classes, or even a dictionary, is slower than the search.
        items = [_item(offer, rank, where, uri, slot.needs_quotes) for rank, offer in enumerate(offers)]
        return SimpleNamespace(isIncomplete=is_cut or not slot.typed, items=items)

    return await session.ask_root(root, answer, quick=True, typing_in=file)


async def resolve(server: Server, item: types.CompletionItem) -> types.CompletionItem:
    """Adds the declared type and the value of a constant, which are too slow to find for a whole list."""
    data = item.data
    if not (isinstance(data, list) and len(data) == 2 and all(isinstance(each, str) for each in data)):
        return item
    uri, key = data

    def answer(view: View, path: str) -> str:
        file = view.snapshot.file(path)
        return _detail(describe(view.snapshot, file, key)[0]) if file else ""

    item.detail = await server.session.ask_file(uri, answer, quick=True) or item.detail
    return item


def _plain(where: types.Range) -> dict[str, dict[str, int]]:
    ends = {"start": where.start, "end": where.end}
    return {name: {"line": at.line, "character": at.character} for name, at in ends.items()}


def _detail(description: Description) -> str:
    default = description.default and f"default {one_line(description.default, _DEFAULT_WIDTH)}"
    return " · ".join(filter(None, (description.type and one_line(description.type, _NOTE_WIDTH), default)))


def _item(offer: Offer, rank: int, where: dict[str, Any], uri: str, needs_quotes: bool) -> dict[str, Any]:
    item: dict[str, Any] = {"label": offer.label, "kind": _KINDS[offer.sort].value, "sortText": f"{rank:04}"}
    is_text = needs_quotes and not _BARE_VALUE.fullmatch(offer.label)
    item["textEdit"] = {"newText": json.dumps(offer.label, ensure_ascii=False) if is_text else offer.label, **where}
    if offer.sort is Sort.KEY:
        *_, note, place = offer.description
        told = filter(None, (note and PlainText().prose(note, _NOTE_WIDTH), place))
        item |= {"detail": _detail(offer.description), "documentation": "\n\n".join(told), "data": [uri, offer.key]}
    elif offer.is_default:
        item["detail"] = "default"
    return item
