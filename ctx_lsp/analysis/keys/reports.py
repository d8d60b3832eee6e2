"""What a rule about keys consists of, and the fixes that such rules share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctx_lsp.analysis.conflicts.fixes import offered
from ctx_lsp.analysis.conflicts.rules.definition import RuleDefinition
from ctx_lsp.analysis.conflicts.suppression import ignore_fix, is_silenced
from ctx_lsp.analysis.settings.assertions import Assertion, role_of
from ctx_lsp.model.facts import Span
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.model.settings import Finding, Fix, Severity, Statement
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.strings import as_markup


class Remark(NamedTuple):
    placed: PlacedClaim
    message: str
    is_about_the_value: bool = False


class Fault(NamedTuple):
    key: str
    remarks: Sequence[Remark]
    """The first is at the place to mend."""
    reason: str
    fixes: Iterable[Fix | None] = ()
    is_firm: bool = True


@dataclass(frozen=True, kw_only=True)
class KeyRule(RuleDefinition):
    faults: Callable[[Snapshot, FileInfo | None], Iterable[Fault]]
    """At least those with a place in the file, or all."""

    def findings(self, snapshot: Snapshot, path: str | None) -> list[Finding]:
        severity, file = self.severity_under(snapshot.config), snapshot.file(path) if path else None
        if severity is None or (path and file is None):
            return []
        faults = (
            fault
            for fault in self.faults(snapshot, file)
            if (file is None or any(remark.placed.file == file for remark in fault.remarks))
            and not any(is_silenced(snapshot, remark.placed, self.name) for remark in fault.remarks)
        )
        found = (self._finding(snapshot, fault, severity if fault.is_firm else Severity.HINT) for fault in faults)
        return list({finding.locations: finding for finding in found}.values())

    def _finding(self, snapshot: Snapshot, fault: Fault, severity: Severity) -> Finding:
        key, remarks, reason, fixes, _ = fault
        statements = tuple(statement_at(snapshot, each.placed, reason, each.is_about_the_value) for each in remarks)
        mends = offered(snapshot, filter(None, (*fixes, ignore_fix(snapshot, remarks[0].placed, self.name))))
        return Finding(self.name, severity, key, statements, tuple(each.message for each in remarks), reason, mends)


def statement_at(snapshot: Snapshot, placed: PlacedClaim, reason: str, with_value: bool = True) -> Statement:
    file, claim = placed
    role = role_of(snapshot, Assertion(placed, (setting_name(claim.name),)))
    value, span = (claim.value, claim.value_span) if with_value else (None, None)
    return Statement(file.path, file.type, claim.name, claim.name_span, role, value, span, "", claim.note, reason)


def where(placed: PlacedClaim) -> str:
    return f"{placed.file.path}:{placed.claim.name_span.line}"


def text_at(snapshot: Snapshot, path: str, span: Span) -> str:
    """Empty for a span of several lines."""
    return snapshot.lines(path)[span.line - 1][span.column - 1 : span.end_column - 1] * (span.line == span.end_line)


def value_fix(snapshot: Snapshot, placed: PlacedClaim, written: str) -> Fix | None:
    file, claim = placed
    if claim.value_span is None or text_at(snapshot, file.path, claim.value_span) != claim.value:
        return None
    title = f"Change {claim.name} to {written} in {file.path}:{claim.value_span.line}"
    return Fix(title, file.path, claim.value_span, as_markup(written, file.format))


def quoted_like(old: str, new: str) -> str:
    return f"{old[0]}{new}{old[0]}" if old[:1] in ('"', "'") else new
