"""What hover, hints and diagnostics say of environments. The platforms are loaded only where one may matter."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from lsprotocol import types

from ctx_lsp.analysis.catalog.queries import hint_position
from ctx_lsp.analysis.environments.signs import may_vary
from ctx_lsp.analysis.environments.summaries import shown, summary
from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in
from ctx_lsp.analysis.settings.members import members_of
from ctx_lsp.lsp.diagnostics import SOURCE
from ctx_lsp.lsp.labels import place_label
from ctx_lsp.lsp.markup import PlainText, one_line
from ctx_lsp.lsp.view import View
from ctx_lsp.model.environments import InForce
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import ContextType, Form, Span, Trait
from ctx_lsp.model.settings import Role, Setting
from ctx_lsp.store.snapshot import Snapshot

_VALUE_WIDTH, _NAME_WIDTH, _HINT_VALUE_WIDTH, _HINT_WIDTH, _LINE_WIDTH = 32, 60, 24, 64, 400
_MOST_SETTINGS_TRIED = 20
_ASIDE = (Role.TEST, Role.HISTORY, Role.DOCUMENTED, Role.EXAMPLE, Role.BOUND)


class Hint(NamedTuple):
    line: int
    column: int
    label: str
    tooltip: str


def current_in(snapshot: Snapshot, chosen: str) -> str:
    """Empty where the user has chosen none, or one that this root doesn't have."""
    if not chosen:
        return ""
    from ctx_lsp.analysis.environments.queries import environment_named

    try:
        return environment_named(snapshot, chosen)
    except UserError:
        return ""


def fault_of(view: View, chosen: str) -> str:
    from ctx_lsp.analysis.environments.queries import environment_named

    try:
        environment_named(view.snapshot, chosen)
    except UserError as error:
        return str(error)
    return ""


def values_line(snapshot: Snapshot, setting: Setting, path: str, line: int, chosen: str, markup: PlainText) -> str:
    if not may_vary(snapshot.config, ((each.path, each.value) for each in setting.statements)):
        return ""
    from ctx_lsp.analysis.environments.places import values_at

    here = [each for each in setting.statements if stands_on(each, path, line)]
    others = [each for each in setting.statements if each.role not in _ASIDE]
    values = values_at(snapshot, [(each.path, each.name_span.line, each.name) for each in (*here[:1], *others)], path)
    if values is None:
        return ""
    as_code, as_name = partial(markup.code, width=_VALUE_WIDTH), partial(markup.prose, width=_NAME_WIDTH)
    return summary(values.in_force, current_in(snapshot, chosen), as_code, as_name)


def prepare(snapshot: Snapshot, path: str) -> None:
    """Resolves a file's first setting that may vary, so that a hover finds the platforms loaded and laid out."""
    keys = (each for each in assertions_in(snapshot, path) if each.is_stated or each.claim.form == Form.READ)
    if first := next((each for each in islice(keys, _MOST_SETTINGS_TRIED) if _may_vary(snapshot, each)), None):
        from ctx_lsp.analysis.environments.places import values_at

        values_at(snapshot, [(path, first.claim.name_span.line, first.key.written)], path)


def _may_vary(snapshot: Snapshot, place: Assertion) -> bool:
    return may_vary(snapshot.config, ((each.file.path, each.claim.value) for each in members_of(snapshot, place)))


def hints_in(snapshot: Snapshot, path: str, lines: range, chosen: str) -> Iterator[Hint]:
    """After each read and each guarded macro: its value in the current environment, or else those that it has."""
    current = current_in(snapshot, chosen)
    for read in assertions_in(snapshot, path):
        claim = read.claim
        is_macro = claim.form == Form.CONSTANT and read.has(Trait.GUARDED) and read.file.format in ("c", "cpp")
        if read.is_stated or not (claim.form == Form.READ or is_macro) or claim.name_span.line not in lines:
            continue
        if not current and not _may_vary(snapshot, read):
            continue
        from ctx_lsp.analysis.environments.places import values_everywhere

        everywhere = values_everywhere(snapshot, read.key.written, path).in_force
        if own := [each for each in everywhere if each.environment == current]:
            label = " | ".join(dict.fromkeys(shown(each.winner, _short) for each in own)) + f" in {current}"
        else:
            label = "" if current else summary(everywhere, as_code=_short)
        if label:
            tooltip = "\n".join(dict.fromkeys(map(_origin, own))) or "`ctx-lsp setting` shows the lines that win"
            yield Hint(*hint_position(snapshot, read), one_line(f"= {label}", _HINT_WIDTH), tooltip)


def _short(value: str) -> str:
    return one_line(value, _HINT_VALUE_WIDTH)


def _origin(in_force: InForce) -> str:
    winner = in_force.winner
    place = place_label(winner.path, winner.line)
    return one_line(f"Unknown: {winner.doubt} ({place})" if winner.doubt else f"Set in {place}", _LINE_WIDTH)


def faded_in(view: View, path: str, chosen: str) -> list[types.Diagnostic]:
    """A hint for each line that the current environment overrides. Editors fade what is tagged as unnecessary."""
    file = view.snapshot.file(path) if chosen else None
    if not file or file.type == ContextType.DOCUMENTATION or not (current := current_in(view.snapshot, chosen)):
        return []
    from ctx_lsp.analysis.environments.places import overridden_lines

    found = []
    for number, (_, _, winner, _) in overridden_lines(view.snapshot, path, current).items():
        text = view.snapshot.lines(path)[number - 1].rstrip()
        message = f"Overridden in {current}: {shown(winner, _short)} at {winner.path}:{winner.line}"
        found.append(
            types.Diagnostic(
                range=view.text(path).range(Span(number, len(text) - len(text.lstrip()) + 1, number, len(text) + 1)),
                message=one_line(message, _LINE_WIDTH),
                severity=types.DiagnosticSeverity.Hint,
                code="overridden",
                source=SOURCE,
                tags=[types.DiagnosticTag.Unnecessary],
            )
        )
    return found
