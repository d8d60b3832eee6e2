"""The rows of the full-text index."""

from collections.abc import Iterator, Sequence

from ctx_lsp.model.facts import Kind, Region
from ctx_lsp.model.files import COMMIT_PREFIX, FileRecord, Purpose
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.text.tokens import searchable


def divide_lines(extents: Sequence[tuple[int, int]]) -> list[list[slice]]:
    """For the first and last line of each region, the slices of the file's lines that no region inside it holds."""
    owned: list[list[slice]] = [[] for _ in extents]
    around: list[tuple[int, int]] = []
    done = extents[0][0] - 1

    def give(ordinal: int, until: int) -> None:
        nonlocal done
        if until > done:
            owned[ordinal].append(slice(done, until))
            done = until

    for ordinal, (line, end_line) in enumerate(extents):
        while around and around[-1][1] < line:
            give(*around.pop())
        if around:
            give(around[-1][0], line - 1)
        around.append((ordinal, end_line))
    while around:
        give(*around.pop())
    return owned


def _text_rows(record: FileRecord) -> Iterator[tuple[int, str, str, str]]:
    info, text, facts = record
    if info.purpose == Purpose.DATA:
        text = _without_repeated_lines(text)
    lines = searchable(text).split("\n")
    names = searchable("\n".join([_name(region) for region in facts.regions])).split("\n")
    path = "" if info.path.startswith(COMMIT_PREFIX) else searchable(info.path)
    for ordinal, slices in enumerate(divide_lines([(region.line, region.end_line) for region in facts.regions])):
        body = " ".join([" ".join(lines[part]) for part in slices])
        yield ordinal, body, names[ordinal], "" if ordinal else path


def _name(region: Region) -> str:
    return "" if region.kind == Kind.CHUNK else " ".join([region.name, *region.tags]).replace("\n", " ")


def _without_repeated_lines(text: str) -> str:
    """Most lines of translations and lock files recur; each is found at its first place."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for line, index in dict(zip(reversed(lines), range(len(lines) - 1, -1, -1), strict=True)).items():
        kept[index] = line
    return "\n".join(kept)


TABLES = (
    DerivedTable(
        "INSERT INTO contexts_fts (rowid, body, name, path) VALUES (?, ?, ?, ?)",
        "INSERT INTO contexts_fts (contexts_fts, rowid, body, name, path) VALUES ('delete', ?, ?, ?, ?)",
        _text_rows,
    ),
    DerivedTable(
        "INSERT INTO file_lengths VALUES (?, ?)",
        "DELETE FROM file_lengths WHERE id = ? AND length = ?",
        lambda record: [(0, len(record.text))],
    ),
)
