"""`workspace/executeCommand`. The server drives each command, so that no client needs code for it."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View

OPEN_RELATED = "ctxLsp.openRelated"
OPEN_PLACE = "ctxLsp.openPlace"
REINDEX = "ctxLsp.reindex"
MOST_CHOICES = 12


async def open_related(server: Server, at: types.TextDocumentPositionParams) -> None:
    def answer(view: View, path: str) -> dict[str, types.Location]:
        from ctx_lsp.lsp.places import places_at

        return {place.title: place.location for place in places_at(view, path, at.position)[:MOST_CHOICES]}

    places = await server.session.ask_file(at.text_document.uri, answer, quick=False)
    if places:
        server.follow_up(_offer(server, places))
    else:
        server.session.client.inform("Nothing is related to this place.")


async def open_place(server: Server, location: types.Location) -> None:
    if server.session.locate(location.uri) is None:
        raise JsonRpcInvalidParams(f"{location.uri} is not in the workspace")
    server.follow_up(_show(server, location))


async def reindex(server: Server) -> None:
    server.progress_report.begin()
    for root in server.session.roots:
        root.progress(0, 0)
        server.follow_up(asyncio.to_thread(root.rebuild))


async def _offer(server: Server, places: dict[str, types.Location]) -> None:
    chosen = next(iter(places))
    if len(places) > 1:
        actions = [types.MessageActionItem(title) for title in places]
        question = types.ShowMessageRequestParams(types.MessageType.Info, "Open a related place", actions)
        was_asked, answer = await server.session.client.request(types.WINDOW_SHOW_MESSAGE_REQUEST, question)
        if was_asked:
            if answer is None or answer.title not in places:
                return
            chosen = answer.title
    await _show(server, places[chosen])


async def _show(server: Server, location: types.Location) -> None:
    client = server.session.client
    # Helix shows documents without declaring that it can, so every client is asked.
    params = types.ShowDocumentParams(location.uri, take_focus=True, selection=location.range)
    was_shown, _ = await client.request(types.WINDOW_SHOW_DOCUMENT, params)
    if not was_shown and (place := server.session.locate(location.uri)):
        client.inform(f"See {place[1]}:{location.range.start.line + 1}")
