from lsprotocol import types

from ctx_lsp.analysis.catalog.queries import value_hints
from ctx_lsp.lsp.labels import place_label
from ctx_lsp.lsp.markup import one_line
from ctx_lsp.lsp.positions import lines_of
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View

_LABEL_WIDTH = 40


async def inlay_hint(server: Server, params: types.InlayHintParams) -> list[types.InlayHint] | None:
    if not server.session.options.inlay_hints:
        return []

    def answer(view: View, path: str) -> list[types.InlayHint]:
        return [
            types.InlayHint(
                position=view.text(path).position(hint.line, hint.column),
                label=one_line(hint.label, _LABEL_WIDTH),
                tooltip=f"Set in {place_label(hint.source.path, hint.source.span.line)}",
                padding_left=True,
            )
            for hint in value_hints(view.snapshot, path, lines_of(params.range))
        ]

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)
