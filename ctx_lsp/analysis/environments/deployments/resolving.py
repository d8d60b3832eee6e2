"""A variable: what each container or dotenv file gives it, over the fallback of the code that reads it."""

from collections.abc import Iterator

from ctx_lsp.analysis.environments.fallbacks import agreed, reads_of
from ctx_lsp.analysis.environments.files import folder_of, overlap
from ctx_lsp.analysis.environments.layers import Chain, Container, Unit, is_set, placeholders_in
from ctx_lsp.analysis.environments.platforms import FALLBACK
from ctx_lsp.analysis.environments.setups import Setup, all_stacks
from ctx_lsp.model.environments import DEFAULT, Source


def as_variable(setup: Setup, name: str, environment: str, home: str) -> list[tuple[str, Chain]]:
    """By target. A variable of a project outside the folder `home` is another setting."""
    reads = {read: code for read, code in _reads(setup, name, environment).items() if overlap(_folder(read), home)}
    processes = dict.fromkeys(each for code in reads.values() for each in setup.running(code, environment))
    containers = [each for each in setup.containers(environment) if setup.is_at(each, home)]
    found: dict[object, tuple[str, Chain]] = {}
    possible: list[Chain] = []
    for process in processes:
        own = [read for read, code in reads.items() if process in setup.running(code, environment)]
        chain, container = [*agreed(own), *process.variable(name)], process.container
        selects = any(name in each.selectors for each in setup.programs) or (
            any(name in each.platform.selectors for each in process.below) and not is_set(process.variable(name))
        )
        if selects and not container and environment != DEFAULT:
            continue  # Whoever starts the profile sets it.
        if not container:
            found[process] = ("".join(each.target for each in process.below), chain)
        elif process.is_certain or is_set(container.chain(name)):
            found.setdefault(container, (container.target, chain))
        else:
            possible.append(chain)
    # Where a service is built from the code, another image's variable of that name is another setting.
    is_built = any(each.container and each.is_certain for each in processes)
    for container in (*containers, *(each for each in setup.local_runs(environment) if setup.is_at(each, home))):
        if is_set(chain_there := container.chain(name)) and not (is_built and container.built_from is None):
            found.setdefault(container, (container.target, chain_there))
    if found or possible:
        doubted = [chain for chain in possible if chain and chain[-1].doubt]
        return list(found.values()) or [("", (doubted or possible)[0])]
    hidden = [each for each in containers if each.chain(name)]
    projects = {setup.project_of(each) for each in _setters(setup, name)} if hidden else ()
    if unsure := next((each for each in hidden if any(setup.is_at(each, other) for other in projects)), None):
        return [(unsure.target, unsure.chain(name))]
    return [
        (stack.target, chain_there)
        for folder, unit in setup.dotenvs.items()
        if overlap(folder, home)
        for container in [next((each for each in containers if setup.is_at(each, folder)), None)]
        if container or unit.spelling(environment) or setup.running(folder, environment)
        for stack in setup.dotenv(folder, environment, container)
        if is_set(chain_there := stack.chain(name))
    ]


def _setters(setup: Setup, name: str) -> Iterator[Container]:
    everywhere = (each for environment in setup.environments.values() for each in setup.containers(environment.name))
    return (each for each in everywhere if is_set(each.chain(name)))


def home_of_variable(setup: Setup, name: str, near: str | None) -> str:
    """The project around `near` if it reads or sets the name, and else the root."""
    if not near or not (home := setup.project_around(folder_of(near))):
        return ""
    is_read = any(_folder(each.source).startswith(home) for each in reads_of(setup.files.snapshot, name, str))
    return home if is_read or any(setup.project_of(each) == home for each in _setters(setup, name)) else ""


def _folder(read: Source) -> str:
    """Where it is read, which may not be where its fallback is written."""
    return folder_of(read.via[0][0] if read.via else read.path)


def _reads(setup: Setup, name: str, environment: str) -> dict[Source, Unit | str]:
    """Each with its program or folder. A read in a program's own settings counts only in the profiles that have it."""
    in_code = [each.source for each in reads_of(setup.files.snapshot, name, str)]
    found: dict[Source, Unit | str] = {}
    for program in setup.programs:
        is_in_settings = any(name in stack.referrers for stack in all_stacks(program))
        if is_in_settings:
            found |= dict.fromkeys(_in_settings(setup, program, name, environment), program)
        if in_code:
            elsewhere = {path for stack in all_stacks(program) for path in stack.paths}
            if not is_in_settings:
                own = program.stacks(environment) or program.stacks(DEFAULT)
                elsewhere -= {path for stack in own for path in stack.paths}
            in_code = [each for each in in_code if each.path not in elsewhere]
    return found | {each: _folder(each) for each in in_code}


def _in_settings(setup: Setup, program: Unit, name: str, environment: str) -> Iterator[Source]:
    processes = setup.running(program, environment)
    for stack in dict.fromkeys(stack for each in processes for stack in setup.profiles(program, environment, each)):
        for winner in (stack.chain(setting)[-1] for setting in stack.referrers.get(name, ())):
            read = winner._replace(name=name, value=None, parts=(), layer=FALLBACK, via=())
            for placeholder in (each for each in placeholders_in(winner.parts) if each.name == name):
                if not placeholder.operator.endswith("-"):
                    yield read
                elif any(placeholders_in(placeholder.word)):
                    yield read.doubted("its fallback is another variable")
                else:
                    yield read._replace(value="".join(map(str, placeholder.word)))
