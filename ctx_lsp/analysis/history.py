"""The versions that a context has had."""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import pairwise

from ctx_lsp.model.contexts import Commit, Version
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import context_id, parse_context_id

_log = logging.getLogger(__name__)
_ID_HASH_LENGTH = 12
OpenSnapshot = Callable[[Mapping[str, bytes | None]], AbstractContextManager[Snapshot]]
"""`Workspace.snapshot`, which reads the contents that it is given in a worker, as it would a saved file."""


def versions(open_snapshot: OpenSnapshot, id: str, revision: str = "HEAD") -> list[Version]:
    """Newest first, along first parents and through renames of the file. Empty for an id that never existed."""
    if (parsed := parse_context_id(id)) is None:
        return []
    path, name = parsed
    with open_snapshot({}) as snapshot:
        file, id = snapshot.file(path), context_id(snapshot.config.namespace, path, name)
        states: list[tuple[Commit | None, str, str]] = [(None, *_state(snapshot, path, id))]
    # A log is indexed as a digest of the saved file, so no other content can stand in for it.
    for commit, blob in () if file and file.format == "log" else snapshot.history.contents(path, revision):
        with open_snapshot({path: blob}) as then:
            if blob is not None and path in then.buffers and not then.file(path):
                _log.warning("ctx-lsp: the file cannot be read as of commit %s, which is left out", commit.hash[:12])
            else:
                states.insert(0, (commit, *_state(then, path, id)))
    found = [
        Version(f"{id}@{commit.hash[:_ID_HASH_LENGTH]}" if commit else id, version, commit, text, None)
        for (_, before, _), (commit, version, text) in pairwise([(None, "", ""), *states])
        if version and version != before
    ]
    return [*found[:1], *(replace(newer, supersedes=older.id) for older, newer in pairwise(found))][::-1]


def _state(snapshot: Snapshot, path: str, id: str) -> tuple[str, str]:
    """The version and the text; both are empty where there is no such context."""
    if (context := snapshot.context_by_id(id)) is None:
        return "", ""
    return context.version, "\n".join(snapshot.lines(path)[context.line - 1 : context.end_line])
