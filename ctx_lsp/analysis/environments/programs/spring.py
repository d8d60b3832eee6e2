"""Spring Boot: profile files, documents that name a profile, groups and imports."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, joined, name_of
from ctx_lsp.analysis.environments.layers import (
    Chain,
    Layer,
    Lookup,
    Stack,
    Unit,
    chain_in,
    filled,
    layer_of,
    lazy,
    unknown_at,
)
from ctx_lsp.analysis.environments.platforms import ADDED, BASE, BOOTSTRAP, CONFIG_SERVER, OUTER, PROFILE, SPRING
from ctx_lsp.analysis.environments.reading.entries import indexed_entries, yaml_entries
from ctx_lsp.analysis.environments.reading.placeholders import with_spring_placeholders
from ctx_lsp.analysis.platforms.conditions import parse_condition, truth
from ctx_lsp.model.environments import DEFAULT, Source
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.framework_files import SPRING_FILE
from ctx_lsp.text.secrets import MASK

_SUFFIXES = (".yaml", ".yml", ".properties")
"""Weakest first."""
_ACTIVATION = ("spring.config.activate.onprofile", "spring.profiles")
_REMOTE = ("spring.cloud.config.uri", "spring.cloud.nacos.config.serveraddr", "spring.cloud.consul.config.enabled")
_ACTIVE, _INCLUDE = "spring.profiles.active", "spring.profiles.include"
_CLOUD = "spring.config.activate.oncloudplatform"
_OWN_LIST = re.compile(r"(spring\.(?:profiles(?:\.[^\[]+)?|config\.(?:import|activate\.onprofile)))\[\d+\]")
_PROPERTY_SOURCE = re.compile(r"(?m)^[ \t]*+@PropertySources?\((?:[^()]|\([^()]*+\))*+\)")
_MAVEN_PROPERTY = re.compile(r"(?m)(?<=[:-] )@[\w.-]+@.*$")


def find(files: Files) -> list[Unit]:
    roots: dict[str, list[str]] = {}
    for path in files.live(SPRING_FILE):
        folder = folder_of(path)
        if not re.search(r"(?m)^kind:|\{\{", files.text(path)):
            roots.setdefault(folder_of(folder) if name_of(folder) == "config" else folder, []).append(path)
    is_jvm = bool(files.matching(r"pom\.xml|build\.gradle(?:\.kts)?"))
    for root in [each for each in roots if f"{each}src/main/resources/" in roots]:
        roots[f"{root}src/main/resources/"] += roots.pop(root)
    return [
        Application(files, root, paths)
        for root, paths in roots.items()
        if is_jvm or "resources/" in root or len(paths) > 1 or "spring" in files.text(paths[0])
    ]


class _Loading(NamedTuple):
    profiles: list[str]
    imported: set[str]
    """Spring imports a file only once."""


class Application(Unit):
    role = "program"

    def __init__(self, files: Files, root: str, paths: list[str]) -> None:
        super().__init__(files, SPRING, re.sub(r"src/\w+/resources/$", "", root))
        self._root = root
        self._read: dict[str, list[Layer]] = {}
        self._started: dict[tuple[str | Source, ...], list[Stack]] = {}
        for path in paths:
            named = re.fullmatch(SPRING_FILE, name_of(path))
            if not SAMPLE.search(profile := (named and named[1]) or DEFAULT):
                self.add(profile, path)
            if "profile" in files.text(path).lower():
                self._add_named_in(path)

    def _add_named_in(self, path: str) -> None:
        for document in self._documents(path):
            for source in (source for key in _ACTIVATION for source in document.sets.get(key, ())):
                for profile in re.findall(r"[\w.-]+", source.value or ""):
                    self.add(profile, path)
            for key, chain in document.sets.items():
                if key.startswith("spring.profiles.group."):
                    self.add(chain[-1].name.split(".", 3)[3], path)

    def _documents(self, path: str) -> list[Layer]:
        if path not in self._read:
            text = self.files.text(path)
            if path.endswith((".yml", ".yaml")):
                found = yaml_entries(self.files, path, _MAVEN_PROPERTY.sub(r'"@build@"', text))
            else:
                ends = [number for number, line in enumerate(text.split("\n"), 1) if line in ("#---", "!---")]
                found = [[] for _ in range(len(ends) + 1)]
                for source in indexed_entries(self.files, path):
                    found[sum(end < source.line for end in ends)].append(source)
            entries = (map(with_spring_placeholders, _with_own_lists_joined(each)) for each in found)
            self._read[path] = [layer_of("", each, SPRING.key) for each in entries]
        return self._read[path]

    def owners(self, path: str, line: int) -> list[str]:
        owners = super().owners(path, line)
        for document in self._documents(path) if DEFAULT in owners else ():
            lines = [source.line for chain in document.sets.values() for source in chain]
            if lines and min(lines) <= line <= max(lines) and any(key in document.sets for key in _ACTIVATION):
                return [name for name in owners if name != DEFAULT]
        return owners

    def added_by_code(self) -> Sequence[Layer]:
        """Whether the class of a `@PropertySource` is loaded is not followed."""
        names = _property_sources(self.files.snapshot)
        paths = (path for name in names if self.files.has(path := self._root + name))
        doubt = "it counts if the code loads this file"
        return [each._replace(kind=ADDED).doubted(doubt) for path in paths for each in self._documents(path)]

    def _paths(self, root: str, stem: str) -> list[str]:
        paths = (f"{root}{folder}{stem}{suffix}" for folder in ("", "config/") for suffix in _SUFFIXES)
        return [path for path in paths if path in self._present]

    @lazy
    def _present(self) -> set[str]:
        return set(self.files.matching(SPRING_FILE, self.folder))

    def _files(self, profiles: list[str]) -> list[tuple[str, str]]:
        """Weakest first, each after its kind. The program is taken to start in its project's folder."""
        ends = ("", *(f"-{each}" for each in profiles))
        stems = [(BOOTSTRAP, self._root, f"bootstrap{end}") for end in ends]
        stems += [(PROFILE if end else BASE, self._root, f"application{end}") for end in ends]
        stems += [(OUTER, self.folder, f"application{end}") for end in ends if self.folder != self._root]
        return [(kind, path) for kind, root, stem in stems for path in self._paths(root, stem)]

    @lazy
    def _unconditional(self) -> list[Layer]:
        documents = (each for _, path in self._files([]) for each in self._documents(path))
        return [each for each in documents if not any(key in each.sets for key in _ACTIVATION)]

    @property
    def selectors(self) -> tuple[str, ...]:
        """Also the variable of `spring.profiles.active=${NAME:dev}`."""
        parts = [part for source in chain_in(self._unconditional, _ACTIVE)[-1:] for part in source.parts]
        return (*SPRING.selectors, *(part.name for part in parts if len(parts) == 1 and not isinstance(part, str)))

    def lay_out(self, environment: str) -> Sequence[Stack]:
        return self.started(environment, lambda name: ())

    def started(self, environment: str, given: Lookup) -> Sequence[Stack]:
        """`environment` may be several profiles, with commas between."""
        doubts: list[Source] = []

        def names_in(chain: Chain) -> list[str]:
            last = next((source for source in chain[::-1] if source.name), None)
            if last and (last.doubt or MASK in (last.value or "")):
                doubts.append(last)
            return re.findall(r"[^\s,\[\]]+", last.value or "") if last else []

        def listed(key: str) -> list[str]:
            return names_in(filled(chain_in(self._unconditional, SPRING.key(key)), given))

        environment = self.spelling(environment) or environment
        chosen = listed(_ACTIVE) if environment == DEFAULT else re.split(r"\s*,\s*", environment)
        own = filled(chain_in(self._unconditional, _ACTIVE), given)
        is_chosen_outside = environment != DEFAULT and bool(own) and own[-1].value != environment
        included = names_in([*given("SPRING_PROFILES_INCLUDE"), *given(_INCLUDE)]) + listed(_INCLUDE)
        pending = (included + chosen or listed("spring.profiles.default") or [DEFAULT])[::-1]
        profiles: list[str] = []
        while pending:
            if (profile := pending.pop()) not in profiles:
                profiles.append(profile)
                pending += listed(f"spring.profiles.group.{profile}")[::-1]
        written = chain_in(self._unconditional, _ACTIVE)[-1:] if is_chosen_outside else []
        key: tuple[str | Source, ...] = (*profiles, *doubts[:1], *written)
        if key not in self._started:
            layers = [*self._layers(profiles), *map(self._any_profile, doubts[:1])]
            layers.append(layer_of(OUTER, (each.doubted("whoever starts this profile sets it") for each in written)))
            self._started[key] = [Stack(SPRING, self.label, layers)]
        return self._started[key]

    @lazy
    def _all_documents(self) -> list[Layer]:
        paths = {path for paths in self.environments.values() for path in paths}
        return [each for path in sorted(paths) for each in self._documents(path)]

    def _any_profile(self, cause: Source) -> Layer:
        """Where the profiles are not known, neither is what any of them sets."""
        conditional = [each for each in self._all_documents if not any(each is other for other in self._unconditional)]
        doubt = f"the active profiles are not known: {cause.doubt or 'they are masked'}"
        names = {key: chain[-1].name for each in conditional for key, chain in _settings_of(each).sets.items()}
        place = Source("", None, cause.path, cause.line, doubt, PROFILE)
        return Layer(OUTER, {key: [place._replace(name=name)] for key, name in names.items()})

    def _layers(self, profiles: list[str]) -> Iterator[Layer]:
        for kind, path in self._files(profiles):
            yield from self._loaded(kind, path, _Loading(profiles, set()), ())

    def _loaded(self, kind: str, path: str, loading: _Loading, importers: tuple[str, ...]) -> Iterator[Layer]:
        for document in self._documents(path):
            conditions = [chain[-1].value or "" for key in _ACTIVATION if (chain := document.sets.get(key))]
            if not all(_holds(condition, loading.profiles) for condition in conditions):
                continue
            if cloud := document.sets.get(_CLOUD):
                document = document.doubted(f"it holds only on {cloud[-1].value}")
            yield _settings_of(document)._replace(kind=kind)
            for key in _REMOTE if kind == BOOTSTRAP else ():
                for source in document.sets.get(key, ())[-1:]:
                    yield Layer(CONFIG_SERVER, {}, unknown_at(path, source.line, "a config server may set it"))
            late = document.sets.get(_INCLUDE) if conditions or kind == PROFILE else None
            if late:  # Only before Spring Boot 2.4, and then in another order.
                yield self._any_profile(late[-1].doubted("a profile includes others"))
            for source in document.sets.get("spring.config.import", ())[-1:]:
                yield from self._imported(kind, source, loading, (*importers, path))

    def _imported(self, kind: str, source: Source, loading: _Loading, importers: tuple[str, ...]) -> Iterator[Layer]:
        written = "unknown:" if source.parts or source.doubt else source.value or "optional:"
        for location in re.split(r"\s*,\s*", written[1:-1] if written.startswith("[") else written):
            scheme, _, name = location.removeprefix("optional:").rpartition(":")
            name = re.sub(r"\[\.\w+\]$", "", name)
            folder = {"classpath": self._root, "file": self.folder, "": folder_of(source.path)}.get(scheme)
            path = joined(folder or "", name.lstrip("/") if scheme == "classpath" else name)
            if folder is None or path.startswith("/"):
                yield Layer(kind, {}, unknown_at(source.path, source.line, "what this imports may set it"))
            elif path in importers:
                self.files.report(source.path, source.line, f"{path} imports itself")
            elif self.files.has(path):
                stem, dot, suffix = path.rpartition(".")
                for each in (path, *(f"{stem}-{profile}{dot}{suffix}" for profile in loading.profiles)):
                    if self.files.has(each) and each not in loading.imported:
                        loading.imported.add(each)
                        yield from self._loaded(kind, each, loading, importers)
            elif not location.startswith("optional:"):
                yield Layer(kind, {}, self.files.missing(source.path, source.line, path))


