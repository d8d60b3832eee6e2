from lsprotocol import types

from ctx_lsp.analysis.catalog.queries import value_hints
from ctx_lsp.lsp.environments import hints_in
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
        lines = lines_of(params.range)
        hints = {
            (hint.line, hint.column): (
                one_line(hint.label, _LABEL_WIDTH),
                f"Set in {place_label(hint.source.path, hint.source.span.line)}",
            )
            for hint in value_hints(view.snapshot, path, lines)
        }
        hints |= {
            hint[:2]: hint[2:] for hint in hints_in(view.snapshot, path, lines, server.session.options.environment)
        }
        return [
            types.InlayHint(position=view.text(path).position(*place), label=label, tooltip=tooltip, padding_left=True)
            for place, (label, tooltip) in sorted(hints.items())
        ]

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)
