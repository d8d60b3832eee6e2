"""Recent commits, as the texts that the index stores."""

from collections.abc import Sequence
from pathlib import Path

from ctx_lsp.extract.commit import commit_text
from ctx_lsp.git import run_git

# No path or message holds a NUL and none is empty, so two in a row start a commit.
_FORMAT = "--format=%x00%x00%H%n%cI%n%an%n%B"


def recent_commits(root: Path, limit: int, revision: str = "HEAD") -> list[str]:
    """The hashes of the last commits, newest first. Empty without git."""
    # Limiting the walk to a folder compares trees, which the top of a repository can do without.
    folder = () if (root / ".git").exists() else (".",)
    arguments = ("rev-list", "--no-merges", f"--max-count={limit}", "--end-of-options", revision, "--", *folder)
    return (run_git(root, *arguments) or b"").decode().split() if limit else []


def commit_texts(root: Path, hashes: Sequence[str]) -> dict[str, str]:
    """Each commit's message with its date, its author and the files that it changed below `root`."""
    if not hashes:
        return {}
    options = ("--no-walk=unsorted", "--stdin", "-z", "--encoding=UTF-8", "--no-notes", "--no-color", _FORMAT)
    diff = ("--name-only", "--no-renames", "--relative", "--root", "--no-ext-diff", "--no-textconv")
    request = "".join(f"{hash}\n" for hash in hashes).encode()
    # A partial clone may lack the trees that name the files.
    output = run_git(root, "log", *options, *diff, stdin=request) or run_git(root, "log", *options, stdin=request)
    texts = {}
    for entry in (output or b"").decode("utf-8", "replace").split("\0\0"):
        if entry.strip("\0"):
            header, _, files = entry.strip("\0").partition("\0")
            hash, date, author, message = header.split("\n", 3)
            texts[hash] = commit_text(message, author, date, files.removeprefix("\n").split("\0"))
    return texts
