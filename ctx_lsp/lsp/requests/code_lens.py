from collections import Counter
from dataclasses import replace

from lsprotocol import types

from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.analysis.related.queries import lenses
from ctx_lsp.lsp.labels import counted
from ctx_lsp.lsp.requests.commands import OPEN_RELATED
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.contexts import Lens


async def code_lens(server: Server, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    if not server.session.options.code_lens:
        return []

    def answer(view: View, path: str) -> list[types.CodeLens]:
        options = server.session.options
        findings = findings_in_file(view.snapshot, path) if options.severity else []
        silenced = Counter(
            each.name_span
            for finding in findings
            if not options.shown([finding])
            for each in finding.locations
            if each.path == path
        )
        found = []
        for lens in lenses(view.snapshot, path):
            if title := _title(replace(lens, conflicts=max(lens.conflicts - silenced[lens.span], 0))):
                where = view.text(path).range(lens.span)
                argument = types.TextDocumentPositionParams(params.text_document, where.start)
                found.append(
                    types.CodeLens(where, types.Command(title=title, command=OPEN_RELATED, arguments=[argument]))
                )
        return found

    return await server.session.ask_file(params.text_document.uri, answer, quick=False)


def _title(lens: Lens) -> str:
    parts = (
        (lens.config, f"{lens.config} config"),
        (lens.docs, counted(lens.docs, "doc")),
        (lens.tests, counted(lens.tests, "test")),
        (lens.code, f"{lens.code} in code"),
        (lens.conflicts, counted(lens.conflicts, "conflict")),
    )
    return " · ".join(words for number, words in parts if number)
