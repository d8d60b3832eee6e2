"""Groups CI logs into runs, and orders the runs by what the logs and their paths say."""

import re

from ctx_lsp.store.link_lookup import files_of_format
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

RECENT_RUNS = 3
_TIMESTAMP = re.compile(r"(20\d\d)[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)")
_HEAD_CHARS = 4096
_NUMBER = re.compile(r"(?<![A-Za-z\d])(?:run|build|job)?(\d+)(?![A-SU-Ya-z\d])|(?<=\dT)(\d+)")


@remembered
def recent_logs(snapshot: Snapshot, runs: int) -> dict[str, int]:
    """The logs of the last runs, each with its run's age: 0 for the newest."""
    logs: dict[tuple[tuple[int, ...], str], list[str]] = {}
    for file in files_of_format(snapshot, "log"):
        logs.setdefault(_run_of(file.path), []).append(file.path)
    order = sorted(logs)
    if len(logs) > 1:
        starts = {run: next(filter(None, (_start(snapshot, path) for path in logs[run])), ()) for run in logs}
        if all(starts.values()):
            order.sort(key=starts.__getitem__)
    return {path: age for age, run in enumerate(order[: -runs - 1 : -1]) for path in logs[run]}


def _run_of(path: str) -> tuple[tuple[int, ...], str]:
    """The numbers in the first step of the path that has any; without numbers, the folder."""
    for step in path.split("/"):
        if numbers := _NUMBER.findall(step):
            return tuple(int(number or time) for number, time in numbers), ""
    return (), path.rpartition("/")[0]


def _start(snapshot: Snapshot, path: str) -> tuple[str, ...]:
    match = _TIMESTAMP.search(snapshot.text(path), 0, _HEAD_CHARS)
    return match.groups() if match else ()
