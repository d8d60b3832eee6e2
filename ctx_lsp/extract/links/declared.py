"""A link that a descriptor states, and the reference that carries it."""

import json
import posixpath
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple, Self

from ctx_lsp.model.facts import Reference, ReferenceKind
from ctx_lsp.text.ids import parse_context_id

DESCRIPTOR_VERSION = 1
MAX_PROBLEMS = 10
"""Of one kind in one descriptor."""


class DeclaredLink(NamedTuple):
    """Each end is a path and a qualified name. As extracted, the descriptor's own path is empty."""

    source_path: str
    source_name: str
    target_path: str
    target_name: str
    type: str
    reason: str

    @classmethod
    def written(cls, source: str, target: str, type: str, reason: str, own_ids: Container[str]) -> Self:
        return cls(*_end(source, own_ids), *_end(target, own_ids), type, " ".join(reason.split()))


def _end(written: str, own_ids: Container[str]) -> tuple[str, str]:
    if written in own_ids:
        return "", written
    path, _, name = written.partition("#")
    return parse_context_id(written) or (path and posixpath.normpath(path.replace("\\", "/")), name)


def as_reference(link: DeclaredLink, line: int) -> Reference:
    return Reference(ReferenceKind.DECLARED, link.target_path, line, json.dumps(link, ensure_ascii=False))


def declared_links(path: str, references: Iterable[Reference]) -> Iterator[tuple[int, DeclaredLink]]:
    """The links of the descriptor at `path`, each with its line."""
    for reference in references:
        if reference.kind == ReferenceKind.DECLARED:
            link = DeclaredLink(*json.loads(reference.detail))
            ends = link._replace(source_path=link.source_path or path, target_path=link.target_path or path)
            yield reference.line, ends
