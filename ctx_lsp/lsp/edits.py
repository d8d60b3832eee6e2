"""Edits of several files, as the client takes them."""

from collections.abc import Mapping

from lsprotocol import types

from ctx_lsp.lsp.view import View


def workspace_edit(view: View, edits: Mapping[str, list[types.TextEdit]]) -> types.WorkspaceEdit:
    """With the version of each open document where the client can check that. `edits` are by path."""
    if not view.client.capability("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={view.uri(path): in_file for path, in_file in edits.items()})

    def target(path: str) -> types.OptionalVersionedTextDocumentIdentifier:
        document = view.document(path)
        return types.OptionalVersionedTextDocumentIdentifier(view.uri(path), document.version if document else None)

    return types.WorkspaceEdit(
        document_changes=[types.TextDocumentEdit(target(path), in_file) for path, in_file in edits.items()]
    )
