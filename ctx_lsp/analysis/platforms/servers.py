"""The port that a server listens on, and those that its image, Compose, its chart and a proxy lead to."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.platforms.ports import (
    LISTENS_ON,
    LIVE,
    Pairing,
    amounts_at,
    digits_of,
    found_in,
    is_written_elsewhere,
    live_files,
    placed_in,
    whole_number,
)
from ctx_lsp.analysis.platforms.services import beside, deployment_in
from ctx_lsp.extract.config.deployments import LOCAL_PORT, Container
from ctx_lsp.model.facts import Claim, Form
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.framework_files import SPRING_FILE
from ctx_lsp.text.setting_names import setting_name

_EXPOSE = re.compile(
    r"^[ \t]*+(?P<name>EXPOSE)[ \t]++(?P<value>[^\s/]++)(?:/tcp)?(?P<more>[ \t]++[^\s#])?", re.M | re.I
)
_HEALTHCHECK = re.compile(r"^[ \t]*+(HEALTHCHECK)\b(?:\\[ \t]*+\n|.)*+", re.M | re.I)
_STAGE = re.compile(r"^[ \t]*+FROM\s", re.M | re.I)
_PROXY_FILES = ("vite.config.*", "vue.config.*", "webpack*.js", "proxy.conf*", "setupProxy.js", "nginx*.conf")
_PROXY = re.compile(
    r"""\b(?P<name>target|proxy|proxy_pass)["']?:?[ ]++["'`]?(?:https?|ws)://(?:localhost|127\.0\.0\.1):(?P<value>\d++)"""
)
_BIND = re.compile(r"""^(?P<name>bind)[ ]*+=[ \[]*+["'][^"'\n]*:(?P<value>\d++)["']""", re.M)
_MOVES_THE_PORT = re.compile(r"SERVER_PORT|-D?server\.port|gunicorn\b.*[ \"'](?:--bind|-b)\b")
_UNWRITTEN_PORTS = (80, 3000, 4000, 5000, 8000, 8080, 9000)
"""Those on which the usual frameworks listen when nothing names one."""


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
        [] if any(each["more"] for each in exposed) else found_in(snapshot, file, exposed, Form.ENTRY),
        [
            PlacedClaim(file, each.claim._replace(name="HEALTHCHECK"))
            for each in found_in(snapshot, file, probes, Form.ENTRY)
        ],
        _ports_among(file, (claim for claim in snapshot.claims(file.path) if claim.name_span.line > first)),
    )


def _ports_among(file: FileInfo, claims: Iterable[Claim]) -> list[PlacedClaim]:
    return placed_in(file, (each for each in claims if each.form == Form.ENTRY and each.name.endswith("PORT")))


