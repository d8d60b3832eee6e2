"""The rows that add and remove files. Workers make them, so that the writer has only to insert them."""

import io
import pickle
from collections import defaultdict
from collections.abc import Callable

from ctx_lsp.model.files import FileRecord
from ctx_lsp.store import claim_terms, fulltext, links, symbols
from ctx_lsp.store.compression import compress
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.store.erasing import NOTE_REMAINS, Remains
from ctx_lsp.store.known_facts import RETIRE, packed_facts
from ctx_lsp.store.records import (
    Row,
    claim_row,
    content_hash,
    id_range,
    join_problems,
    pack_references,
    region_rows,
)
from ctx_lsp.store.writer import PUT_SOURCE, Source

_DERIVED = (*claim_terms.TABLES, *fulltext.TABLES, *symbols.TABLES, *links.TABLES)
Addition = tuple[str, Callable[[int, FileRecord, str], list[Row]]]
"""A statement, and its rows from a file's id, record and hash."""


def _insert(table: str, columns: int) -> str:
    return f"INSERT INTO {table} VALUES ({', '.join('?' * columns)})"


def _derived_rows(table: DerivedTable, file_id: int, record: FileRecord) -> list[Row]:
    first, _ = id_range(file_id)
    return [(first + row[0], *row[1:]) for row in table.rows(record)]


def _derived(table: DerivedTable) -> Addition:
    # A row that one file gives twice must not fail the transaction of all files.
    insert = table.insert.replace("INSERT INTO", "INSERT OR IGNORE INTO", 1)
    return insert, lambda id, record, _: _derived_rows(table, id, record)


def _file_rows(id: int, record: FileRecord, hash: str) -> list[Row]:
    return [(id, *record.info, hash, join_problems(record.facts.problems), record.text.isascii())]


def _text_rows(id: int, record: FileRecord, _: str) -> list[Row]:
    return [(id, compress(record.text.encode()))]


def _region_rows(id: int, record: FileRecord, _: str) -> list[Row]:
    return region_rows(id_range(id)[0], record.facts.regions, record.text.encode())


def _claim_rows(id: int, record: FileRecord, _: str) -> list[Row]:
    return [claim_row(id, claim) for id, claim in enumerate(record.facts.claims, id_range(id)[0])]


def _reference_rows(id: int, record: FileRecord, _: str) -> list[Row]:
    return [(id, pack_references(record.facts.references))] if record.facts.references else []


ADDITIONS: dict[str, Addition] = {
    "files": (_insert("files", 9), _file_rows),
    "texts": (_insert("texts", 2), _text_rows),
    "regions": (_insert("regions", 12), _region_rows),
    "claims": (_insert("claims", 17), _claim_rows),
    "refs": (_insert("refs", 2), _reference_rows),
    **{table.name: _derived(table) for table in _DERIVED},
}
"""What a file adds to each table."""


class Batch:
    def __init__(self) -> None:
        self._removals: dict[str, list[Row]] = defaultdict(list)
        self._additions: dict[str, list[Row]] = defaultdict(list)
        self._added_or_removed: set[int] = set()

    def add(self, file_id: int, record: FileRecord, hash: str) -> None:
        self._added_or_removed ^= {file_id}
        for insert, rows_of in ADDITIONS.values():
            self._additions[insert] += rows_of(file_id, record, hash)

    def remove(self, file_id: int, record: FileRecord) -> None:
        """`record` must be the stored one: the rows to delete from derived tables are made from it again."""
        first, last = id_range(file_id)
        self._added_or_removed ^= {file_id}
        rows = self._removals
        for table in _DERIVED:
            rows[table.delete] += _derived_rows(table, file_id, record)
        for name in ("files", "texts", "refs"):
            rows[f"DELETE FROM {name} WHERE id = ?"].append((file_id,))
        for name in ("regions", "claims"):
            rows[f"DELETE FROM {name} WHERE id BETWEEN ? AND ?"].append((first, last))
        rows[RETIRE].append(
            (content_hash(record.info.format, record.text), record.info.path, packed_facts(record.facts))
        )

    def erase_earlier_texts(self, path: str) -> None:
        self._additions["DELETE FROM retired WHERE path = ?"].append((path,))
        self._additions[NOTE_REMAINS] = [(Remains.IN_PAGES.value,)]

    def put_source(self, source: Source) -> None:
        self._additions[PUT_SOURCE].append(tuple(source))

    def drop_source(self, path: str) -> None:
        self._removals["DELETE FROM sources WHERE path = ?"].append((path,))

    def packed(self) -> bytes:
        """For `Writer.apply`. The processes in between pass it on unopened."""
        statements = [*self._removals.items(), *self._additions.items()]
        packed = io.BytesIO()
        pickler = pickle.Pickler(packed, pickle.HIGHEST_PROTOCOL)
        pickler.fast = True  # Rows hold no cycles, and remembering each object would double the time.
        pickler.dump((statements, bool(self._added_or_removed)))
        return packed.getvalue()
