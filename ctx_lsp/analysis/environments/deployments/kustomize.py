"""Kustomize: bases, components, generators and patches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.environments.deployments.manifests import UNREAD, containers_of
from ctx_lsp.analysis.environments.files import Files, folder_of, joined, joined_folder, name_of
from ctx_lsp.analysis.environments.layers import Container, Stack, Unit, layer_of, unknown_at
from ctx_lsp.analysis.environments.platforms import KUSTOMIZE
from ctx_lsp.analysis.environments.reading import trees
from ctx_lsp.analysis.environments.reading.entries import trees_of
from ctx_lsp.analysis.environments.reading.patches import NotApplicable, json_patched, merge_patched
from ctx_lsp.analysis.environments.reading.trees import Scalar, Tree, at, first_source, items, over, table, text_at
from ctx_lsp.model.environments import DEFAULT, Source

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_NOT_FOLLOWED = ("replacements", "transformers", "generators")
_MAX_KUSTOMIZATIONS = 200


def find(files: Files) -> list[Unit]:
    paths = [
        path for path in files.live(r"kustomization\.ya?ml|Kustomization") if "kind: Component" not in files.text(path)
    ]
    uses = {
        path: {
            joined_folder(folder_of(path), each)
            for each in re.findall(r"""[\w./-]+""", files.text(path))
            if each != "-"
        }
        & {folder_of(other) for other in paths if other != path}
        for path in paths
    }
    used = {folder for folders in uses.values() for folder in folders}
    units: list[Unit] = []
    for path in paths:
        folder = folder_of(path)
        is_overlay = name_of(folder_of(folder)) in ("overlays", "envs", "environments")
        if is_overlay or folder not in used or name_of(folder) == "base":
            units.append(Overlay(files, KUSTOMIZE, folder))
            is_named = is_overlay or (uses[path] and folder and name_of(folder) != "base")
            units[-1].add(name_of(folder) if is_named else DEFAULT, path)
    return units


@dataclass
class _Resource:
    tree: Tree
    """Under its first name, by which the others refer to it."""
    names: list[str] = field(default_factory=list)
    """Each that it has had."""


class Overlay(Unit):
    role = "deployment"

    def lay_out(self, environment: str) -> Sequence[Stack]:
        path, build = self.environments[environment][0], _Build(self.files)
        resources = build.run(path, [], ())
        manifests = [each.tree for each in resources]
        for each in resources:  # A later layer may refer to a name with its prefix.
            if text_at(each.tree, "kind") in ("ConfigMap", "Secret"):
                manifests += [_renamed(each.tree, name) for name in each.names[1:]]
        containers = containers_of(KUSTOMIZE, manifests, path)
        if not any(at(each, "spec", "template") for each in manifests):
            build.gaps += build.remote
        if build.gaps:
            containers = containers or [Container(KUSTOMIZE, self.label, [])]
        replicas = [
            source
            for each in resources
            if isinstance(count := at(each.tree, "spec", "replicas"), Scalar)
            for source in count.named(f"{each.names[0]}.replicas")
        ]
        for container in containers:
            container.layers.append(layer_of("env", build.gaps))
        return [*containers, Stack(KUSTOMIZE, self.label, [layer_of("manifest", [*replicas])])]


def _renamed(tree: Tree, name: str) -> Tree:
    return {**tree, "metadata": {"name": Scalar(name, False, (first_source(tree, ""),))}}


class _Build:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._budget = _MAX_KUSTOMIZATIONS
        self.gaps: list[Source] = []
        """What may have changed any value."""
        self.remote: list[Source] = []

    def _trees(self, path: str, place: Source) -> list[Tree]:
        found = (
            trees_of(self._files, path) if self._files.has(path) else self._files.missing(place.path, place.line, path)
        )
        if isinstance(found, Source):
            self.gaps.append(found)
            return []
        return [
            item
            for tree in found
            for item in (items(tree["items"]) if at(tree, "items") else [tree])
            if not isinstance(item, Scalar)
        ]

    def run(self, path: str, resources: list[_Resource], around: tuple[str, ...]) -> list[_Resource]:
        """A component is given the `resources` so far."""
        self._budget -= 1
        folder = folder_of(path)
        own: Tree = next(iter(self._trees(path, Source("", None, path, 1))), {})
        for entry in _scalars(own, "bases") + _scalars(own, "resources"):
            if inner := self._kustomization(entry, folder, (*around, path)):
                resources += self.run(inner, [], (*around, path))
            elif "://" in entry.text or entry.text.startswith(("github.com", "git@")):
                self.remote.append(self._files.missing(path, entry.source.line, entry.text))
            elif inner is None:
                found = self._trees(joined(folder, entry.text), entry.source)
                resources += [_Resource(tree, [text_at(tree, "metadata", "name")]) for tree in found]
        for kind, key in (("ConfigMap", "configMapGenerator"), ("Secret", "secretGenerator")):
            for generator in items(at(own, key)):
                self._generate(kind, generator, path, resources)
        for entry in _scalars(own, "components"):
            if inner := self._kustomization(entry, folder, (*around, path)):
                resources = self.run(inner, resources, (*around, path))
            elif inner is None:
                self.gaps.append(self._files.missing(path, entry.source.line, entry.text))
        if charts := at(own, "helmCharts"):
            self.remote.append(first_source(charts, path).doubted("helmCharts are not followed, and may set it"))
        self._transform(own, path, resources)
        return resources

    def _transform(self, own: Tree, path: str, resources: list[_Resource]) -> None:
        """In Kustomize's order."""
        for entry in _scalars(own, "patchesStrategicMerge"):
            self._patch({"patch" if "\n" in entry.text else "path": entry}, path, resources)
        for patch in items(at(own, "patches")):
            self._patch({"path": patch} if isinstance(patch, Scalar) else patch, path, resources)
        prefix, suffix = text_at(own, "namePrefix"), text_at(own, "nameSuffix")
        for resource in resources if prefix or suffix else ():
            resource.names.append(prefix + resource.names[-1] + suffix)
        for patch in items(at(own, "patchesJson6902")):
            self._patch(patch, path, resources)
        for count in items(at(own, "replicas")):
            for resource in resources:
                if text_at(count, "name") in resource.names and at(resource.tree, "spec", "template"):
                    resource.tree = merge_patched(resource.tree, {"spec": {"replicas": at(count, "count")}})
        for key in _NOT_FOLLOWED:
            words = " ".join(each.text for each in trees.scalars(at(own, key)))
            if words and (key != "replacements" or re.search(r"env|data|\.ya?ml", words)):
                place = first_source(own[key], path)
                self.gaps.append(unknown_at(path, place.line, f"{key} are not followed, and may set it"))

    def _kustomization(self, entry: Scalar, folder: str, around: tuple[str, ...]) -> str | None:
        """None where the entry names no such folder, and empty where it is not followed."""
        path = self._files.first(joined_folder(folder, entry.text), *_NAMES)
        if path and (path in around or self._budget < 0):
            cause = (
                f"{path} includes itself" if path in around else f"there are over {_MAX_KUSTOMIZATIONS} kustomizations"
            )
            self.gaps.append(self._files.report(around[-1], entry.source.line, cause))
            return ""
        return path

    def _generate(self, kind: str, generator: Tree, path: str, resources: list[_Resource]) -> None:
        name, behavior = text_at(generator, "name"), text_at(generator, "behavior")
        data = {source.name: Scalar(source.value or "", False, (source,)) for source in self._pairs(generator, path)}
        data = {key or UNREAD: value for key, value in data.items()}
        found = [each for each in resources if text_at(each.tree, "kind") == kind and name in each.names]
        if found and behavior in ("merge", "replace"):
            old = table(at(found[0].tree, "data"))
            new = {key: over(old.get(key), value) for key, value in data.items()}
            found[0].tree = {**found[0].tree, "data": old | new if behavior == "merge" else new}
        else:
            made = {"kind": Scalar(kind, False, (first_source(generator, path),)), "data": data}
            resources.append(_Resource(_renamed(made, name), [name]))

    def _pairs(self, generator: Tree, path: str) -> Iterator[Source]:
        for entry in _scalars(generator, "envs") + _scalars(generator, "env"):
            other = joined(folder_of(path), entry.text)
            if not self._files.has(other):
                yield self._files.missing(path, entry.source.line, other)
            # Unlike other readers of such files, Kustomize keeps quotes and trailing comments.
            for number, line in enumerate(self._files.text(other).split("\n"), 1):
                name, equals, value = line.lstrip().partition("=")
                if name and not name.startswith("#"):
                    source = Source(name, value, other, number)
                    yield source if equals else source.doubted("it comes from the shell")
        for entry in _scalars(generator, "literals"):
            name, _, value = entry.text.partition("=")
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            yield entry.source._replace(name=name, value=value[1:-1] if is_quoted else value)
        for entry in _scalars(generator, "files"):
            name = entry.text.partition("=")[0] if "=" in entry.text else name_of(entry.text)
            yield entry.source._replace(name=name).doubted("it is a whole file")

    def _patch(self, entry: Tree, path: str, resources: list[_Resource]) -> None:
        place = first_source(entry, path)
        if isinstance(inline := at(entry, "patch"), Scalar):
            found = trees_of(self._files, path, "\n" * inline.source.line + inline.text)
            self.gaps += [found] if isinstance(found, Source) else []
            patches = [] if isinstance(found, Source) else found
        else:
            patches = self._trees(joined(folder_of(path), text_at(entry, "path")), place)
        for patch in patches:
            target = at(entry, "target") or {"kind": at(patch, "kind"), "name": at(patch, "metadata", "name")}
            try:
                for resource in [each for each in resources if _is_target(each, target)]:
                    if text_at(patch, "$patch") == "delete":
                        resources.remove(resource)
                    elif isinstance(patch, list):
                        resource.tree = json_patched(resource.tree, patch)
                    else:
                        metadata = {key: value for key, value in table(at(patch, "metadata")).items() if key != "name"}
                        body = {key: value for key, value in table(patch).items() if key != "kind"}
                        resource.tree = merge_patched(resource.tree, body | {"metadata": metadata})
            except NotApplicable as fault:
                self.gaps.append(self._files.report(place.path, place.line, f"this patch is not understood: {fault}"))


