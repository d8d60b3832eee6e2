"""Rename of a key. It goes by the real text of every file, since the index masks secrets and leaves files out."""

import asyncio
import mmap
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache

from lsprotocol import types

from ctx_lsp.analysis.keys.navigation import key_at, name_at
from ctx_lsp.analysis.keys.occurrences import Occurrence
from ctx_lsp.analysis.keys.renaming import Edit, rename
from ctx_lsp.analysis.keys.texts import UNWRITTEN, Text, holds_letters
from ctx_lsp.extract.formats import PLAIN, describe_file
from ctx_lsp.lsp.edits import workspace_edit
from ctx_lsp.lsp.markup import one_line
from ctx_lsp.lsp.saved import saved_bytes
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import Purpose
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends

_NEVER_EDITED = (Purpose.DATA, Purpose.HISTORY, Purpose.VENDORED)
_REASON_WIDTH = 600


async def prepare_rename(server: Server, params: types.PrepareRenameParams) -> types.Range | None:
    def answer(view: View, path: str) -> types.Range | None:
        survey = key_at(view.snapshot, path, *view.text(path).cursor(params.position))
        return view.text(path).range(survey.origin.span) if survey else None

    return await server.session.ask_file(params.text_document.uri, answer, quick=True)


async def rename_key(server: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    def origin_in(view: View, path: str) -> Occurrence | None:
        cursor = view.text(path).cursor(params.position)
        return next((name_at(text, *cursor) for text in _texts(view, "", [path])), None)

    def answer(view: View, path: str) -> types.WorkspaceEdit | None:
        origin = origin_in(view, path)
        if origin is None or key_at(view.snapshot, path, *origin.span[:2]) is None:
            return None
        try:
            renaming = rename(
                view.snapshot, origin, params.new_name, cache(lambda letters: list(_texts(view, letters)))
            )
            _check_can_be_edited(view, {edit.path for edit in renaming.edits})
            _check_unindexed_files(view, renaming.spellings)
        except UserError as error:
            raise UserError(one_line(f"Not renamed: {error}", _REASON_WIDTH)) from None
        return _as_one_edit(view, renaming.edits)

    session, uri = server.session, params.text_document.uri
    if (place := session.locate(uri)) is None or await session.ask_file(uri, origin_in, quick=True) is None:
        return None
    # It waits for the first index. After that, a watcher's news may be late, or lost.
    if await asyncio.to_thread(place[0].workspace.refresh):
        place[0].changed()
    session.buffers.compare_with_disk()
    return await session.ask_file(uri, answer, quick=False)


def _texts(view: View, letters: str, paths: Collection[str] | None = None) -> Iterator[Text]:
    snapshot = view.snapshot
    for file in snapshot.files() if paths is None else filter(None, map(snapshot.file, paths)):
        snapshot.checkpoint()
        if file.type not in UNWRITTEN and holds_letters(content := _content(view, file.path), letters):
            yield Text(snapshot, file, unify_line_ends(content))


def _content(view: View, path: str) -> str:
    """`View.text` would keep all the texts of the workspace."""
    if (document := view.document(path)) and not document.is_outdated:
        return document.saved_form
    if (saved := saved_bytes(view.root, path)) is None:
        raise UserError(f"{path} cannot be read")
    return decode_text(saved, view.snapshot.config.encoding_of(path))


def _check_can_be_edited(view: View, paths: set[str]) -> None:
    for path in sorted(paths):
        if view.is_outdated(path):
            raise UserError(f"{path} has changed on disk since the editor read it; reload it")
        try:
            if view.document(path) is None:
                decode_text(saved_bytes(view.root, path) or b"", view.snapshot.config.encoding_of(path), "strict")
        except UnicodeError:
            advice = "open it in its own encoding first, or set that under [encodings]"
            raise UserError(f"{path} is in another encoding, which saving it could damage; {advice}") from None


def _check_unindexed_files(view: View, spellings: set[str]) -> None:
    """Such as a local override that git ignores, or a file that is too large."""
    written = (each.encode(encoding) for each in spellings for encoding in ("utf-8", "utf-16-le"))
    pattern = re.compile(rb"(?<![\w-])(?:%b)(?![\w-])" % b"|".join(map(re.escape, sorted(written))))
    skipped = [path for path in view.snapshot.buffers if view.snapshot.file(path) is None]
    for path in sorted({*view.root.workspace.unindexed_paths(), *skipped}) if spellings else ():
        file = describe_file(path, "", view.snapshot.config.format_of(path))
        if file.format != PLAIN and file.purpose not in _NEVER_EDITED and _holds(view, path, pattern):
            raise UserError(f"{path} has it too, but is not indexed; change it there first")


def _holds(view: View, path: str, pattern: re.Pattern[bytes]) -> bool:
    if document := view.document(path):
        return bool(pattern.search(document.saved_form.encode()))
    file = view.root.folder / path
    with suppress(OSError, ValueError):  # It is gone, unreadable or empty.
        if file.is_file() and not _is_a_link_to_an_indexed_file(view, path):
            with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as content:
                return bool(pattern.search(content))
    return False


def _is_a_link_to_an_indexed_file(view: View, path: str) -> bool:
    target = view.root.relative((view.root.folder / path).resolve())
    return target is not None and view.snapshot.file(target) is not None


def _as_one_edit(view: View, edits: list[Edit]) -> types.WorkspaceEdit:
    by_path: dict[str, list[types.TextEdit]] = defaultdict(list)
    for path, span, new_text in sorted(edits):
        by_path[path].append(types.TextEdit(view.text(path).range(span), new_text))
    return workspace_edit(view, by_path)
