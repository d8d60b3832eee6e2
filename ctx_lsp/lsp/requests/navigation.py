"""Go to definition and references, from a key. From an identifier they are the language's own server's."""

from collections.abc import Callable

from lsprotocol import types

from ctx_lsp.analysis.keys.navigation import Location, definitions_at, references_at
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.store.snapshot import Snapshot

MOST_LOCATIONS = 2_000


async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    return await _locations(server, params.text_document.uri, params.position, definitions_at)


async def references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    def find(snapshot: Snapshot, path: str, line: int, column: int) -> list[Location]:
        return references_at(snapshot, path, line, column, with_own=params.context.include_declaration)

    return await _locations(server, params.text_document.uri, params.position, find)


async def _locations(
    server: Server, uri: str, position: types.Position, find: Callable[[Snapshot, str, int, int], list[Location]]
) -> list[types.Location] | None:
    if not server.session.options.navigation:
        return None

    def answer(view: View, path: str) -> list[types.Location] | None:
        found = find(view.snapshot, path, *view.text(path).cursor(position))
        return [view.location(*place) for place in found[:MOST_LOCATIONS]] or None

    return await server.session.ask_file(uri, answer, quick=True)
