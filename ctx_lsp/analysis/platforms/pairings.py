"""Values that must match under different names. Each row of `PLATFORMS` is what one platform documents."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.platforms.kubernetes import probe_ports, target_ports
from ctx_lsp.analysis.platforms.ports import Pairing, amounts_at, found_in, live_files, placed_in
from ctx_lsp.analysis.platforms.servers import compose_ports, health_checks, listening_ports, proxy_ports
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_SERIAL_BEGIN = re.compile(r"(?<![\w.])(?P<name>Serial\.begin)[ ]*+\([ ]*+(?P<value>\w++)")


class Platform(NamedTuple):
    """Its texts go into messages and the manual."""

    user: str
    offerer: str
    pairings: Callable[[Snapshot, FileInfo | None], Iterable[Pairing]]
    """At least those with a place in the file, or all."""


def _serial_speeds(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Pairing]:
    if file and not file.path.endswith("platformio.ini") and "Serial.begin" not in snapshot.text(file.path):
        return
    projects = {each.path.removesuffix("platformio.ini"): each for each in files_like(snapshot, "", "platformio.ini")}
    calls: dict[str, list[PlacedClaim]] = {}
    for source in live_files(snapshot, files_naming(snapshot, "Serial.begin") if projects else ()):
        folder = max((each for each in projects if source.path.startswith(each)), key=len, default=None)
        if folder is not None and source.format == "cpp" and not source.path.startswith(f"{folder}lib/"):
            found = _SERIAL_BEGIN.finditer(snapshot.text(source.path))
            calls.setdefault(folder, []).extend(found_in(snapshot, source, found, Form.ARGUMENT))
    for folder, begun in calls.items():
        claims = snapshot.claims(projects[folder].path)
        speeds = placed_in(projects[folder], (each for each in claims if each[:2] == ("monitor_speed", Form.ENTRY)))
        # Firmware may also open the port for a boot loader or a device.
        is_apart = not amounts_at(snapshot, begun) & {*amounts_at(snapshot, speeds), None}
        yield from (Pairing(call, speeds, is_apart.__bool__) for call in begun)


PLATFORMS = (
    Platform("a Kubernetes Service's `targetPort`", "a port of the pods that it selects", target_ports),
    Platform("a Kubernetes probe's `port`", "a port of its pod", probe_ports),
    Platform("a Dockerfile's `HEALTHCHECK`", "its `EXPOSE` or `ENV PORT`", health_checks),
    Platform("a Compose service's health check or inner port", "the port that its image listens on", compose_ports),
    Platform("Spring's `server.port` or Gunicorn's `bind`", "a port of its Dockerfile or chart", listening_ports),
    Platform("a proxy to `localhost` in Vite, webpack or nginx", "a server's `server.port` or `PORT`", proxy_ports),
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
