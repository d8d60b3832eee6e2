"""What `related` and `history` are asked about: a file, a place in it, an id or a name."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.analysis.related.near_names import near_names
from ctx_lsp.analysis.related.queries import file_overview, related_at, related_to
from ctx_lsp.analysis.related.uses import checked
from ctx_lsp.api.paths import workspace_path
from ctx_lsp.model.contexts import Context, Related
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import Kind
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id
from ctx_lsp.wire import graph_json, overview_json, related_json
from ctx_lsp.wire.shapes import SurroundingsJson

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9})|-\d+)?:?", re.DOTALL)
_WORD = re.compile(r"[^\W\d]\w{2,}")
_MAX_WORDS_TRIED = 12
_FILES_CHECKED = 300
"""A command can wait for more than a hover can."""


class Target(NamedTuple):
    related: Related
    context: Context | None
    """Where a walk of the graph or of the history starts."""
    is_file: bool = False


def surroundings(
    snapshot: Snapshot, typed: str, depth: int, folder: Path | None, everything: bool = False
) -> SurroundingsJson:
    related, context, is_file = find_target(snapshot, typed, folder, everything)
    related = checked(snapshot, related, _FILES_CHECKED)
    overview = file_overview(snapshot, context.path) if is_file and context and context.path else None
    graph = neighbourhood(snapshot, context.id, depth) if depth and context else None
    return {
        **related_json(related),
        "overview": overview_json(overview) if overview else None,
        "graph": graph_json(graph) if graph else None,
        "suggestions": [] if context else near_names(snapshot, related.name),
    }


def find_target(snapshot: Snapshot, typed: str, folder: Path | None, everything: bool = False) -> Target:
    """Raises `UserError` for an unknown file, line or id. An unknown name has nothing related to it."""
    text = typed.strip()
    if not text:
        raise UserError("the target is empty; name a file, PATH:LINE, an id or a name")
    if text.startswith("mcp://"):
        return _of_context(snapshot, _context_with_id(snapshot, text), everything)
    if (path := _indexed_path(snapshot, text, folder)) is not None:
        return _of_context(snapshot, snapshot.context(path, snapshot.regions(path)[0]), everything)
    place = _PLACE.fullmatch(text)
    if place and (path := _indexed_path(snapshot, place[1], folder)) is not None:
        return _of_place(snapshot, path, int(place[2]), int(place[3]) if place[3] else None, everything)
    related = None if place else related_to(snapshot, text, everything)
    if related is None:
        _refuse_path(snapshot.root, place[1] if place else text, folder, surely_a_path=bool(place))
        return Target(Related(text, None, None, None, ()), None)
    return Target(related, related.subject or _home(snapshot, related))


def _stored_path(context: Context) -> str:
    """Unlike `Context.path`, it is also there for a commit."""
    parsed = parse_context_id(context.id)
    return parsed[0] if parsed else ""


def text_with_id(snapshot: Snapshot, id: str) -> str:
    context = _context_with_id(snapshot, id)
    return "\n".join(snapshot.lines(_stored_path(context))[context.line - 1 : context.end_line])


def _context_with_id(snapshot: Snapshot, id: str) -> Context:
    context = snapshot.context_by_id(id)
    if context is None:
        raise UserError(f"no context has the id {id}; search for it to get its current id")
    return context


def _indexed_path(snapshot: Snapshot, typed: str, folder: Path | None) -> str | None:
    path = workspace_path(snapshot.root, typed, folder)
    return path if path and snapshot.file(path) else None


def _refuse_path(root: Path, typed: str, folder: Path | None, surely_a_path: bool) -> None:
    path = workspace_path(root, typed, folder)
    if path is None:
        raise UserError(f"{typed} is outside the root {root}; name a file inside it, or another root")
    if os.path.isdir(root / path):
        raise UserError(f"{typed} is a folder; name a file in it")
    if os.path.lexists(root / path):
        raise UserError(f"{path} is ignored, excluded or skipped, so it is not indexed; see `ctx-lsp status`")
    if surely_a_path or "/" in path:
        raise UserError(f"{typed}: no such file in {root}; correct the path")


def _of_context(snapshot: Snapshot, context: Context, everything: bool) -> Target:
    if context.kind == Kind.FILE and context.path:
        return Target(Related(context.path, None, context, None, ()), context, is_file=True)
    related = related_to(snapshot, context.id, everything)
    return Target(related or Related(context.name, None, context, None, ()), context)


def _of_place(snapshot: Snapshot, path: str, line: int, column: int | None, everything: bool) -> Target:
    """Without a column it takes the line's chief name. Where no name has an answer, it takes the context around."""
    around = snapshot.context_at(path, line)
    if around is None:
        raise UserError(f"{path} has no line {line}; name one from 1 to {snapshot.regions(path)[0].end_line}")
    if column == 0:
        raise UserError("there is no column 0; columns start at 1")
    for candidate in [column] if column else _columns_of_names(snapshot, path, line):
        if related := related_at(snapshot, path, line, candidate, everything):
            return Target(related, related.subject or around)
    return _of_context(snapshot, around, everything)


def _columns_of_names(snapshot: Snapshot, path: str, line: int) -> list[int]:
    claimed = [claim.name_span.column for claim in snapshot.claims(path) if claim.name_span.line == line]
    defined = [region.name_column for region in snapshot.regions(path)[1:] if region.name_line == line]
    if claimed or defined:
        return [*claimed, *defined][:_MAX_WORDS_TRIED]
    # Keywords and local variables are short, so the longest word is the likeliest subject.
    words = sorted(_WORD.finditer(snapshot.lines(path)[line - 1]), key=lambda word: -len(word[0]))
    return [word.start() + 1 for word in words[:_MAX_WORDS_TRIED]]


def _home(snapshot: Snapshot, related: Related) -> Context | None:
    if related.setting and related.setting.statements:
        statement = related.setting.statements[0]
        return snapshot.context_at(statement.path, statement.name_span.line)
    return related.hits[0].context if related.hits else None
