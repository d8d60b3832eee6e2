"""Related places before their text is read, so that counting them stays cheap."""

from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.analysis.graph.definitions import nearness
from ctx_lsp.analysis.graph.written import Sought
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import Kind, Span
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Setting
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot

MAX_SNIPPET_CHARS = 200

DEFINITION = 20.0
DECLARED = 16.0
NAMED = 6.0
TESTED = 2.0
USED = 1.0
IS_HEADING = 5.0
IN_HEADING = 2.0


class Subject(NamedTuple):
    """What is asked about."""

    name: str
    span: Span | None
    place: Place | None
    """Its definition."""
    setting: Setting | None
    sought: Sought | None = None
    """How to look for it in config and docs. None for a name too common to look for."""


class Lead(NamedTuple):
    place: Place
    line: int
    score: float
    reason: str
    is_entry: bool = False


def doc_lead(origin: FileInfo, name: str, section: Place, line: int) -> Lead:
    heading = section.region.name
    prominence = IS_HEADING if f".{heading}".endswith(f".{name}") else IN_HEADING * (name in heading)
    return Lead(section, line, NAMED + prominence + nearness(origin, section.file), f"names {name}")


def declared_lead(reason: str, place: Place) -> Lead:
    return Lead(place, place.region.name_line, DECLARED, reason)


def is_shown(setting: Setting | None, path: str | None, line: int, end_line: int) -> bool:
    """Whether these lines hold one of the setting's places."""
    statements = setting.statements if setting else ()
    return any(each.path == path and line <= each.name_span.line <= end_line for each in statements)


def best_leads(leads: Iterable[Lead], setting: Setting | None, limit: int) -> list[Lead]:
    """One for each context, without those that the setting shows. Changelogs count only where nothing else speaks."""
    leads = list(leads)
    leads = [lead for lead in leads if lead.place.file.purpose != Purpose.HISTORY] or ([] if setting else leads)
    best: dict[Place, Lead] = {}
    for lead in sorted(leads, key=lambda lead: (-lead.score, lead.place.path, lead.line)):
        region = lead.place.region
        lines = (lead.line, lead.line) if region.kind == Kind.FILE else (region.line, region.end_line)
        if len(best) < limit and lead.place not in best and not is_shown(setting, lead.place.path, *lines):
            best[lead.place] = lead
    return list(best.values())


def hit_of(snapshot: Snapshot, lead: Lead) -> Hit:
    path, region = lead.place.path, lead.place.region
    lines = snapshot.lines(path)
    is_named_by_content = region.kind in (Kind.FAILURE, Kind.DESCRIBED)
    snippet = region.name if is_named_by_content else lines[min(lead.line, len(lines)) - 1].strip()
    context = snapshot.context(path, region)
    return Hit(context, lead.score, snippet[:MAX_SNIPPET_CHARS], lead.line, lead.reason, is_entry=lead.is_entry)
