"""A program's setting: its own files, between the fallback in code and what it is started with."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctx_lsp.analysis.environments.fallbacks import agreed, reads_of
from ctx_lsp.analysis.environments.layers import (
    Chain,
    Layer,
    Stack,
    Unit,
    chain_in,
    filled,
    in_order,
    is_set,
    layer_of,
    lists_in,
)
from ctx_lsp.analysis.environments.platforms import FALLBACK, VARIABLE
from ctx_lsp.analysis.environments.processes import Process
from ctx_lsp.analysis.environments.setups import Setup, all_stacks
from ctx_lsp.model.environments import Source

_MAX_PLACEHOLDERS = 200
_ITEM = re.compile(r"(?:_\d+(?:_.*)?|\[\d+\].*)$")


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

    def targeted(chosen: list[Process]) -> list[tuple[str, Chain]]:
        return [(each.container.target if each.container else program.label, resolved(each)) for each in chosen]

    possible = [
        each for each in processes if not (each.is_certain or each.selector(program) or each.is_named_for(program))
    ]
    if len(possible) < 2:
        return targeted(processes)
    # Of containers that only might run it, one that sets the name does.
    untouched = resolved(Process(None, possible[0].below, possible[0].scripts))
    changed = [(target, chain) for target, chain in targeted(possible) if chain and chain != untouched]
    likely = [each for each in changed if each[1][-1].name] or changed[:1] or [(program.label, untouched)]
    return likely + targeted([each for each in processes if each not in possible])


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
        given = [*self._program.added_by_code(), self._bound(key, spellings or [name])]
        for kind, sets, gap in self._process.started_with:
            given.append(layer_of(kind, (chain[-1] for chain in sets.values()), platform.key)._replace(gap=gap))
        layers = [*self._stack.layers, *given]
        if platform.replaces_lists:
            lists = [*self._stack.lists, *map(lists_in, given)]
            layers = [_with_list_replaced(*each, name, key) for each in zip(layers, lists, strict=True)]
        chain = chain_in(in_order(platform, [Layer(FALLBACK, {key: fallback}), *layers]), key)
        self._budget -= 1
        if chain and chain[-1].parts and (key in open_keys or self._budget < 0):
            gap = self._setup.files.report(chain[-1].path, chain[-1].line, f"{name} refers to itself")
            return [gap._replace(name=name)]
        if platform.fills_from_itself:
            return filled(chain, lambda other: self.chain(other, (*open_keys, key)))
        return filled(chain, self._process.variable)

    def _bound(self, key: str, spellings: list[str]) -> Layer:
        """The variables that set a name, or another part of its list, in any letter case."""
        sets = {key: [*self._gaps(), *self._variables(self._spelled(spellings))]}
        if self._program.platform.replaces_lists and not is_set(sets[key]):
            whole, wholes = key.partition("[")[0], self._spelled(name.partition("[")[0] for name in spellings)
            names = [name for layer in self._process.by_upper_case for name in layer.sets]
            items = [name for name in names if name.startswith(wholes) and _ITEM.sub("", name) in wholes]
            for name in items[:1]:
                other = whole if name in wholes else f"{whole}[]"
                return Layer(VARIABLE, {other: [*self._variables([name])]})
        return Layer(VARIABLE, sets if sets[key] else {})

    def _spelled(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.upper() for name in names for each in self._program.variables(name)))

    def _variables(self, names: Sequence[str]) -> Iterator[Source]:
        for layer in self._process.by_upper_case if names else ():
            sources = [source for name in names for source in layer.sets.get(name, ())]
            yield from chain_in([layer._replace(sets={"": sources})], "")

    def _gaps(self) -> Iterator[Source]:
        for name in self._program.platform.escapes:
            given = self._process.given(name)
            if given and given[-1].name and given[-1].value != "":
                yield given[-1].doubted(f"{name} is not followed, and may set it")._replace(name="")


def _with_list_replaced(layer: Layer, lists: dict[str, Source], name: str, key: str) -> Layer:
    """A layer that has other items of the key's list, or has the list in one piece, hides the weaker layers' key."""
    whole = key.partition("[")[0]
    if key in layer.sets or not (other := layer.sets[whole][-1] if whole in layer.sets else lists.get(whole)):
        return layer
    doubt = "ask for the whole list" if whole in layer.sets else "ask for one of its items" if key == whole else ""
    doubt = doubt or ("" if other.name else other.doubt)
    return layer._replace(sets={key: [Source(name, None, other.path, other.line, doubt, other.layer)]})
