from lsprotocol import types

from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.lsp.diagnostics import diagnostics_in
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View


async def diagnostic(
    server: Server, params: types.DocumentDiagnosticParams
) -> types.RelatedFullDocumentDiagnosticReport:
    def answer(view: View, path: str) -> list[types.Diagnostic]:
        return diagnostics_in(view, path, server.session.options.shown(findings_in_file(view.snapshot, path)))

    found = await server.session.ask_file(params.text_document.uri, answer, quick=False)
    return types.RelatedFullDocumentDiagnosticReport(items=found or [])
