from lsprotocol import types

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.analysis.related.queries import related_at
from ctx_lsp.lsp.environments import values_line
from ctx_lsp.lsp.hover_text import HoverText
from ctx_lsp.lsp.markup import Markdown, PlainText
from ctx_lsp.lsp.roots import Root
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.contexts import Related
from ctx_lsp.model.settings import Statement


async def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    options = server.session.options
    markup = Markdown(options.hover_links) if server.session.client.prefers_markdown else PlainText()
    undated: list[tuple[Root, Statement]] = []

    def answer(view: View, path: str) -> types.Hover | None:
        text = view.text(path)
        line, column = text.cursor(params.position)
        related = related_at(view.snapshot, path, line, column)
        if related is None:
            return None
        change = None
        if dated := _dated_statement(related, path, line):
            if commit := server.last_changes.known(view.root, dated):
                change = (dated, commit)
            else:
                undated.append((view.root, dated))
        setting = related.setting
        in_force = values_line(view.snapshot, setting, path, line, options.environment, markup) if setting else ""
        value = HoverText(markup, view.root.uri, path, line).of(options.shown_in_related(related), change, in_force)
        contents = types.MarkupContent(types.MarkupKind(markup.kind), value)
        return types.Hover(contents, text.range(related.span) if related.span else None)

    result = await server.session.ask_file(params.text_document.uri, answer, quick=True)
    for root, statement in undated:
        server.last_changes.want(root, statement)
    return result


def _dated_statement(related: Related, path: str, line: int) -> Statement | None:
    """The value whose last change a hover tells: the one under the cursor, else the first."""
    valued = [each for each in related.setting.statements if each.value_span] if related.setting else []
    here = (each for each in valued if stands_on(each, path, line))
    return next(here, valued[0] if valued else None)
