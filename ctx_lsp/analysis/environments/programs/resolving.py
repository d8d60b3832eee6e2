"""A program's setting: its own files, between the fallback in code and what it is started with."""

from collections.abc import Iterable, Iterator

from ctx_lsp.analysis.environments.fallbacks import agreed, reads_of
from ctx_lsp.analysis.environments.layers import Chain, Layer, Stack, Unit, chain_in, filled, in_order, layer_of
from ctx_lsp.analysis.environments.platforms import FALLBACK, VARIABLE
from ctx_lsp.analysis.environments.setups import Process, Setup, all_stacks
from ctx_lsp.model.environments import Source

_MAX_PLACEHOLDERS = 200


def has_setting(setup: Setup, program: Unit, name: str) -> bool:
    key = program.platform.key(name)
    is_set = any(key in layer.sets for stack in all_stacks(program) for layer in stack.layers)
    return is_set or bool(_reads(setup, program, name))


def in_program(setup: Setup, program: Unit, name: str, environment: str) -> list[tuple[str, Chain]]:
    """By target."""
    processes = setup.running(program, environment)

    def resolved(process: Process) -> Chain:
        stacks = setup.profiles(program, environment, process)
        chains = [_Resolution(setup, program, stack, process).chain(name) for stack in stacks]
        if len({(chain[-1].value, chain[-1].doubt) if chain else None for chain in chains}) < 2:
            return chains[0] if chains else ()
        place = process.selector(program) or next(chain[-1] for chain in chains if chain)
        doubt = f"it depends on the profile, and {program.platform.selectors[0]} is not known"
        return [place.doubted(doubt)._replace(name=name)]

    found = [(each.container.target if each.container else program.label, resolved(each)) for each in processes]
    if len(found) < 2 or any(
        each.is_certain or each.selector(program) or each.is_named_for(program) for each in processes
    ):
        return found
    # Of containers that only might run it, one that sets the name does.
    untouched = resolved(Process(None, processes[0].below))
    changed = [(target, chain) for target, chain in found if chain and chain != untouched]
    return [each for each in changed if each[1][-1].name] or changed[:1] or [(program.label, untouched)]


def _reads(setup: Setup, program: Unit, name: str) -> list[Source]:
    platform = program.platform
    found = reads_of(setup.files.snapshot, name, platform.key) if platform.languages else ()
    reads = [each.source for each in found if each.format in platform.languages]
    others = tuple(each.folder for each in setup.programs if each.platform is platform and each is not program)
    # A library beside the applications is part of each.
    own = [each for each in reads if each.path.startswith(program.folder)]
    return own or [each for each in reads if not each.path.startswith(others)]


class _Resolution:
    def __init__(self, setup: Setup, program: Unit, stack: Stack, process: Process) -> None:
        self._setup = setup
        self._program = program
        self._stack = stack
        self._process = process
        self._budget = _MAX_PLACEHOLDERS

    def chain(self, name: str, open_keys: tuple[str, ...] = ()) -> Chain:
        platform, key = self._program.platform, self._program.platform.key(name)
        fallback = () if open_keys else agreed(_reads(self._setup, self._program, name))
        spellings = [each.name for each in (*self._stack.chain(name), *fallback) if each.name]
        layers = [Layer(FALLBACK, {key: fallback}), *self._stack.layers]
        layers.append(Layer(VARIABLE, {key: self._bound(spellings or [name])}))
        for kind, sets, gap in self._process.started_with:
            layers.append(layer_of(kind, (chain[-1] for chain in sets.values()), platform.key)._replace(gap=gap))
        chain = chain_in(in_order(platform, layers), key)
        self._budget -= 1
        if chain and chain[-1].parts and (key in open_keys or self._budget < 0):
            gap = self._setup.files.report(chain[-1].path, chain[-1].line, f"{name} refers to itself")
            return [gap._replace(name=name)]
        if platform.fills_from_itself:
            return filled(chain, lambda other: self.chain(other, (*open_keys, key)))
        return filled(chain, self._process.variable)

    def _bound(self, spellings: Iterable[str]) -> Chain:
        """The variables that set a name, in any letter case."""
        process = self._process
        wanted = list(dict.fromkeys(each.upper() for name in spellings for each in self._program.variables(name)))
        chain = list(self._gaps(self._program.platform.escapes))
        for layer in (layer for stack in process.stacks for layer in stack.layers) if wanted else ():
            spelled = {name.upper(): each for name, each in layer.sets.items()}
            sets = [source for name in wanted for source in spelled.get(name, ())]
            chain += chain_in([layer._replace(sets={"": sets})], "")
        return [*chain, *self._gaps(self._program.platform.outranking)]

    def _gaps(self, variables: Iterable[str]) -> Iterator[Source]:
        for name in variables:
            given = [*self._process.variable(name), *chain_in(self._process.started_with, name)]
            if given and given[-1].name and given[-1].value != "":
                yield given[-1].doubted(f"{name} is not followed, and may set it")._replace(name="")
