"""What is told of a key that is offered: its type, its default and its documentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.keys.declared import Declaration, Type, declaration_named
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.key_lookup import KnownKey, keys_starting
from ctx_lsp.store.key_terms import Source, term_start
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.values.display import explain, show_amount
from ctx_lsp.text.values.literals import unquote

_MOST_SPELLINGS = 20
_LITERAL = re.compile(
    rf"""(?P<{Type.INTEGER}>["']?-?\d[\d_]*+[lL]?["']?)|(?P<{Type.NUMBER}>["']?-?\d*+\.\d++[fF]?["']?)"""
    rf"""|(?P<{Type.BOOLEAN}>["']?(?i:true|false)["']?)|(?P<list>\[.*\])|(?P<{Type.TEXT}>["'][^"'{MASK}]*+["'])"""
)


class Description(NamedTuple):
    type: str = ""
    default: str = ""
    note: str = ""
    place: str = ""
    """The path and line of what says most about it."""


def glance(keys: list[KnownKey]) -> Description:
    """From the key's places as they are written, the most believed first. It is quick enough for a whole list."""
    default = _default_among(keys)
    shown = default or next((key for key in keys if key.source is Source.SET), None)
    written = (shown and shown.placed.claim.value) or ""
    literal = _LITERAL.fullmatch(written)
    type = (literal and literal.lastgroup) or ""
    documented = [key for key in keys if key.source is Source.DOCUMENTED]
    note = next(filter(None, (key.placed.claim.note for key in (*documented, *keys))), "")
    file, claim = keys[0].placed
    written = unquote(written) if type not in ("", Type.TEXT) else written
    return Description(type, written if default else "", note, f"{file.path}:{claim.name_span.line}")


def _default_among(keys: list[KnownKey]) -> KnownKey | None:
    for key in keys:
        file, claim = key.placed
        is_base = key.source is not Source.SET or file.purpose == Purpose.DEFAULTS or file.path.endswith("values.yaml")
        if claim.value and claim.form != Form.CONSTANT and is_base:
            return key
    return None


def describe(snapshot: Snapshot, file: FileInfo, key: str) -> tuple[Description, Declaration | None]:
    """With the type that the project declares, and with the value of a default that is a constant or an expression."""
    found, _ = keys_starting(snapshot, f"{term_start(key)} ", file, _MOST_SPELLINGS)
    keys = sorted(found, key=lambda each: each.source)
    description, declaration = glance(keys) if keys else Description(), declaration_named(snapshot, key, file)
    if (default := _default_among(keys)) and not description.type and MASK not in description.default:
        value = evaluate(snapshot, default.placed, description.default)
        description = description._replace(default=explain(value)) if value else description
    return description._replace(type=", ".join(_worded(declaration))) if declaration else description, declaration


def _worded(declaration: Declaration) -> Iterator[str]:
    if declaration.type:
        yield declaration.type
    if least := declaration.least:
        yield f"{'at least' if least.is_included else 'above'} {show_amount(least.amount)}"
    if most := declaration.most:
        yield f"{'at most' if most.is_included else 'below'} {show_amount(most.amount)}"
    if declaration.choices:
        yield f"one of {', '.join(declaration.choices)}"
