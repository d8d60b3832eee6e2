"""Layers of values, stacked in a platform's order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

from ctx_lsp.analysis.environments.files import Files
from ctx_lsp.analysis.environments.platforms import Platform
from ctx_lsp.model.environments import Parts, Placeholder, Source

T = TypeVar("T")
Chain = Sequence[Source]
"""The lines that set one name, weakest first. The last one wins."""
Lookup = Callable[[str], Chain]
IS_A_TABLE = "ask for one of its keys"
_MAX_FILLED_LENGTH = 10_000


def lazy(compute: Callable[[Any], T]) -> "cached_property[T]":
    """`cached_property` without its lock, behind which a hover would wait for work that stands still for that hover."""
    found = cached_property(compute)
    vars(found)["lock"] = nullcontext()
    return found


class Layer(NamedTuple):
    kind: str
    sets: Mapping[str, Chain]
    """By the platform's key."""
    gap: Source | None = None
    """What may set any name, unseen."""

    def doubted(self, doubt: str) -> "Layer":
        """For a layer that may or may not count."""
        return self._replace(sets={key: [chain[-1].doubted(doubt)] for key, chain in self.sets.items()})


def layer_of(kind: str, sources: Iterable[Source], key: Callable[[str], str] = str) -> Layer:
    """A source without a name is the layer's gap."""
    sets: dict[str, list[Source]] = {}
    gap = None
    for source in sources:
        if source.name:
            sets.setdefault(key(source.name), []).append(source)
        else:
            gap = source
    return Layer(kind, sets, gap)


def unknown_at(path: str, line: int, doubt: str, name: str = "") -> Source:
    return Source(name, None, path, line, doubt)


def is_set(chain: Chain) -> bool:
    """Whether some line names the setting, as opposed to gaps that might."""
    return any(source.name for source in chain)


def in_order(platform: Platform, layers: Iterable[Layer]) -> list[Layer]:
    ranks = platform.order
    return sorted((layer for layer in layers if layer.kind in ranks), key=lambda layer: ranks.index(layer.kind))


def chain_in(layers: Iterable[Layer], key: str) -> list[Source]:
    chain = []
    for kind, sets, gap in layers:
        if gap:
            chain.append(gap._replace(layer=kind))
        if key in sets:
            chain += [source if source.layer else source._replace(layer=kind) for source in sets[key]]
    return chain


def lists_in(layer: Layer) -> dict[str, Source]:
    """Those that it sets item by item, by key, each with its first line."""
    return {key.partition("[")[0]: chain[-1] for key, chain in reversed([*layer.sets.items()]) if "[" in key}


@dataclass(eq=False)
class Stack:
    """The layers of one application, build or container in one environment."""

    platform: Platform
    target: str
    layers: list[Layer]

    def __post_init__(self) -> None:
        self.layers = in_order(self.platform, self.layers)

    def chain(self, name: str) -> Chain:
        return chain_in(self.layers, self.platform.key(name))

    def sources(self) -> Iterator[Source]:
        return (source for layer in self.layers for chain in layer.sets.values() for source in chain)

    @lazy
    def paths(self) -> set[str]:
        return {source.path for source in self.sources()}

    @lazy
    def referrers(self) -> dict[str, list[str]]:
        """For each variable, the settings whose placeholders name it."""
        found: dict[str, list[str]] = {}
        for source in self.sources():
            for placeholder in placeholders_in(source.parts):
                found.setdefault(placeholder.name, []).append(source.name)
        return found

    @lazy
    def lists(self) -> list[dict[str, Source]]:
        """`lists_in` for each layer."""
        return [lists_in(layer) for layer in self.layers]

    def names(self) -> Iterable[str]:
        return (chain[-1].name for layer in self.layers for chain in layer.sets.values())


@dataclass(eq=False)
class Container(Stack):
    """Its names are a process's variables."""

    image: str = ""
    built_from: str | None = None
    """The folder whose code it runs, where that is written down."""
    command: list[Source] = field(default_factory=list)
    extras: list[Layer] = field(default_factory=list)
    """What may reach a program beside its variables and its command, such as a mounted file."""
    dockerfile: str = ""
    """Its path, where the workspace builds the image."""


