"""Values that must match under different names. Each row of `PLATFORMS` is what one platform documents."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.platforms.services import beside, deployment_in
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.extract.code.rows import is_commented_out
from ctx_lsp.extract.config.deployments import LOCAL_PORT, Container
from ctx_lsp.model.facts import Claim, ContextType, Form
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.kinds import Number

LISTENS_ON = re.compile(r"(?:server|https?|app|listen|web|aspnetcorehttp)*port")
"""The `SettingName.core` of a program's own port."""
_LIVE = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)
_EXPOSE = re.compile(
    r"^[ \t]*+(?P<name>EXPOSE)[ \t]++(?P<value>[^\s/]++)(?:/tcp)?(?P<more>[ \t]++[^\s#])?", re.M | re.I
)
_HEALTHCHECK = re.compile(r"^[ \t]*+(HEALTHCHECK)\b(?:\\[ \t]*+\n|.)*+", re.M | re.I)
_STAGE = re.compile(r"^[ \t]*+FROM\s", re.M | re.I)
_PORT_NAME = re.compile(r"""["']?([a-z][a-z\d-]{0,14})["']?""")
_PROXY_FILES = ("vite.config.*", "vue.config.*", "webpack*.js", "proxy.conf*", "setupProxy.js", "nginx*.conf")
_PROXY = re.compile(
    r"""\b(?P<name>target|proxy|proxy_pass)["']?:?[ ]++["'`]?(?:https?|ws)://(?:localhost|127\.0\.0\.1):(?P<value>\d++)"""
)
_UNWRITTEN_PORTS = (80, 3000, 4000, 5000, 8000, 8080, 9000)
"""Those on which the usual frameworks listen when nothing names one."""
_SERIAL_BEGIN = re.compile(r"(?<![\w.])(?P<name>Serial\.begin)[ ]*+\([ ]*+(?P<value>\w++)")


class Pairing(NamedTuple):
    user: PlacedClaim
    """It works only if its number is one of those that are offered."""
    offered: list[PlacedClaim]
    is_complete: Callable[[], bool]
    """Whether nothing else is likely to offer the number. It may be slow, so it is asked last."""


class Platform(NamedTuple):
    """Its texts go into messages and the manual."""

    user: str
    offerer: str
    pairings: Callable[[Snapshot, FileInfo | None], Iterable[Pairing]]
    """At least those with a place in the file, or all."""


def number_at(snapshot: Snapshot, place: PlacedClaim) -> Number | None:
    value = evaluate(snapshot, place, place.claim.value)
    return value if isinstance(value, Number) else None


def _port_name(place: PlacedClaim) -> str | None:
    """Kubernetes lets a name stand for a port's number."""
    name = _PORT_NAME.fullmatch(place.claim.value or "") if place.file.format == "yaml" else None
    return name[1] if name else None


def _amounts(snapshot: Snapshot, places: Iterable[PlacedClaim]) -> set[object]:
    """None stands for any that is not known."""
    return {number.amount if (number := number_at(snapshot, place)) else _port_name(place) for place in places}


def is_broken(snapshot: Snapshot, pairing: Pairing) -> bool:
    own, offered = _amounts(snapshot, [pairing.user]), _amounts(snapshot, pairing.offered)
    return bool(offered) and None not in own | offered and not own & offered and pairing.is_complete()


def _placed(file: FileInfo, claims: Iterable[Claim]) -> list[PlacedClaim]:
    return [PlacedClaim(file, claim) for claim in claims]


def _found(snapshot: Snapshot, file: FileInfo, matches: Iterable[re.Match[str]], form: Form) -> list[PlacedClaim]:
    text = snapshot.text(file.path)
    live = [match for match in matches if not is_commented_out(text, match.start())]
    span = LineIndex(text if live else "").span
    return _placed(
        file,
        (
            Claim(each["name"], form, span(*each.span("name")), each["value"], span(*each.span("value")))
            for each in live
        ),
    )


def _live(snapshot: Snapshot, paths: Iterable[str]) -> list[FileInfo]:
    return [file for file in map(snapshot.file, sorted(paths)) if file and file.purpose in _LIVE]


def _whole_number(place: PlacedClaim) -> re.Pattern[str]:
    digits = (place.claim.value or "").strip("\"'")
    return re.compile(rf"(?<![\w.]){re.escape(digits)}(?!\w|\.\d)")


