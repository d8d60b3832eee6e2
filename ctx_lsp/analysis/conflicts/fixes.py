"""The quick fixes that change a value."""

from collections.abc import Iterator
from functools import partial

from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_if_written, value_of
from ctx_lsp.analysis.settings.constants import notation_of
from ctx_lsp.model.settings import Fix
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.rewrite import rewrite


def value_fixes(snapshot: Snapshot, here: Assertion, others: list[Assertion]) -> Iterator[Fix]:
    """Edits that give this place the value of each of the others."""
    return filter(None, (_value_fix(snapshot, here, other) for other in others))


@remembered
def _value_fix(snapshot: Snapshot, here: Assertion, other: Assertion) -> Fix | None:
    file, claim = site_of(snapshot, here)
    span, target = claim.value_span, value_of(snapshot, other)
    if claim.value is None or target is None or span is None or span.line != span.end_line:
        return None
    if snapshot.lines(file.path)[span.line - 1][span.column - 1 : span.end_column - 1] != claim.value:
        return None
    if (
        text := rewrite(
            claim.value, target, partial(value_if_written, snapshot, here), notation_of(site_of(snapshot, here))
        )
    ) is None:
        return None
    return Fix(f"Change {claim.name} to {text} in {file.path}:{span.line}", file.path, span, text)
