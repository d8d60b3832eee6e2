"""The places that a platform joins to a given one, for hover."""

from collections.abc import Iterator

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.platforms.charts import reads_a_chart, reads_of, values_of
from ctx_lsp.analysis.platforms.pairings import pairings_at
from ctx_lsp.analysis.platforms.ports import LISTENS_ON, number_at
from ctx_lsp.analysis.platforms.services import deployment_in, runs
from ctx_lsp.analysis.platforms.spring import entries_bound_by, fields_bound_to
from ctx_lsp.model.facts import Claim, ContextType, Form, Kind, Region, Span
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.link_lookup import places_named
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

_MAX_MANIFESTS, _MAX_NAMESAKES = 40, 20
_BOUND = "Spring binds the key to this field"
_EXTENTS = ("origin", "org", "offset", "address", "start", "reg")


def partners_of(snapshot: Snapshot, place: PlacedClaim) -> Iterator[tuple[PlacedClaim, str]]:
    """Each with its reason."""
    file, claim = place
    if reads_a_chart(claim):
        yield from ((entry, "the template reads this value") for entry in values_of(snapshot, place))
        return
    if file.format == "yaml" and claim.form != Form.READ:
        yield from ((read, "the template reads this value") for read in reads_of(snapshot, place))
    if file.type == ContextType.CONFIG and claim.form == Form.ENTRY and claim.value is None:
        yield from ((region, "both name this region of memory") for region in _memory_regions(snapshot, place))
    if claim.form == Form.ENTRY:
        yield from ((field, _BOUND) for field in fields_bound_to(snapshot, place))
    elif claim.form in (Form.READ, Form.INITIAL):
        yield from ((entry, _BOUND) for entry in entries_bound_by(snapshot, file, claim.name_span))
    name = setting_name(claim.name)
    if name.words[-1:] not in (("port",), ("speed",), ("bind",)) and claim.qualifiers[-1:] != ("ports",):
        return
    for reason, (user, offered, _) in pairings_at(snapshot, file):
        ends = [user, *offered]
        own = [end for end in ends if (end.file, end.claim.name_span) == (file, claim.name_span)]
        if own:
            others = offered if own[0] == user else [user]
            yield from ((end, reason) for end in others)
    is_own_port = file.purpose == Purpose.MAIN and LISTENS_ON.fullmatch(name.core)
    if is_own_port and (file.type == ContextType.SOURCE_CODE or claim.qualifiers in ((), ("server",))):
        yield from ((port, "its container declares this port") for port in _container_ports(snapshot, place))


def _container_ports(snapshot: Snapshot, place: PlacedClaim) -> Iterator[PlacedClaim]:
    """Where the workspace is one package, no name tells its container, but an equal number does."""
    if place.claim.value is None or (place.claim.name == "port" and place.claim.form != Form.ENTRY):
        return  # Any object may have a `port`.
    own, package = number_at(snapshot, place), place.file.scope.rpartition("/")[2]
    paths = sorted(files_naming(snapshot, "containerPort"), key=lambda path: (package not in path, path))
    for manifest in filter(None, map(snapshot.file, paths[:_MAX_MANIFESTS])):
        for container in deployment_in(snapshot, manifest).containers:
            for port in (PlacedClaim(manifest, each) for each in container.ports):
                is_equal = not package and own is not None and number_at(snapshot, port) == own
                if is_equal or runs(manifest, container, place.file):
                    yield port


def table_at(snapshot: Snapshot, file: FileInfo, line: int, column: int) -> PlacedClaim | None:
    """A name under the cursor that has no value of its own.

    It is a config table that a template or code reads by its whole key, a memory region, or a field that Spring binds.
    """
    if file.type != ContextType.CONFIG:
        entries = entries_bound_by(snapshot, file, Span(line, column, line, column))
        return next((field for entry in entries for field in fields_bound_to(snapshot, entry)), None)
    for region in (each for each in snapshot.regions(file.path) if each.name_line == line and each.kind == Kind.TABLE):
        table, key = _table(file, region), setting_name(region.qualified_name)
        if table.claim.name_span.holds(line, column):
            named = claims_named(snapshot, Shelf.READ, key.core, file) if table.claim.qualifiers else []
            is_read = any(setting_name(read.claim.name).exact == key.exact for read in named)
            return table if is_read or any(partners_of(snapshot, table)) else None
    return None


def _table(file: FileInfo, region: Region) -> PlacedClaim:
    span = Span(region.name_line, region.name_column, region.name_line, region.name_column + len(region.name))
    steps = tuple(region.qualified_name.removesuffix(region.name).split(".")[:-1])
    return PlacedClaim(file, Claim(region.name, Form.ENTRY, span, qualifiers=steps))


def _memory_regions(snapshot: Snapshot, table: PlacedClaim) -> Iterator[PlacedClaim]:
    """A linker's region and the slot of that name in a flash map or a devicetree."""
    name = table.claim.name
    for spelling in dict.fromkeys((name.lower(), name.upper())) if _has_an_extent(snapshot, table) else ():
        for file, region in places_named(snapshot, spelling, _MAX_NAMESAKES):
            other = _table(file, region)
            is_pair = (file.format == "linker") != (table.file.format == "linker")
            if is_pair and region.kind == Kind.TABLE and _has_an_extent(snapshot, other):
                yield other


def _has_an_extent(snapshot: Snapshot, table: PlacedClaim) -> bool:
    return (table.claim.name,) in _tables_with_extents(snapshot, table.file.path)


@remembered
def _tables_with_extents(snapshot: Snapshot, path: str) -> set[tuple[str, ...]]:
    return {claim.qualifiers[-1:] for claim in snapshot.claims(path) if claim.name.lower() in _EXTENTS}
