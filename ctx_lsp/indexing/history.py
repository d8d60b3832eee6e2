"""Reads the history of files and values from git."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.config import Config
from ctx_lsp.git import read_blobs, run_git
from ctx_lsp.model.contexts import Commit
from ctx_lsp.model.settings import Statement
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.secrets import MASK, mask_secrets

MAX_COMMITS = 200
LAST_CHANGE_SECONDS = 10
_LOG = (
    *("log", "--format=%x00%x00%H%n%cI%n%an%n%s", "--encoding=UTF-8", f"--max-count={MAX_COMMITS}"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-notes"),
)


class GitHistory(NamedTuple):
    root: Path
    config: Config

    def contents(self, path: str, revision: str) -> Iterator[tuple[Commit, bytes | None]]:
        options = ("-z", "--name-only", "--follow", "--first-parent", "--end-of-options")
        output = run_git(self.root, *_LOG, *options, revision, "--", path) or b""
        entries = [entry.strip("\0").partition("\0") for entry in decode_text(output).split("\0\0")]
        changes = [
            (_commit(header), files.removeprefix("\n").partition("\0")[0]) for header, _, files in entries if files
        ]
        blobs = read_blobs(self.root, [f"{commit.hash}:{then}" for commit, then in changes]) if changes else []
        return zip((commit for commit, _ in changes), blobs, strict=True)

    def last_change(self, statement: Statement) -> Commit | None:
        value = (statement.value or "").partition("\n")[0]
        if not value or MASK in value:
            return None
        root, encoding = self.root, self.config.encoding_of(statement.path)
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
