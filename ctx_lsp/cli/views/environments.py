"""Environments, and the values in force in them, as text."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from ctx_lsp.cli.views.terminal import FAINT, HEADING, NAME, PLACE, line, one_line
from ctx_lsp.wire.environment_shapes import EnvironmentsJson, InForceJson, LineJson, ValuesJson
from ctx_lsp.wire.shapes import ProblemJson

_VALUE_WIDTH, _NOTE_WIDTH, _COLUMN_WIDTH = 100, 100, 48
_MOST_NAMES, _MOST_FILES, _MOST_PLACES = 4, 3, 12
_ABSENT = "not set"
Cell = tuple[str, str]
"""A text with its style."""


def values_lines(answer: ValuesJson, environment: str | None) -> Iterator[Text]:
    yield line((answer["name"], NAME))
    groups: dict[str, list[InForceJson]] = {}
    for each in answer["values"]:
        groups.setdefault(repr((each["source"], each["overridden"], each["reason"])), []).append(each)
    names_targets = len({each["environment"] for each in answer["values"]}) < len(answer["values"])
    for group in sorted(groups.values(), key=lambda group: -len(group)):
        names = [
            each["environment"] + f" ({each['target']})" * (names_targets and bool(each["target"])) for each in group
        ]
        first, source = group[0], group[0]["source"]
        yield line(
            "  ",
            _shown(first, _VALUE_WIDTH),
            f"  in {_listed(names, len(names) if len(groups) > 1 and len(group) < 12 else _MOST_NAMES)}",
        )
        cause = first["reason"] or source["layer"]
        yield line("    at ", (_place(source), PLACE), (f"  {cause}", FAINT))
        yield from (line("    via ", (_place(each), PLACE)) for each in source["via"])
        verb = "otherwise" if first["state"] == "unknown" else "overrides"
        for beaten in first["overridden"]:
            value = "a value" if beaten["value"] is None else one_line(beaten["value"], _VALUE_WIDTH) or '""'
            yield line((f"    {verb} {value} at ", FAINT), (_place(beaten), PLACE), (f"  {beaten['layer']}", FAINT))
    if not groups:
        yield line((f"  not set in {environment}" if environment else "  no environment sets it", FAINT))
    yield from _other_places(answer)
    yield from _problems(answer["problems"])


def _other_places(answer: ValuesJson) -> Iterator[Text]:
    sources = [source for each in answer["values"] for source in (each["source"], *each["overridden"])]
    shown = {_place(each) for source in sources for each in (source, *source["via"])}
    rest = [each for each in answer["locations"] if _place({"path": each["path"], "line": each["line"]}) not in shown]
    docs = [each for each in rest if each["role"] == "documented"]
    uses = [each for each in rest if each not in docs and (each["role"] == "read" or not sources)]
    uses += [
        each for each in rest if each not in docs + uses and each["type"] == "source_code" and each["role"] == "default"
    ]
    for title, places in (("Docs", docs), ("Uses" if sources else "Places", uses)):
        yield from (line(), line((title, HEADING))) if places else ()
        for each in places[:_MOST_PLACES]:
            said = "  ".join(filter(None, ("" if sources else each["role"], each["value"], each["note"])))
            yield line("  ", (f"{each['path']}:{each['line']}", PLACE), f"  {one_line(said, _NOTE_WIDTH)}".rstrip())
        if len(places) > _MOST_PLACES:
            yield line((f"  and {len(places) - _MOST_PLACES:,} more; `ctx-lsp related --all` lists them", FAINT))


def listing_lines(answer: EnvironmentsJson) -> Iterator[Text]:
    yield from _table(
        [(each["name"], NAME), (", ".join(each["platforms"]), ""), (_listed(each["files"], _MOST_FILES), PLACE)]
        for each in answer["environments"]
    )
    yield from _problems(answer["problems"])


def comparison_lines(answer: EnvironmentsJson) -> Iterator[Text]:
    names = [each["name"] for each in answer["environments"]]
    rows = [
        [
            (row["name"], NAME),
            *(_cell([each for each in row["values"] if each["environment"] == name]) for name in names),
        ]
        for row in answer["settings"]
    ]
    yield from _table([[("setting", HEADING), *((name, HEADING) for name in names)], *rows] if rows else [])
    yield from _problems(answer["problems"])


def _cell(values: Sequence[InForceJson]) -> Cell:
    shown = {_shown(each, _COLUMN_WIDTH): each["target"] for each in values[::-1]}
    if len(shown) > 1:
        return " | ".join(f"{text} ({target})" for (text, _), target in reversed(shown.items())), "green"
    return next(iter(shown), (_ABSENT, FAINT))


def _shown(in_force: InForceJson, width: int) -> Cell:
    if in_force["value"] is None:
        return ("unknown", "yellow") if in_force["state"] == "unknown" else (_ABSENT, FAINT)
    return one_line(in_force["value"], width) or '""', "bold green"


def _table(rows: Iterable[Sequence[Cell]]) -> Iterator[Text]:
    rows = list(rows)
    widths = [min(max(cell_len(text) for text, _ in column), 64) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        padded = (
            line(cell, " " * max(2, width - cell_len(cell[0]) + 2)) for cell, width in zip(cells, widths, strict=False)
        )
        yield line(*padded, last)


def _problems(problems: Sequence[ProblemJson]) -> Iterator[Text]:
    yield from (line(), line(("Not resolved in full", HEADING))) if problems else ()
    yield from (line("  ", (each["path"], PLACE), f": {each['message']}") for each in problems)


def _listed(names: Sequence[str], most: int) -> str:
    return ", ".join(names) if len(names) <= most + 1 else f"{', '.join(names[:most])} and {len(names) - most:,} more"


def _place(place: LineJson) -> str:
    return f"{place['path']}:{place['line']}"
