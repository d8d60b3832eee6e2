"""What the pairings of all platforms share: a port or speed, those that it must match, and their numbers."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.extract.code.rows import is_commented_out
from ctx_lsp.model.facts import Claim, ContextType, Form
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.values.kinds import Number

LISTENS_ON = re.compile(r"(?:server|https?|app|listen|web|aspnetcorehttp)*port")
"""The `SettingName.core` of a program's own port."""
LIVE = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)
_PORT_NAME = re.compile(r"""["']?([a-z][a-z\d-]{0,14})["']?""")


class Pairing(NamedTuple):
    user: PlacedClaim
    """It works only if its number is one of those that are offered."""
    offered: list[PlacedClaim]
    is_complete: Callable[[], bool]
    """Whether nothing else is likely to offer the number. It may be slow, so it is asked last."""


def number_at(snapshot: Snapshot, place: PlacedClaim) -> Number | None:
    value = evaluate(snapshot, place, place.claim.value)
    return value if isinstance(value, Number) else None


def port_name(place: PlacedClaim) -> str | None:
    """Kubernetes lets a name stand for a port's number."""
    name = _PORT_NAME.fullmatch(place.claim.value or "") if place.file.format == "yaml" else None
    return name[1] if name else None


def amounts_at(snapshot: Snapshot, places: Iterable[PlacedClaim]) -> set[object]:
    """None stands for any that is not known."""
    return {number.amount if (number := number_at(snapshot, place)) else port_name(place) for place in places}


def is_broken(snapshot: Snapshot, pairing: Pairing) -> bool:
    own, offered = amounts_at(snapshot, [pairing.user]), amounts_at(snapshot, pairing.offered)
    return bool(offered) and None not in own | offered and not own & offered and pairing.is_complete()


def placed_in(file: FileInfo, claims: Iterable[Claim]) -> list[PlacedClaim]:
    return [PlacedClaim(file, claim) for claim in claims]


def found_in(snapshot: Snapshot, file: FileInfo, matches: Iterable[re.Match[str]], form: Form) -> list[PlacedClaim]:
    text = snapshot.text(file.path)
    live = [match for match in matches if not is_commented_out(text, match.start())]
    span = LineIndex(text if live else "").span
    return placed_in(
        file,
        (
            Claim(each["name"], form, span(*each.span("name")), each["value"], span(*each.span("value")))
            for each in live
        ),
    )


def live_files(snapshot: Snapshot, paths: Iterable[str]) -> list[FileInfo]:
    return [file for file in map(snapshot.file, sorted(paths)) if file and file.purpose in LIVE]


def whole_number(place: PlacedClaim) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){digits_of(place)}(?!\w|\.\d)")


def digits_of(place: PlacedClaim) -> str:
    return re.sub(r"\D", "", place.claim.value or "")


def is_written_elsewhere(snapshot: Snapshot, port: PlacedClaim) -> bool:
    """Any other code or config that has the number may be what listens on it. Other workloads are not."""
    number = whole_number(port)
    for path in files_matching(snapshot, f'"{digits_of(port)}"') - {port.file.path}:
        file, text = snapshot.file(path), snapshot.text(path)
        is_program = file and file.type in (ContextType.SOURCE_CODE, ContextType.CONFIG)
        is_workload = "apiVersion:" in text and "kind: ConfigMap" not in text
        if is_program and not is_workload and number.search(text):
            return True
    return False