class Unit:
    """One application, chart or Compose project."""

    role: ClassVar[Literal["program", "dotenv", "deployment", "build"]]

    def __init__(self, files: Files, platform: Platform, folder: str) -> None:
        self.files = files
        self.platform = platform
        self.folder = folder
        """Where its code lies, with a closing slash."""
        self.environments: dict[str, list[str]] = {}
        """Each one's own files."""
        self._stacks: dict[str, Sequence[Stack]] = {}
        self._spellings: dict[str, str] = {}

    def add(self, environment: str, *paths: str) -> None:
        own = self.environments.setdefault(self._spellings.setdefault(environment.lower(), environment), [])
        own += [path for path in paths if path not in own]

    def spelling(self, environment: str) -> str | None:
        """None for an environment that it doesn't have."""
        return self._spellings.get(environment.lower())

    def stacks(self, environment: str) -> Sequence[Stack]:
        if environment not in self._stacks:
            self._stacks[environment] = self.lay_out(self.spelling(environment) or environment)
        return self._stacks[environment]

    def lay_out(self, environment: str) -> Sequence[Stack]:
        raise NotImplementedError

    def chains(self, name: str, environments: Iterable[str]) -> Iterator[tuple[str, Chain]]:
        """For a build, which has one stack in each of its own environments."""
        for environment in filter(self.spelling, environments):
            yield from ((environment, stack.chain(name)) for stack in self.stacks(environment))

    def started(self, environment: str, given: Lookup) -> Sequence[Stack]:
        """`stacks`, for a program whose files may depend on the variables and arguments that it is given."""
        return self.stacks(environment)

    def local_runs(self, environment: str) -> Sequence[Container]:
        """The ways to start a program without a deployment, where its own files describe them."""
        return ()

    def added_by_code(self) -> Sequence[Layer]:
        """What a program's code loads beside the framework's files. Source code outdates no unit, so it is not kept."""
        return ()

    @property
    def selectors(self) -> tuple[str, ...]:
        return self.platform.selectors

    def owners(self, path: str, line: int) -> list[str]:
        """The environments whose own line this is."""
        return [name for name, paths in self.environments.items() if path in paths]

    def variables(self, name: str) -> tuple[str, ...]:
        return self.platform.variables(name)

    @property
    def label(self) -> str:
        return self.folder.rstrip("/") or "."


def placeholders_in(parts: Parts) -> Iterator[Placeholder]:
    for part in parts:
        if isinstance(part, Placeholder):
            yield part
            yield from placeholders_in(part.word)


class _Unfilled(Exception):
    def __init__(self, cause: Source) -> None:
        self.cause = cause


def filled(chain: Chain, lookup: Lookup) -> Chain:
    """With the winner's placeholders filled. Where one line supplies them, it wins, by way of the placeholder's."""
    if not chain or not chain[-1].parts:
        return chain
    *beaten, source = chain
    inputs: list[Chain] = []
    here = (source.path, source.line)
    try:
        value = _joined(source, source.parts, lookup, inputs)
    except _Unfilled as unfilled:
        cause = unfilled.cause
        via = cause.via if (cause.path, cause.line) == here else (*cause.via, here)
        return [*beaten, cause._replace(name=source.name, via=via)]
    beaten += [each for supplied in inputs for each in supplied[:-1]]
    if len(inputs) == 1 and (only := inputs[0][-1]).value == value:
        return [*beaten, only._replace(name=source.name, via=(*only.via, here, *source.via))]
    via = tuple((supplied[-1].path, supplied[-1].line) for supplied in inputs)
    return [*beaten, source._replace(value=value, parts=(), via=(*source.via, *via))]


def _joined(source: Source, parts: Parts, lookup: Lookup, inputs: list[Chain]) -> str:
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        chain = lookup(part.name)
        if chain and chain[-1].doubt:
            raise _Unfilled(chain[-1])
        value = chain[-1].value if chain else None
        is_there = value is not None and (value != "" or not part.operator.startswith(":"))
        if part.operator.endswith("+"):
            text += _joined(source, part.word, lookup, inputs) if is_there else ""
        elif is_there:
            inputs.append(chain)
            text += value or ""
        elif part.operator:
            text += _joined(source, part.word, lookup, inputs)
        else:
            raise _Unfilled(source.doubted(f"{part.name} comes from outside the workspace, such as the shell"))
        if len(text) > _MAX_FILLED_LENGTH:
            raise _Unfilled(source.doubted(f"it grows past {_MAX_FILLED_LENGTH:,} characters"))
    return text
