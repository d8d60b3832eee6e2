"""Runs git so that a repository's own configuration cannot make it start another program."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ctx_lsp.children import child_group
from ctx_lsp.model.errors import UserError

# Callers add --no-ext-diff and --no-textconv to diffs, and switch filters off to compare with the work tree.
_COMMAND = (
    *("git", "--no-pager", "--no-optional-locks", "--literal-pathspecs"),
    *("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never"),
    *("-c", "core.quotePath=false"),
)
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_OF_ONE_REPOSITORY = (*_PLACES, "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_MAX_CAUSE_LENGTH = 600
COMPLETE_THE_CLONE = (
    "ctx-lsp fetches nothing, so in a partial clone run `git fetch --refetch --no-filter`, or clone without --filter"
)

if sys.platform == "win32":
    # Windows would look for git.exe in the current folder first, which may be a clone.
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")


class GitError(UserError):
    """Git could not answer. The message carries git's own words."""


def call_git(
    folder: Path, *arguments: str, stdin: bytes = b"", timeout: float = 60, may_say_no: bool = False
) -> subprocess.CompletedProcess[bytes]:
    """Raises `GitError`. With `may_say_no`, status 1 is an answer: no such name, no match."""
    done = _run(folder, arguments, _variables_for(folder), stdin, timeout)
    if done.returncode not in (0, int(may_say_no)):
        said = re.split(r"(?m)^(?:fatal|error): ", done.stderr.decode(errors="replace"))
        cause = "; ".join(" ".join(part.split()) for part in said[1:] or said) or f"status {done.returncode}"
        remedy = f"; {COMPLETE_THE_CLONE}" if "promisor" in cause else ""
        raise GitError(f"git fails in {folder}: {cause[:_MAX_CAUSE_LENGTH]}{remedy}")
    return done


def git_line(folder: Path, *arguments: str) -> str:
    """The output without its last line end; empty where git says no. Raises `GitError`."""
    return os.fsdecode(call_git(folder, *arguments, may_say_no=True).stdout).removesuffix("\n")


def git_entries(folder: Path, *arguments: str) -> list[str]:
    """The output of a command that was given `-z`. Raises `GitError`."""
    return os.fsdecode(call_git(folder, *arguments).stdout).split("\0")[:-1]


def run_git(folder: Path, *arguments: str, stdin: bytes = b"", timeout: float = 60) -> bytes | None:
    """For callers that can do without git: the output, or None when git is missing, fails or takes too long."""
    try:
        return call_git(folder, *arguments, stdin=stdin, timeout=timeout).stdout
    except GitError:
        return None


def read_blobs(folder: Path, names: list[str]) -> list[bytes | None]:
    """The content of each object, named as git does (`HEAD:./a.py`, a hash); None where git cannot give it."""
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


def _run(
    folder: Path, arguments: Sequence[str], variables: Mapping[str, str], stdin: bytes = b"", timeout: float = 60
) -> subprocess.CompletedProcess[bytes]:
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
    try:
        return subprocess.run(
            [*_COMMAND, *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            timeout=timeout,
            env={**inherited, **variables, **_ENVIRONMENT},
            process_group=child_group(),
        )
    except OSError as error:
        raise GitError(f"git cannot be run in {folder}: {error.strerror}; check that git is on PATH") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git gave no answer in {folder} within {timeout:g} s; try again") from error


def _variables_for(folder: Path) -> Mapping[str, str]:
    given = tuple((name, os.environ[name]) for name in _OF_ONE_REPOSITORY if name in os.environ)
    return _meant_for(folder, Path.cwd(), given) if given else {}


@lru_cache(maxsize=256)
def _meant_for(folder: Path, start: Path, given: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    """The variables that git exports to a hook describe one repository, and would mislead it in a submodule."""
    ask = ("rev-parse", "--absolute-git-dir")
    found = _run(folder, ask, {}).stdout
    if not found:  # Only the variables say where this work tree's repository is.
        return {"GIT_WORK_TREE": str(start)} | {name: str(start / value) for name, value in given}
    is_same = found == _run(start, ask, dict(given)).stdout
    return {name: value for name, value in given if is_same and name not in _PLACES}
