"""Runs git so that a repository's own configuration cannot make it start another program."""

import os
import subprocess
from pathlib import Path

from ctx_lsp.children import child_group

# Callers add --no-ext-diff and --no-textconv to diffs, and never compare with the work tree, which runs filters.
_COMMAND = (
    *("git", "--no-pager", "--no-optional-locks", "--literal-pathspecs"),
    *("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never"),
    *("-c", "core.quotePath=false"),
)
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}


def run_git(folder: Path, *arguments: str, stdin: bytes = b"", timeout: float = 60) -> bytes | None:
    """The output, or None when git is missing, fails or takes too long."""
    try:
        done = subprocess.run(
            [*_COMMAND, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            timeout=timeout,
            env=os.environ | _ENVIRONMENT,
            process_group=child_group(),
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def read_blobs(folder: Path, names: list[str]) -> list[bytes | None]:
    """The content of each object, named as git does (`HEAD:./a.py`, `:./a.py`, a hash); None where there is none."""
    request = b"".join(os.fsencode(name if "\n" not in name else ":") + b"\n" for name in names)
    output = run_git(folder, "cat-file", "--batch", stdin=request, timeout=600)
    if output is None:
        return [None] * len(names)
    blobs: list[bytes | None] = []
    start = 0
    for _ in names:
        end = output.index(b"\n", start)
        *header, size = output[start:end].split(b" ")
        start = end + 1
        content = None
        if size.isdigit():
            content = output[start : start + int(size)] if header[-1] == b"blob" else None
            start += int(size) + 1
        blobs.append(content)
    return blobs
