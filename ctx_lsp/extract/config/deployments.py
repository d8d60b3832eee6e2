"""The containers and Services of Kubernetes manifests and Compose files. Read on demand, and not stored."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.extract.config.tree import Node, Token, unquoted
from ctx_lsp.model.facts import Claim, Form, Span
from ctx_lsp.text.positions import LineIndex

LOCAL_PORT = re.compile(r"(?P<name>localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):(?P<value>\d{2,5})\b")
_MAX_LENGTH = 300_000
_DESCRIBES_ONE = re.compile(r"""containers:|kind:[ "']*+Service\b|^services:""", re.MULTILINE)
_PUBLISHED = re.compile(r"(?:^|:)(\d++)(?:/tcp)?$")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")


class Container(NamedTuple):
    names: tuple[str, ...]
    """Its workload's or Compose service's, and its image's."""
    span: Span
    ports: list[Claim]
    """Those that it declares, or the inner side of those that it publishes."""
    probes: list[Claim]
    variables: list[Claim]
    labels: frozenset[tuple[str, str]] = frozenset()
    """Its pod's, and the namespace under an empty name."""
    context: str | None = None
    """The folder that Compose builds it from."""
    dockerfile: str = "Dockerfile"
    env_files: tuple[str, ...] = ()
    named_ports: tuple[tuple[Claim, Claim], ...] = ()
    """Each name with its `containerPort`."""


class Service(NamedTuple):
    selector: frozenset[tuple[str, str]]
    targets: list[Claim]


class Deployment(NamedTuple):
    containers: list[Container]
    services: list[Service]


def read_deployment(text: str) -> Deployment:
    return _read(text) if len(text) <= _MAX_LENGTH and _DESCRIBES_ONE.search(text) else Deployment([], [])


@lru_cache(maxsize=256)
def _read(text: str) -> Deployment:
    from ctx_lsp.extract.config.yaml import yaml_outline  # Slow to import, and few questions need it.

    reader, documents = _Reader(text), yaml_outline(text).root.children
    containers = [each for document in documents for each in (*reader.pods(document), *reader.compose(document))]
    return Deployment(containers, [each for document in documents for each in reader.services(document)])


def _at(node: Node, path: str) -> list[Node]:
    """The live nodes at a dotted path, in which `*` is any key or item."""
    nodes = [node]
    for step in path.split("."):
        nodes = [each for parent in nodes for each in parent.children if step in ("*", each.name.text)]
        nodes = [each for each in nodes if each.form is Form.ENTRY and not each.is_replaced]
    return nodes


def _texts(node: Node, *paths: str) -> list[str]:
    found = (each for path in paths for each in _at(node, path) if not each.children)
    return [unquoted(each.value).text for each in found if each.value]


def _labels(document: Node, labels: list[Node]) -> frozenset[tuple[str, str]]:
    pairs = [(label.name.text, unquoted(label.value).text) for label in labels if label.value]
    return frozenset([*pairs, ("", "".join(_texts(document, "metadata.namespace")))])


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = LineIndex(text)

    def pods(self, document: Node) -> Iterator[Container]:
        for pod in (document, *_at(document, "spec.template")):
            for container in _at(pod, "spec.containers.*") + _at(pod, "spec.initContainers.*"):
                if images := _texts(container, "image"):  # Otherwise it is a patch.
                    variables = [
                        self._claim(unquoted(name.value), value.value)
                        for item in _at(container, "env.*")
                        for name, value in zip(_at(item, "name"), _at(item, "value"), strict=False)
                        if name.value and value.value
                    ]
                    yield Container(
                        (*_texts(document, "metadata.name"), images[0].rpartition("/")[2]),
                        self._lines.span(container.start, container.end),
                        self._claims(_at(container, "ports.*.containerPort")),
                        self._claims([port for probe in _PROBES for port in _at(container, f"{probe}.*.port")]),
                        variables,
                        _labels(document, _at(pod, "metadata.labels.*")),
                        named_ports=tuple(self._named_ports(container)),
                    )

    def _named_ports(self, container: Node) -> Iterator[tuple[Claim, Claim]]:
        for port in _at(container, "ports.*"):
            yield from zip(self._claims(_at(port, "name")), self._claims(_at(port, "containerPort")), strict=False)

    def services(self, document: Node) -> Iterator[Service]:
        if _texts(document, "kind") == ["Service"] and (selector := _at(document, "spec.selector.*")):
            ports = _at(document, "spec.ports.*")
            targets = [target for port in ports for target in _at(port, "targetPort") or _at(port, "port")]
            yield Service(_labels(document, selector), self._claims(targets))

    def compose(self, document: Node) -> Iterator[Container]:
        for service in _at(document, "services.*"):
            images, contexts = _texts(service, "image"), _texts(service, "build", "build.context")
            if not (images or _at(service, "build")):
                continue
            published = [
                self._claim(ports.name, self._part(unquoted(item.value), inner, 1))
                for ports in _at(service, "ports")
                for item in _at(ports, "*")
                if item.value and (inner := _PUBLISHED.search(unquoted(item.value).text))
            ]
            probes = [
                self._claim(test.name, Token(port["value"], *port.span("value")))
                for test in _at(service, "healthcheck.test")
                for port in LOCAL_PORT.finditer(self._text, test.start, test.end)
            ]
            yield Container(
                (service.name.text, *(image.rpartition("/")[2] for image in images)),
                self._lines.span(service.start, service.end),
                published + self._claims(_at(service, "ports.*.target")),
                probes,
                list(self._environment(service)),
                context=next(iter(contexts), "." if _at(service, "build") else None),
                dockerfile=next(iter(_texts(service, "build.dockerfile")), "Dockerfile"),
                env_files=tuple(_texts(service, "env_file", "env_file.*", "env_file.*.path")),
            )

    def _environment(self, service: Node) -> Iterator[Claim]:
        for item in _at(service, "environment.*"):
            if item.name.text:
                yield self._claim(item.name, item.value or Token("", item.end, item.end))
            elif item.value and (pair := re.fullmatch(r"(\w+)=?(.*)", (written := unquoted(item.value)).text)):
                yield self._claim(self._part(written, pair, 1), self._part(written, pair, 2))

    def _part(self, whole: Token, found: re.Match[str], group: int) -> Token:
        return Token(found[group], whole.start + found.start(group), whole.start + found.end(group))

    def _claims(self, nodes: list[Node]) -> list[Claim]:
        return [self._claim(node.name, node.value) for node in nodes if node.value]

    def _claim(self, name: Token, value: Token) -> Claim:
        return Claim(name.text, Form.ENTRY, self._lines.span(*name[1:]), value.text, self._lines.span(*value[1:]))