def health_checks(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    for each in [file] if file else live_files(snapshot, files_naming(snapshot, "HEALTHCHECK")):
        if each.format == "dockerfile" and each.purpose in LIVE:
            image = _image(snapshot, each)
            yield from (_into_image(snapshot, probe, image) for probe in image.probes)


def _into_image(snapshot: Snapshot, user: PlacedClaim, image: _Image) -> Pairing:
    own = [each for each in image.variables if LISTENS_ON.fullmatch(setting_name(each.claim.name).core)]

    def is_complete() -> bool:
        is_repeated = len(whole_number(user).findall(snapshot.text(user.file.path))) > 1
        return not is_repeated and not is_written_elsewhere(snapshot, user)

    return Pairing(user, own + image.exposed, is_complete)


def compose_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if file and file.format not in ("dockerfile", "dotenv") and "compose" not in file.path:
        return
    for compose in files_like(snapshot, "", "compose*.yaml", "compose*.yml"):
        is_built = compose.purpose in LIVE and "build:" in snapshot.text(compose.path)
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
    probes = placed_in(compose, service.probes) or ([] if "healthcheck:" in block else image.probes)
    folder = beside(compose, service.context or "")
    for user in probes + placed_in(compose, service.ports if len(service.ports) == 1 else ()):
        own = amounts_at(snapshot, [user])
        moved = [each for name, each in variables.items() if own & _defaults(snapshot, name, folder, image, compose)]
        if moved and not own & amounts_at(snapshot, variables.values()):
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
    return amounts_at(snapshot, [each for each in image.variables if each.claim.name == name] or reads) - {None}


def _server_ports(snapshot: Snapshot, file: FileInfo) -> list[PlacedClaim]:
    """Spring's `server.port`, and `PORT` in a dotenv file."""
    if file.format not in ("yaml", "properties", "dotenv") or file.purpose not in LIVE:
        return []
    entries = (claim for claim in snapshot.claims(file.path) if claim.form == Form.ENTRY)
    return placed_in(
        file, (each for each in entries if ".".join((*each.qualifiers, each.name)) in ("server.port", "PORT"))
    )


def _binds(snapshot: Snapshot, file: FileInfo) -> list[PlacedClaim]:
    """Gunicorn's `bind`, and Spring's `server.port`."""
    if file.format == "python" and "gunicorn" in file.path and file.purpose in LIVE:
        return found_in(snapshot, file, _BIND.finditer(snapshot.text(file.path)), Form.INITIAL)
    return _server_ports(snapshot, file) if file.format != "dotenv" else []


def listening_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if file and file.format != "dockerfile" and not file.path.endswith("values.yaml") and not _binds(snapshot, file):
        return
    named = {each.file for each in claims_named(snapshot, Shelf.STATED, "serverport", file)}
    programs: dict[str, list[PlacedClaim]] = {}
    for config in sorted({*named, *files_like(snapshot, "", "gunicorn*.py")}):
        if config.format == "python" or re.search(rf"(?:^|/){SPRING_FILE}$", config.path):
            programs.setdefault(config.scope, []).extend(_binds(snapshot, config))
    yield from (_listening_port(snapshot, ports) for ports in programs.values() if ports)


def _listening_port(snapshot: Snapshot, profiles: list[PlacedClaim]) -> Pairing:
    """Its image is built in its package, and its chart has a name that its config has too."""
    port = min(profiles, key=lambda each: (len(each.file.path), each.file.path))
    dockerfile = snapshot.file(posixpath.join(port.file.scope, "Dockerfile"))
    declared = _image(snapshot, dockerfile).exposed if dockerfile else []
    about = f"{port.file.path}\n{snapshot.text(port.file.path)}"
    for values in live_files(snapshot, (each.path for each in files_like(snapshot, "", "/values.yaml"))):
        if re.search(rf"(?m)(?:^|/|name[:=] *){re.escape(values.path.split('/')[-2])}(?:[/.]|$)", about):
            ports = (each for each in snapshot.claims(values.path) if each.name in ("targetPort", "containerPort"))
            declared = declared + placed_in(values, (each for each in ports if each.form == Form.ENTRY and each.value))

    def is_complete() -> bool:
        number = whole_number(port)
        naming = files_matching(snapshot, f'"{digits_of(port)}" OR "server port" OR "bind"')
        texts = [snapshot.text(each.path) for each in live_files(snapshot, naming - {port.file.path}) if _deploys(each)]
        is_moved = any(number.search(text) or _MOVES_THE_PORT.search(text) for text in texts)
        return not is_moved and not amounts_at(snapshot, profiles) & {*amounts_at(snapshot, declared), None}

    return Pairing(port, declared, is_complete)


def _deploys(file: FileInfo) -> bool:
    return file.purpose == Purpose.DEPLOYMENT or file.format == "shell"


def proxy_ports(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if (
        file
        and not _server_ports(snapshot, file)
        and not any(fnmatchcase(file.path, f"*{glob}") for glob in _PROXY_FILES)
    ):
        return
    for config in files_like(snapshot, "", *_PROXY_FILES):
        is_own = config.purpose in (*LIVE, Purpose.TOOLING)
        targets = found_in(
            snapshot, config, _PROXY.finditer(snapshot.text(config.path) if is_own else ""), Form.ARGUMENT
        )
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
        has_its_server = amounts_at(snapshot, all) & {*amounts_at(snapshot, ports), *_UNWRITTEN_PORTS}
        return not has_its_server and not is_written_elsewhere(snapshot, target)

    return Pairing(target, ports, is_complete)
