"""The config that uses the same network port. Both ends must agree on it, and they seldom agree on its name."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.edits.owners import comment_text
from ctx_lsp.analysis.graph.definitions import nearness
from ctx_lsp.analysis.graph.edges import place_at
from ctx_lsp.analysis.name_places import nearest_paths
from ctx_lsp.analysis.related.leads import NAMED, Lead, Subject
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.name_lookup import paths_by_kind
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.words import split_identifier

_FILES_READ = 4
_NUMBER = re.compile(r"(?<![\w.])[1-9]\d{3,4}(?!\w|\.\d)")
_HOST_BEFORE = re.compile(r"(?://[\w.-]+|localhost|\d\.\d+):$")
_SAYS_PORT = frozenset({"port", "ports", "expose", "listen"})
_LIVE = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)


def same_port_leads(snapshot: Snapshot, origin: FileInfo, subject: Subject) -> Iterator[Lead]:
    """For a name that is given a port on its line."""
    span = subject.span
    if (
        span is None
        or origin.type != ContextType.SOURCE_CODE
        or (subject.setting and len(subject.setting.statements) > 4)
    ):
        return
    line = snapshot.lines(origin.path)[span.line - 1]
    given = f"{subject.name}{line[span.end_column - 1 :][:80]}"
    port = next(_ports(given), None) if re.match(r"""["']?\s*[:=,]|\s+\d""", line[span.end_column - 1 :]) else None
    by_kind = paths_by_kind(snapshot, f'"{port}"') if port else {}
    groups = [paths for kind, paths in by_kind.items() if kind.type == ContextType.CONFIG and kind.purpose in _LIVE]
    for file in filter(None, map(snapshot.file, nearest_paths(groups, origin.path, _FILES_READ))):
        for number, text in enumerate(snapshot.lines(file.path), 1):
            if port and port in text and comment_text(text) is None and port in _ports(text):
                score = NAMED - 3 + nearness(origin, file)
                yield Lead(place_at(snapshot, file, number), number, score, f"also has port {port}")
                break


def _ports(text: str) -> Iterator[str]:
    for number in _NUMBER.finditer(text):
        before = text[: number.start()]
        if _HOST_BEFORE.search(before) or not _SAYS_PORT.isdisjoint(split_identifier(before)):
            yield number[0]
