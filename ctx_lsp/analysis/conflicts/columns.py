"""The values of a file as lists that can be compared: each holds one value for each of many keys."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ctx_lsp.analysis.conflicts.certainty import can_be_subject, certainty_of, is_shipped_default
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in
from ctx_lsp.extract.code.rows import FEWEST_ROWS, cells_of, tables_in
from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.setting_names import setting_name

Column = list[Assertion]


@remembered
def columns_in_code(snapshot: Snapshot, file: FileInfo) -> list[list[Column]]:
    """For each table, its columns, of which one at most holds the defaults. The claims of one kind are a table too."""
    by_kind: dict[object, Column] = defaultdict(list)
    at_key: dict[tuple[int, int], list[Assertion]] = defaultdict(list)
    for each in assertions_in(snapshot, file.path):
        if not each.is_stated and not each.has(Trait.TEST):
            at_key[each.claim.name_span[:2]].append(each)
            if can_be_subject(each) and each.claim.form != Form.ARGUMENT and not each.has(Trait.SECONDARY):
                by_kind[each.claim.form, certainty_of(each)].append(each)
    tables: dict[str, dict[str, Column]] = defaultdict(lambda: defaultdict(list))
    for frame, label, cell in _cells(snapshot.text(file.path)):
        if known := at_key.get(cell.name_span[:2]):
            # Where a reader has found the same value, that claim stands for the cell.
            same = next(
                (
                    each
                    for each in known
                    if each.claim.value_span == cell.value_span and each.claim.form != Form.ARGUMENT
                ),
                None,
            )
            placed = PlacedClaim(file, cell._replace(qualifiers=known[0].claim.qualifiers))
            tables[frame][label].append(same or Assertion(placed, (setting_name(cell.name),)))
    listed = [list(table.values()) for table in tables.values()] + [[column] for column in by_kind.values()]
    return [[column for column in table if len(column) >= FEWEST_ROWS] for table in listed]


@remembered
def has_a_table(snapshot: Snapshot, file: FileInfo) -> bool:
    return bool(_cells(snapshot.text(file.path)))


@lru_cache(maxsize=8)
def _cells(text: str) -> list[tuple[str, str, Claim]]:
    tables = tables_in(text)
    lines = LineIndex(text if tables else "")
    return [
        (
            frame,
            label,
            Claim(text[slice(*row.key)], Form.ROW, lines.span(*row.key), text[start:end], lines.span(start, end)),
        )
        for frame, rows in tables.items()
        for row in rows
        for label, start, end in cells_of(text, row)
        if not start <= row.key[0] < end and setting_name(text[slice(*row.key)]).core
    ]


@remembered
def stated_columns(snapshot: Snapshot, file: FileInfo) -> list[Column]:
    """Those that may show the defaults. Live config is not among them, since to differ is what it is for."""
    by_kind: dict[object, Column] = defaultdict(list)
    for each in _stated_values(snapshot, file):
        by_kind[each.claim.form, each.claim.form == Form.LISTED and each.claim.qualifiers].append(each)
    return [column for column in by_kind.values() if len(column) >= FEWEST_ROWS]


def _stated_values(snapshot: Snapshot, file: FileInfo) -> Iterator[Assertion]:
    is_sample = file.purpose == Purpose.EXAMPLE and file.type == ContextType.CONFIG
    for each in assertions_in(snapshot, file.path):
        form = each.claim.form
        if each.claim.value is not None and each.is_stated and not each.has(Trait.PARAMETER):
            is_shown = form in (Form.DOCUMENTED, Form.COMMENTED, Form.LISTED, Form.EXAMPLE)
            if is_shown or (is_sample and form == Form.ENTRY) or is_shipped_default(snapshot, each):
                yield each
