"""The one JSON shape of each answer, shared by the command line, the server, MCP and the web page."""

from ctx_lsp.wire.contexts import (
    commit_json,
    context_json,
    graph_json,
    history_json,
    hit_json,
    link_json,
    overview_json,
    pack_json,
    related_json,
    search_json,
)
from ctx_lsp.wire.ranking import evaluation_json, tuning_json
from ctx_lsp.wire.settings import (
    check_json,
    finding_json,
    location_json,
    problem_json,
    setting_json,
    settings_json,
    span_json,
)
from ctx_lsp.wire.status import status_json

__all__ = [
    "check_json",
    "commit_json",
    "context_json",
    "evaluation_json",
    "finding_json",
    "graph_json",
    "history_json",
    "hit_json",
    "link_json",
    "location_json",
    "overview_json",
    "pack_json",
    "problem_json",
    "related_json",
    "search_json",
    "setting_json",
    "settings_json",
    "span_json",
    "status_json",
    "tuning_json",
]
