"""Helm: from a template's `.Values.a.b` to the lines that set it, and back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ctx_lsp.analysis.platforms.services import beside
from ctx_lsp.extract.config.helm import ITEM, VALUES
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
_FIELD = re.compile(r"""(?:^|[{,])[ \t]*+(name|alias|repository):[ \t]*+["']?([^\s"',}]++)""", re.MULTILINE)
_MAX_KEYS_OF_A_TABLE, _MAX_PLACES = 8, 40


def reads_a_chart(claim: Claim) -> bool:
    return claim.form == Form.READ and claim.qualifiers[:1] == (VALUES,)


def is_named_for_values(path: str) -> bool:
    return "values" in path and bool(_VALUES_FILE.fullmatch(path.rpartition("/")[2]))


@remembered
def chart_of(snapshot: Snapshot, path: str) -> str | None:
    """The nearest folder with a `Chart.yaml`, with its closing slash."""
    folders = [path[: slash.end()] for slash in re.finditer("^|/", path)]
    return next((folder for folder in reversed(folders) if snapshot.file(f"{folder}Chart.yaml")), None)


def values_of(snapshot: Snapshot, read: PlacedClaim) -> Iterator[PlacedClaim]:
    """The chart's own first, then those of the charts around it. For a table, its first keys."""
    for chart, steps in _places_of(snapshot, read):
        for file in values_files(snapshot, chart):
            below = _keys_below(snapshot, file)
            if ITEM in steps:
                # Where no item has the field, as in an empty list, the list is where one would set it.
                keys = [key for at in below if _is_read_as(at, steps) for key in below[at]]
                keys = keys or below.get(steps[: steps.index(ITEM)], [])[:1]
            else:
                keys = below.get(steps, [])
            yield from (PlacedClaim(file, key) for key in keys[:_MAX_KEYS_OF_A_TABLE])


def reads_of(snapshot: Snapshot, entry: PlacedClaim) -> list[PlacedClaim]:
    """Those of the key or, where there are none, of the nearest table around it."""
    file, claim = entry
    chart = chart_of(snapshot, file.path) if is_named_for_values(file.path) else None
    steps = (*claim.qualifiers, claim.name)
    while steps and chart is not None:
        # A subchart's templates leave out its name, and a `range` the key of each item.
        tails = [steps[start:] for start in range(min(len(steps), 3))]
        spellings = tails + [tail[:at] + tail[at + 1 :] for tail in tails for at in range(1, len(tail) - 1)]
        cores = {setting_name(".".join(each)).core for each in spellings}
        named = {read for core in cores for read in claims_named(snapshot, Shelf.READ, core, file)}
        reads = [
            read
            for read in named
            if reads_a_chart(read.claim)
            and any(home == chart and _is_read_as(steps, key) for home, key in _places_of(snapshot, read))
        ]
        if reads:
            return sorted(reads, key=lambda read: (read.file.path, read.claim.name_span))
        steps = steps[:-1]
    return []


def _is_read_as(key: Steps, read: Steps) -> bool:
    """An item of a map adds a step to the key, and one of a list does not."""
    if ITEM not in read:
        return key == read
    at = read.index(ITEM)
    return key[:at] == read[:at] and any(_is_read_as(key[rest:], read[at + 1 :]) for rest in (at, at + 1))


def _places_of(snapshot: Snapshot, read: PlacedClaim) -> Iterator[tuple[str, Steps]]:
    """Each chart that may set what is read, with the key that it has there."""
    own, steps = chart_of(snapshot, read.file.path), (*read.claim.qualifiers[1:], read.claim.name)
    places = [] if own is None else [(own, steps)]
    for chart, key in islice(places, _MAX_PLACES):  # It grows meanwhile, and charts may depend on each other.
        yield chart, key
        for parent, name in _parents_of(snapshot, chart):
            keys = [(name, *key), *([key] if key[0] == "global" else [])]
            places += [(parent, each) for each in keys if (parent, each) not in places]


@remembered
def _parents_of(snapshot: Snapshot, chart: str) -> list[tuple[str, str]]:
    """The charts that hold it in `charts/` or depend on it by `file://`, each with the name that it has there."""
    found = []
    for file in files_like(snapshot, "", "Chart.yaml"):
        parent = file.path.removesuffix("Chart.yaml")
        named = [name for folder, name in _dependencies(snapshot, file) if chart == f"{folder}/".removeprefix("./")]
        inner = _SUBCHART.fullmatch(chart)
        found += [(parent, name) for name in named or ([inner[2]] if inner and inner[1] == parent else [])]
    return found


@remembered
def _dependencies(snapshot: Snapshot, chart: FileInfo) -> list[tuple[str, str]]:
    """Each as its folder and its name, for which an `alias` stands in."""
    found = []
    for item in re.split(r"\n[ \t]*-[ \t]", snapshot.text(chart.path).partition("dependencies:")[2])[1:]:
        fields = dict(reversed(_FIELD.findall(item)))
        name, repository = fields.get("name", ""), fields.get("repository", "")
        folder = repository.removeprefix("file://") if repository.startswith("file://") else f"charts/{name}"
        found.append((beside(chart, folder), fields.get("alias", name)))
    return found


@remembered
def values_files(snapshot: Snapshot, chart: str) -> list[FileInfo]:
    """`values.yaml` first, then those of the chart's environments."""
    files = [
        file
        for file in files_like(snapshot, chart, "values*.yaml", "values*.yml")
        if is_named_for_values(file.path) and chart_of(snapshot, file.path) == chart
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
