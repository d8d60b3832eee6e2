"""The questions that front ends ask about environments."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctx_lsp.analysis.environments.layers import IS_A_TABLE
from ctx_lsp.analysis.environments.resolver import resolve
from ctx_lsp.analysis.environments.setups import Setup, setup_of
from ctx_lsp.model.environments import DEFAULT, Environment, InForce, Source, Values
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import Problem
from ctx_lsp.store.snapshot import Snapshot

_MOST_NAMES_IN_A_MESSAGE = 40


def all_environments(snapshot: Snapshot) -> list[Environment]:
    """By name, with the default last."""
    return list(setup_of(snapshot).environments.values())


def problems_in(snapshot: Snapshot, environments: Iterable[str]) -> tuple[Problem, ...]:
    """The cycles and the missing or broken files of these environments, and of any that was resolved before."""
    setup = setup_of(snapshot)
    for name in environments:
        setup.stacks(name)
    return tuple(sorted(setup.files.problems))


def environment_named(snapshot: Snapshot, name: str) -> str:
    """Its own spelling. Raises `UserError`, which lists those that there are."""
    setup = setup_of(snapshot)
    known = setup.environments
    spelled = (unit.spelling(name.strip().replace("/", "_")) for unit in setup.units)
    if found := known.get(name.strip().lower()) or known.get(next(filter(None, spelled), "").lower()):
        return found.name
    if not known:
        raise UserError(f"there is no environment {name}, nor any other; list its files under [environments.NAME]")
    names = [each.name for each in known.values()]
    more = ", ... (`ctx-lsp environments` lists all)" * (len(names) > _MOST_NAMES_IN_A_MESSAGE)
    raise UserError(f"there is no environment {name}; choose from {', '.join(names[:_MOST_NAMES_IN_A_MESSAGE])}{more}")


def values_named(snapshot: Snapshot, name: str, only: str | None = None, near: str | None = None) -> Values | None:
    """None where no environment knows the name. The last steps of a key serve, if they mean only one."""
    setup = setup_of(snapshot)
    everywhere = [each.name for each in setup.environments.values()] or [DEFAULT]
    chosen = [environment_named(snapshot, only)] if only else everywhere
    if not (found := resolve(setup, name, chosen, near)) and not (only and resolve(setup, name, everywhere, near)):
        meant = _meant_by(setup, name, everywhere)
        if len(meant) > 1:
            raise UserError(f"{name} may mean {', '.join(meant[:_MOST_NAMES_IN_A_MESSAGE])}; give the whole key")
        if not meant:
            return None
        name, found = meant[0], resolve(setup, meant[0], chosen, near)
    return Values(name, tuple(found), problems_in(snapshot, chosen))


def _meant_by(setup: Setup, name: str, environments: Sequence[str]) -> list[str]:
    def steps(text: str) -> str:
        return re.sub(r"[_-]", "", re.sub(r"__|:", ".", text.lower()))

    names = [each for each in names_in(setup, environments) if each != name]
    bound = [each for each in names if any(name in unit.variables(each) for unit in setup.units)]
    return bound or [each for each in names if f".{steps(each)}".endswith(f".{steps(name)}") and steps(each).count(".")]


def names_in(setup: Setup, environments: Iterable[str]) -> list[str]:
    names: dict[tuple[str, str], str] = {}
    for stack in dict.fromkeys(stack for each in environments for stack in setup.stacks(each)):
        for name in stack.names():
            names.setdefault((stack.platform.name, stack.platform.key(name)), name)
    return sorted(set(names.values()), key=lambda name: (name.lower(), name))


def table_of(snapshot: Snapshot, environments: Sequence[str], containing: str = "") -> Iterator[Values]:
    """Each setting that one of the environments has, by name."""
    setup = setup_of(snapshot)
    for name in names_in(setup, environments):
        if containing.lower() in name.lower():
            found = resolve(setup, name, environments)
            if found and not any(each.winner.doubt == IS_A_TABLE or each.winner.layer == "board" for each in found):
                yield Values(name, tuple(found))


def differs(values: Values, environments: Sequence[str]) -> bool:
    """What is unknown for one reason in one place everywhere is not known to differ."""
    outcomes = [
        {
            (each.target, _outcome(each.winner))
            for each in values.in_force
            if each.environment == name and _is_given(each)
        }
        for name in environments
    ]
    if all(len({outcome for _, outcome in each}) <= 1 for each in outcomes):
        return len({frozenset(outcome for _, outcome in each) for each in outcomes}) > 1
    return any(each != outcomes[0] for each in outcomes)


def _is_given(in_force: InForce) -> bool:
    return in_force.winner.value is not None or bool(in_force.winner.doubt)


def _outcome(source: Source) -> object:
    return (source.path, source.line) if source.doubt else source.value
