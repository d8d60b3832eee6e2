"""The quick fixes that change a value, and the check that every fix must pass before it is offered."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ctx_lsp.analysis.conflicts.remarks import remark_edits
from ctx_lsp.analysis.conflicts.trials import Edit, Trials
from ctx_lsp.analysis.settings.assertions import Assertion, site_of, value_if_written, value_of
from ctx_lsp.analysis.settings.constants import evaluate, notation_of
from ctx_lsp.model.facts import ContextType, Form, Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Fix
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.kinds import Number, Value
from ctx_lsp.text.values.rewrite import rewrite
from ctx_lsp.text.values.strings import as_markup


def offered(snapshot: Snapshot, fixes: Iterable[Fix]) -> Sequence[Fix]:
    """The safe ones: the file then parses as well as now, and no claim changes but one whose value holds the span.

    They are tried only when someone looks at them, which may be after the snapshot has ended.
    """
    candidates = tuple(fix for fix in dict.fromkeys(fixes) if fix.span not in _shared_values(snapshot, fix.path))
    trials = tuple(_trials(snapshot, fix.path) for fix in candidates)
    for fix, trial in zip(candidates, trials, strict=True):
        for edit in _edits(fix):
            trial.announce(edit)
    return _Offered(candidates, trials)


@dataclass(frozen=True)
class _Offered(Sequence[Fix]):
    candidates: tuple[Fix, ...]
    trials: tuple[Trials, ...] = field(compare=False, repr=False)

    @property
    def _safe(self) -> list[Fix]:
        pairs = zip(self.candidates, self.trials, strict=True)
        return [fix for fix, trials in pairs if all(map(trials.is_safe, _edits(fix)))]

    def __iter__(self) -> Iterator[Fix]:
        return iter(self._safe)

    def __getitem__(self, index: Any) -> Any:
        return self._safe[index]

    def __len__(self) -> int:
        return len(self._safe)


@dataclass(frozen=True, slots=True)
class _ValueFix(Fix):
    parts: tuple[Edit, ...]
    """What must be tried: the edit of the value, then that of its gloss. The fix reaches from one to the other."""


def vouched_fix(title: str, path: str, span: Span, new_text: str) -> Fix:
    """One that is meant to change a key or an expression, which no trial would let pass."""
    return _ValueFix(title, path, span, new_text, parts=())


def _edits(fix: Fix) -> tuple[Edit, ...]:
    return fix.parts if isinstance(fix, _ValueFix) else (Edit(fix.span, fix.new_text),)


@remembered
def _trials(snapshot: Snapshot, path: str) -> Trials:
    file = snapshot.file(path)
    return Trials(snapshot.text(path), partial(snapshot.reread, file.format) if file else lambda text: None)


@remembered
def _shared_values(snapshot: Snapshot, path: str) -> set[Span]:
    """Those of several keys, as in `a = b = 5` or through an alias. Reads that fall back on each other are one."""
    keys = defaultdict(set)
    for claim in snapshot.claims(path):
        if claim.value_span and claim.form != Form.READ:
            keys[claim.value_span, claim.form].add((claim.name, claim.qualifiers))
    return {span for (span, _), names in keys.items() if len(names) > 1}


def value_fixes(snapshot: Snapshot, here: Assertion, others: list[Assertion]) -> Iterator[Fix]:
    """Edits that give this place the value of each of the others. They have yet to pass `offered`."""
    return filter(None, (_value_fix(snapshot, here, other) for other in others))


@remembered
def _value_fix(snapshot: Snapshot, here: Assertion, other: Assertion) -> Fix | None:
    target, meaning = _target(snapshot, here, other), partial(value_if_written, snapshot, here)
    return fix_to(snapshot, site_of(snapshot, here), target, meaning) if target else None


def fix_to(snapshot: Snapshot, site: PlacedClaim, target: Value, meaning: Callable[[str], Value | None]) -> Fix | None:
    """The edit after which the place's value means `target`. It has yet to pass `offered`."""
    file, claim = site
    span, old = claim.value_span, meaning(claim.value) if claim.value else None
    if claim.value is None or old is None or span is None or span.line != span.end_line:
        return None
    line = snapshot.lines(file.path)[span.line - 1]
    source = line[span.column - 1 : span.end_column - 1]
    notation = notation_of(site)
    is_as_written = claim.value == (html.unescape(source) if notation == "xml" and "&" in source else source)
    if not is_as_written or span in _shared_values(snapshot, file.path):
        return None
    if (written := rewrite(claim.value, target, meaning, notation)) is None or written == claim.value:
        return None
    if (new := meaning(written)) is None or (glosses := remark_edits(snapshot, site, span, old, new)) is None:
        return None
    text = as_markup(written, notation)
    # No doc is harmed where digits take the place of digits, and a manual is slow to read again.
    is_harmless = file.type == ContextType.DOCUMENTATION and (source + text).isdecimal() and not glosses
    parts = () if is_harmless else (Edit(span, text, written), *glosses)
    for gloss in glosses:
        text += line[span.end_column - 1 : gloss.span.column - 1] + gloss.new_text
        span = span._replace(end_column=gloss.span.end_column)
    return _ValueFix(f"Change {claim.name} to {written} in {file.path}:{span.line}", file.path, span, text, parts)


def _target(snapshot: Snapshot, here: Assertion, other: Assertion) -> Value | None:
    """The other's value, as it is to be written here."""
    own, target = value_of(snapshot, here), value_of(snapshot, other)
    if not isinstance(own, Number) or not isinstance(target, Number):
        return target
    if other.claim.form == Form.READ and not target.is_padded:
        target = replace(target, is_quoted=False)  # A fallback is in quotes because all that is read is text.
    sites = (site_of(snapshot, here), site_of(snapshot, other))
    written = [evaluate(snapshot, site, site.claim.value) for site in sites]
    is_bare = all(isinstance(each, Number) and each.unit is None for each in written)
    forms = {here.claim.form, other.claim.form}
    # Bare numbers under a key that code reads share their unit, whatever the comment at one of them says.
    is_one_key = here.key.exact == other.key.exact and Form.READ in forms and Form.DOCUMENTED not in forms
    return replace(target, unit=own.unit) if is_bare and is_one_key else target
