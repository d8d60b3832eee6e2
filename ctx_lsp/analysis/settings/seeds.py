"""The place from which to gather the setting that a name means."""

from ctx_lsp.analysis.settings.assertions import Assertion, resolve
from ctx_lsp.analysis.settings.matches import candidates
from ctx_lsp.analysis.settings.members import is_setting
from ctx_lsp.analysis.settings.name_matching import is_called
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import setting_name


def seed_named(snapshot: Snapshot, name: str, near: str | None) -> Assertion | None:
    wanted, file = setting_name(name), snapshot.file(near) if near else None
    if not wanted.core:
        return None
    found = {
        placed
        for shelf in (() if file and wanted.is_generic else (Shelf.STATED, Shelf.READ, Shelf.CODE))
        for placed in candidates(snapshot, wanted, shelf, file, (), shelf is not Shelf.CODE)
    }
    if file:
        own = [claim for claim in snapshot.claims(file.path) if claim.name == name]
        found |= {PlacedClaim(file, claim) for claim in own if claim.form == Form.CONSTANT or not wanted.is_generic}
    seeds = [seed for placed in found if (seed := resolve(snapshot, placed)) and is_called(seed, name)]

    def preference(seed: Assertion) -> tuple[object, ...]:
        nearness = shared_folders(seed.file.path, near or "")
        is_spelled_alike = name in [each.written for each in seed.names]
        return (
            seed.file != file,
            not is_spelled_alike,
            -nearness,
            seed.claim.value is None,
            not seed.is_stated,
            seed.order,
        )

    return next((seed for seed in sorted(seeds, key=preference)[:3] if is_setting(snapshot, seed)), None)