def _is_written_elsewhere(snapshot: Snapshot, port: PlacedClaim) -> bool:
    """Any other code or config that has the number may be what listens on it. Other workloads are not."""
    digits, number = re.sub(r"\D", "", port.claim.value or ""), _whole_number(port)
    for path in files_matching(snapshot, f'"{digits}"') - {port.file.path}:
        file, text = snapshot.file(path), snapshot.text(path)
        is_program = file and file.type in (ContextType.SOURCE_CODE, ContextType.CONFIG)
        is_workload = "apiVersion:" in text and "kind: ConfigMap" not in text
        if is_program and not is_workload and number.search(text):
            return True
    return False


def _mentions(snapshot: Snapshot, file: FileInfo, container: Container, port: PlacedClaim) -> bool:
    """In its arguments, its variables, or a ConfigMap beside it."""
    probes = {probe.value_span.line for probe in container.probes if probe.value_span}
    own = {port.claim.value_span.line} if port.file == file and port.claim.value_span else set()
    lines, number = snapshot.lines(file.path), _whole_number(port)
    rows = set(range(container.span.line, container.span.end_line + 1)) - own - (probes if own & probes else set())
    maps = [part for part in snapshot.text(file.path).split("\n---") if "kind: ConfigMap" in part]
    return any(map(number.search, [*(lines[row - 1] for row in rows), *maps]))


def _manifests(snapshot: Snapshot, file: FileInfo | None) -> list[FileInfo]:
    """Of Kubernetes, and no templates. Given one, those of its folder."""

    def is_manifest(each: FileInfo) -> bool:
        text = snapshot.text(each.path) if each.format == "yaml" and each.purpose in _LIVE else ""
        return "apiVersion:" in text and "{{" not in text

    if file is None:
        found = _live(snapshot, files_naming(snapshot, "containerPort"))
        folders = {each.path.rpartition("/")[0]: each for each in found if is_manifest(each)}
        return [manifest for each in folders.values() for manifest in _manifests(snapshot, each)]
    folder = file.path[: file.path.rfind("/") + 1]
    around = files_like(snapshot, folder, ".yaml", ".yml") if is_manifest(file) else []
    return [each for each in around if "/" not in each.path[len(folder) :] and is_manifest(each)]


def _target_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    folders: dict[str, list[FileInfo]] = {}
    for each in _manifests(snapshot, file):
        folders.setdefault(each.path.rpartition("/")[0], []).append(each)
    for files in folders.values():
        containers = [(each, container) for each in files for container in deployment_in(snapshot, each).containers]
        services = [(each, service) for each in files for service in deployment_in(snapshot, each).services]
        for manifest, service in services:
            pods = [(each, container) for each, container in containers if service.selector <= container.labels]
            for target in _placed(manifest, service.targets):
                yield _target_port(snapshot, target, _placed(manifest, service.targets), pods)


def _target_port(
    snapshot: Snapshot, target: PlacedClaim, siblings: list[PlacedClaim], pods: list[tuple[FileInfo, Container]]
) -> Pairing:
    if _port_name(target):
        return _named_port(snapshot, target, pods)
    declared = [port for file, container in pods for port in _placed(file, container.ports)]

    def is_complete() -> bool:
        # A pod need not declare its ports, so one that it declares must go unused.
        taken = _amounts(snapshot, siblings)
        for file, pod in pods:
            by_name = (port for name, port in pod.named_ports if _port_name(PlacedClaim(file, name)) in taken)
            taken |= _amounts(snapshot, _placed(file, by_name))
        is_one_unused = None not in taken and bool(_amounts(snapshot, declared) - taken)
        is_hinted = any(not pod.ports or _mentions(snapshot, file, pod, target) for file, pod in pods)
        return is_one_unused and not is_hinted and not _is_written_elsewhere(snapshot, target)

    return Pairing(target, declared, is_complete)


def _named_port(snapshot: Snapshot, user: PlacedClaim, pods: list[tuple[FileInfo, Container]]) -> Pairing:
    """Unlike a number, a name works only if it is declared."""
    names = [PlacedClaim(file, name) for file, pod in pods for name, _ in pod.named_ports]

    def is_complete() -> bool:
        name = re.compile(rf"""\bname:\s*["']?{_port_name(user)}(?![\w-])""")
        naming = _live(snapshot, files_naming(snapshot, "containerPort"))
        patches = (file for file in naming if not deployment_in(snapshot, file).containers)
        return not any(name.search(snapshot.text(patch.path)) for patch in patches)

    return Pairing(user, names or [port for file, pod in pods for port in _placed(file, pod.ports)], is_complete)


