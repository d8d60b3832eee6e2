"""The rows of the full-text index."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ctx_lsp.model.facts import ContextType, Kind, Region
from ctx_lsp.model.files import COMMIT_PREFIX, FileRecord, Purpose
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.store.symbols import name_of
from ctx_lsp.text.declarations import declarations
from ctx_lsp.text.tokens import searchable

_MAX_LENGTH = 0xFFFF
_CODE = (ContextType.SOURCE_CODE, ContextType.TEST)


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


def _bodies(record: FileRecord) -> list[str]:
    extents = tuple([(region.line, region.end_line) for region in record.facts.regions])
    return _divided(record.text, extents, record.info.purpose == Purpose.DATA)


@lru_cache(maxsize=1)  # Two tables ask for the same file in turn.
def _divided(text: str, extents: tuple[tuple[int, int], ...], is_data: bool) -> list[str]:
    lines = _first_of_each_line(text) if is_data else searchable(text).split("\n")
    bodies = [" ".join([" ".join(lines[part]) for part in slices]) for slices in divide_lines(extents)]
    return [searchable(_first_of_each_piece(body)) for body in bodies] if is_data else bodies


def _text_rows(record: FileRecord) -> Iterator[tuple[int, str, str, str]]:
    info, _, facts = record
    names = searchable("\n".join([_name(region) for region in facts.regions])).split("\n")
    path = "" if info.path.startswith(COMMIT_PREFIX) else searchable(info.path)
    for ordinal, body in enumerate(_bodies(record)):
        yield ordinal, body, names[ordinal], "" if ordinal else path


def _length_rows(record: FileRecord) -> list[tuple[int, int, bytes]]:
    lengths = [min(len(body) - body.count(" "), _MAX_LENGTH) for body in _bodies(record)]
    return [(0, sum(lengths), struct.pack(f">{len(lengths)}H", *lengths))]


def _declaration_rows(record: FileRecord) -> set[tuple[int, str, str, str]]:
    info, text, facts = record
    if info.format != "text" or info.type not in _CODE or info.purpose == Purpose.DATA:
        return set()
    starts = [region.line for region in facts.regions]
    return {
        (bisect_right(starts, line) - 1, name_of(name).key, name, kind.value) for line, name, kind in declarations(text)
    }


def _name(region: Region) -> str:
    return "" if region.kind == Kind.CHUNK else " ".join([region.name, *region.tags]).replace("\n", " ")


def _first_of_each_line(text: str) -> list[str]:
    """Most lines of translations and lock files recur; each is found at its first place."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for line, index in dict(zip(reversed(lines), range(len(lines) - 1, -1, -1), strict=True)).items():
        kept[index] = line
    return kept


def _first_of_each_piece(text: str) -> str:
    """What is left of such files is mostly the same markup around other strings."""
    return " ".join(dict.fromkeys(text.replace("<", '"').replace(">", '"').split('"')))


TABLES = (
    DerivedTable(
        "INSERT INTO contexts_fts (rowid, body, name, path) VALUES (?, ?, ?, ?)",
        "INSERT INTO contexts_fts (contexts_fts, rowid, body, name, path) VALUES ('delete', ?, ?, ?, ?)",
        _text_rows,
    ),
    DerivedTable(
        "INSERT INTO file_lengths VALUES (?, ?, ?)",
        "DELETE FROM file_lengths WHERE id = ? AND length = ? AND of_contexts = ?",
        _length_rows,
    ),
    DerivedTable(
        "INSERT INTO declarations (id, key, name, kind) VALUES (?, ?, ?, ?)",
        "DELETE FROM declarations WHERE id = ? AND key = ? AND name = ? AND kind = ?",
        _declaration_rows,
    ),
)
