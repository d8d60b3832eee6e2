"""Finds claims by name.

A name is stored backwards, so that one range of the index holds every name that ends alike:
`HeartbeatInterval` finds `transport.heartbeatInterval`. A term's first character is its shelf.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING

from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, FileRecord, PlacedClaim, Purpose
from ctx_lsp.store.derived import ORDINAL_BITS, DerivedTable
from ctx_lsp.store.records import CLAIM_COLUMNS, claim_from_row
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import completed_cores, setting_name

if TYPE_CHECKING:  # Workers import this module, and start faster without the reading side.
    from ctx_lsp.store.snapshot import Snapshot

MAX_CLAIMS_PER_TERM = 120
MAX_ASIDE_CLAIMS_PER_TERM = 24
SILENT_PURPOSES = (Purpose.VENDORED, Purpose.DATA)
ASIDE_PURPOSES = (Purpose.TEST, Purpose.EXAMPLE, Purpose.HISTORY, Purpose.TOOLING)


class Shelf(StrEnum):
    """Claims are kept apart by kind, so that many of one kind never crowd out the few of another."""

    STATED = "s"
    """Config, also when written as code, and docs."""
    READ = "r"
    CODE = "c"
    """Constants, fields and arguments."""
    ASIDE = "a"
    """Tests, examples and release notes."""
    KEY_HOLDER = "k"
    """Constants, by the key that is their value."""
    USER = "u"
    """Claims whose key or value is a constant, by that constant's name."""


_QUOTED_KEY = re.compile(r"""["']([A-Za-z][\w.:/-]{1,100})["']""")
_LAST_NAME = re.compile(r"(?<![\w.\"'])(?:\w+(?:\.|::))*([A-Za-z_]\w*)[\s()]*$")
_KEYWORDS = frozenset({"true", "false", "True", "False", "None", "null", "nil", "NULL", "nullptr"})
CODE_FORMS = (Form.CONSTANT, Form.INITIAL, Form.ARGUMENT)


def shelf_of(file: FileInfo, claim: Claim) -> Shelf:
    is_reference = file.purpose == Purpose.EXAMPLE and claim.form in (Form.DOCUMENTED, Form.COMMENTED)
    if (file.purpose in ASIDE_PURPOSES and not is_reference) or claim.traits & Trait.TEST or claim.form == Form.EXAMPLE:
        return Shelf.ASIDE
    if claim.form == Form.CONSTANT and is_config_module(file.path):
        return Shelf.STATED
    return Shelf.READ if claim.form == Form.READ else Shelf.CODE if claim.form in CODE_FORMS else Shelf.STATED


def _terms(file: FileInfo, claim: Claim) -> set[str]:
    shelf = shelf_of(file, claim)
    terms = set()
    if claim.traits & Trait.INDIRECT:
        terms.add(Shelf.USER + re.split(r"\.|::", claim.name)[-1])
    for written in claim.aliases if claim.traits & Trait.INDIRECT else (claim.name, *claim.aliases):
        name = setting_name(written)
        terms.update([shelf + core[::-1] for core in completed_cores(name, file.path, claim.qualifiers)])
        if not (name.is_generic and shelf is Shelf.ASIDE):
            terms.add(shelf + name.core[::-1])
        if len(name.words) > 1 and shelf is not Shelf.ASIDE:
            terms.add(shelf + name.plain[::-1])
    if claim.value and file.type == ContextType.SOURCE_CODE:
        if claim.form == Form.CONSTANT and (key := _QUOTED_KEY.fullmatch(claim.value)):
            terms.add(Shelf.KEY_HOLDER + setting_name(key[1]).core[::-1])
        elif (used := _LAST_NAME.search(claim.value[-120:])) and used[1] not in _KEYWORDS:
            terms.add(Shelf.USER + used[1])
    return terms


def _rows(record: FileRecord) -> Iterator[tuple[int, str]]:
    if record.info.purpose not in SILENT_PURPOSES:
        for ordinal, claim in enumerate(record.facts.claims):
            for term in _terms(record.info, claim):
                yield ordinal, term


