"""What hover and the sidebar show, as text."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from ctx_lsp.cli.views.findings import headline
from ctx_lsp.cli.views.hits import context_line, related_hit_lines
from ctx_lsp.cli.views.terminal import FAINT, HEADING, NAME, PLACE, counted, line, one_line
from ctx_lsp.text.left_out import more_files
from ctx_lsp.wire.shapes import (
    FindingJson,
    GraphJson,
    HitJson,
    LocationJson,
    OverviewJson,
    SettingJson,
    SurroundingsJson,
    UsedSettingJson,
)

_MAX_PLACES = 20
_MAX_PLACES_IN_OVERVIEW = 3
_NOTE_WIDTH = 110
_VALUE_WIDTH = 40


def related_lines(answer: SurroundingsJson, everything: bool = False) -> Iterator[Text]:
    subject, setting, overview, graph = answer["subject"], answer["setting"], answer["overview"], answer["graph"]
    yield line((answer["name"], NAME), (f"  {subject['id']}" if subject else "", FAINT))
    limit = sys.maxsize if everything else _MAX_PLACES
    if setting:
        yield from _section(f"Setting {setting['name']}", _place_lines(setting, "  ", limit, with_notes=True))
        yield from _conflicts(setting["findings"])
    yield from _hits("Related", answer["results"])
    yield from _left_out(answer, limit)
    if overview:
        yield from _overview_lines(overview)
    if graph:
        yield from _section("Links", _link_lines(graph))


def _left_out(answer: SurroundingsJson, limit: int) -> Iterator[Text]:
    places = answer["setting"]["locations"] if answer["setting"] else []
    shown = {each["path"] for each in _first(places, limit)} | {hit["path"] for hit in answer["results"]}
    if count := answer["more_files"] + len({each["path"] for each in places} - shown):
        yield from (line(), line((f"{more_files(count, answer['more_files_exact'])}; --all lists them", FAINT)))
    if answer["more_reads"]:
        yield from (line(), line(("It may read more settings; --all lists them", FAINT)))


def _first(places: list[LocationJson], limit: int) -> list[LocationJson]:
    return places if len(places) <= limit + 1 else places[:limit]  # The count of the rest takes a line too.


def _section(title: str, body: Iterable[Text]) -> Iterator[Text]:
    if lines := list(body):
        yield from (line(), line((title, HEADING)), *lines)


def _hits(title: str, hits: Sequence[HitJson]) -> Iterator[Text]:
    return _section(title, (text for hit in hits for text in related_hit_lines(hit)))


def _conflicts(findings: Sequence[FindingJson]) -> Iterator[Text]:
    return _section("Conflicts", (line("  ", headline(finding)) for finding in findings))


def _overview_lines(overview: OverviewJson) -> Iterator[Text]:
    yield from _conflicts(overview["findings"])
    yield from _section("Settings", (text for used in overview["settings"] for text in _used_setting_lines(used)))
    yield from _hits("Docs", overview["docs"])
    yield from _hits("Tests", overview["tests"])
    yield from _hits("Build failures", overview["failures"])
    yield from _hits("Commits", overview["commits"])


def _used_setting_lines(used: UsedSettingJson) -> Iterator[Text]:
    yield line("  ", (used["name"], NAME), (f"  (through {used['through']})" if used["through"] else "", FAINT))
    yield from _place_lines(used, "    ", _MAX_PLACES_IN_OVERVIEW, with_notes=False)


def _place_lines(setting: SettingJson, indent: str, limit: int, with_notes: bool) -> Iterator[Text]:
    places = setting["locations"]
    shown = _first(places, limit)
    conflicting = {_position(place) for finding in setting["findings"] for place in finding["locations"]}
    values = [one_line(place["meaning"] or place["value"] or "", _VALUE_WIDTH) for place in shown]
    value_width = max(map(cell_len, values), default=0)
    for place, value in zip(shown, values, strict=True):
        yield line(
            f"{indent}{place['role']:<10}  ",
            (value, "bold red" if _position(place) in conflicting else "bold green"),
            " " * (value_width - cell_len(value) + 2),
            (f"{place['path']}:{place['line']}", PLACE),
            f"  {place['name']}",
        )
        if with_notes and place["note"] not in ("", place["name"]):
            yield line((f"{indent}{'':<12}{one_line(place['note'], _NOTE_WIDTH)}", FAINT))
    if left_out := len(places) - len(shown):
        yield line((f"{indent}and {counted(left_out, 'more place')}", FAINT))


def _position(place: LocationJson) -> tuple[str, int, int]:
    return place["path"], place["line"], place["column"]


def _link_lines(graph: GraphJson) -> Iterator[Text]:
    contexts = {context["id"]: context for context in graph["contexts"]}

    def label(id: str) -> Text:
        return context_line(contexts[id]) if id in contexts else line(id)

    for source in dict.fromkeys(link["source"] for link in graph["links"]):
        yield line("  ", label(source))
        for link in (link for link in graph["links"] if link["source"] == source):
            kind = (f"    {link['type']:<10} -> ", "bold red" if link["conflicting"] else "")
            conflict = "conflict; " if link["conflicting"] else ""
            yield line(kind, label(link["target"]))
            yield line((f"{'':<18}{conflict}{link['reason']}", FAINT))
    if not graph["links"]:
        yield line(("  none", FAINT))
    if graph["truncated"]:
        yield line(("  and more; start from one of these contexts to see its links", FAINT))