def _probes(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    for manifest in _manifests(snapshot, file):
        containers = deployment_in(snapshot, manifest).containers if file in (None, manifest) else []
        for container in containers:
            pod = [each for each in containers if each.labels == container.labels]
            yield from (_probe(snapshot, probe, container, pod) for probe in _placed(manifest, container.probes))


def _probe(snapshot: Snapshot, probe: PlacedClaim, container: Container, pod: list[Container]) -> Pairing:
    if _port_name(probe):
        return _named_port(snapshot, probe, [(probe.file, container)])
    declared = _placed(probe.file, (port for each in pod for port in each.ports))

    def is_complete() -> bool:
        # Many images answer probes on a port that they do not declare.
        own = [each for each in container.variables if LISTENS_ON.fullmatch(setting_name(each.name).core)]
        is_served = _amounts(snapshot, _placed(probe.file, own + container.probes)) & _amounts(snapshot, declared)
        is_hinted = any(_mentions(snapshot, probe.file, each, probe) for each in pod)
        return bool(is_served) and not is_hinted and not _is_written_elsewhere(snapshot, probe)

    return Pairing(probe, declared, is_complete)


class _Image(NamedTuple):
    """A Dockerfile's last stage."""

    exposed: list[PlacedClaim]
    probes: list[PlacedClaim]
    variables: list[PlacedClaim]


@remembered
def _image(snapshot: Snapshot, file: FileInfo) -> _Image:
    text = snapshot.text(file.path)
    start = max((stage.start() for stage in _STAGE.finditer(text)), default=0)
    exposed, first = list(_EXPOSE.finditer(text, start)), text.count("\n", 0, start)
    probes = [port for check in _HEALTHCHECK.finditer(text, start) for port in LOCAL_PORT.finditer(text, *check.span())]
    return _Image(
        [] if any(each["more"] for each in exposed) else _found(snapshot, file, exposed, Form.ENTRY),
        [
            PlacedClaim(file, each.claim._replace(name="HEALTHCHECK"))
            for each in _found(snapshot, file, probes, Form.ENTRY)
        ],
        _ports_among(file, (claim for claim in snapshot.claims(file.path) if claim.name_span.line > first)),
    )


def _ports_among(file: FileInfo, claims: Iterable[Claim]) -> list[PlacedClaim]:
    return _placed(file, (each for each in claims if each.form == Form.ENTRY and each.name.endswith("PORT")))


def _health_checks(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    for each in [file] if file else _live(snapshot, files_naming(snapshot, "HEALTHCHECK")):
        if each.format == "dockerfile" and each.purpose in _LIVE:
            image = _image(snapshot, each)
            yield from (_into_image(snapshot, probe, image) for probe in image.probes)


def _into_image(snapshot: Snapshot, user: PlacedClaim, image: _Image) -> Pairing:
    own = [each for each in image.variables if LISTENS_ON.fullmatch(setting_name(each.claim.name).core)]

    def is_complete() -> bool:
        is_repeated = len(_whole_number(user).findall(snapshot.text(user.file.path))) > 1
        return not is_repeated and not _is_written_elsewhere(snapshot, user)

    return Pairing(user, own + image.exposed, is_complete)


def _compose_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if file and file.format not in ("dockerfile", "dotenv") and "compose" not in file.path:
        return
    for compose in files_like(snapshot, "", "compose*.yaml", "compose*.yml"):
        is_built = compose.purpose in _LIVE and "build:" in snapshot.text(compose.path)
        for service in deployment_in(snapshot, compose).containers if is_built else ():
            dockerfile = service.context and snapshot.file(beside(compose, service.context, service.dockerfile))
            if dockerfile:
                yield from _service_ports(snapshot, compose, service, _image(snapshot, dockerfile))


def _service_ports(snapshot: Snapshot, compose: FileInfo, service: Container, image: _Image) -> Iterator[Pairing]:
    env_files = filter(None, (snapshot.file(beside(compose, path)) for path in service.env_files))
    layers = [_ports_among(each, snapshot.claims(each.path)) for each in env_files]
    variables = {
        each.claim.name: each for layer in (*layers, _ports_among(compose, service.variables)) for each in layer
    }
    block = "\n".join(snapshot.lines(compose.path)[service.span.line - 1 : service.span.end_line])
    probes = _placed(compose, service.probes) or ([] if "healthcheck:" in block else image.probes)
    folder = beside(compose, service.context or "")
    for user in probes + _placed(compose, service.ports if len(service.ports) == 1 else ()):
        own = _amounts(snapshot, [user])
        moved = [each for name, each in variables.items() if own & _defaults(snapshot, name, folder, image, compose)]
        if moved and not own & _amounts(snapshot, variables.values()):
            # A command may name the port in spite of the variable.
            yield Pairing(user, moved, lambda: "command:" not in block and "entrypoint:" not in block)
        elif user.file == compose:
            yield _into_image(snapshot, user, image._replace(variables=[*image.variables, *variables.values()]))


def _defaults(snapshot: Snapshot, name: str, folder: str, image: _Image, near: FileInfo) -> set[object]:
    """Where the image listens without the variable, if its code reads that."""
    reads = [
        read
        for read in claims_named(snapshot, Shelf.READ, setting_name(name).core, near)
        if read.claim.name == name and "compose" not in read.file.path
        if folder == "." or read.file.path.startswith(folder + "/")
    ]
    return _amounts(snapshot, [each for each in image.variables if each.claim.name == name] or reads) - {None}


def _server_ports(snapshot: Snapshot, file: FileInfo) -> list[PlacedClaim]:
    """Spring's `server.port`, and `PORT` in a dotenv file."""
    if file.format not in ("yaml", "properties", "dotenv") or file.purpose not in _LIVE:
        return []
    entries = (claim for claim in snapshot.claims(file.path) if claim.form == Form.ENTRY)
    return _placed(
        file, (each for each in entries if ".".join((*each.qualifiers, each.name)) in ("server.port", "PORT"))
    )


def _proxies(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if (
        file
        and not _server_ports(snapshot, file)
        and not any(fnmatchcase(file.path, f"*{glob}") for glob in _PROXY_FILES)
    ):
        return
    for config in files_like(snapshot, "", *_PROXY_FILES):
        is_own = config.purpose in (*_LIVE, Purpose.TOOLING)
        targets = _found(snapshot, config, _PROXY.finditer(snapshot.text(config.path) if is_own else ""), Form.ARGUMENT)
        if targets:
            named = (
                each.file
                for core in ("serverport", "port")
                for each in claims_named(snapshot, Shelf.STATED, core, config)
            )
            # In the proxy's own package, `PORT` is that of the proxy.
            servers = sorted({each for each in named if each.scope != config.scope or each.format != "dotenv"})
            ports = [port for server in servers for port in _server_ports(snapshot, server)]
            yield from (_proxy(snapshot, target, targets, ports) for target in targets)


def _proxy(snapshot: Snapshot, target: PlacedClaim, all: list[PlacedClaim], ports: list[PlacedClaim]) -> Pairing:
    def is_complete() -> bool:
        has_its_server = _amounts(snapshot, all) & {*_amounts(snapshot, ports), *_UNWRITTEN_PORTS}
        return not has_its_server and not _is_written_elsewhere(snapshot, target)

    return Pairing(target, ports, is_complete)


def _serial_speeds(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if file and not file.path.endswith("platformio.ini") and "Serial.begin" not in snapshot.text(file.path):
        return
    projects = {each.path.removesuffix("platformio.ini"): each for each in files_like(snapshot, "", "platformio.ini")}
    calls: dict[str, list[PlacedClaim]] = {}
    for source in _live(snapshot, files_naming(snapshot, "Serial.begin") if projects else ()):
        folder = max((each for each in projects if source.path.startswith(each)), key=len, default=None)
        if folder is not None and source.format == "cpp" and not source.path.startswith(f"{folder}lib/"):
            found = _SERIAL_BEGIN.finditer(snapshot.text(source.path))
            calls.setdefault(folder, []).extend(_found(snapshot, source, found, Form.ARGUMENT))
    for folder, begun in calls.items():
        claims = snapshot.claims(projects[folder].path)
        speeds = _placed(projects[folder], (each for each in claims if each[:2] == ("monitor_speed", Form.ENTRY)))
        # Firmware may also open the port for a boot loader or a device.
        is_apart = not _amounts(snapshot, begun) & {*_amounts(snapshot, speeds), None}
        yield from (Pairing(call, speeds, is_apart.__bool__) for call in begun)


PLATFORMS = (
    Platform("a Kubernetes Service's `targetPort`", "a port of the pods that it selects", _target_ports),
    Platform("a Kubernetes probe's `port`", "a port of its pod", _probes),
    Platform("a Dockerfile's `HEALTHCHECK`", "its `EXPOSE` or `ENV PORT`", _health_checks),
    Platform("a Compose service's health check or inner port", "the port that its image listens on", _compose_ports),
    Platform("a proxy to `localhost` in Vite, webpack or nginx", "a server's `server.port` or `PORT`", _proxies),
    Platform("`Serial.begin`", "a `monitor_speed` in `platformio.ini`", _serial_speeds),
)


@remembered
def pairings_at(snapshot: Snapshot, file: FileInfo | None) -> list[tuple[str, Pairing]]:
    """Those with a place in the file, or all; each with its reason."""
    return [
        (f"{platform.user} must match {platform.offerer}".replace("`", ""), pairing)
        for platform in PLATFORMS
        for pairing in platform.pairings(snapshot, file)
        if file is None or any(place.file == file for place in (pairing.user, *pairing.offered))
    ]