def _settings_of(document: Layer) -> Layer:
    """Without the keys that only say when it counts."""
    return document._replace(
        sets={key: each for key, each in document.sets.items() if key not in (*_ACTIVATION, _CLOUD)}
    )


def _with_own_lists_joined(entries: list[Source]) -> list[Source]:
    """The profiles and imports that are written item by item become one value, as with commas."""
    found: dict[object, Source] = {}
    for number, entry in enumerate(entries):
        if not (item := _OWN_LIST.fullmatch(SPRING.key(entry.name))):
            found[number] = entry
        elif (first := found.get(item[1])) and not entry.doubt:
            found[item[1]] = first if first.doubt else first._replace(value=f"{first.value},{entry.value}")
        else:
            found[item[1]] = entry._replace(name=entry.name.rpartition("[")[0])
    return list(found.values())


@remembered
def _property_sources(snapshot: Snapshot) -> list[str]:
    """The names of their files on the class path."""
    texts = (snapshot.text(path) for path in files_matching(snapshot, '"property source"'))
    annotations = (each for text in texts for each in _PROPERTY_SOURCE.findall(text))
    return sorted({name for each in annotations for name in re.findall(r'"(?:classpath:)?/?([\w./-]+)"', each)})


def _holds(condition: str, profiles: list[str]) -> bool:
    alternatives = condition.strip("[]").split(",")
    return any(truth(parse_condition(each, True), profiles.__contains__, str) is True for each in alternatives)
