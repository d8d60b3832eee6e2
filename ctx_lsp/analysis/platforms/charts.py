"""Helm: from a template's `.Values.a.b` to the lines that set it, and back."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ctx_lsp.extract.config.helm import VALUES
from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

Steps = tuple[str, ...]
_SUBCHART = re.compile(r"(.*/|)charts/([^/]+)/")
_VALUES_FILE = re.compile(r"[^/]*values[^/]*\.ya?ml")
_MAX_KEYS_OF_A_TABLE = 8


def reads_a_chart(claim: Claim) -> bool:
    return claim.form == Form.READ and claim.qualifiers[:1] == (VALUES,)


@remembered
def chart_of(snapshot: Snapshot, path: str) -> str | None:
    """The nearest folder with a `Chart.yaml`, with its closing slash."""
    folders = [path[: slash.end()] for slash in re.finditer("^|/", path)]
    return next((folder for folder in reversed(folders) if snapshot.file(f"{folder}Chart.yaml")), None)


def values_of(snapshot: Snapshot, read: PlacedClaim) -> Iterator[PlacedClaim]:
    """The chart's own first, then those of the charts around it. For a table, its first keys."""
    for chart, steps in _places_of(snapshot, read):
        for file in values_files(snapshot, chart):
            keys = _keys_below(snapshot, file).get(steps, [])
            yield from (PlacedClaim(file, key) for key in keys[:_MAX_KEYS_OF_A_TABLE])


def reads_of(snapshot: Snapshot, entry: PlacedClaim) -> list[PlacedClaim]:
    """Those of the key or, where there are none, of the nearest table around it."""
    file, claim = entry
    chart = chart_of(snapshot, file.path) if _VALUES_FILE.fullmatch(file.path.rpartition("/")[2]) else None
    steps = (*claim.qualifiers, claim.name)
    while steps and chart is not None:
        # A subchart's templates leave out its name.
        cores = {setting_name(".".join(steps[start:])).core for start in range(min(len(steps), 3))}
        named = {read for core in cores for read in claims_named(snapshot, Shelf.READ, core, file)}
        reads = [read for read in named if reads_a_chart(read.claim) and (chart, steps) in _places_of(snapshot, read)]
        if reads:
            return sorted(reads, key=lambda read: (read.file.path, read.claim.name_span))
        steps = steps[:-1]
    return []


def _places_of(snapshot: Snapshot, read: PlacedClaim) -> Iterator[tuple[str, Steps]]:
    """Each chart that may set what is read, with the key that it has there."""
    chart, steps = chart_of(snapshot, read.file.path), (*read.claim.qualifiers[1:], read.claim.name)
    keys = [steps]
    while chart is not None:
        yield from ((chart, key) for key in keys)
        inner = _SUBCHART.fullmatch(chart)
        if inner is None or snapshot.file(f"{inner[1]}Chart.yaml") is None:
            return
        chart = inner[1]
        keys = [(name, *key) for name in _names_of(snapshot, chart, inner[2]) for key in keys]
        keys += [steps] if steps[0] == "global" else []


def _names_of(snapshot: Snapshot, parent: str, subchart: str) -> list[str]:
    """A dependency's `alias` takes the place of its name."""
    items = re.split(r"\n[ \t]*-[ \t]", snapshot.text(f"{parent}Chart.yaml"))
    own = [item for item in items[1:] if re.search(rf"""\bname:\s*["']?{re.escape(subchart)}(?![\w-])""", item)]
    aliases = [re.search(r"""\balias:\s*["']?([\w-]+)""", item) for item in own]
    return [alias[1] if alias else subchart for alias in aliases] or [subchart]


@remembered
def values_files(snapshot: Snapshot, chart: str) -> list[FileInfo]:
    """`values.yaml` first, then those of the chart's environments."""
    files = [
        file
        for file in files_like(snapshot, chart, "values*.yaml", "values*.yml")
        if _VALUES_FILE.fullmatch(file.path.rpartition("/")[2]) and chart_of(snapshot, file.path) == chart
    ]
    return sorted(files, key=lambda file: file.path != f"{chart}values.yaml")


@remembered
def _keys_below(snapshot: Snapshot, file: FileInfo) -> dict[Steps, list[Claim]]:
    below = defaultdict(list)
    for claim in snapshot.claims(file.path):
        steps = (*claim.qualifiers, claim.name)
        for length in range(len(steps) if claim.form in (Form.ENTRY, Form.DECLARED, Form.COMMENTED) else 0):
            below[steps[: length + 1]].append(claim)
    return below
