"""A commit as text: its message, then one line each for its author, its date and its files."""

import re
from collections.abc import Iterable

from ctx_lsp.model.facts import Facts, Reference, ReferenceKind
from ctx_lsp.text.positions import unify_line_ends

MAX_MESSAGE_LINES = 100
MAX_FILES = 100
"""A commit that changes more is an import or a reformatting, and explains none of its files."""
_TRAILER = "\n\nBy "
_FILE = "- "
_TICKET = re.compile(r"\b[A-Z][A-Z\d]*(?:[_-][A-Z]+)*-\d+\b", re.ASCII)


def commit_text(message: str, author: str, date: str, paths: Iterable[str]) -> str:
    lines = unify_line_ends(message).strip().split("\n")[:MAX_MESSAGE_LINES]
    files = [f"{_FILE}{path}\n" for path in paths if path and path.isprintable()]
    listed = "".join(files) if len(files) <= MAX_FILES else ""
    body = "\n".join(lines) or "(no message)"
    return f"{body}{_TRAILER}{author}\n{date}\n{listed}"


def author_and_date(text: str) -> tuple[str, str]:
    author, date, *_ = [*text.rpartition(_TRAILER)[2].split("\n", 2), ""]
    return author, date


def read_commit(text: str) -> Facts:
    message = text.rpartition(_TRAILER)[0]
    tickets = [Reference(ReferenceKind.MENTION, ticket, 1) for ticket in dict.fromkeys(_TICKET.findall(message))]
    start = message.count("\n") + 4
    lines = enumerate(text.split("\n")[start:], start + 1)
    files = [Reference(ReferenceKind.PATH, line.removeprefix(_FILE), number) for number, line in lines if line]
    return Facts(references=(*tickets, *files))
