"""Finds claims by name, in the saved files and the unsaved buffers."""

import json
from collections import defaultdict
from collections.abc import Iterable

from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_terms import Shelf, term_rows
from ctx_lsp.store.crowd import Crowd, Member
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.records import CLAIM_COLUMNS, claim_from_row
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

MAX_CLAIMS_PER_TERM = 120
MAX_ASIDE_CLAIMS_PER_TERM = 24


def claims_named(snapshot: Snapshot, shelf: Shelf, core: str, near: FileInfo | None) -> list[PlacedClaim]:
    """Where there are too many, those nearest to the file `near`."""
    term = shelf + core[::-1]
    return _between(snapshot, term, term, near)


def claims_ending_in(snapshot: Snapshot, shelf: Shelf, core: str, near: FileInfo | None) -> list[PlacedClaim]:
    """Claims whose name is longer than `core` and ends like it."""
    term = shelf + core[::-1]
    return _between(snapshot, term + "\x01", term + "\U0010ffff", near)


def claims_using(snapshot: Snapshot, constant: str, near: FileInfo) -> list[PlacedClaim]:
    return _between(snapshot, Shelf.USER + constant, Shelf.USER + constant, near)


def paths_with_claims(snapshot: Snapshot) -> list[str]:
    rows = snapshot.connection.execute(
        "SELECT path FROM files WHERE EXISTS (SELECT 1 FROM claims"
        f" WHERE claims.id BETWEEN files.id << {ORDINAL_BITS} AND ((files.id + 1) << {ORDINAL_BITS}) - 1)"
    )
    saved = {path for (path,) in rows if path not in snapshot.buffers}
    return sorted(saved | {path for path, record in snapshot.buffers.items() if record and record.facts.claims})


def holds_code(snapshot: Snapshot, folder: str) -> bool:
    """Whether there is source code anywhere below a folder."""
    rows = snapshot.connection.execute(
        "SELECT path FROM files WHERE path > ? AND path < ?"
        " AND type = 'source_code' AND format NOT IN ('text', 'shell')",
        (folder + "/", folder + "0"),
    )
    unsaved = [record.info for record in snapshot.buffers.values() if record and record.info.type == "source_code"]
    return any(path not in snapshot.buffers for (path,) in rows) or any(
        file.path.startswith(folder + "/") and file.format not in ("text", "shell") for file in unsaved
    )


_ORDINAL_MASK = (1 << ORDINAL_BITS) - 1
_IDS = "SELECT DISTINCT id FROM claim_terms WHERE term BETWEEN ? AND ?"
_CLAIMS = f"SELECT {CLAIM_COLUMNS}, id FROM claims WHERE id IN (SELECT value FROM json_each(?))"
_MEMBERS = f"""SELECT json_group_array(json_array(path, found.id & {_ORDINAL_MASK}, scope, purpose))
  FROM ({_IDS}) AS found JOIN files ON files.id = found.id >> {ORDINAL_BITS}"""


def _between(snapshot: Snapshot, first: str, last: str, near: FileInfo | None) -> list[PlacedClaim]:
    found = _all_or_crowd(snapshot, first, last)
    if not isinstance(found, Crowd):
        return found
    folder, scope = (near.path[: near.path.rfind("/") + 1], near.scope) if near else ("", "")
    return _nearest(snapshot, found, folder, scope)


@remembered
def _all_or_crowd(snapshot: Snapshot, first: str, last: str) -> list[PlacedClaim] | Crowd:
    most = MAX_ASIDE_CLAIMS_PER_TERM if first[0] == Shelf.ASIDE else MAX_CLAIMS_PER_TERM
    unsaved = {member for term, member in _unsaved(snapshot).get(first[:3], ()) if first <= term <= last}
    room = max(most - len(unsaved), 0)
    (listed,) = snapshot.connection.execute(
        f"SELECT json_group_array(id) FROM ({_IDS} LIMIT ?)", (first, last, room + 1)
    ).fetchone()
    if len(ids := json.loads(listed)) + len(unsaved) <= most:
        return _in_order(snapshot, ids, unsaved)
    (listed,) = snapshot.connection.execute(_MEMBERS, (first, last)).fetchone()
    saved = [
        Member(path, ordinal, snapshot.scope_of(path, scope), purpose == Purpose.TEST)
        for path, ordinal, scope, purpose in json.loads(listed)
        if path not in snapshot.buffers
    ]
    return Crowd([*saved, *unsaved], most)


@remembered
def _nearest(snapshot: Snapshot, crowd: Crowd, folder: str, scope: str) -> list[PlacedClaim]:
    members = crowd.nearest(folder, scope)
    saved = [each for each in members if each.path not in snapshot.buffers]
    ids = [(snapshot.file_id(each.path) or 0) << ORDINAL_BITS | each.ordinal for each in saved]
    return _in_order(snapshot, ids, [each for each in members if each.path in snapshot.buffers])


def _in_order(snapshot: Snapshot, ids: list[int], unsaved: Iterable[Member]) -> list[PlacedClaim]:
    """The saved claims that no buffer masks, and the unsaved ones."""
    rows = snapshot.connection.execute(_CLAIMS, (str(ids),)).fetchall() if ids else []
    found = [PlacedClaim(snapshot.file_by_id(row[-1] >> ORDINAL_BITS), claim_from_row(row)) for row in rows]
    found = [placed for placed in found if placed.file.path not in snapshot.buffers]
    for path, ordinal, *_ in sorted(unsaved):
        if record := snapshot.buffers[path]:
            found.append(PlacedClaim(record.info, record.facts.claims[ordinal]))
    return sorted(found, key=lambda placed: (placed.file.path, placed.claim.name_span))


@remembered
def _unsaved(snapshot: Snapshot) -> dict[str, list[tuple[str, Member]]]:
    """The buffers' claims, by the first characters of their terms."""
    by_start = defaultdict(list)
    for record in filter(None, snapshot.buffers.values()):
        file = record.info
        for ordinal, term in term_rows(record):
            by_start[term[:3]].append((term, Member(file.path, ordinal, file.scope, file.purpose == Purpose.TEST)))
    return by_start
