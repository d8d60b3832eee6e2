""".NET: `appsettings.json`, one file for each environment, launch profiles, and the sources that code adds."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ctx_lsp.analysis.environments.deployments.starting import CMD
from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, joined, name_of
from ctx_lsp.analysis.environments.layers import Container, Layer, Stack, Unit, layer_of, unknown_at
from ctx_lsp.analysis.environments.platforms import ADDED, BASE, DOTNET, LAUNCH, PROFILE
from ctx_lsp.analysis.environments.processes import Process
from ctx_lsp.extract.config.flow import read_value
from ctx_lsp.extract.config.tree import Node, Outline
from ctx_lsp.model.environments import DEFAULT, Source
from ctx_lsp.model.facts import Form
from ctx_lsp.text.framework_files import DOTNET_FILE
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.values.strings import content_of

_ADDS = re.compile(r"""//.*|\.Add(\w+)\(\s*(?:\w+:\s*)?(?:\$?@?"([^"\n]*)")?""")
_STORES = re.compile(r"AzureKeyVault|AzureAppConfiguration|SystemsManager|SecretsManager|KeyPerFile|ConfigServer")


def find(files: Files) -> list[Unit]:
    projects: dict[str, Project] = {}
    for path in files.live(DOTNET_FILE):
        named, folder = re.fullmatch(DOTNET_FILE, name_of(path)), folder_of(path)
        if named and not SAMPLE.search(named[1] or ""):
            projects.setdefault(folder, Project(files, folder)).add(named[1] or DEFAULT, path)
    for project in projects.values():
        project.add_launch_profiles()
    return list(projects.values())


class Project(Unit):
    role = "program"

    def __init__(self, files: Files, folder: str) -> None:
        super().__init__(files, DOTNET, folder)
        self._launch_file = f"{folder}Properties/launchSettings.json"
        self._launches: dict[str, list[Container]] = {}

    def add_launch_profiles(self) -> None:
        """Those that do no more than choose an environment add nothing to it. Of profiles that agree, one is kept."""
        found: dict[str, dict[object, Container]] = {}
        telling = set()
        for launch in self._launch_profiles():
            chosen = Process(launch).selector(self)
            environment = (chosen and chosen.value) or DOTNET.unselected or ""
            sources = (*launch.sources(), *launch.command)
            own = frozenset(each[:2] for each in sources if each.name not in self.selectors)
            found.setdefault(environment.lower(), {}).setdefault(own, launch)
            if own:
                telling.add(environment.lower())
                self.add(environment, self._launch_file)
        self._launches = {name: list(found[name].values()) for name in telling}

    def _launch_profiles(self) -> Iterator[Container]:
        profiles: dict[str, list[Source]] = {}
        for chain in self._layer("", self._launch_file).sets.values() if self.files.has(self._launch_file) else ():
            if named := re.fullmatch(r"profiles:(.+?):(environmentVariables:.+|command\w+)", chain[-1].name):
                profiles.setdefault(named[1], []).append(chain[-1]._replace(name=named[2]))
        for profile, entries in profiles.items():
            variables = [each._replace(name=each.name.partition(":")[2]) for each in entries if ":" in each.name]
            command = [each._replace(name=CMD) for each in entries if each.name == "commandLineArgs"]
            layers = [layer_of(LAUNCH.order[0], variables)]
            yield Container(LAUNCH, joined(self.folder, profile), layers, built_from=self.folder, command=command)

    def local_runs(self, environment: str) -> Sequence[Container]:
        return self._launches.get(environment.lower(), ())

    def lay_out(self, environment: str) -> Sequence[Stack]:
        names = ((BASE, DEFAULT), (PROFILE, environment if environment != DEFAULT else ""))
        paths = [(kind, path) for kind, name in names for path in self.environments.get(name, ())]
        return [Stack(DOTNET, self.label, [self._layer(*each) for each in paths if each[1] != self._launch_file])]

    def _layer(self, kind: str, path: str) -> Layer:
        layer = _read(path, self.files.text(path))._replace(kind=kind)
        if layer.gap:
            self.files.report(path, layer.gap.line, layer.gap.doubt)
        return layer

    def _additions(self) -> list[Source]:
        paths = (self.folder + name for name in ("Program.cs", "Startup.cs"))
        return [each for path in paths for each in _additions(path, self.files.text(path))]

    def added_by_code(self) -> Sequence[Layer]:
        """When such a call runs, and before which others, is not followed."""
        layers = []
        for call in self._additions():
            path = joined(self.folder, call.value or "")
            if _STORES.fullmatch(call.name):
                layers.append(Layer(ADDED, {}, unknown_at(call.path, call.line, f"Add{call.name} may set it")))
            elif call.name == "JsonFile" and not re.fullmatch(DOTNET_FILE, name_of(path)):
                pattern = re.sub(r"\\\{.*?\\\}", "[^/]+", re.escape(name_of(path)))
                paths = [
                    each for each in self.files.matching(pattern, self.folder) if folder_of(each) == folder_of(path)
                ]
                layers += [self._layer(ADDED, each).doubted("it counts if the code loads this file") for each in paths]
        return layers

    def variables(self, name: str) -> tuple[str, ...]:
        prefixes = [call.value or "" for call in self._additions() if call.name == "EnvironmentVariables"]
        return tuple(prefix + each for prefix in ("", *prefixes) for each in DOTNET.variables(name))


@lru_cache(maxsize=64)
def _additions(path: str, text: str) -> list[Source]:
    """The calls `.AddNAME("VALUE")`."""
    lines = LineIndex(text)
    return [Source(call[1], call[2], path, lines.position(call.start())[0]) for call in _ADDS.finditer(text) if call[1]]


@lru_cache(maxsize=64)
def _read(path: str, text: str) -> Layer:
    outline, lines = Outline(text), LineIndex(text)
    read_value(outline, text, 0, outline.root, ":")
    if outline.problems:
        offset, cause = outline.problems[0]
        return Layer("", {}, unknown_at(path, lines.position(offset)[0], cause))

    def entries(node: Node, name: str) -> Iterator[Source]:
        """Arrays are merged item by item, so each item is a key."""
        children = [child for child in node.children if child.form is Form.ENTRY]
        for index, child in enumerate(children):
            yield from entries(child, f"{name}:{index if node.is_list else child.name.text}")
        if node.value and not children and node.value.text[0] not in "[{":
            written = node.value.text
            source = Source(name[1:], None, path, lines.position(node.start)[0])
            if (value := content_of(written, "json") if written[0] == '"' else written) is None:
                yield source.doubted("its escapes are not understood")
            else:
                yield source._replace(value=None if written == "null" else value)

    return layer_of("", entries(outline.root, ""), DOTNET.key)
