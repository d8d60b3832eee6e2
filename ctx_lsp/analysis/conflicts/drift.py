"""The keys on which two agreeing lists differ, and how far that counts."""

from collections import defaultdict

from ctx_lsp.analysis.conflicts.agreement import Agreement, SharedKey, agreements_of, agreements_with
from ctx_lsp.analysis.conflicts.references import header_verdict
from ctx_lsp.analysis.conflicts.standing import is_shipped_default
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

_STATED_KAPPA, _SHOWN_KAPPA, _SAMPLE_KAPPA = 0.5, 0.7, 0.9
"""For a warning, from a list that calls its values defaults, one that only shows them, and a sample to be copied."""
_FEWEST_IN_A_SAMPLE = 10


@remembered
def drifted_in(snapshot: Snapshot, code: FileInfo) -> dict[Assertion, list[Match]]:
    drifted: dict[Assertion, dict[Assertion, Match]] = defaultdict(dict)
    for agreement in sorted(agreements_of(snapshot, code), key=lambda each: -each.bits):
        for key in agreement.keys:
            if not key.is_agreed and (evidence := _evidence(snapshot, agreement, key)):
                for own in key.in_code:
                    # Nothing leads from a constant in another file back to a cell.
                    if own.claim.form != Form.ROW or site_of(snapshot, own).file == code:
                        drifted[own] = {other: Match(other, evidence) for other in key.stated} | drifted[own]
    return {own: list(matches.values()) for own, matches in drifted.items()}


@remembered
def drifted_from(snapshot: Snapshot, doc: FileInfo) -> dict[Assertion, list[Assertion]]:
    """For each line of a doc, the places in code that may have drifted from it."""
    places = defaultdict(list)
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
    elif header is False or is_sentinel(key.value):
        return None
    elif line.claim.form in (Form.COMMENTED, Form.LISTED):
        is_firm = min(agreement.kappa, alike.kappa) >= _SHOWN_KAPPA
        if not is_firm and not (isinstance(key.value, Number) and alike.kappa >= _STATED_KAPPA):
            return None
    elif alike.kappa >= _SHOWN_KAPPA and isinstance(key.value, Number):
        is_firm = alike.kappa >= _SAMPLE_KAPPA and alike.agreed >= _FEWEST_IN_A_SAMPLE
    else:
        return None
    return Evidence(agreement.bits, agreement.sentence, UNMISTAKABLE, is_firm, False, True, True)


def is_beside_the_default(snapshot: Snapshot, place: Assertion) -> bool:
    """Whether a reader took the wrong cell of a row: a bound or a flag, where another column agrees with a doc."""
    return place.claim.form == Form.READ and place.claim.name_span[:2] in _rows_with_unread_defaults(
        snapshot, place.file
    )


@remembered
def _rows_with_unread_defaults(snapshot: Snapshot, code: FileInfo) -> set[tuple[int, int]]:
    cells = [own for agreement in agreements_of(snapshot, code) for key in agreement.keys for own in key.in_code]
    return {cell.claim.name_span[:2] for cell in cells if cell.claim.form == Form.ROW}


def is_about_other_code(snapshot: Snapshot, place: Assertion, line: Assertion) -> bool:
    """Whether each file agrees with some other, and the two do not: they then belong to two programs."""
    own = {agreement.keys[0].stated[0].file for agreement in agreements_of(snapshot, place.file)}
    return bool(own) and line.file not in own and bool(agreements_with(snapshot, line.file))
