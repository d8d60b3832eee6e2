"""Go to definition and references, between the places of a setting."""

from collections.abc import Callable, Sequence

from lsprotocol import types

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.analysis.related.queries import related_at
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Role, Statement

MOST_LOCATIONS = 500
_GIVES_THE_VALUE = (Role.DEFAULT, Role.CONFIGURED, Role.FIXED)
_NEXT_BEST = (Role.READ, Role.OVERRIDE, Role.DOCUMENTED)

Choice = Callable[[Sequence[Statement], Sequence[Statement]], Sequence[Statement]]
"""Chooses from all statements, and from those away from the cursor."""


async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    def choose(_all: Sequence[Statement], others: Sequence[Statement]) -> Sequence[Statement]:
        sources = [each for each in others if each.role in _GIVES_THE_VALUE]
        return sources or [each for each in others if each.role in _NEXT_BEST]

    return await _locations(server, params.text_document.uri, params.position, choose)


async def references(server: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    def choose(all: Sequence[Statement], others: Sequence[Statement]) -> Sequence[Statement]:
        return all if others and params.context.include_declaration else others

    return await _locations(server, params.text_document.uri, params.position, choose)


async def _locations(server: Server, uri: str, position: types.Position, choose: Choice) -> list[types.Location] | None:
    if not server.session.options.navigation:
        return None

    def answer(view: View, path: str) -> list[types.Location] | None:
        line, column = view.text(path).cursor(position)
        related = related_at(view.snapshot, path, line, column)
        statements = related.setting.statements if related and related.setting else ()
        chosen = choose(statements, [each for each in statements if not stands_on(each, path, line)])
        places = dict.fromkeys((each.path, each.name_span) for each in chosen[:MOST_LOCATIONS])
        return [view.location(*place) for place in places] or None

    return await server.session.ask_file(uri, answer, quick=True)
