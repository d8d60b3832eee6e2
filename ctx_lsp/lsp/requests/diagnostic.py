from lsprotocol import types

from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.lsp.diagnostics import diagnostics_in
from ctx_lsp.lsp.environments import faded_in
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View


async def diagnostic(
    server: Server, params: types.DocumentDiagnosticParams
) -> types.RelatedFullDocumentDiagnosticReport:
    def answer(view: View, path: str) -> list[types.Diagnostic]:
        options = server.session.options
        found = diagnostics_in(view, path, options.shown(findings_in_file(view.snapshot, path)))
        return found + faded_in(view, path, options.environment)

    found = await server.session.ask_file(params.text_document.uri, answer, quick=False)
    return types.RelatedFullDocumentDiagnosticReport(items=found or [])
