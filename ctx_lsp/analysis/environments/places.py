"""From a place in a file to what is in force there: for hover, hints, faded lines and the rules."""

from collections.abc import Iterable, Sequence

from ctx_lsp.analysis.environments.resolver import resolve
from ctx_lsp.analysis.environments.setups import setup_of
from ctx_lsp.model.environments import DEFAULT, InForce, Values
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_MOST_PLACES_TRIED = 4
_MOST_NAMES_IN_A_FILE = 2000


@remembered
def values_everywhere(snapshot: Snapshot, name: str, near: str) -> Values:
    setup = setup_of(snapshot)
    return Values(name, tuple(resolve(setup, name, [each.name for each in setup.environments.values()], near)))


def values_at(snapshot: Snapshot, places: Sequence[tuple[str, int, str]], near: str) -> Values | None:
    """Of the setting that has these places, each a path, a line and a name. The first that a platform knows counts."""
    for path, line, written in places[:_MOST_PLACES_TRIED]:
        own = () if written.startswith("CONFIG_") else names_in_file(snapshot, path).get(line, ())
        whole = [each for each in own if each.endswith(written)]
        for name in dict.fromkeys((*whole[-1:], written)):
            if (values := values_everywhere(snapshot, name, near)).in_force:
                return values
    return None


@remembered
def names_in_file(snapshot: Snapshot, path: str) -> dict[int, list[str]]:
    """The whole names that each line sets."""
    setup, found = setup_of(snapshot), dict[int, list[str]]()
    for unit in setup.units:
        owners = [name for name, paths in unit.environments.items() if path in paths]
        # One of many boards or builds that share a file is enough for its keys.
        for stack in (
            stack for name in (owners[:1] if unit.role == "build" else owners) for stack in unit.stacks(name)
        ):
            for source in stack.sources():
                if source.path == path:
                    found.setdefault(source.line, []).append(source.name)
    return found


@remembered
def overridden_lines(snapshot: Snapshot, path: str, environment: str) -> dict[int, InForce]:
    """The lines that have no effect in an environment, each with what takes its place."""
    setup = setup_of(snapshot)
    stacks = [stack for stack in setup.stacks(environment) if path in stack.paths]
    names = [source.name for stack in stacks for source in stack.sources() if source.path == path]
    if setup.builds:
        defaults = (each for each in snapshot.claims(path) if each.form == Form.DECLARED or each.traits & Trait.GUARDED)
        names += [each.name for each in defaults if each.name.isupper() and each.form != Form.READ]
    beaten: dict[int, InForce] = {}
    in_use: set[int] = set()
    for name in list(dict.fromkeys(names))[:_MOST_NAMES_IN_A_FILE]:
        for each in resolve(setup, name, [environment], path):
            lines = [source.line for source in each.overridden if source.path == path and not source.doubt]
            in_use.update(line for at, line in (each.winner[2:4], *each.winner.via) if at == path)
            in_use.update(lines if each.winner.doubt else ())
            beaten |= dict.fromkeys(lines, each)
    return {line: each for line, each in sorted(beaten.items()) if line not in in_use}


def is_override(snapshot: Snapshot, path: str, line: int) -> bool:
    """Whether the line is an environment's own, and no part of the base that they share."""
    owners = {owner for unit in setup_of(snapshot).units for owner in unit.owners(path, line)}
    return bool(owners) and DEFAULT not in owners


def confined_to(snapshot: Snapshot, places: Iterable[tuple[str, int]]) -> list[str]:
    """The environments in which one of these lines is in force. None if that is all that have their setting."""
    holding: dict[str, None] = {}
    everywhere: set[str] = set()
    for path, line in places:
        for name in names_in_file(snapshot, path).get(line, ())[-1:]:
            found = values_everywhere(snapshot, name, path).in_force
            everywhere.update((DEFAULT,) * is_override(snapshot, path, line), (each.environment for each in found))
            holding |= {
                each.environment: None for each in found if (path, line) in (each.winner[2:4], *each.winner.via)
            }
    return list(holding) if len(holding) < len(everywhere) else []
