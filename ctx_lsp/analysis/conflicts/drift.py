"""The keys on which two agreeing lists differ, and how far that counts."""

from collections import defaultdict

from ctx_lsp.analysis.conflicts.agreement import Agreement, SharedKey, agreements_of, agreements_with
from ctx_lsp.analysis.conflicts.certainty import is_shipped_default
from ctx_lsp.analysis.conflicts.columns import columns_in_code
from ctx_lsp.analysis.conflicts.references import header_verdict
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_of
from ctx_lsp.analysis.settings.evidence import Evidence
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import UNMISTAKABLE
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Number

_STATED_KAPPA, _SHOWN_KAPPA, _SAMPLE_KAPPA = 0.5, 0.7, 0.85
"""For a warning, from a list that calls its values defaults, one that only shows them, and a sample to be copied."""
_FEWEST_IN_A_SAMPLE, _FEWEST_ZEROS = 10, 4


@remembered
def drifted_in(snapshot: Snapshot, code: FileInfo) -> dict[Assertion, list[Match]]:
    drifted: dict[Assertion, dict[Assertion, Match]] = defaultdict(dict)
    for agreement in sorted(agreements_of(snapshot, code), key=lambda each: -each.bits):
        for key in agreement.keys:
            if not key.is_agreed and (evidence := _evidence(snapshot, agreement, key)):
                for own in key.in_code:
                    if _is_reachable(snapshot, own):
                        drifted[own] = {other: Match(other, evidence) for other in key.stated} | drifted[own]
    return {own: list(matches.values()) for own, matches in drifted.items()}


def _is_reachable(snapshot: Snapshot, place: Assertion) -> bool:
    """Nothing leads from a constant in another file back to a cell."""
    return place.claim.form != Form.ROW or site_of(snapshot, place).file == place.file


@remembered
def default_cells(snapshot: Snapshot, code: FileInfo) -> dict[Assertion, None]:
    """One doc has shown that their column holds the defaults, so they count against any other by name."""
    agreeing = (each for each in agreements_of(snapshot, code) if each.kappa >= _SHOWN_KAPPA)
    cells = (cell for each in agreeing for cell in each.column if cell.claim.form == Form.ROW)
    return dict.fromkeys(cell for cell in cells if _is_reachable(snapshot, cell))


def cells_in(snapshot: Snapshot, code: FileInfo) -> list[Assertion]:
    """Those that may take part in a finding."""
    return [*default_cells(snapshot, code), *drifted_in(snapshot, code)]


@remembered
def drifted_from(snapshot: Snapshot, doc: FileInfo) -> dict[Assertion, list[Assertion]]:
    """For each line of a doc, the places in code that may have drifted from it."""
    places: dict[Assertion, list[Assertion]] = defaultdict(list)
    for key in (key for agreement in agreements_with(snapshot, doc) for key in agreement.keys if not key.is_agreed):
        for line in key.stated:
            places[line] += key.in_code
    return places


def _evidence(snapshot: Snapshot, agreement: Agreement, key: SharedKey) -> Evidence | None:
    """None where the list is a sample of what one might choose."""
    line = key.stated[0]
    if any(len({value_of(snapshot, each) for each in side}) > 1 for side in (key.in_code, key.stated)):
        return None  # Several settings have this name, and the lists do not tell which is which.
    header = header_verdict(snapshot, line.file) if line.claim.form != Form.DOCUMENTED else True
    # A sample may keep every number as it is, and still throw switches and fill in addresses.
    alike = agreement.among(type(key.value))
    if header or is_shipped_default(snapshot, line):
        is_firm = agreement.kappa >= _STATED_KAPPA
    elif header is False or (is_sentinel(key.value) and not (_is_zero(key) and _shows_zeros(agreement))):
        return None
    elif line.claim.form in (Form.COMMENTED, Form.LISTED):
        if alike.kappa < _STATED_KAPPA:
            return None
        needed = _SHOWN_KAPPA if isinstance(key.value, Number) else _SAMPLE_KAPPA
        is_firm = alike.kappa >= _SHOWN_KAPPA and agreement.kappa >= needed
    elif alike.kappa >= _SHOWN_KAPPA and isinstance(key.value, Number):
        is_firm = alike.kappa >= _SAMPLE_KAPPA and alike.agreed >= _FEWEST_IN_A_SAMPLE
        if line.claim.form == Form.EXAMPLE and not is_firm:
            return None
    else:
        return None
    if line.key.is_generic and not _stands_with_agreeing_keys(agreement, key):
        return None
    if not is_shipped_default(snapshot, line) and bits_of_rival(snapshot, key.in_code[0], line) > agreement.bits:
        return None  # The doc is about the list that it agrees with better, and this one overrides that.
    return Evidence(agreement.bits, agreement.sentence, UNMISTAKABLE, is_firm, False, True, True)


def _stands_with_agreeing_keys(agreement: Agreement, key: SharedKey) -> bool:
    """Every type and every section may have an `enable`, so agreement in other ones says nothing of it."""

    def owners(each: SharedKey) -> tuple[tuple[str, ...], ...]:
        return each.in_code[0].claim.qualifiers[:1], each.stated[0].claim.qualifiers

    return any(each.is_agreed and owners(each) == owners(key) for each in agreement.keys)


def _is_zero(key: SharedKey) -> bool:
    return isinstance(key.value, Number) and key.value.amount == 0


def _shows_zeros(agreement: Agreement) -> bool:
    """A sample fills in what the code leaves at 0. A list that keeps every other zero does not."""
    zeros = [key.is_agreed for key in agreement.keys if _is_zero(key)]
    return sum(zeros) >= max(_FEWEST_ZEROS, len(zeros) - 1)


def is_beside_the_default(snapshot: Snapshot, place: Assertion) -> bool:
    """Whether a reader took the wrong cell of a row: a bound or a flag, where another column agrees with a doc."""
    return any(place in agreement.beside for agreement in agreements_of(snapshot, place.file))


def is_about_other_code(snapshot: Snapshot, place: Assertion, line: Assertion) -> bool:
    """Whether the doc agrees with code elsewhere, and not with this file, which has a list of its own."""
    described = {agreement.keys[0].in_code[0].file.path for agreement in agreements_with(snapshot, line.file)}
    folder = place.file.path.rpartition("/")[0]
    is_elsewhere = described and all(path.rpartition("/")[0] != folder for path in described)
    listed = (column for table in columns_in_code(snapshot, place.file) for column in table)
    return bool(is_elsewhere) and any(place in column for column in listed)


def bits_of_rival(snapshot: Snapshot, place: Assertion, line: Assertion) -> float:
    """Those of the best list in which another row than this place's has the value that the doc's line has."""
    return max(
        (bits for bits, own in _agreeing_rows(snapshot, line.file).get(line, ()) if own.order[:2] != place.order[:2]),
        default=0,
    )


@remembered
def _agreeing_rows(snapshot: Snapshot, doc: FileInfo) -> dict[Assertion, list[tuple[float, Assertion]]]:
    rows = defaultdict(list)
    for agreement in agreements_with(snapshot, doc):
        bits = agreement.bits
        for key in agreement.keys:
            if key.is_agreed and len(key.in_code) == 1 == len(key.stated):
                rows[key.stated[0]].append((bits, key.in_code[0]))
    return rows
