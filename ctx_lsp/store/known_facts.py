"""Finds the facts of a text that was parsed before: under another name, or on another branch."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ctx_lsp.model.facts import Facts, Reference, Region
from ctx_lsp.model.limits import MAX_RETIRED_FACT_BYTES
from ctx_lsp.store.compression import compress, decompress
from ctx_lsp.store.connection import connect
from ctx_lsp.store.records import claim_from_row, claim_row, load_facts

KnownFacts = Callable[[str], Facts | None]
"""By the hash of a text."""
RETIRE = "INSERT OR REPLACE INTO retired (hash, path, facts) VALUES (?, ?, ?)"


def known_facts(connection: sqlite3.Connection, hash: str) -> Facts | None:
    if current := connection.execute("SELECT id FROM files WHERE hash = ? LIMIT 1", (hash,)).fetchone():
        return load_facts(connection, current[0])
    if retired := connection.execute("SELECT facts FROM retired WHERE hash = ?", (hash,)).fetchone():
        regions, claims, references, problems = json.loads(decompress(retired[0]))
        return Facts(
            tuple(Region._make((*row[:8], tuple(row[8]))) for row in regions),
            tuple(map(claim_from_row, claims)),
            tuple(map(Reference._make, references)),
            tuple(problems),
        )
    return None


@contextmanager
def known_facts_in(database: Path) -> Iterator[KnownFacts]:
    """An index that is missing or damaged knows none."""

    def known(hash: str) -> Facts | None:
        with suppress(sqlite3.Error):
            return known_facts(index, hash) if index else None
        return None

    with ExitStack() as stack:
        index = None
        with suppress(sqlite3.Error):
            index = stack.enter_context(closing(connect(database)))
            index.execute("BEGIN")
        yield known


def packed_facts(facts: Facts) -> bytes:
    claims = [claim_row(0, claim)[1:] for claim in facts.claims]
    return compress(json.dumps([facts.regions, claims, facts.references, facts.problems]).encode())


def trim_retired(connection: sqlite3.Connection) -> None:
    """Forgets the oldest facts beyond the budget."""
    totals = "SELECT id, sum(length(facts)) OVER (ORDER BY id DESC) AS total FROM retired"
    newest_excess = f"SELECT id FROM ({totals}) WHERE total > ? ORDER BY id DESC LIMIT 1"
    connection.execute(f"DELETE FROM retired WHERE id <= ({newest_excess})", (MAX_RETIRED_FACT_BYTES,))
