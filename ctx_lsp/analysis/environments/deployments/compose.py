"""Compose: files merged over the base, and each service's image, `env_file` and `environment`."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.environments.deployments.dotenv import NO_MODES
from ctx_lsp.analysis.environments.deployments.starting import CMD, ENTRYPOINT, command_over, mounted
from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, joined, joined_folder, name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, Stack, Unit, filled, layer_of
from ctx_lsp.analysis.environments.platforms import COMPOSE
from ctx_lsp.analysis.environments.reading import trees
from ctx_lsp.analysis.environments.reading.entries import trees_of
from ctx_lsp.analysis.environments.reading.placeholders import with_shell_placeholders
from ctx_lsp.analysis.environments.reading.trees import Scalar, Tree, at, items, table, text_at
from ctx_lsp.analysis.environments.reading.variables import dotenv_entries, filled_in_turn, image_variables
from ctx_lsp.model.environments import DEFAULT, Placeholder, Source

FILE = r"(?:docker-)?compose(?:[._-]([\w.-]+))?\.ya?ml"
_BASES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_MAX_STEPS = 16


def find(files: Files) -> list[Unit]:
    folders: dict[str, list[str]] = {}
    for path in files.live(FILE):
        folders.setdefault(folder_of(path), []).append(path)
    units: list[Unit] = []
    for folder, paths in folders.items():
        modes = {path: named[1] for path in paths if (named := re.fullmatch(FILE, name_of(path))) and named[1]}
        shared = [path for path, mode in modes.items() if mode in ("base", "common")]
        base = [first] if (first := files.first(folder, *_BASES)) else shared[:1]
        # Compose takes the override by itself only when no file is named.
        layouts = {DEFAULT: base + [path for path, mode in modes.items() if mode == "override"]} if base else {}
        if listed := _listed_in_dotenv(files, folder):
            layouts[DEFAULT] = listed
        for path, mode in modes.items():
            if mode != "override" and path not in shared and not SAMPLE.search(mode):
                layouts[mode] = [*base, path]
        units.append(project := Project(files, folder, layouts))
        if base:
            project.add_variable_files()
    return units


def _listed_in_dotenv(files: Files, folder: str) -> list[str]:
    entries = dotenv_entries(f"{folder}.env", files.text(f"{folder}.env"))
    listed = {each.name: each.value for each in entries}.get("COMPOSE_FILE") or ""
    return [path for name in re.findall("[^:;]+", listed) if files.has(path := joined(folder, name))]


class Project(Unit):
    role = "deployment"

    def __init__(self, files: Files, folder: str, layouts: dict[str, list[str]]) -> None:
        super().__init__(files, COMPOSE, folder)
        self._layouts = layouts
        for name, paths in layouts.items():
            self.add(name, *(paths if name == DEFAULT else paths[-1:]))

    def add_variable_files(self) -> None:
        """A `.env.NAME` that fills in the base's placeholders is there for `--env-file`."""
        text = "".join(map(self.files.text, self._layouts[DEFAULT]))
        wanted = set(re.findall(r"\$\{?(\w+)", text))
        for path in self.files.matching(r"\.env\.[\w-]+", self.folder) if wanted else ():
            name = path.removeprefix(f"{self.folder}.env.")
            is_free = name != path and name_of(path) not in text and not self.spelling(name)
            is_mode = is_free and name not in (*NO_MODES, "local") and not SAMPLE.search(name)
            if is_mode and any(each.name in wanted for each in dotenv_entries(path, self.files.text(path))):
                self.add(name, path)

    def lay_out(self, environment: str) -> Sequence[Stack]:
        is_own = environment in self._layouts
        paths, variables = (
            self._layouts[environment if is_own else DEFAULT],
            ".env" if is_own else f".env.{environment}",
        )
        return _Merge(self.files, self.folder, environment, paths, variables).containers()


@dataclass
class _Service:
    environment: dict[str, list[Source]] = field(default_factory=dict)
    arguments: dict[str, list[Source]] = field(default_factory=dict)
    env_files: list[tuple[Source, Tree]] = field(default_factory=list)
    single: dict[str, Source] = field(default_factory=dict)
    """The keys that a later file replaces."""
    command: dict[str, list[Source]] = field(default_factory=dict)
    mounts: list[Source] = field(default_factory=list)
    gaps: list[Source] = field(default_factory=list)


