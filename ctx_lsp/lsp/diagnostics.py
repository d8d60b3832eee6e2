"""Findings as diagnostics."""

from collections.abc import Iterable, Iterator
from itertools import islice

from lsprotocol import types

from ctx_lsp.lsp.markup import one_line
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Finding, Statement

SOURCE = "ctx-lsp"
_WIDTH = 500
_MOST_OTHER_PLACES = 10


def diagnostics_in(view: View, path: str, findings: Iterable[Finding]) -> list[types.Diagnostic]:
    """One for each place of a finding in the file."""
    return [
        _diagnostic(view, finding, here, message)
        for finding in findings
        for here, message in zip(finding.locations, finding.messages, strict=True)
        if here.path == path
    ]


def diagnostic_at(view: View, finding: Finding, here: Statement) -> types.Diagnostic:
    return _diagnostic(view, finding, here, finding.messages[finding.locations.index(here)])


def _diagnostic(view: View, finding: Finding, here: Statement, message: str) -> types.Diagnostic:
    others = _others(finding, here) if view.client.takes_related_information else ()
    return types.Diagnostic(
        range=view.text(here.path).range(here.span),
        message=one_line(message, _WIDTH),
        severity=types.DiagnosticSeverity[finding.severity.title()],
        code=str(finding.rule),
        source=SOURCE,
        related_information=[_other_place(view, there) for there in others] or None,
    )


def _others(finding: Finding, here: Statement) -> Iterator[Statement]:
    """Listing every place at every other would grow with the square of their number."""
    return islice((there for there in finding.locations if there is not here), _MOST_OTHER_PLACES)


def _other_place(view: View, statement: Statement) -> types.DiagnosticRelatedInformation:
    value = statement.meaning or statement.value
    message = f"{statement.role}: {statement.name}" + ("" if value is None else f" = {value}")
    return types.DiagnosticRelatedInformation(view.location(statement.path, statement.span), one_line(message, _WIDTH))
