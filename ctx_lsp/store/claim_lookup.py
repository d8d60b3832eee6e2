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
from ctx_lsp.text.setting_names import near_words

MAX_CLAIMS_PER_TERM = 120
MAX_ASIDE_CLAIMS_PER_TERM = 24


def claims_named(
    snapshot: Snapshot, shelf: Shelf, core: str, near: FileInfo | None, qualifiers: tuple[str, ...] = ()
) -> list[PlacedClaim]:
    """Where there are too many, those nearest to the file `near`, and those of a like section or file name."""
    term = shelf + core[::-1]
    return _between(snapshot, term, term, near, qualifiers)


def claims_ending_in(
    snapshot: Snapshot, shelf: Shelf, core: str, near: FileInfo | None, qualifiers: tuple[str, ...] = ()
) -> list[PlacedClaim]:
    """Claims whose name is longer than `core` and ends like it."""
    term = shelf + core[::-1]
    return _between(snapshot, term + "\x01", term + "\U0010ffff", near, qualifiers)


def claims_using(snapshot: Snapshot, constant: str, near: FileInfo) -> list[PlacedClaim]:
    return _between(snapshot, Shelf.USER + constant, Shelf.USER + constant, near, ())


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
_MEMBERS = f"""SELECT json_group_array(
    json_array(path, found.id & {_ORDINAL_MASK}, scope, purpose, substr(value, 1, 40), json(qualifiers))
  ) FROM ({_IDS}) AS found JOIN files ON files.id = found.id >> {ORDINAL_BITS} JOIN claims ON claims.id = found.id"""


def _between(
    snapshot: Snapshot, first: str, last: str, near: FileInfo | None, qualifiers: tuple[str, ...]
) -> list[PlacedClaim]:
    found = _all_or_crowd(snapshot, first, last)
    if not isinstance(found, Crowd):
        return found
    folder, scope = (near.path[: near.path.rfind("/") + 1], near.scope) if near else ("", "")
    nearest = _nearest(snapshot, found, folder, scope)
    alike = found.sharing(near_words(near.path, qualifiers)) if near else []
    return list(dict.fromkeys(nearest + _placed(snapshot, alike))) if alike else nearest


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
        _member(path, ordinal, snapshot.scope_of(path, scope), purpose, value, tuple(qualifiers))
        for path, ordinal, scope, purpose, value, qualifiers in json.loads(listed)
        if path not in snapshot.buffers
    ]
    return Crowd([*saved, *unsaved], most)


@remembered
def _nearest(snapshot: Snapshot, crowd: Crowd, folder: str, scope: str) -> list[PlacedClaim]:
    return _placed(snapshot, crowd.nearest(folder, scope))


def _member(path: str, ordinal: int, scope: str, purpose: str, value: str | None, around: tuple[str, ...]) -> Member:
    return Member(path, ordinal, scope, purpose == Purpose.TEST, (value or "")[:40], near_words(path, around))


def _placed(snapshot: Snapshot, members: list[Member]) -> list[PlacedClaim]:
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
            claim = record.facts.claims[ordinal]
            member = _member(file.path, ordinal, file.scope, file.purpose, claim.value, claim.qualifiers)
            by_start[term[:3]].append((term, member))
    return by_start
