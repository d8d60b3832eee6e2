"""Findings as a compiler shows its warnings."""

from collections import Counter
from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from ctx_lsp.cli.output import printable
from ctx_lsp.cli.views.terminal import FAINT, NAME, PLACE, counted, line, one_line
from ctx_lsp.wire.shapes import CheckJson, FindingJson, LocationJson

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "bold blue", "hint": "bold green"}
_NOUNS = {"error": "error", "warning": "warning", "information": "notice", "hint": "hint"}
_OTHER_END = "bold cyan"
_MAX_PLACES = 6
_CHARACTERS_AROUND = 60


def check_lines(report: CheckJson) -> Iterator[Text]:
    for finding in report["findings"]:
        yield from _finding_lines(finding)
        yield line()
    for problem in report["problems"]:
        yield line((problem["path"], PLACE), ": ", ("not fully checked", "bold magenta"), ": ", problem["message"])


def summary_line(report: CheckJson, only_new: bool) -> Text:
    counts = Counter(finding["severity"] for finding in report["findings"])
    new = "new " if only_new else ""
    found = ", ".join(counted(counts[severity], new + noun) for severity, noun in _NOUNS.items() if counts[severity])
    parts = [f"Found {found}" if found else f"No {new}conflicts"]
    if known := report.get("known"):
        parts.append(f"{known:,} accepted by the baseline")
    if expired := report.get("expired"):
        parts.append(f"{counted(expired, 'baseline entry', 'baseline entries')} no longer needed")
    if unread := {problem["path"] for problem in report["problems"]}:
        parts.append(f"{counted(len(unread), 'file')} not read in full")
    return line(("; ".join(parts) + ".", NAME))


def headline(finding: FindingJson) -> Text:
    severity = finding["severity"]
    return line(
        _place(finding["locations"][0]),
        (severity, _STYLES[severity]),
        ": ",
        (one_line(finding["message"], 400), NAME),
        (f" [{finding['rule']}]", FAINT),
    )


def _finding_lines(finding: FindingJson) -> Iterator[Text]:
    first, *others = finding["locations"]
    yield headline(finding)
    yield from _source_lines(first, _STYLES[finding["severity"]])
    for other in others[: _MAX_PLACES - 1]:
        value = one_line(other["meaning"] or other["value"] or "", 80)
        note = (
            f"{other['name']} is {value} here ({other['role']})" if value else one_line(other.get("message", ""), 400)
        )
        yield line(_place(other), ("note", _OTHER_END), f": {note}")
        yield from _source_lines(other, _OTHER_END)
    if left_out := len(others[_MAX_PLACES - 1 :]):
        yield line(("      = ", FAINT), f"and {counted(left_out, 'more place')}; `--format json` lists all")
    if finding["reason"]:
        yield line(("      = ", FAINT), ("why: ", NAME), finding["reason"])


def _place(location: LocationJson) -> Text:
    return line((f"{location['path']}:{location['line']}:{location['column']}", PLACE), ": ")


def _source_lines(location: LocationJson, style: str) -> Iterator[Text]:
    if not (text := location.get("line_text")):
        return
    start = location["column"] - 1
    end = location["end_column"] - 1 if location["end_line"] == location["line"] else len(text)
    before, value, after = (
        printable(part).replace("\t", "    ") for part in (text[:start], text[start:end], text[end:])
    )
    if len(before) > _CHARACTERS_AROUND + 3:
        before = "..." + before[-_CHARACTERS_AROUND:]
    if len(after) > _CHARACTERS_AROUND + 3:
        after = after[:_CHARACTERS_AROUND] + "..."
    gutter = f"{location['line']:>5}"
    yield line((f"{gutter} | ", FAINT), before, (value, style), after.rstrip())
    underline = "^".ljust(cell_len(value), "~")
    yield line((f"{' ' * len(gutter)} | ", FAINT), " " * cell_len(before), (underline, style))
