"""The variables of the containers in Kubernetes manifests."""

import re
import shlex
from collections.abc import Iterator

from ctx_lsp.analysis.environments.deployments.starting import CMD, ENTRYPOINT, mounted
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, chain_in, filled, layer_of
from ctx_lsp.analysis.environments.platforms import Platform
from ctx_lsp.analysis.environments.reading.trees import Scalar, Tree, at, first_source, items, scalars, table, text_at
from ctx_lsp.model.environments import Placeholder, Source

UNREAD = "\ue002"
"""The key of a part of a manifest that could not be worked out. Its value is a scalar that says why."""
_PODS = (("spec", "template", "spec"), ("spec", "jobTemplate", "spec", "template", "spec"), ("spec",))
_REFERENCE = re.compile(r"\$\$|\$\(([A-Za-z_][\w.-]*)\)")
_SECRET = "it comes from a Secret"


def containers_of(platform: Platform, manifests: list[Tree], path: str) -> list[Container]:
    """`path` stands in where a part has no line of its own."""
    stores = {(text_at(each, "kind"), text_at(each, "metadata", "name")): each for each in manifests}
    found = []
    for manifest in manifests:
        pod = next((pod for keys in _PODS if at(pod := at(manifest, *keys), "containers")), None)
        listed = items(at(pod, "containers"))
        mounts = [
            value.source._replace(value=key)
            for volume in items(at(pod, "volumes"))
            for key, value in table(at(stores.get(("ConfigMap", text_at(volume, "configMap", "name"))), "data")).items()
            if isinstance(value, Scalar)
        ]
        for container in listed:
            layers = [layer for item in items(at(container, "envFrom")) for layer in _env_from(item, stores, path)]
            layers += _env(container, stores, layers, path)
            command = [
                _word(part, each)
                for key, part in (("command", ENTRYPOINT), ("args", CMD))
                for each in scalars(at(container, key))
            ]
            name = text_at(manifest, "metadata", "name") + f"/{text_at(container, 'name')}" * (len(listed) > 1)
            image = text_at(container, "image")
            found.append(Container(platform, name, layers, image, None, command, [mounted(mounts)]))
    if found:
        return found
    # The workloads may be kept elsewhere.
    maps = {name: store for (kind, name), store in stores.items() if kind == "ConfigMap"}
    return [Container(platform, name, [layer_of("envFrom", _data(store, ""))]) for name, store in maps.items()]


def _word(part: str, scalar: Scalar) -> Source:
    """As for a shell, in which `$(NAME)` is `${NAME}`. Of an option that is not known, the name is kept."""
    if scalar.source.doubt:
        option = re.match(r"-[-D][\w.:-]+=", scalar.text)
        return scalar.source._replace(name=part, value=option and option[0])
    text = _REFERENCE.sub(lambda found: f"${{{found[1]}}}" if found[1] else found[0], scalar.text)
    return scalar.source._replace(name=part, value=shlex.quote(text))


def _gap(tree: Tree, path: str) -> Source | None:
    unread = at(tree, UNREAD) or (tree if isinstance(tree, Scalar) and not tree.is_null else None)
    source = first_source(unread, path)
    return source.doubted(source.doubt or "this is not understood")._replace(name="") if unread else None


def _data(store: Tree, prefix: str) -> Iterator[Source]:
    for section in ("data", "stringData"):
        if gap := _gap(at(store, section), "") or _gap(store, ""):
            yield gap
        for key, value in table(at(store, section)).items():
            if isinstance(value, Scalar) and key != UNREAD:
                if text_at(store, "kind") == "Secret":
                    yield value.source.doubted(_SECRET)._replace(name=prefix + key)
                else:
                    yield from _text(value, prefix + key)


def _text(scalar: Scalar, name: str) -> list[Source]:
    *beaten, source = scalar.named(name)
    return [*beaten, source._replace(value="") if scalar.is_null and not source.doubt else source]


def _env_from(item: Tree, stores: dict[tuple[str, str], Tree], path: str) -> Iterator[Layer]:
    kind, reference = (
        ("Secret", at(item, "secretRef")) if at(item, "secretRef") else ("ConfigMap", at(item, "configMapRef"))
    )
    place = first_source(reference or item, path)._replace(name="")
    if store := stores.get((kind, text_at(reference, "name"))):
        here = (place.path, place.line)
        sources = [each._replace(via=(*each.via, here)) for each in _data(store, text_at(item, "prefix"))]
        if place.doubt:
            sources = [each.doubted(place.doubt) for each in sources]
        yield layer_of("envFrom", sources)
    else:
        yield Layer(
            "envFrom",
            {},
            place.doubted(
                f"a {kind} outside the workspace may set it" if reference else place.doubt or "this is not understood"
            ),
        )


def _env(container: Tree, stores: dict[tuple[str, str], Tree], below: list[Layer], path: str) -> list[Layer]:
    sets: dict[str, Chain] = {}
    layers = [Layer("env", sets, _gap(container, path))]
    for item in items(at(container, "env")):
        name = at(item, "name")
        if not isinstance(name, Scalar):
            gap = _gap(item, path) or first_source(item, path)
            sets = {}
            layers.append(Layer("env", sets, gap.doubted(gap.doubt or "this is not understood")._replace(name="")))
            continue
        if name.source.doubt or at(item, UNREAD):
            chain: Chain = [(_gap(item, path) or name.source)._replace(name=name.text)]
        else:
            chain = _value(item, name, stores, [*below, *layers], path)
        sets[name.text] = [*sets.get(name.text, ()), *chain]
    return [layer._replace(sets={key: chain for key, chain in layer.sets.items() if chain}) for layer in layers]


def _value(item: Tree, name: Scalar, stores: dict[tuple[str, str], Tree], earlier: list[Layer], path: str) -> Chain:
    if origin := table(at(item, "valueFrom")):
        place = first_source(origin, path)._replace(name=name.text)
        reference = origin.get("configMapKeyRef")
        store = stores.get(("ConfigMap", text_at(reference, "name")))
        if not reference or place.doubt:
            return [place.doubted(_SECRET if "secretKeyRef" in origin else place.doubt or "the cluster sets it")]
        if not store:
            return [place.doubted("it comes from a ConfigMap outside the workspace")]
        chain = chain_in([layer_of("env", _data(store, ""))], text_at(reference, "key"))
        if not chain and text_at(reference, "optional") != "true":
            return [place.doubted("the ConfigMap has no such key")]
        return [each._replace(name=name.text, via=(*each.via, (place.path, place.line))) for each in chain]
    value = at(item, "value")
    if not isinstance(value, Scalar):
        source = name.source._replace(name=name.text, value="")
        return [source.doubted("this is not understood") if value or at(item, "valueFrom") else source]
    *beaten, source = _text(value, name.text)
    pieces = _REFERENCE.split((source.value or "").replace("$$", "\0"))
    if len(pieces) > 1 or "\0" in pieces[0]:
        parts = (Placeholder(each) if odd % 2 else each.replace("\0", "$") for odd, each in enumerate(pieces))
        source = source._replace(parts=tuple(filter(None, parts)))
    return filled([*beaten, source], lambda other: chain_in(earlier, other))
