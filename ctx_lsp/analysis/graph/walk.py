"""The graph around one context, and the whole graph."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from ctx_lsp.analysis.graph.configuration import indirect_edges, setting_edges
from ctx_lsp.analysis.graph.edges import Edge, declared_edges, edges_from, edges_to, place_at, place_named, places_in
from ctx_lsp.analysis.graph.reads import MOST_READS, body_of, places_of, readings_in
from ctx_lsp.analysis.graph.remarked import remarked_edges
from ctx_lsp.analysis.graph.tested import MAX_TEST_FILES, tests_of
from ctx_lsp.model.contexts import Context, Graph, Link, LinkType
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import Purpose
from ctx_lsp.store.link_lookup import Place, files_of_format, place_of
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import context_id, parse_context_id

MAX_CONTEXTS_PER_STEP = 50
MAX_EXPANDED_PER_STEP = 25
MAX_CHANGELOG_SECTIONS = 2


def neighbourhood(snapshot: Snapshot, context_id: str, depth: int = 1) -> Graph:
    """The contexts within `depth` links in either direction. A link of an inner context counts as its outer one's."""
    parsed = parse_context_id(context_id)
    root = parsed and place_named(snapshot, *parsed)
    if not root:
        raise UserError(f"no context has the id {context_id}; search for it to get its current id")
    nodes = {root: None}
    expanded: list[Place] = []
    edges: list[Edge] = []
    frontier, truncated = [root], False
    for _ in range(depth):
        # A commit, a release or a package touches files that have nothing else in common.
        frontier = [place for place in frontier if place == root or not _is_hub(place)]
        truncated |= len(frontier) > MAX_EXPANDED_PER_STEP
        expanded += frontier[:MAX_EXPANDED_PER_STEP]
        share = MAX_CONTEXTS_PER_STEP // len(frontier or [root]) + 2
        found = _in_turns([_edges_around(snapshot, place, share) for place in frontier[:MAX_EXPANDED_PER_STEP]])
        frontier = []
        for edge in found:
            edge = edge._replace(source=_outer(edge.source, expanded), target=_outer(edge.target, expanded))
            new = [end for end in edge[:2] if end not in nodes]
            is_old_news = any(map(_is_changelog, new)) and sum(map(_is_changelog, nodes)) >= MAX_CHANGELOG_SECTIONS
            if is_old_news or (new and len(frontier) >= MAX_CONTEXTS_PER_STEP):
                truncated = True
            elif edge.source != edge.target:
                nodes |= dict.fromkeys(new)
                frontier += new
                edges.append(edge)
        if not frontier:
            break
    return Graph(_id(snapshot, root), _contexts(snapshot, nodes), _links(snapshot, edges), truncated)


def whole_graph(snapshot: Snapshot) -> Graph:
    """Every file and described context, every link, and the contexts at its ends. It has no root."""
    nodes: dict[Place, None] = {}
    edges: list[Edge] = []
    for file in [*snapshot.files(), *files_of_format(snapshot, "commit")]:
        own = places_in(snapshot, file) if file.format == "descriptor" else [place_of(snapshot, file)]
        nodes |= dict.fromkeys(own)
        edges += chain(edges_from(snapshot, own[0]), setting_edges(snapshot, file), declared_edges(snapshot, file.path))
    nodes |= dict.fromkeys(end for edge in edges for end in edge[:2])
    ordered = sorted(nodes, key=lambda place: (place.path, place.region.line, place.region.qualified_name))
    return Graph("", _contexts(snapshot, ordered), _links(snapshot, edges))


def _edges_around(snapshot: Snapshot, place: Place, limit: int) -> list[Edge]:
    """Conflicts first, and then each kind of neighbour in turn, so that a cut leaves some of each."""
    settings = list(setting_edges(snapshot, place.file))
    near = chain(declared_edges(snapshot, place.path), settings, edges_from(snapshot, place))
    edges = [edge for edge in near if place.holds(edge.source) or place.holds(edge.target)]
    edges += edges_to(snapshot, place, limit)
    is_file = place.region.kind == Kind.FILE
    edges += indirect_edges(snapshot, place.file) if is_file else _reading_edges(snapshot, place)
    edges += tests_of(snapshot, place, MAX_TEST_FILES)
    kinds: dict[tuple[bool, str, str, str], list[Edge]] = {}
    for edge in sorted(edges, key=lambda edge: not edge.conflicting):
        kinds.setdefault((edge.conflicting, edge.type, edge.source.type, edge.target.type), []).append(edge)
    return list(_in_turns(kinds.values()))


def _reading_edges(snapshot: Snapshot, place: Place) -> Iterator[Edge]:
    """To the places that hover shows for the settings which a body reads, or else for what it names."""
    lines = body_of(place)
    readings = readings_in(snapshot, place.file, lines, MOST_READS, place.region.name)[0] if lines else []
    yield from () if readings else (edge for edge, _ in remarked_edges(snapshot, place))
    for reading in readings:
        reason = (
            f"reads {reading.key}" if reading.name == reading.key else f"uses {reading.name}, which is {reading.key}"
        )
        for file, line in places_of(snapshot, reading):
            other = place_at(snapshot, file, line)
            if file.type == ContextType.DOCUMENTATION:
                yield Edge(other, place, LinkType.DOCUMENTS, f"names {reading.key}", line)
            else:
                yield Edge(place, other, LinkType.READS, reason, reading.line)


def _is_hub(place: Place) -> bool:
    return place.type == ContextType.COMMIT or place.region.kind == Kind.DEPENDENCY or _is_changelog(place)


def _is_changelog(place: Place) -> bool:
    return place.file.purpose == Purpose.HISTORY and place.type == ContextType.DOCUMENTATION


def _outer(place: Place, expanded: list[Place]) -> Place:
    return place if place in expanded else next((outer for outer in expanded if outer.holds(place)), place)


def _in_turns(groups: Iterable[list[Edge]]) -> Iterator[Edge]:
    return (edge for turn in zip_longest(*groups) for edge in turn if edge)


def _id(snapshot: Snapshot, place: Place) -> str:
    return context_id(snapshot.config.namespace, place.path, place.region.qualified_name)


def _contexts(snapshot: Snapshot, places: Iterable[Place]) -> tuple[Context, ...]:
    return tuple(snapshot.context(place.path, place.region) for place in places)


def _links(snapshot: Snapshot, edges: Iterable[Edge]) -> tuple[Link, ...]:
    """One for each pair of ends and type, with the first reason."""
    links: dict[tuple[str, str, str], Link] = {}
    for edge in edges:
        source, target = _id(snapshot, edge.source), _id(snapshot, edge.target)
        key = source, target, edge.type
        if key not in links or edge.conflicting > links[key].conflicting:
            links[key] = Link(source, target, edge.type, edge.reason, edge.conflicting)
    return tuple(links.values())
