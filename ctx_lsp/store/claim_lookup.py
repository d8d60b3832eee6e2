"""Finds claims by name."""

import sys
from bisect import bisect_left, bisect_right
from operator import itemgetter

from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.common_names import ClaimChooser, Member
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.records import CLAIM_COLUMNS, FILE_SHOWN, claim_from_row
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import near_words

MAX_CLAIMS_PER_TERM = 120
MAX_ASIDE_CLAIMS_PER_TERM = 24
_LAST_CHARACTER = "\U0010ffff"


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
    return _between(snapshot, term + "\x01", term + _LAST_CHARACTER, near, qualifiers)


def claims_using(snapshot: Snapshot, constant: str, near: FileInfo) -> list[PlacedClaim]:
    return _between(snapshot, Shelf.USER + constant, Shelf.USER + constant, near, ())


def expect_many_lookups(snapshot: Snapshot) -> None:
    """A full check looks up most names of config and docs, and many more that are in neither.

    Their terms then come from a list in memory, and their claims from the files' own.
    """
    if _TERMS not in snapshot.memo:
        rows = sorted(
            row for shelf in _OFTEN_ASKED for row in snapshot.select_lists(_TERMS, shelf, shelf + _LAST_CHARACTER)
        )
        snapshot.memo[_TERMS] = [term for term, _ in rows] + [_LAST_CHARACTER], [id for _, id in rows]


def paths_with_claims(snapshot: Snapshot) -> list[str]:
    query = (
        f"SELECT json_group_array(path) FROM files WHERE {FILE_SHOWN} AND EXISTS (SELECT 1 FROM claims"
        f" WHERE claims.id BETWEEN files.id << {ORDINAL_BITS} AND ((files.id + 1) << {ORDINAL_BITS}) - 1)"
    )
    return sorted(snapshot.select_lists(query))


def holds_code(snapshot: Snapshot, folder: str) -> bool:
    """Whether there is source code anywhere below a folder."""
    query = (
        f"SELECT 1 FROM files WHERE path > ? AND path < ? AND {FILE_SHOWN}"
        " AND type = 'source_code' AND format NOT IN ('text', 'shell') LIMIT 1"
    )
    return bool(snapshot.select(query, folder + "/", folder + "0"))


_ORDINAL_MASK = (1 << ORDINAL_BITS) - 1
_CLAIM_FIELDS = f"{CLAIM_COLUMNS}, id"
_IDS = "SELECT id FROM claim_terms WHERE term BETWEEN ? AND ? AND shown(id)"
_FIRST_IDS = f"{_IDS} LIMIT ?"
_TERMS = "SELECT json_group_array(json_array(term, id)) FROM claim_terms WHERE term BETWEEN ? AND ? AND shown(id)"
_OFTEN_ASKED = (Shelf.STATED, Shelf.KEY_OUTLINE)
_MEMBERS = f"""SELECT json_group_array(
    json_array(path, claims.id & {_ORDINAL_MASK}, scope, purpose, substr(value, 1, 40), json(qualifiers))
  ) FROM claims CROSS JOIN files ON files.id = claims.id >> {ORDINAL_BITS} WHERE claims.id IN ({_IDS})"""
_ASIDE_MEMBERS = f"""SELECT json_group_array(json_array(path, found.id & {_ORDINAL_MASK}, scope, purpose))
  FROM ({_IDS} GROUP BY id) AS found CROSS JOIN files ON files.id = found.id >> {ORDINAL_BITS}"""
"""Of tests and samples only the nearest count, so the others' rows need not be read."""


def _between(
    snapshot: Snapshot, first: str, last: str, near: FileInfo | None, qualifiers: tuple[str, ...]
) -> list[PlacedClaim]:
    listed = snapshot.memo.get(_TERMS)
    if listed and first[0] in _OFTEN_ASKED and listed[0][bisect_left(listed[0], first)] > last:
        return []
    found = _claims_or_chooser(snapshot, first, last)
    if not isinstance(found, ClaimChooser):
        return found
    folder, scope = (near.path[: near.path.rfind("/") + 1], near.scope) if near else ("", "")
    nearest = _nearest(snapshot, found, folder, scope)
    alike = found.sharing(near_words(near.path, qualifiers)) if near else []
    return list(dict.fromkeys(nearest + _placed(snapshot, alike))) if alike else nearest


@remembered
def _claims_or_chooser(snapshot: Snapshot, first: str, last: str) -> list[PlacedClaim] | ClaimChooser:
    most = MAX_ASIDE_CLAIMS_PER_TERM if first[0] == Shelf.ASIDE else MAX_CLAIMS_PER_TERM
    if first[0] in _OFTEN_ASKED and (listed := snapshot.memo.get(_TERMS)):
        ids = listed[1][bisect_left(listed[0], first) : bisect_right(listed[0], last)]
        if len(ids) <= most:
            return _sorted([_claims_of(snapshot, id >> ORDINAL_BITS)[id & _ORDINAL_MASK] for id in sorted(set(ids))])
    # Most names have no row, and DISTINCT or a JSON list would cost more than finding that out.
    if len(rows := snapshot.select(_FIRST_IDS, first, last, most + 1)) <= most:
        return _in_order(snapshot, list({id for (id,) in rows})) if rows else []
    query = _ASIDE_MEMBERS if first[0] == Shelf.ASIDE else _MEMBERS
    members = [_member(snapshot, *row) for row in snapshot.select_lists(query, first, last)]
    return ClaimChooser(members, most) if len(members) > most else _placed(snapshot, members)


@remembered
def _nearest(snapshot: Snapshot, chooser: ClaimChooser, folder: str, scope: str) -> list[PlacedClaim]:
    return _placed(snapshot, chooser.nearest(folder, scope))


def _member(
    snapshot: Snapshot,
    path: str,
    ordinal: int,
    scope: str,
    purpose: str,
    value: str | None = None,
    around: list[str] | None = None,
) -> Member:
    words = frozenset() if around is None else near_words(path, tuple(around))
    # A chooser keeps thousands of equal ones.
    path, scope, value = map(sys.intern, (path, snapshot.scope_of(path, scope), value or ""))
    return Member(path, ordinal, scope, purpose == Purpose.TEST, value, words)


def _placed(snapshot: Snapshot, members: list[Member]) -> list[PlacedClaim]:
    return _in_order(snapshot, [(snapshot.file_id(each.path) or 0) << ORDINAL_BITS | each.ordinal for each in members])


def _in_order(snapshot: Snapshot, ids: list[int]) -> list[PlacedClaim]:
    rows = sorted(snapshot.select_facts(_CLAIM_FIELDS, "claims", ids), key=itemgetter(-1))
    found = [PlacedClaim(snapshot.file_by_id(row[-1] >> ORDINAL_BITS), claim_from_row(row)) for row in rows]
    return _sorted(found)


def _sorted(found: list[PlacedClaim]) -> list[PlacedClaim]:
    return sorted(found, key=lambda placed: (placed.file.path, placed.claim.name_span))


@remembered
def _claims_of(snapshot: Snapshot, file_id: int) -> list[PlacedClaim]:
    file = snapshot.file_by_id(file_id)
    return [PlacedClaim(file, claim) for claim in snapshot.claims(file.path)]
