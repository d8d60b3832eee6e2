"""Finds every claim that names a constant. It scans, since the terms hold only the constant that a value passes on."""

from ctx_lsp.model.facts import Claim, Trait
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot

_PATHS = f"""
    SELECT DISTINCT path FROM claims CROSS JOIN files ON files.id = claims.id >> {ORDINAL_BITS}
    WHERE (instr(value, ?1) OR (traits & ?2 AND instr(name, ?1))) AND shown(claims.id)"""


def claims_mentioning(snapshot: Snapshot, name: str) -> list[tuple[str, Claim]]:
    """Those whose value or whose indirect key holds the name, each with its path."""
    paths = [path for (path,) in snapshot.select(_PATHS, name, int(Trait.INDIRECT))]
    return [
        (path, claim)
        for path in sorted(paths)
        for claim in snapshot.claims(path)
        if name in (claim.value or "") or (claim.traits & Trait.INDIRECT and name in claim.name)
    ]
