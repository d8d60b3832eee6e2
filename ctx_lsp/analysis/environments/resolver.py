"""The one resolver: it asks whatever has a name in an environment for its lines, and the last of them wins."""

from collections.abc import Iterable

from ctx_lsp.analysis.environments.deployments.resolving import as_variable
from ctx_lsp.analysis.environments.layers import Chain, Container, Stack, Unit, is_set
from ctx_lsp.analysis.environments.programs.resolving import has_setting, in_program
from ctx_lsp.analysis.environments.setups import Setup
from ctx_lsp.model.environments import InForce, Source
from ctx_lsp.text.secrets import MASK, mask_secrets


def resolve(setup: Setup, name: str, environments: Iterable[str], near: str | None = None) -> list[InForce]:
    """Nothing for an environment in which the name has no meaning. Of several applications, that around `near`."""
    programs = _nearest([unit for unit in setup.programs if has_setting(setup, unit, name)], near)
    builds = _nearest(setup.builds, near)
    may_be_a_variable = not programs and (len(setup.builds) < len(setup.units) or not setup.units)
    found: list[InForce] = []
    for environment in environments:
        setup.files.snapshot.checkpoint()
        chains = [each for unit in programs for each in in_program(setup, unit, name, environment)]
        chains += _in(
            name, (stack for unit in builds if unit.spelling(environment) for stack in unit.stacks(environment))
        )
        if not chains and may_be_a_variable:
            values = (stack for stack in setup.deployed(environment) if not isinstance(stack, Container))
            chains = as_variable(setup, name, environment) or _in(name.removeprefix(".Values."), values)
        found += dict.fromkeys(_in_force(environment, target, name, chain) for target, chain in chains if chain)
    return found


def _in(name: str, stacks: Iterable[Stack]) -> list[tuple[str, Chain]]:
    return [(stack.target, chain) for stack in stacks if is_set(chain := stack.chain(name))]


def _nearest(units: list[Unit], path: str | None) -> list[Unit]:
    around = [unit for unit in units if path and path.startswith(unit.folder)]
    return [unit for unit in around if len(unit.folder) == max(len(each.folder) for each in around)] or units


def _in_force(environment: str, target: str, name: str, chain: Chain) -> InForce:
    *beaten, winner = chain
    overridden = {(each.path, each.line): each for each in beaten[::-1] if each.name}
    for place in ((winner.path, winner.line), *winner.via):
        overridden.pop(place, None)
    # A value may reach a secret's name from a line that doesn't look like one.
    is_passed_on = bool(winner.via) or any(each.name != name for each in overridden.values())
    winner, *others = (_masked(name, each) if is_passed_on else each for each in (winner, *overridden.values()))
    if MASK in (winner.value or ""):
        winner = winner.doubted("it is a secret, and masked")
    return InForce(environment, target, winner, tuple(others))


def _masked(name: str, source: Source) -> Source:
    value = source.value or ""
    if value and not value.isdigit() and MASK in mask_secrets(f"{name}={' '.join(value.split())}", "dotenv"):
        return source._replace(value=MASK * len(value), parts=())
    return source
