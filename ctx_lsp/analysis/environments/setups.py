"""What a workspace has of each platform, and which of it runs together in an environment."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ctx_lsp.analysis.environments import listed
from ctx_lsp.analysis.environments.builds import boards, platformio
from ctx_lsp.analysis.environments.deployments import compose, dotenv, helm, kustomize
from ctx_lsp.analysis.environments.deployments.starting import started_with
from ctx_lsp.analysis.environments.files import Contents, Files, contents_of, folder_of, folders_above, name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, Stack, Unit, chain_in, layer_of, lazy
from ctx_lsp.analysis.environments.platforms import COMPOSE
from ctx_lsp.analysis.environments.programs import django, dotnet, rails, spring
from ctx_lsp.analysis.environments.reading.variables import image_variables
from ctx_lsp.model.environments import DEFAULT, Environment, Source
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.words import compact

_FINDERS = (spring, dotnet, rails, django, dotenv, compose, helm, kustomize, boards, platformio)
_latest: dict[Path, "Setup"] = {}
"""One at most, so that the first hover after an edit need not read 200 boards again."""


class Process(NamedTuple):
    """A running program's variables: its container's, over those of its image and of the dotenv files that it loads."""

    container: Container | None = None
    below: tuple[Stack, ...] = ()

    @property
    def stacks(self) -> tuple[Stack, ...]:
        return (*self.below, self.container) if self.container else self.below

    @property
    def started_with(self) -> list[Layer]:
        return [layer for stack in self.stacks if isinstance(stack, Container) for layer in stack.started_with]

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


def setup_of(snapshot: Snapshot) -> "Setup":
    if (setup := snapshot.memo.get(Setup)) is None:
        contents, setup = contents_of(snapshot), _latest.get(snapshot.root)
        if setup is None or setup.contents != contents:
            _latest.clear()
            setup = _latest[snapshot.root] = Setup(snapshot, contents)
        snapshot.memo[Setup] = setup
    setup.files.use(snapshot)
    return setup


class Setup:
    def __init__(self, snapshot: Snapshot, contents: Contents) -> None:
        self.contents = contents
        self.files = files = Files(snapshot, contents.listing)
        found = [unit for finder in _FINDERS for unit in finder.find(files)]
        self._listed = list(listed.find(files, found))
        self.units = [*found, *self._listed]
        self.programs = [unit for unit in found if unit.role == "program"]
        self.builds = [unit for unit in found if unit.role == "build"]
        self.dotenvs = {unit.folder: unit for unit in found if isinstance(unit, dotenv.Folder)}
        self._deployments = [unit for unit in found if unit.role == "deployment"]
        self.environments = _joined_by_name(self.units)
        """By their names in lower case."""
        self._running_names = {
            name.lower() for unit in self.units if unit.role != "build" for name in unit.environments
        }
        self._containers: dict[str, list[Container]] = {}
        self._processes: dict[tuple[Unit | str, str], list[Process]] = {}
        self._images: dict[tuple[str, ...], tuple[Stack, ...]] = {}

    def without_boards(self, environments: Iterable[str]) -> list[str]:
        """Those in which something runs, as opposed to being built."""
        return [name for name in environments if name == DEFAULT or name.lower() in self._running_names]

    def stacks(self, environment: str) -> list[Stack]:
        """All that hold names in an environment."""
        found = [*self.deployed(environment), *self.containers(environment)]
        for unit in (*self.builds, *self.dotenvs.values()):
            found += unit.stacks(environment) if unit.spelling(environment) else ()
        for unit in self.programs:
            for process in self.running(unit, environment):
                found += (*process.stacks, *self.profiles(unit, environment, process))
        return list(dict.fromkeys(found))

    def deployed(self, environment: str) -> list[Stack]:
        """What the user lists takes the place of what was found under that name."""
        units = [unit for unit in self._listed if unit.spelling(environment)] or self._deployments
        return [stack for unit in units if unit.spelling(environment) for stack in unit.stacks(environment)]

    def containers(self, environment: str) -> list[Container]:
        """Those of its own deployments, or else those of the base files that start its profile or load its file."""
        if environment not in self._containers:
            self._containers[environment] = self._containers_of(environment)
        return self._containers[environment]

    def _containers_of(self, environment: str) -> list[Container]:
        if own := [stack for stack in self.deployed(environment) if isinstance(stack, Container)]:
            return own
        programs = [unit for unit in self.programs if unit.spelling(environment)]
        modes = {
            f"{unit.folder}.env.{unit.spelling(environment)}"
            for unit in self.dotenvs.values()
            if unit.spelling(environment)
        }

        def starts(container: Container, unit: Unit) -> bool:
            chosen = Process(container).selector(unit)
            is_its_image = container.built_from is not None and _overlap(container.built_from, unit.folder)
            profiles = chosen.value if chosen else unit.platform.unselected if is_its_image else ""
            return unit.spelling(environment) in map(unit.spelling, (profiles or "").replace(" ", "").split(","))

        base = (
            stack for stack in (self.deployed(DEFAULT) if programs or modes else ()) if isinstance(stack, Container)
        )
        return [each for each in base if modes & each.paths or any(starts(each, unit) for unit in programs)]

    def running(self, code: Unit | str, environment: str) -> list[Process]:
        """The processes that may run a program, or the code in a folder. None where it has no part there."""
        if (code, environment) not in self._processes:
            self._processes[code, environment] = self._running(code, environment)
        return self._processes[code, environment]

    def _running(self, code: Unit | str, environment: str) -> list[Process]:
        folder = code if isinstance(code, str) else code.folder
        containers = self.containers(environment)
        built = [each for each in containers if each.built_from is not None and _overlap(each.built_from, folder)]
        if isinstance(code, Unit):  # A web server may be built from the same folder.
            built = [
                each for each in built if re.search(code.platform.runtime, self.files.text(each.dockerfile))
            ] or built
        found = [
            Process(each, (*self.dotenv(folder, environment, each), *self._image(folder, each)))
            for each in built or [each for each in containers if each.built_from is None]
        ]
        if isinstance(code, Unit):
            others = [each for each in self.programs if each.folder != folder]
            found = [each for each in found if each.is_named_for(code) or not any(map(each.is_named_for, others))]
            found = [each for each in found if each.is_named_for(code) or each.selector(code)] or found
        if found:
            return found
        below = self.dotenv(folder, environment, None)
        kin = [
            each
            for each in self.programs
            if (_overlap(each.folder, folder) if isinstance(code, str) else each.platform is code.platform)
        ]
        kin += filter(None, [self._dotenv_above(folder)])
        has_part = environment == DEFAULT or any(each.spelling(environment) for each in kin)
        return [Process(None, below)] * has_part

    def profiles(self, program: Unit, environment: str, process: Process) -> Sequence[Stack]:
        """Several where it is not known which of them runs."""
        chosen = process.selector(program)
        if chosen and chosen.value:
            return program.started(chosen.value, process.given) or all_stacks(program)
        is_namesake = environment != DEFAULT and (program.spelling(environment) or not process.container)
        if is_namesake and (stacks := program.started(environment, process.given)):
            return stacks
        if not process.container:
            return program.started(DEFAULT, process.given)
        if (chosen and chosen.doubt) or program.platform.unselected is None:
            return all_stacks(program)
        return program.started(program.platform.unselected or DEFAULT, process.given)

    def _dotenv_above(self, folder: str) -> dotenv.Folder | None:
        return next((self.dotenvs[each] for each in folders_above(folder) if each in self.dotenvs), None)

    def dotenv(self, folder: str, environment: str, container: Container | None) -> tuple[Stack, ...]:
        """The files that the code in a folder loads. Beside a Compose file, `.env` only fills in `${...}`."""
        if (unit := self._dotenv_above(folder)) is None:
            return ()
        is_for_compose = any(each.platform is COMPOSE and each.folder == unit.folder for each in self._deployments)
        is_mode = environment != DEFAULT and unit.spelling(environment)
        is_read = unit.is_loaded or (not container and (is_mode or not is_for_compose))
        return tuple(unit.stacks(environment)) if is_read else ()

    def _image(self, folder: str, container: Container) -> tuple[Stack, ...]:
        """Where no file says which Dockerfile makes an image, the only one that is nearest above the code does."""
        paths = self._dockerfiles if container.built_from is None else []
        nearest = ([path for path in paths if folder_of(path) == each] for each in folders_above(folder))
        chosen = tuple(next(filter(None, nearest), paths))
        if chosen not in self._images:
            self._images[chosen] = self._image_of(chosen)
        return self._images[chosen]

    def _image_of(self, paths: tuple[str, ...]) -> tuple[Stack, ...]:
        images = [image_variables(path, self.files.text(path), "", {}) for path in paths]
        layers = [layer_of("image", (source for variables, _ in images for source in variables))]
        started = started_with((command for _, commands in images for command in commands), layers, ())
        if len(paths) > 1:
            doubt = "it is not known which Dockerfile makes the image"
            layers, started = ([each.doubted(doubt) for each in group] for group in (layers, started))
        return (Container(COMPOSE, "", layers, started_with=started),) if images else ()

    @lazy
    def _dockerfiles(self) -> list[str]:
        return self.files.live(r"(?:Docker|Container)file(?:[.-]\w+)?")


def all_stacks(unit: Unit) -> list[Stack]:
    return [stack for name in unit.environments for stack in unit.stacks(name)]


def _overlap(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _joined_by_name(units: Iterable[Unit]) -> dict[str, Environment]:
    found: dict[str, Environment] = {}
    for unit in units:
        for name, paths in unit.environments.items():
            first = Environment(DEFAULT if name.lower() == DEFAULT else name, (), ())
            name, platforms, files = found.get(name.lower(), first)
            platforms, files = (*platforms, unit.platform.name), (*files, *paths)
            found[name.lower()] = Environment(name, tuple(dict.fromkeys(platforms)), tuple(dict.fromkeys(files)))
    return dict(sorted(found.items(), key=lambda each: (each[0] == DEFAULT, each[0])))