TABLES = (
    DerivedTable(
        "INSERT INTO claim_terms (id, term) VALUES (?, ?)", "DELETE FROM claim_terms WHERE id = ? AND term = ?", _rows
    ),
)


def claims_named(snapshot: Snapshot, shelf: Shelf, core: str, scope: str) -> list[PlacedClaim]:
    """Where there are too many, those of `scope` come first."""
    term = shelf + core[::-1]
    return _between(snapshot, term, term, scope)


def claims_ending_in(snapshot: Snapshot, shelf: Shelf, core: str, scope: str) -> list[PlacedClaim]:
    """Claims whose name is longer than `core` and ends like it."""
    term = shelf + core[::-1]
    return _between(snapshot, term + "\x01", term + "\U0010ffff", scope)


def claims_using(snapshot: Snapshot, constant: str, scope: str) -> list[PlacedClaim]:
    return _between(snapshot, Shelf.USER + constant, Shelf.USER + constant, scope)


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


_SELECT = f"SELECT {CLAIM_COLUMNS}, claims.id >> {ORDINAL_BITS} FROM claims WHERE id IN"
_FEW = f"{_SELECT} (SELECT id FROM claim_terms WHERE term BETWEEN ? AND ?)"
_NEAREST = f"""{_SELECT} (
  SELECT DISTINCT claim_terms.id FROM claim_terms JOIN files ON files.id = claim_terms.id >> {ORDINAL_BITS}
  WHERE term BETWEEN ? AND ? AND files.id NOT IN (SELECT value FROM json_each(?))
  ORDER BY files.purpose = 'test', files.scope != ?, files.path, claim_terms.id LIMIT ?)"""
_COUNT = "SELECT count(*) FROM (SELECT 1 FROM claim_terms WHERE term BETWEEN ? AND ? LIMIT ?)"
_MAX_REMEMBERED = 20_000


def _between(snapshot: Snapshot, first: str, last: str, scope: str) -> list[PlacedClaim]:
    remembered: dict[tuple[str, ...], list[PlacedClaim]] = snapshot.memo.setdefault(_between, {})
    if (found := remembered.get((first,), remembered.get((first, scope)))) is not None:
        return found
    most = MAX_ASIDE_CLAIMS_PER_TERM if first[0] == Shelf.ASIDE else MAX_CLAIMS_PER_TERM
    (count,) = snapshot.connection.execute(_COUNT, (first, last, most + 1)).fetchone()
    if count > most:
        masked = [id for path in snapshot.buffers if (id := snapshot.file_id(path)) is not None]
        rows = snapshot.connection.execute(_NEAREST, (first, last, str(masked), scope, most)).fetchall()
    else:
        rows = snapshot.connection.execute(_FEW, (first, last)).fetchall() if count else []
    found = [PlacedClaim(snapshot.file_by_id(row[-1]), claim_from_row(row)) for row in rows]
    found = [placed for placed in found if placed.file.path not in snapshot.buffers]
    found += {placed: None for term, placed in _unsaved(snapshot).get(first[:3], ()) if first <= term <= last}
    is_partial = max(count, len(found)) > most
    found.sort(key=lambda placed: (placed.file.path, placed.claim.name_span))
    if is_partial:
        found.sort(key=lambda placed: (placed.file.purpose == Purpose.TEST, placed.file.scope != scope))
    del found[most:]
    if len(remembered) > _MAX_REMEMBERED:
        remembered.clear()
    remembered[(first, scope) if is_partial else (first,)] = found
    return found


def _unsaved(snapshot: Snapshot) -> dict[str, list[tuple[str, PlacedClaim]]]:
    """The buffers' claims, by the first characters of their terms."""
    if (by_start := snapshot.memo.get(_unsaved)) is None:
        by_start = defaultdict(list)
        for record in filter(None, snapshot.buffers.values()):
            for ordinal, term in _rows(record):
                by_start[term[:3]].append((term, PlacedClaim(record.info, record.facts.claims[ordinal])))
        snapshot.memo[_unsaved] = by_start
    return by_start