class _Merge:
    def __init__(self, files: Files, folder: str, environment: str, paths: list[str], variables: str) -> None:
        self._files = files
        self._folder = folder
        self._services: dict[str, _Service] = {}
        self._gaps: list[Source] = []
        self._included: set[str] = set()
        self._dotenv: dict[str, Chain] = {}
        list(filled_in_turn(self._entries(folder + variables), self._dotenv, lambda _: ()))
        own = f".env.{environment}"
        is_placed = own == variables or any(own in files.text(path) for path in paths)
        for entry in () if is_placed else self._entries(folder + own):
            if entry.value != (self._lookup(entry.name) or [entry._replace(value=None)])[-1].value:
                self._dotenv[entry.name] = [entry.doubted("this line counts only if --env-file names its file")]
        for path in paths:
            self._load(path, folder, ())

    def _entries(self, path: str) -> list[Source]:
        return dotenv_entries(path, self._files.text(path))

    def _lookup(self, name: str) -> Chain:
        return self._dotenv.get(name, ())

    def _filled(self, scalar: Scalar) -> Source:
        return filled([with_shell_placeholders(scalar.source)], self._lookup)[-1]

    def _tree(self, path: str) -> Tree:
        found = trees_of(self._files, path)
        if isinstance(found, Source):
            self._gaps.append(found)
        return found[0] if isinstance(found, list) and found else {}

    def _load(self, path: str, folder: str, includers: tuple[str, ...]) -> None:
        tree = self._tree(path)
        for included in (each for item in items(at(tree, "include")) for each in items(at(item, "path") or item)):
            if isinstance(included, Scalar):
                other = joined(folder, self._filled(included).value or included.text)
                if other in (*includers, path) or len(includers) > _MAX_STEPS:
                    self._files.report(path, included.source.line, f"{other} includes itself")
                elif not self._files.has(other):
                    self._files.missing(path, included.source.line, other)
                elif other not in self._included:
                    self._included.add(other)
                    outer, self._dotenv = self._dotenv, {}
                    list(filled_in_turn(self._entries(f"{folder_of(other)}.env"), self._dotenv, lambda _: ()))
                    self._dotenv |= outer
                    self._load(other, folder_of(other), (*includers, path))
                    self._dotenv = outer
        for name, service in table(at(tree, "services")).items():
            self._merge(self._services.setdefault(name, _Service()), service, path, folder, ((path, name),))

    def _merge(self, service: _Service, tree: Tree, path: str, folder: str, seen: tuple[tuple[str, str], ...]) -> None:
        if extends := at(tree, "extends"):
            self._extend(service, extends, path, folder, seen)
        build = at(tree, "build")
        for own, given in ((service.environment, at(tree, "environment")), (service.arguments, at(build, "args"))):
            if _replaces(given):
                own.clear()
            for name, chain in self._variables(given):
                own[name] = [*own.get(name, ()), *chain]
        if _replaces(at(tree, "env_file")):
            service.env_files.clear()
        for item in items(at(tree, "env_file")):
            if isinstance(named := at(item, "path") or item, Scalar) and named.tag != "!reset":
                source = self._filled(named)
                other = source.value and joined(folder, source.value)
                if all(other != earlier.value for earlier, _ in service.env_files) or not other:
                    service.env_files.append((source._replace(value=other), item))
        singles = {key: at(build, key) for key in ("context", "dockerfile", "dockerfile_inline", "target")}
        singles["image"] = at(tree, "image")
        for key, value in (singles | ({"context": build} if isinstance(build, Scalar) else {})).items():
            if found := [self._filled(scalar) for scalar in trees.scalars(value)]:
                text = " ".join(each.value or "$" for each in found)
                service.single[key] = found[0]._replace(value=joined_folder(folder, text) if key == "context" else text)
        if isinstance(build, dict) and "context" not in service.single:
            service.single["context"] = trees.first_source(build, path)._replace(value=folder)
        if _replaces(build) and not table(build):
            service.single.pop("context", None)
        for key, part in (("entrypoint", ENTRYPOINT), ("command", CMD)):
            if (written := at(tree, key)) is not None:
                service.command[part] = list(self._command(part, written, path))
        service.mounts += [scalar.source for scalar in trees.scalars(at(tree, "volumes"))]

    def _command(self, part: str, written: Tree, path: str) -> Iterator[Source]:
        """A placeholder that has no value stays, and makes only its own argument unknown."""
        yield Source(part, "", path, 1)  # An empty one replaces the image's too.
        for scalar in trees.scalars(written):
            source = self._filled(scalar)
            text = "" if scalar.tag == "!reset" else scalar.text if source.doubt else source.value or ""
            yield scalar.source._replace(name=part, value=text if scalar is written else shlex.quote(text), doubt="")

    def _extend(self, service: _Service, tree: Tree, path: str, folder: str, seen: tuple[tuple[str, str], ...]) -> None:
        name = tree.text if isinstance(tree, Scalar) else text_at(tree, "service")
        other = joined(folder, text_at(tree, "file")) if at(tree, "file") else path
        line = trees.first_source(tree, path).line
        if (other, name) in seen or len(seen) > _MAX_STEPS:
            service.gaps.append(self._files.report(path, line, f"the service {name} extends itself"))
        elif (base := at(self._tree(other), "services", name)) is None:
            service.gaps.append(self._files.missing(path, line, f"the service {name} of {other}"))
        else:
            self._merge(service, base, other, folder if other == path else folder_of(other), (*seen, (other, name)))

    def _variables(self, given: Tree) -> Iterator[tuple[str, Chain]]:
        pairs = [(name, value, value.is_null) for name, value in table(given).items() if isinstance(value, Scalar)]
        for item in given if isinstance(given, list) else ():
            if isinstance(item, Scalar):
                name, equals, value = item.text.partition("=")
                pairs.append((name, Scalar(value, False, (item.source._replace(value=value),)), not equals))
        for name, scalar, is_passed_on in pairs:
            *beaten, source = scalar.named(name)
            if scalar.tag == "!reset":
                yield name, [source._replace(value=None, doubt="", layer="!reset")]
            elif is_passed_on:
                yield name, filled([*beaten, source._replace(parts=(Placeholder(name),))], self._lookup)
            else:
                yield name, filled([*beaten, with_shell_placeholders(_as_text(scalar, source))], self._lookup)

    def containers(self) -> list[Stack]:
        builders = {
            named.value: service
            for service in self._services.values()
            if "context" in service.single and (named := service.single.get("image"))
        }
        found: list[Stack] = []
        for name, service in (self._services or ({"": _Service()} if self._gaps else {})).items():
            image = (service.single["image"].value or "") if "image" in service.single else ""
            builder = service if "context" in service.single else builders.get(image)
            dockerfile, variables, commands = self._image(builder) if builder else ("", [], [])
            kept = {key: chain for key, chain in service.environment.items() if chain[-1].layer != "!reset"}
            layers = [layer_of("image", variables), *self._env_files(service)]
            layers += [
                layer_of("environment", service.gaps),
                Layer("environment", kept),
                layer_of("environment", self._gaps),
            ]
            command = command_over(commands, [each for parts in service.command.values() for each in parts])
            context = builder.single["context"].value if builder else None
            extras = [mounted(service.mounts)]
            found.append(Container(COMPOSE, name, layers, image, context, command, extras, dockerfile))
        return found

    def _image(self, service: _Service) -> tuple[str, list[Source], list[Source]]:
        context = service.single["context"]
        dockerfile, target = (service.single.get(key) for key in ("dockerfile", "target"))
        path = joined(context.value or "", (dockerfile and dockerfile.value) or "Dockerfile")
        if inline := service.single.get("dockerfile_inline"):
            path, text = inline.path, "\n" * inline.line + (inline.value or "")
        elif not (text := self._files.text(path)):
            self._files.missing(context.path, context.line, path)  # It counts as an image from elsewhere.
        return path, *image_variables(path, text, (target and target.value) or "", service.arguments)

    def _env_files(self, service: _Service) -> Iterator[Layer]:
        earlier: dict[str, Chain] = {}
        for named, options in service.env_files:
            if not named.value:
                yield Layer("env_file", {}, named._replace(name=""))
            elif text_at(options, "format") and self._files.has(named.value):
                raw = (entry.doubted("its file has another format") for entry in self._entries(named.value))
                yield layer_of("env_file", raw)
            elif self._files.has(named.value):

                def outside(name: str) -> Chain:
                    return self._lookup(name) or service.environment.get(name, ())

                yield layer_of("env_file", filled_in_turn(self._entries(named.value), earlier, outside))
            elif text_at(options, "required") != "false":
                yield Layer("env_file", {}, self._files.missing(named.path, named.line, named.value))


def _replaces(tree: Tree) -> bool:
    return isinstance(tree, trees.Replacing | trees.ReplacingList) or (isinstance(tree, Scalar) and bool(tree.tag))


def _as_text(scalar: Scalar, source: Source) -> Source:
    """A number reaches the container as Compose prints it: `010` as 8, and `1.50` as 1.5."""
    value = scalar.typed()
    if source.doubt or isinstance(value, str):
        return source
    if isinstance(value, bool):
        return source._replace(value=scalar.text.lower()) if scalar.text.lower() in ("true", "false") else source
    return source._replace(value=trees.go_number(value or 0))
