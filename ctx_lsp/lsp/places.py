"""The places that are related to a name, as a list to pick from."""

import attrs
from lsprotocol import types

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.analysis.related.queries import linked_at, related_at
from ctx_lsp.lsp.labels import hit_kind, place_label
from ctx_lsp.lsp.markup import one_line
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Statement

_DETAIL_WIDTH = 60


@attrs.frozen
class Destination:
    label: str
    detail: str
    location: types.Location

    @property
    def title(self) -> str:
        return f"{self.label} ({self.detail})"


def places_at(view: View, path: str, position: types.Position) -> list[Destination]:
    """What a lens counts, else what hover shows. Most useful first, without the line that was asked about."""
    line, column = view.text(path).cursor(position)
    related = linked_at(view.snapshot, path, line, column) or related_at(view.snapshot, path, line, column)
    if related is None:
        return []
    statements = related.setting.statements if related.setting else ()
    found = [
        (each.path, each.span.line, _summary(each), view.location(each.path, each.span))
        for each in statements
        if not stands_on(each, path, line)
    ]
    found += [
        (there, hit.snippet_line, f"{hit_kind(hit)}: {hit.context.name}", view.line_location(there, hit.snippet_line))
        for hit in related.hits
        if (there := hit.context.path)
    ]
    return [
        Destination(place_label(there, number), one_line(detail, _DETAIL_WIDTH), location)
        for there, number, detail, location in found
    ]


def _summary(statement: Statement) -> str:
    value = statement.meaning or statement.value
    return f"{statement.role}: {value}" if value else str(statement.role)
