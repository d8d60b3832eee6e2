"""A file's facts as table rows, and back."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from ctx_lsp.model.facts import Claim, Facts, Kind, Reference, Region, Span
from ctx_lsp.model.files import FileInfo, FileRecord
from ctx_lsp.store.compression import compress, decompress
from ctx_lsp.store.derived import ORDINAL_BITS

Row = tuple[Any, ...]

AMONG = "IN (SELECT value FROM json_each(?))"
FILE_SHOWN = f"shown(files.id << {ORDINAL_BITS})"
"""The condition that `Snapshot.select` asks for, in a query of files."""
FILE_COLUMNS = "files.path, files.format, files.type, files.purpose, files.scope"
REGION_COLUMNS = ", ".join(f"regions.{name}" for name in Region._fields)
CLAIM_COLUMNS = (
    "claims.name, claims.form, claims.name_line, claims.name_column, claims.name_end_line, claims.name_end_column,"
    " claims.value, claims.value_line, claims.value_column, claims.value_end_line, claims.value_end_column,"
    " claims.qualifiers, claims.unit, claims.note, claims.aliases, claims.traits"
)
_SHORT_KINDS: dict[str, int | str] = {kind: kind.value for kind in Kind}
_SHORT_KINDS |= {kind: code for code, kind in enumerate(("method", "function", "field", "key", "table", "chunk"))}
"""As the column `regions.kind` decodes them."""
_NO_SPAN = (None,) * 4
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def id_range(file_id: int) -> tuple[int, int]:
    """The first and the last id that a fact of this file can have."""
    return file_id << ORDINAL_BITS, ((file_id + 1) << ORDINAL_BITS) - 1


def content_hash(format: str, text: str) -> str:
    """Texts with the same hash have the same facts."""
    return blake2b(text.encode(), digest_size=10, person=format.encode()).hexdigest()


@lru_cache(maxsize=1024)
def _packed(strings: tuple[str, ...]) -> str:
    return _to_json(strings)


@lru_cache(maxsize=4096)
def _unpacked(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


def region_rows(first_id: int, regions: Sequence[Region], encoded_text: bytes) -> list[Row]:
    """The checksum of a region's lines is its `version`. As a signed number, SQLite stores it in four bytes."""
    lines = encoded_text.split(b"\n")
    rows: list[Row] = []
    for id, (kind, name, qualified, line, end_line, name_line, column, type, tags) in enumerate(regions, first_id):
        qualifier, whole = (qualified.removesuffix(name), None) if qualified.endswith(name) else (None, qualified)
        checksum = zlib.crc32(b"\n".join(lines[line - 1 : end_line])) - 0x8000_0000
        short_kind, type, listed = _SHORT_KINDS[kind], type and str(type), "\n".join(tags)
        rows.append((id, short_kind, name, qualifier, whole, line, end_line, name_line, column, type, listed, checksum))
    return rows


def region_from_row(row: Sequence[Any]) -> Region:
    """`row` starts with `REGION_COLUMNS`."""
    return Region._make((*row[:8], split_lines(row[8])))


def claim_row(id: int, claim: Claim) -> Row:
    name, form, name_span, value, value_span, qualifiers, unit, note, aliases, traits = claim
    place = (id, name, str(form), *name_span, value, *(value_span or _NO_SPAN))
    return *place, _packed(qualifiers), unit, note, _packed(aliases), int(traits)


def claim_from_row(row: Sequence[Any]) -> Claim:
    """`row` starts with `CLAIM_COLUMNS`."""
    value_span = None if row[7] is None else Span(*row[7:11])
    qualifiers, aliases = _unpacked(row[11]), _unpacked(row[14])
    return Claim(row[0], row[1], Span(*row[2:6]), row[6], value_span, qualifiers, row[12], row[13], aliases, row[15])


def load_text(connection: sqlite3.Connection, file_id: int) -> str:
    (packed,) = connection.execute("SELECT text FROM texts WHERE id = ?", (file_id,)).fetchone()
    return decompress(packed).decode()


def _rows_of(connection: sqlite3.Connection, columns: str, table: str, file_id: int) -> Iterable[Row]:
    return connection.execute(f"SELECT {columns} FROM {table} WHERE id BETWEEN ? AND ? ORDER BY id", id_range(file_id))


def load_regions(connection: sqlite3.Connection, file_id: int) -> tuple[Region, ...]:
    return tuple(map(region_from_row, _rows_of(connection, REGION_COLUMNS, "regions", file_id)))


def load_claims(connection: sqlite3.Connection, file_id: int) -> tuple[Claim, ...]:
    return tuple(map(claim_from_row, _rows_of(connection, CLAIM_COLUMNS, "claims", file_id)))


def pack_references(references: Sequence[Reference]) -> bytes:
    """By column, which compresses best."""
    return compress(_to_json(list(zip(*references, strict=True))).encode())


def load_references(connection: sqlite3.Connection, file_id: int) -> tuple[Reference, ...]:
    row = connection.execute("SELECT packed FROM refs WHERE id = ?", (file_id,)).fetchone()
    return tuple(map(Reference, *json.loads(decompress(row[0])))) if row else ()


def load_facts(connection: sqlite3.Connection, file_id: int) -> Facts:
    (problems,) = connection.execute("SELECT problems FROM files WHERE id = ?", (file_id,)).fetchone()
    regions, claims = load_regions(connection, file_id), load_claims(connection, file_id)
    return Facts(regions, claims, load_references(connection, file_id), split_lines(problems))


def load_record(connection: sqlite3.Connection, file_id: int) -> FileRecord:
    info = FileInfo(*connection.execute(f"SELECT {FILE_COLUMNS} FROM files WHERE id = ?", (file_id,)).fetchone())
    return FileRecord(info, load_text(connection, file_id), load_facts(connection, file_id))


def join_problems(problems: Iterable[str]) -> str:
    return "\n".join(problem.replace("\n", " ") for problem in problems)


def split_lines(column: str) -> tuple[str, ...]:
    return tuple(column.split("\n")) if column else ()
