"""`workspace/executeCommand`. The server drives each command, so that no client needs code for it."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View

OPEN_RELATED = "ctxLsp.openRelated"
OPEN_PLACE = "ctxLsp.openPlace"
APPLY_EDIT = "ctxLsp.applyEdit"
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


async def apply_edit(server: Server, edit: types.WorkspaceEdit) -> None:
    """A quick fix, for a client whose code actions cannot carry one."""
    if not server.session.client.capability("workspace.apply_edit"):
        raise JsonRpcInvalidParams("the client did not declare workspace.applyEdit")
    server.follow_up(_apply(server, edit))


async def reindex(server: Server) -> None:
    server.progress_report.begin()
    for root in server.session.roots:
        root.progress(0, 0)
        server.follow_up(asyncio.to_thread(root.rebuild))


async def _apply(server: Server, edit: types.WorkspaceEdit) -> None:
    client = server.session.client
    _, answer = await client.request(types.WORKSPACE_APPLY_EDIT, types.ApplyWorkspaceEditParams(edit))
    if not (answer and answer.applied):
        client.warn("the editor did not apply the fix")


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
    answer = None
    if client.capability("window.show_document.support") or server.session.options.show_document:
        params = types.ShowDocumentParams(location.uri, take_focus=True, selection=location.range)
        _, answer = await client.request(types.WINDOW_SHOW_DOCUMENT, params)
    if not (answer and answer.success) and (place := server.session.locate(location.uri)):
        client.inform(f"See {place[1]}:{location.range.start.line + 1}")
