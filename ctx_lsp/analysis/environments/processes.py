"""One running program, and what it is given."""

from dataclasses import dataclass
from functools import reduce

from ctx_lsp.analysis.environments.deployments.starting import command_over, started_with
from ctx_lsp.analysis.environments.files import name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, Stack, Unit, chain_in, lazy
from ctx_lsp.model.environments import Source
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.words import compact


@dataclass(frozen=True)
class Process:
    """A running program's variables: its container's, over those of its image and of the dotenv files that it loads."""

    container: Container | None = None
    below: tuple[Stack, ...] = ()
    scripts: Container | None = None

    @property
    def stacks(self) -> tuple[Stack, ...]:
        return (*self.below, *filter(None, (self.container, self.scripts)))

    @lazy
    def command(self) -> list[Source]:
        return reduce(command_over, (each.command for each in self.stacks if isinstance(each, Container)), [])

    @lazy
    def started_with(self) -> list[Layer]:
        extras = [layer for each in self.stacks if isinstance(each, Container) for layer in each.extras]
        return [*extras, *started_with(self.command, self.variable, self.is_certain)]

    @lazy
    def by_upper_case(self) -> list[Layer]:
        """The layers of its variables."""
        layers = (layer for stack in self.stacks for layer in stack.layers)
        return [each._replace(sets={name.upper(): chain for name, chain in each.sets.items()}) for each in layers]

    @property
    def is_certain(self) -> bool:
        """Whether it is known to run the code. A manifest names only an image, which may be anyone's."""
        return self.container is None or self.container.built_from is not None

    def variable(self, name: str) -> Chain:
        return [source for stack in self.stacks for source in stack.chain(name)]

    def given(self, name: str) -> Chain:
        """An argument or a variable."""
        return [*self.variable(name), *(each for each in chain_in(self.started_with, name) if each.name)]

    def selector(self, program: Unit) -> Source | None:
        """The line that chooses the program's profile."""
        names = program.selectors if self.container else ()
        chains = [*(chain_in(self.started_with, name) for name in names), *map(self.variable, names)]
        found = next((source for chain in chains for source in chain[::-1] if source.name), None)
        return found.doubted("it is masked") if found and MASK in (found.value or "") else found

    def is_named_for(self, program: Unit) -> bool:
        if not self.container or not program.folder:
            return False
        names = (*self.container.target.split("/"), name_of(self.container.image).partition(":")[0])
        return compact(name_of(program.folder)) in map(compact, names)
