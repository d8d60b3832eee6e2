"""The value that code takes where nothing sets a name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ctx_lsp.analysis.environments.layers import Chain
from ctx_lsp.analysis.environments.platforms import FALLBACK
from ctx_lsp.analysis.environments.reading.entries import unquoted
from ctx_lsp.analysis.settings.constants import evaluate, is_code, value_site
from ctx_lsp.model.environments import Source
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name

_NOTHING = ("None", "null", "nil", "undefined", "NULL")


class Read(NamedTuple):
    format: str
    source: Source
    """Without a value and a doubt where the read has no fallback."""


@remembered
def reads_of(snapshot: Snapshot, name: str, key: Callable[[str], str]) -> list[Read]:
    core, wanted = setting_name(name).core, key(name)
    found = []
    for placed in (each for shelf in (Shelf.READ, Shelf.CODE) for each in claims_named(snapshot, shelf, core, None)):
        file, claim = placed
        names = (claim.name,) if claim.form == Form.READ else claim.aliases if claim.form == Form.INITIAL else ()
        is_own = is_code(file) and file.format != "shell" and not claim.traits & (Trait.PARTIAL | Trait.INDIRECT)
        if is_own and (spelled := next((each for each in names if key(each) == wanted), None)):
            found.append(Read(file.format, _fallback(snapshot, placed, spelled)))
    return found


def _fallback(snapshot: Snapshot, placed: PlacedClaim, name: str) -> Source:
    site = value_site(snapshot, placed)
    written, here = site.claim.value, (placed.file.path, placed.claim.name_span.line)
    line = (site.claim.value_span or site.claim.name_span).line
    source = Source(name, None, site.file.path, line, layer=FALLBACK, via=(here,) * (site != placed))
    if written is None or written in _NOTHING or placed.claim.traits & Trait.SECONDARY:
        return source
    value = unquoted(written, site.file.format)
    is_quoted = value != written
    is_in_a_placeholder = snapshot.lines(site.file.path)[line - 1].count(f"{{{placed.claim.name}:{written}}}")
    is_literal = is_quoted or is_in_a_placeholder or evaluate(snapshot, site, written) is not None
    if not is_literal or "${" in value or "#{" in value:
        return source.doubted("the code works out its fallback")
    if placed.claim.traits & Trait.CONDITIONAL and not is_quoted and not written[:1].isdigit():
        return source.doubted("the code chooses among fallbacks")
    return source._replace(value=value)


def agreed(sources: Iterable[Source]) -> Chain:
    """One fallback, which is unknown where the reads give several."""
    given = [each for each in sources if each.value is not None or each.doubt]
    other = next((each for each in given if each.value != given[0].value), None)
    if other is None:
        return given[:1]
    return [*(each for each in given if each is not other), other.doubted("its reads have different fallbacks")]