def _scalars(tree: Tree, key: str) -> list[Scalar]:
    return [each for each in items(at(tree, key)) if isinstance(each, Scalar)]


def _is_target(resource: _Resource, target: Tree) -> bool:
    tree = resource.tree
    group, _, version = text_at(tree, "apiVersion").rpartition("/")
    own = {"kind": [text_at(tree, "kind")], "name": [resource.names[0], resource.names[-1]]}
    own |= {"group": [group], "version": [version or "v1"]}
    try:
        if not all(any(re.fullmatch(text_at(target, key) or ".*", each) for each in own[key]) for key in own):
            return False
    except re.error as error:
        raise NotApplicable("its target is no pattern") from error
    namespace = text_at(tree, "metadata", "namespace")
    if namespace and text_at(target, "namespace") not in ("", namespace):
        raise NotApplicable("its target has another namespace")
    for key, section in (("labelSelector", "labels"), ("annotationSelector", "annotations")):
        for term in filter(None, text_at(target, key).split(",")):
            wanted = re.fullmatch(r"\s*([\w./-]+)\s*==?\s*([\w.-]*)\s*", term)
            if not wanted or not at(tree, "metadata", section, wanted[1]):  # A transformer may add the label.
                if at(tree, "spec", "template") or at(tree, "data"):
                    raise NotApplicable("its selector is not followed")
                return False
            if text_at(tree, "metadata", section, wanted[1]) != wanted[2]:
                return False
    return True
