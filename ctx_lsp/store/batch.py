"""The rows that add and remove files. Workers make them, so that the writer has only to insert them."""

import io
import pickle
from collections import defaultdict

from ctx_lsp.model.files import FileRecord
from ctx_lsp.store import claim_terms, fulltext, links, symbols
from ctx_lsp.store.compression import compress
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

# A row that one file gives twice must not fail the transaction of all files.
_DERIVED = [
    table._replace(insert=table.insert.replace("INSERT INTO", "INSERT OR IGNORE INTO", 1))
    for table in (*claim_terms.TABLES, *fulltext.TABLES, *symbols.TABLES, *links.TABLES)
]


def _insert(table: str, columns: int) -> str:
    return f"INSERT INTO {table} VALUES ({', '.join('?' * columns)})"


class Batch:
    def __init__(self) -> None:
        self._removals: dict[str, list[Row]] = defaultdict(list)
        self._additions: dict[str, list[Row]] = defaultdict(list)
        self._added_or_removed: set[int] = set()

    def add(self, file_id: int, record: FileRecord, hash: str) -> None:
        info, text, facts = record
        first, _ = id_range(file_id)
        encoded = text.encode()
        self._added_or_removed ^= {file_id}
        rows = self._additions
        rows[_insert("files", 9)].append((file_id, *info, hash, join_problems(facts.problems), text.isascii()))
        rows[_insert("texts", 2)].append((file_id, compress(encoded)))
        rows[_insert("regions", 12)] += region_rows(first, facts.regions, encoded)
        rows[_insert("claims", 17)] += [claim_row(id, claim) for id, claim in enumerate(facts.claims, first)]
        if facts.references:
            rows[_insert("refs", 2)].append((file_id, pack_references(facts.references)))
        for table in _DERIVED:
            rows[table.insert] += [(first + row[0], *row[1:]) for row in table.rows(record)]

    def remove(self, file_id: int, record: FileRecord) -> None:
        """`record` must be the stored one: the rows to delete from derived tables are made from it again."""
        first, last = id_range(file_id)
        self._added_or_removed ^= {file_id}
        rows = self._removals
        for table in _DERIVED:
            rows[table.delete] += [(first + row[0], *row[1:]) for row in table.rows(record)]
        for name in ("files", "texts", "refs"):
            rows[f"DELETE FROM {name} WHERE id = ?"].append((file_id,))
        for name in ("regions", "claims"):
            rows[f"DELETE FROM {name} WHERE id BETWEEN ? AND ?"].append((first, last))
        rows[RETIRE].append(
            (content_hash(record.info.format, record.text), record.info.path, packed_facts(record.facts))
        )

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
