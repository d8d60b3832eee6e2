"""The state of the index as JSON."""

from ctx_lsp.model.status import Status
from ctx_lsp.wire.settings import problem_json
from ctx_lsp.wire.shapes import StatusJson


def status_json(status: Status) -> StatusJson:
    return {
        "root": status.root,
        "database": status.database,
        "size": status.size,
        "files": status.files,
        "contexts": {str(type): count for type, count in status.contexts.items()},
        "skipped": [problem_json(problem) for problem in status.skipped],
        "damaged": [problem_json(problem) for problem in status.damaged],
        "indexing": status.indexing,
    }
