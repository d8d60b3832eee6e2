from itertools import chain, zip_longest

from lsprotocol import types

from ctx_lsp.analysis.symbols import find_symbols, line_holding
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.contexts import Context
from ctx_lsp.model.facts import Kind
from ctx_lsp.text.tokens import fold

MOST_SYMBOLS = 50
MOST_MEMBERS = 500
_LONGEST_COMMENT = 80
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
        limit = MOST_MEMBERS if params.query.endswith(".") else MOST_SYMBOLS
        contexts = find_symbols(view.snapshot, params.query, limit)
        return [_symbol(view, context.path, context, params.query) for context in contexts if context.path]

    by_root = [await server.session.ask_root(root, answer, quick=True) for root in server.session.roots]
    if len(by_root) == 1:
        return by_root[0]
    # Ranks of two roots do not compare, so the roots take turns. Nested roots give a symbol twice.
    symbols = filter(None, chain.from_iterable(zip_longest(*by_root)))
    distinct = {(each.location.uri, repr(each.location.range), each.name): each for each in symbols}
    return sorted(distinct.values(), key=lambda each: each.name.lower() != params.query.lower())


def _symbol(view: View, path: str, context: Context, query: str) -> types.SymbolInformation:
    container = context.qualified_name.removesuffix(context.name).rstrip(".:/")
    return types.SymbolInformation(
        name=_label(view, context, query),
        kind=_KINDS.get(context.kind, types.SymbolKind.String),
        location=view.location(path, context.name_span),
        container_name=container if container and container != context.qualified_name else None,
    )


def _label(view: View, context: Context, query: str) -> str:
    """It shows what has matched, since editors filter again and drop a name that lacks the query's characters."""
    for typed in (query.replace(" ", ""), "".join(filter(str.isalnum, query))):
        for name in (context.name, context.qualified_name):
            if _spells(name, typed):
                return name
    line = "" if query.isascii() else line_holding(view.snapshot, context, query)
    start = max(0, line.find(query) - _LONGEST_COMMENT // 2)
    return f"{context.name}  {line[start : start + _LONGEST_COMMENT]}".strip()


def _spells(name: str, typed: str) -> bool:
    """Whether the name holds these characters in this order."""
    rest = iter(fold(name).lower())
    return all(character in rest for character in fold(typed).lower())
