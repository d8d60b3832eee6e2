"""The one resolver: it asks whatever has a name in an environment for its lines, and the last of them wins."""

from collections.abc import Sequence
from functools import cache, partial

from ctx_lsp.analysis.environments.deployments.resolving import as_variable, home_of_variable
from ctx_lsp.analysis.environments.layers import Chain, Container, Unit, is_set
from ctx_lsp.analysis.environments.platforms import SDK
from ctx_lsp.analysis.environments.programs.resolving import has_setting, in_program
from ctx_lsp.analysis.environments.setups import Setup
from ctx_lsp.model.environments import InForce, Source
from ctx_lsp.text.secrets import MASK, mask_secrets
from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of


def resolve(setup: Setup, name: str, environments: Sequence[str], near: str | None = None) -> list[InForce]:
    """Nothing for an environment in which the name has no meaning. Of several applications, that around `near`."""
    programs = _nearest([unit for unit in setup.programs if has_setting(setup, unit, name)], near)
    found: dict[str, list[InForce]] = {environment: [] for environment in environments}
    for unit in _nearest(setup.builds, near):
        target, last, outcome = unit.label, None, None
        for environment, chain in unit.chains(name, environments):
            if chain is not last:
                last, outcome = chain, _outcome(name, chain) if is_set(chain) else None
            if outcome:
                found[environment].append(InForce(environment, target, *outcome))
    home = cache(partial(home_of_variable, setup, name, near))
    has_more = len(setup.builds) < len(setup.units) or not setup.units
    for environment in setup.without_boards(environments) if has_more else ():
        setup.files.snapshot.checkpoint()
        chains = [each for unit in programs for each in in_program(setup, unit, name, environment)]
        if not programs and all(each.winner.layer == SDK for each in found[environment]):
            chains = as_variable(setup, name, environment, home()) or _as_value(setup, name, environment)
        found[environment] += dict.fromkeys(
            InForce(environment, target, *_outcome(name, chain)) for target, chain in chains if chain
        )
    return [each for values in found.values() for each in (_without_the_sdks(values) if values[1:] else values)]


def _without_the_sdks(values: list[InForce]) -> list[InForce]:
    """What one application defines is not another's unknown symbol."""
    return [each for each in values if each.winner.layer != SDK] or values[:1]


def _as_value(setup: Setup, name: str, environment: str) -> list[tuple[str, Chain]]:
    """A key of a chart's values, or a workload's replicas."""
    stacks = (stack for stack in setup.deployed(environment) if not isinstance(stack, Container))
    return [(stack.target, chain) for stack in stacks if is_set(chain := stack.chain(name.removeprefix(".Values.")))]


def _nearest(units: list[Unit], path: str | None) -> list[Unit]:
    around = [unit for unit in units if path and path.startswith(unit.folder)]
    return [unit for unit in around if len(unit.folder) == max(len(each.folder) for each in around)] or units


def _outcome(name: str, chain: Chain) -> tuple[Source, tuple[Source, ...]]:
    """The line that wins, and those that it overrides."""
    *beaten, winner = chain
    overridden = {(each.path, each.line): each for each in beaten[::-1] if each.name}
    for place in ((winner.path, winner.line), *winner.via):
        overridden.pop(place, None)
    # A value may reach a secret's name from a line that doesn't look like one.
    others = list(overridden.values())
    if sensitivity_of(name) > Sensitivity.RELATED or winner.via or any(each.layer == "values" for each in others):
        winner, *others = (_masked(name, each) for each in (winner, *others))
    if MASK in (winner.value or ""):
        winner = winner.doubted("it is a secret, and masked")
    return winner, tuple(others)


def _masked(name: str, source: Source) -> Source:
    value = source.value or ""
    if value and not value.isdigit() and MASK in mask_secrets(f"{name}={' '.join(value.split())}", "dotenv"):
        return source._replace(value=MASK * len(value), parts=())
    return source
