from typing import Any

from ctx_lsp.analysis.search import engine
from ctx_lsp.analysis.search.query import require_within_limit
from ctx_lsp.lsp.requests.params import SearchParams
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.contexts import SearchResult
from ctx_lsp.wire import hit_json

MOST_RESULTS = 200


async def search(server: Server, params: SearchParams) -> dict[str, Any]:
    require_within_limit(params.query)  # Also where there is no root to search.
    limit = max(1, min(params.limit, MOST_RESULTS))

    def answer(view: View) -> SearchResult:
        return engine.search(
            view.snapshot,
            params.query,
            limit=limit,
            types=params.types,
            scope=params.scope,
            tag=params.tag,
            path=params.path,
        )

    found = {root.uri: await server.session.ask_root(root, answer, quick=True) for root in server.session.roots}
    hits = sorted(((uri, hit) for uri, result in found.items() for hit in result.hits), key=lambda each: -each[1].score)
    return {
        "results": [{"rootUri": uri, **hit_json(hit)} for uri, hit in hits[:limit]],
        "truncated": len(hits) > limit or any(result.truncated for result in found.values()),
        "terms": list(dict.fromkeys(term for result in found.values() for term in result.terms)),
    }
