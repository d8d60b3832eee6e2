"""What a workspace has of each platform, and which of it runs together in an environment."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from ctx_lsp.analysis.environments import listed
from ctx_lsp.analysis.environments.builds import boards, platformio
from ctx_lsp.analysis.environments.deployments import compose, dotenv, helm, kustomize
from ctx_lsp.analysis.environments.deployments.scripts import set_by_scripts
from ctx_lsp.analysis.environments.deployments.starting import command_over, started_with
from ctx_lsp.analysis.environments.files import Contents, Files, contents_of, folder_of, folders_above, overlap
from ctx_lsp.analysis.environments.layers import Container, Stack, Unit, chain_in, layer_of, lazy
from ctx_lsp.analysis.environments.platforms import COMPOSE
from ctx_lsp.analysis.environments.processes import Process
from ctx_lsp.analysis.environments.programs import django, dotnet, rails, spring
from ctx_lsp.analysis.environments.reading.variables import image_variables
from ctx_lsp.model.environments import DEFAULT, Environment
from ctx_lsp.store.snapshot import Snapshot

_FINDERS = (spring, dotnet, rails, django, dotenv, compose, helm, kustomize, boards, platformio)
_latest: dict[Path, "Setup"] = {}
"""One at most, so that the first hover after an edit need not read 200 boards again."""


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
        self._homes: dict[Stack, str] = {}
        """The folder of the deployment that each is part of."""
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
        found = {each: unit.folder for unit in units if unit.spelling(environment) for each in unit.stacks(environment)}
        self._homes |= found
        return list(found)

    def project_of(self, container: Container) -> str:
        """The folder whose code an image from elsewhere may hold: a deployment is for the project that it is in."""
        return self.project_around(self._homes.get(container, container.built_from or ""))

    def _code_of(self, container: Container) -> str:
        return self.project_of(container) if container.built_from is None else container.built_from

    def _reaches(self, container: Container, folder: str) -> bool:
        return overlap(self._code_of(container), folder)

    def is_at(self, container: Container, folder: str) -> bool:
        """Whether it may run the folder's code, or is deployed with it."""
        return self._reaches(container, folder) or overlap(self.project_of(container), folder)

    @lazy
    def project_around(self) -> Callable[[str], str]:
        return cache(self.files.project_around)

    def local_runs(self, environment: str) -> list[Container]:
        return [each for unit in self.programs for each in unit.local_runs(environment)]

    def containers(self, environment: str) -> list[Container]:
        """Those of its own deployments; in a project with none, the base files' that start its profile or load it."""
        if environment not in self._containers:
            self._containers[environment] = self._containers_of(environment)
        return self._containers[environment]

    def _containers_of(self, environment: str) -> list[Container]:
        own = [stack for stack in self.deployed(environment) if isinstance(stack, Container)]

        def is_left(unit: Unit) -> bool:
            return bool(unit.spelling(environment)) and not any(self.is_at(each, unit.folder) for each in own)

        programs = list(filter(is_left, self.programs))
        modes = {f"{unit.folder}.env.{unit.spelling(environment)}" for unit in filter(is_left, self.dotenvs.values())}

        def starts(container: Container, unit: Unit) -> bool:
            process = Process(container)
            if not (self._reaches(container, unit.folder) or process.is_named_for(unit)):
                return False
            chosen = process.selector(unit)
            profiles = chosen.value if chosen else unit.platform.unselected if process.is_certain else ""
            return unit.spelling(environment) in map(unit.spelling, (profiles or "").replace(" ", "").split(","))

        base = (
            stack for stack in (self.deployed(DEFAULT) if programs or modes else ()) if isinstance(stack, Container)
        )
        started = (each for each in base if modes & each.paths or any(starts(each, unit) for unit in programs))
        return list(dict.fromkeys([*own, *started]))

    def running(self, code: Unit | str, environment: str) -> list[Process]:
        """The processes that may run a program, or the code in a folder. None where it has no part there."""
        if (code, environment) not in self._processes:
            self._processes[code, environment] = self._running(code, environment)
        return self._processes[code, environment]

    def _running(self, code: Unit | str, environment: str) -> list[Process]:
        folder = code if isinstance(code, str) else code.folder
        containers = self.containers(environment)
        pulled = [
            each
            for each in containers
            if each.built_from is None
            and (self._reaches(each, folder) or (isinstance(code, Unit) and Process(each).is_named_for(code)))
        ]
        built = [each for each in containers if each.built_from is not None and self._reaches(each, folder)]
        if isinstance(code, Unit):  # A web server may be built from the same folder.
            built = [
                each for each in built if re.search(code.platform.runtime, self.files.text(each.dockerfile))
            ] or built
        found = [self._process(each, folder, environment) for each in built or pulled]
        if isinstance(code, Unit):
            others = [each for each in self.programs if each.folder != folder]
            found = [each for each in found if each.is_named_for(code) or not any(map(each.is_named_for, others))]
            found = [each for each in found if each.is_named_for(code) or each.selector(code)] or found
        below = self.dotenv(folder, environment, None)
        owners = (
            [code] if isinstance(code, Unit) else [each for each in self.programs if folder.startswith(each.folder)]
        )
        found += [Process(each, below) for unit in owners for each in unit.local_runs(environment)]
        if found:
            return found
        kin = [
            each
            for each in self.programs
            if (overlap(each.folder, folder) if isinstance(code, str) else each.platform is code.platform)
        ]
        kin += filter(None, [self._dotenv_above(folder)])
        has_part = environment == DEFAULT or any(each.spelling(environment) for each in kin)
        return [Process(None, below)] * has_part

    def _process(self, container: Container, folder: str, environment: str) -> Process:
        bare = Process(container, (*self.dotenv(folder, environment, container), *self._image(folder, container)))
        return Process(container, bare.below, self._scripts(bare, self._code_of(container)))

    @lazy
    def _scripts(self) -> Callable[[Process, str], Container | None]:
        """Kept, so that the processes of one container are equal."""
        return cache(lambda process, home: set_by_scripts(self.files, home, process.command, process.variable))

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
        paths = [path for path in paths if path.startswith(self.project_of(container))]
        nearest = ([path for path in paths if folder_of(path) == each] for each in folders_above(folder))
        chosen = tuple(next(filter(None, nearest), paths))
        if chosen not in self._images:
            self._images[chosen] = self._image_of(chosen)
        return self._images[chosen]

    def _image_of(self, paths: tuple[str, ...]) -> tuple[Stack, ...]:
        images = [image_variables(path, self.files.text(path), "", {}) for path in paths]
        layers = [layer_of("image", (source for variables, _ in images for source in variables))]
        commands = [command_over(parts, ()) for _, parts in images]
        if len(paths) < 2:
            return tuple(Container(COMPOSE, "", layers, command=each) for each in commands)
        doubt = "it is not known which Dockerfile makes the image"
        extras = [layer.doubted(doubt) for each in commands for layer in started_with(each, partial(chain_in, layers))]
        return (Container(COMPOSE, "", [each.doubted(doubt) for each in layers], extras=extras),)

    @lazy
    def _dockerfiles(self) -> list[str]:
        return self.files.live(r"(?:Docker|Container)file(?:[.-]\w+)?")


def all_stacks(unit: Unit) -> list[Stack]:
    return [stack for name in unit.environments for stack in unit.stacks(name)]


def _joined_by_name(units: Iterable[Unit]) -> dict[str, Environment]:
    found: dict[str, Environment] = {}
    for unit in units:
        for name, paths in unit.environments.items():
            first = Environment(DEFAULT if name.lower() == DEFAULT else name, (), ())
            name, platforms, files = found.get(name.lower(), first)
            platforms, files = (*platforms, unit.platform.name), (*files, *paths)
            found[name.lower()] = Environment(name, tuple(dict.fromkeys(platforms)), tuple(dict.fromkeys(files)))
    return dict(sorted(found.items(), key=lambda each: (each[0] == DEFAULT, each[0])))
