"""The ports of Services and probes, and those that their pods declare."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.platforms.ports import (
    LISTENS_ON,
    LIVE,
    Pairing,
    amounts_at,
    is_written_elsewhere,
    live_files,
    placed_in,
    port_name,
    whole_number,
)
from ctx_lsp.analysis.platforms.services import deployment_in
from ctx_lsp.extract.config.deployments import Container
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name


def _mentions(snapshot: Snapshot, file: FileInfo, container: Container, port: PlacedClaim) -> bool:
    """In its arguments, its variables, or a ConfigMap beside it."""
    probes = {probe.value_span.line for probe in container.probes if probe.value_span}
    own = {port.claim.value_span.line} if port.file == file and port.claim.value_span else set()
    lines, number = snapshot.lines(file.path), whole_number(port)
    rows = set(range(container.span.line, container.span.end_line + 1)) - own - (probes if own & probes else set())
    maps = [part for part in snapshot.text(file.path).split("\n---") if "kind: ConfigMap" in part]
    return any(map(number.search, [*(lines[row - 1] for row in rows), *maps]))


def _manifests(snapshot: Snapshot, file: FileInfo | None) -> list[FileInfo]:
    """Of Kubernetes, and no templates. Given one, those of its folder."""

    def is_manifest(each: FileInfo) -> bool:
        text = snapshot.text(each.path) if each.format == "yaml" and each.purpose in LIVE else ""
        return "apiVersion:" in text and "{{" not in text

    if file is None:
        found = live_files(snapshot, files_naming(snapshot, "containerPort"))
        folders = {each.path.rpartition("/")[0]: each for each in found if is_manifest(each)}
        return [manifest for each in folders.values() for manifest in _manifests(snapshot, each)]
    folder = file.path[: file.path.rfind("/") + 1]
    around = files_like(snapshot, folder, ".yaml", ".yml") if is_manifest(file) else []
    return [each for each in around if "/" not in each.path[len(folder) :] and is_manifest(each)]


def target_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    folders: dict[str, list[FileInfo]] = {}
    for each in _manifests(snapshot, file):
        folders.setdefault(each.path.rpartition("/")[0], []).append(each)
    for files in folders.values():
        containers = [(each, container) for each in files for container in deployment_in(snapshot, each).containers]
        services = [(each, service) for each in files for service in deployment_in(snapshot, each).services]
        for manifest, service in services:
            pods = [(each, container) for each, container in containers if service.selector <= container.labels]
            for target in placed_in(manifest, service.targets):
                yield _target_port(snapshot, target, placed_in(manifest, service.targets), pods)


def _target_port(
    snapshot: Snapshot, target: PlacedClaim, siblings: list[PlacedClaim], pods: list[tuple[FileInfo, Container]]
) -> Pairing:
    if port_name(target):
        return _named_port(snapshot, target, pods)
    declared = [port for file, container in pods for port in placed_in(file, container.ports)]

    def is_complete() -> bool:
        # A pod need not declare its ports, so one that it declares must go unused.
        taken = amounts_at(snapshot, siblings)
        for file, pod in pods:
            by_name = (port for name, port in pod.named_ports if port_name(PlacedClaim(file, name)) in taken)
            taken |= amounts_at(snapshot, placed_in(file, by_name))
        is_one_unused = None not in taken and bool(amounts_at(snapshot, declared) - taken)
        is_hinted = any(not pod.ports or _mentions(snapshot, file, pod, target) for file, pod in pods)
        return is_one_unused and not is_hinted and not is_written_elsewhere(snapshot, target)

    return Pairing(target, declared, is_complete)


def _named_port(snapshot: Snapshot, user: PlacedClaim, pods: list[tuple[FileInfo, Container]]) -> Pairing:
    """Unlike a number, a name works only if it is declared."""
    names = [PlacedClaim(file, name) for file, pod in pods for name, _ in pod.named_ports]

    def is_complete() -> bool:
        name = re.compile(rf"""\bname:\s*["']?{port_name(user)}(?![\w-])""")
        naming = live_files(snapshot, files_naming(snapshot, "containerPort"))
        patches = (file for file in naming if not deployment_in(snapshot, file).containers)
        return not any(name.search(snapshot.text(patch.path)) for patch in patches)

    return Pairing(user, names or [port for file, pod in pods for port in placed_in(file, pod.ports)], is_complete)


def probe_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    for manifest in _manifests(snapshot, file):
        containers = deployment_in(snapshot, manifest).containers if file in (None, manifest) else []
        for container in containers:
            pod = [each for each in containers if each.labels == container.labels]
            yield from (_probe(snapshot, probe, container, pod) for probe in placed_in(manifest, container.probes))


def _probe(snapshot: Snapshot, probe: PlacedClaim, container: Container, pod: list[Container]) -> Pairing:
    if port_name(probe):
        return _named_port(snapshot, probe, [(probe.file, container)])
    declared = placed_in(probe.file, (port for each in pod for port in each.ports))

    def is_complete() -> bool:
        # Many images answer probes on a port that they do not declare.
        own = [each for each in container.variables if LISTENS_ON.fullmatch(setting_name(each.name).core)]
        is_served = amounts_at(snapshot, placed_in(probe.file, own + container.probes)) & amounts_at(snapshot, declared)
        is_hinted = any(_mentions(snapshot, probe.file, each, probe) for each in pod)
        return bool(is_served) and not is_hinted and not is_written_elsewhere(snapshot, probe)

    return Pairing(probe, declared, is_complete)
