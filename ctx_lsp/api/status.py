"""The state of the index, with what only a look across files can tell."""

from dataclasses import replace

from ctx_lsp.analysis.graph.dangling import dangling_links
from ctx_lsp.wire import status_json
from ctx_lsp.wire.shapes import StatusJson
from ctx_lsp.workspace import Workspace


def status_report(workspace: Workspace) -> StatusJson:
    status = workspace.status()
    with workspace.snapshot() as snapshot:
        damaged = sorted([*status.damaged, *dangling_links(snapshot)], key=lambda problem: problem.path)
    return status_json(replace(status, damaged=tuple(damaged)))
