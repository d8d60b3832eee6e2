"""Finds whole keys by their first letters."""

import json
from typing import NamedTuple

from ctx_lsp.model.files import FileRecord, PlacedClaim
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.key_terms import Source, key_terms
from ctx_lsp.store.records import CLAIM_COLUMNS, claim_from_row
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_BEST_OF_EACH_TERM = f"""
    SELECT json_group_array(json_array(term, id)) FROM (
      SELECT term, claim_terms.id, min((path = :own) || (path NOT BETWEEN :folder AND :folder || :last) || path)
      FROM claim_terms CROSS JOIN files ON files.id = claim_terms.id >> {ORDINAL_BITS}
      WHERE term BETWEEN :start AND :start || :last AND files.id NOT IN masked {{}} GROUP BY term LIMIT :most
    )"""
_ANYWHERE = _BEST_OF_EACH_TERM.format("")
_IN_THE_FOLDER = _BEST_OF_EACH_TERM.format(
    f"AND claim_terms.id >> {ORDINAL_BITS} IN (SELECT id FROM files WHERE path BETWEEN :folder AND :folder || :last)"
)


class KnownKey(NamedTuple):
    written: str
    source: Source
    placed: PlacedClaim


def keys_starting(snapshot: Snapshot, start: str, own: str, folder: str, most: int) -> tuple[list[KnownKey], bool]:
    """The keys whose term starts so, and whether there are more. Of too many, those below `folder`.

    Each spelling and source comes once from the saved files: from `folder` if it can, and last from the file `own`.
    """
    arguments = {"start": start, "own": own, "folder": folder, "last": "\U0010ffff", "most": most}
    rows = json.loads(snapshot.connection.execute(_ANYWHERE, arguments).fetchone()[0])
    if (is_cut := len(rows) == most) and folder:
        rows = json.loads(snapshot.connection.execute(_IN_THE_FOLDER, arguments).fetchone()[0]) or rows
    ids = [id for _, id in rows]
    claims = {row[-1]: claim_from_row(row) for row in snapshot.select_facts(f"{CLAIM_COLUMNS}, id", "claims", ids)}
    files = snapshot.files_by_ids([id >> ORDINAL_BITS for id in ids])
    found = [(term, PlacedClaim(file, claims[id])) for (term, id), file in zip(rows, files, strict=True)]
    # Filling the tables of the buffers would cost each keystroke several times as much.
    for path, record in snapshot.buffers.items():
        for ordinal, term in _terms_of_buffer(snapshot, path) if record else ():
            if record and term.startswith(start):
                found.append((term, PlacedClaim(record.info, record.facts.claims[ordinal])))
    tails = [(term.partition(" ")[2], placed) for term, placed in found]
    return [KnownKey(tail[1:], Source(tail[0]), placed) for tail, placed in tails], is_cut


@remembered
def _terms_of_buffer(snapshot: Snapshot, path: str) -> list[tuple[int, str]]:
    record: FileRecord | None = snapshot.buffers[path]
    return list(key_terms(record)) if record else []
