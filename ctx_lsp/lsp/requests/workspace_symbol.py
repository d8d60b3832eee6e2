from itertools import chain, zip_longest

from lsprotocol import types

from ctx_lsp.analysis.symbols import find_symbols
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.contexts import Context
from ctx_lsp.model.facts import Kind

MOST_SYMBOLS = 50
_KINDS: dict[str, types.SymbolKind] = {
    Kind.FILE: types.SymbolKind.File,
    Kind.MODULE: types.SymbolKind.Module,
    Kind.TYPE: types.SymbolKind.Class,
    Kind.FUNCTION: types.SymbolKind.Function,
    Kind.METHOD: types.SymbolKind.Method,
    Kind.FIELD: types.SymbolKind.Field,
    Kind.VARIABLE: types.SymbolKind.Variable,
    Kind.CONSTANT: types.SymbolKind.Constant,
    Kind.MACRO: types.SymbolKind.Constant,
    Kind.ENUM_MEMBER: types.SymbolKind.Constant,
    Kind.TABLE: types.SymbolKind.Namespace,
    Kind.KEY: types.SymbolKind.Property,
    Kind.DEPENDENCY: types.SymbolKind.Package,
}
"""Only kinds that every client knows. The rest are strings, as headings are for other servers."""


async def workspace_symbol(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    def answer(view: View) -> list[types.SymbolInformation]:
        contexts = find_symbols(view.snapshot, params.query, MOST_SYMBOLS)
        return [_symbol(view, context.path, context) for context in contexts if context.path]

    by_root = [await server.session.ask_root(root, answer, quick=True) for root in server.session.roots]
    if len(by_root) == 1:
        return by_root[0]
    # Ranks of two roots do not compare, so the roots take turns. Nested roots give a symbol twice.
    symbols = filter(None, chain.from_iterable(zip_longest(*by_root)))
    distinct = {(each.location.uri, repr(each.location.range), each.name): each for each in symbols}
    return sorted(distinct.values(), key=lambda each: each.name.lower() != params.query.lower())


def _symbol(view: View, path: str, context: Context) -> types.SymbolInformation:
    container = context.qualified_name.removesuffix(context.name).rstrip(".:/")
    return types.SymbolInformation(
        name=context.name,
        kind=_KINDS.get(context.kind, types.SymbolKind.String),
        location=view.location(path, context.name_span),
        container_name=container if container and container != context.qualified_name else None,
    )
