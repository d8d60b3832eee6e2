"""One function for each JSON route. All text comes from the index, so it is masked and inside the root."""

from collections import Counter
from contextlib import suppress

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException

from ctx_lsp import wire
from ctx_lsp.analysis.catalog.queries import all_settings
from ctx_lsp.analysis.conflicts.queries import all_findings, all_problems
from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.analysis.keys.inventory import inventory
from ctx_lsp.analysis.related.queries import file_overview, related_to
from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.model.contexts import Context
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import Kind
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.model.settings import Lack, Setting
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import context_id
from ctx_lsp.workspace import Workspace

MAX_RESULTS = 200
MAX_DEPTH = 3
MAX_LINE = 10**9
SETTINGS_PER_PAGE = 100
SOURCE_LINES = 400
SOURCE_LINE_LENGTH = 1000


def query(workspace: Workspace, parameters: QueryParams) -> object:
    if "q" not in parameters:
        raise UserError("the parameter q is missing; ask for /query?q=WORDS")
    return IndexedWorkspace(workspace).search(
        parameters["q"],
        limit=_number(parameters, "limit", 20, MAX_RESULTS),
        types=tuple(filter(None, parameters.getlist("type"))),
        scope=parameters.get("scope") or None,
        tag=parameters.get("tag") or None,
        path=parameters.get("path") or None,
    )


def summary(snapshot: Snapshot, _: QueryParams) -> object:
    files = Counter(file.type for file in snapshot.files())
    return {"files": files, **wire.check_json(all_findings(snapshot), all_problems(snapshot))}


def details(snapshot: Snapshot, parameters: QueryParams) -> object:
    context = _context(snapshot, parameters)
    shape = wire.context_json(context)
    overview = file_overview(snapshot, context.path) if context.path and context.kind == Kind.FILE else None
    related = None if overview else related_to(snapshot, context.id)

    lines = snapshot.lines(context.path or COMMIT_PREFIX + shape["source_uri"].removeprefix("git:"))
    focus = _number(parameters, "line", context.line, MAX_LINE)
    first = max(context.line, min(focus - SOURCE_LINES // 2, context.end_line + 1 - SOURCE_LINES))
    shown = lines[first - 1 : min(context.end_line, first - 1 + SOURCE_LINES)]
    return {
        "context": shape,
        "source": {"line": first, "lines": [_shortened(line) for line in shown]},
        "overview": wire.overview_json(overview) if overview else None,
        "related": wire.related_json(related) if related else None,
    }


def graph(snapshot: Snapshot, parameters: QueryParams) -> object:
    depth = _number(parameters, "depth", 1, MAX_DEPTH)
    return wire.graph_json(neighbourhood(snapshot, _context(snapshot, parameters).id, depth))


def settings(snapshot: Snapshot, parameters: QueryParams) -> object:
    """One page of the settings that hold every word of `q`, those with conflicts first."""
    words = parameters.get("q", "").casefold().split()
    if (only := parameters.get("only")) and only not in list(Lack):
        raise UserError(f"only must be one of {', '.join(Lack)}, not {only!r}")
    settings = inventory(snapshot, frozenset([Lack(only)])) if only else all_settings(snapshot)
    matching = [setting for setting in settings if _holds(setting, words)]
    conflicting = [setting for setting in matching if setting.findings]
    others = [] if parameters.get("conflicts") else [setting for setting in matching if not setting.findings]
    listed = conflicting + others
    page, pages = page_of(parameters, len(listed))
    shown = listed[(page - 1) * SETTINGS_PER_PAGE : page * SETTINGS_PER_PAGE]
    return {
        "settings": [wire.setting_json(setting) for setting in shown],
        "total": len(matching),
        "conflicting": len(conflicting),
        "page": page,
        "pages": pages,
    }


def page_of(parameters: QueryParams, count: int) -> tuple[int, int]:
    """The page that is asked for, and how many there are."""
    pages = max(1, -(-count // SETTINGS_PER_PAGE))
    return min(_number(parameters, "page", 1, MAX_LINE), pages), pages


def _holds(setting: Setting, words: list[str]) -> bool:
    if not words:
        return True
    places = (f"{place.name} {place.path} {place.value or ''}" for place in setting.statements)
    text = " ".join((setting.name, *places)).casefold()
    return all(word in text for word in words)


def _context(snapshot: Snapshot, parameters: QueryParams) -> Context:
    """The context with the `id`, or the file at `path`."""
    if "id" in parameters:
        context = snapshot.context_by_id(parameters["id"])
    else:
        path = parameters.get("path", "")
        context = snapshot.context_by_id(context_id(snapshot.config.namespace, path))
    if context is None:
        raise HTTPException(404, "This is not in the index. It may have been renamed or deleted.")
    return context


def _shortened(line: str) -> str:
    return line if len(line) <= SOURCE_LINE_LENGTH else line[:SOURCE_LINE_LENGTH] + "…"


def _number(parameters: QueryParams, name: str, default: int, most: int) -> int:
    text = parameters.get(name) or str(default)
    with suppress(ValueError):
        if 1 <= int(text) <= most:
            return int(text)
    raise UserError(f"{name} must be a whole number from 1 to {most}, not {text!r}")
