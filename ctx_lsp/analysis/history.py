"""What git knows of a context and of a setting's value."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ctx_lsp.config import load_config
from ctx_lsp.git import read_blobs, run_git
from ctx_lsp.model.contexts import Commit, Version
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.settings import Statement
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.ids import context_id, parse_context_id
from ctx_lsp.text.secrets import MASK, mask_secrets

_log = logging.getLogger(__name__)
MAX_COMMITS = 200
LAST_CHANGE_SECONDS = 10
_ID_HASH_LENGTH = 12
_LOG = (
    *("log", "--format=%x00%x00%H%n%cI%n%an%n%s", "--encoding=UTF-8", f"--max-count={MAX_COMMITS}"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-notes"),
)
OpenSnapshot = Callable[[Mapping[str, bytes | None]], AbstractContextManager[Snapshot]]
"""`Workspace.snapshot`, which reads the contents that it is given in a worker, as it would a saved file."""


def versions(open_snapshot: OpenSnapshot, id: str, revision: str = "HEAD") -> list[Version]:
    """Newest first, along first parents and through renames of the file. Empty for an id that never existed."""
    if (parsed := parse_context_id(id)) is None:
        return []
    path, name = parsed
    with open_snapshot({}) as snapshot:
        root, file, id = snapshot.root, snapshot.file(path), context_id(snapshot.config.namespace, path, name)
        states: list[tuple[Commit | None, str, str]] = [(None, *_state(snapshot, path, id))]
    # A log is indexed as a digest of the saved file, so no other content can stand in for it.
    for commit, blob in () if file and file.format == "log" else _committed_contents(root, path, revision):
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


def last_change(root: Path, statement: Statement) -> Commit | None:
    """The commit that gave the statement its value. None where that is not committed, or git cannot tell."""
    value = (statement.value or "").partition("\n")[0]
    if not value or MASK in value:
        return None
    try:
        encoding = load_config(root).encoding_of(statement.path)
    except UserError:
        return None
    written = re.compile(rf"(?<![\w.]){re.escape(value)}(?!\.?\w)", re.ASCII)
    (blob,) = read_blobs(root, [f"HEAD:./{statement.path}"])
    if not blob or b"\0" in blob:  # Git cannot follow the lines of UTF-16.
        return None
    if not (line := _committed_line(decode_text(blob, encoding).split("\n"), statement, written)):
        return None
    output = run_git(root, *_LOG, f"-L{line},{line}:{statement.path}", "HEAD", timeout=LAST_CHANGE_SECONDS)
    for entry in (output or b"").split(b"\0\0")[1:]:
        header, _, patch = entry.partition(b"\n@@")
        removed = [decode_text(each[1:], encoding) for each in patch.split(b"\n") if each.startswith(b"-")]
        if patch and not any(map(written.search, removed)):
            commit = _commit(decode_text(header))
            return commit if removed or not _is_shallow_boundary(root, commit) else None
    return None


def _committed_contents(root: Path, path: str, revision: str) -> Iterator[tuple[Commit, bytes | None]]:
    """The file after each commit that changed it, newest first."""
    options = ("-z", "--name-only", "--follow", "--first-parent", "--end-of-options")
    output = run_git(root, *_LOG, *options, revision, "--", path) or b""
    entries = [entry.strip("\0").partition("\0") for entry in decode_text(output).split("\0\0")]
    changes = [(_commit(header), files.removeprefix("\n").partition("\0")[0]) for header, _, files in entries if files]
    blobs = read_blobs(root, [f"{commit.hash}:{then}" for commit, then in changes]) if changes else []
    return zip((commit for commit, _ in changes), blobs, strict=True)


def _state(snapshot: Snapshot, path: str, id: str) -> tuple[str, str]:
    """The version and the text; both are empty where there is no such context."""
    if (context := snapshot.context_by_id(id)) is None:
        return "", ""
    return context.version, "\n".join(snapshot.lines(path)[context.line - 1 : context.end_line])


def _commit(header: str) -> Commit:
    hash, date, author, subject, *_ = [*header.split("\n"), ""]
    return Commit(hash, date, author, mask_secrets(subject, "commit"))


def _committed_line(lines: list[str], statement: Statement, written: re.Pattern[str]) -> int | None:
    """Where the value stands under its name in the committed file, which edits since then may have shifted."""
    offset = statement.name_span.line - statement.span.line
    candidates = [
        index + 1
        for index, line in enumerate(lines)
        if written.search(line) and 0 <= index + offset < len(lines) and statement.name in lines[index + offset]
    ]
    return min(candidates, key=lambda line: abs(line - statement.span.line), default=None)


def _is_shallow_boundary(root: Path, commit: Commit) -> bool:
    """The oldest commit of a shallow clone seems to add every line."""
    is_shallow = run_git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    return is_shallow and run_git(root, "rev-parse", "--verify", "--quiet", f"{commit.hash}^") is None
