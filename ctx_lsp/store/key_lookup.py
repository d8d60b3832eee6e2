"""Finds whole keys by their first letters."""

import json
from typing import NamedTuple

from ctx_lsp.model.files import FileInfo, FileRecord, PlacedClaim
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.key_terms import Source, key_terms
from ctx_lsp.store.records import CLAIM_COLUMNS, claim_from_row
from ctx_lsp.store.snapshot import Snapshot

_STARTS_SO = "term BETWEEN ?1 AND ?1 || x'F5' AND shown(claim_terms.id)"
_COUNT = f"SELECT count(*) FROM (SELECT DISTINCT term FROM claim_terms WHERE {_STARTS_SO} LIMIT ?2)"
_IS_NEAR = "path BETWEEN ?3 AND ?3 || x'F5'"
_BEST_OF_EACH_TERM = f"""
    SELECT json_group_array(json_array(term, {CLAIM_COLUMNS}, id >> {ORDINAL_BITS})) FROM (
      SELECT term, claim_terms.id, min((path = ?4) || (NOT {_IS_NEAR}) || path)
      FROM claim_terms CROSS JOIN files ON files.id = claim_terms.id >> {ORDINAL_BITS}
      WHERE {_STARTS_SO} {{}} GROUP BY term LIMIT ?2
    ) CROSS JOIN claims USING (id)"""
_ANYWHERE = _BEST_OF_EACH_TERM.format("")
_NEAR = _BEST_OF_EACH_TERM.format(f"AND claim_terms.id >> {ORDINAL_BITS} IN (SELECT id FROM files WHERE {_IS_NEAR})")


class KnownKey(NamedTuple):
    written: str
    source: Source
    placed: PlacedClaim


def keys_starting(snapshot: Snapshot, start: str, near: FileInfo, most: int) -> tuple[list[KnownKey], bool]:
    """The keys whose term starts so, and whether there are more. Of too many, those in the component of `near`.

    Each spelling and source comes once from the saved files: from that component if it can, and last from `near`.
    """
    path = near.path
    folder = f"{near.scope}/" if path.startswith(f"{near.scope}/") else path[: path.find("/") + 1]
    ((count,),) = snapshot.select_saved(_COUNT, start, most + 1)
    rows = []
    for query in (_NEAR, _ANYWHERE) if count > most and folder else (_ANYWHERE,) if count else ():
        if rows := json.loads(snapshot.select_saved(query, start, most, folder, path)[0][0]):
            break
    files = snapshot.files_by_ids([row[-1] for row in rows])
    found = [(row[0], PlacedClaim(file, claim_from_row(row[1:]))) for row, file in zip(rows, files, strict=True)]
    # Filling the tables of the buffers would cost each keystroke several times as much.
    unsaved = [
        (term, PlacedClaim(record.info, record.facts.claims[ordinal]))
        for record in filter(None, snapshot.buffers.values())
        for ordinal, term in _terms_of(snapshot, record)
        if term.startswith(start)
    ]
    tails = [(term.partition(" ")[2], placed) for term, placed in found + unsaved[:most]]
    return [KnownKey(tail[1:], Source(tail[0]), placed) for tail, placed in tails], max(count, len(unsaved)) > most


def _terms_of(snapshot: Snapshot, record: FileRecord) -> list[tuple[int, str]]:
    return snapshot.derived(record.info.path, key_terms, lambda: list(key_terms(record)))
