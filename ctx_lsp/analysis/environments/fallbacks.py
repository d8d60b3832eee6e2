"""The value that code takes where nothing sets a name."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctx_lsp.analysis.environments.files import folders_above
from ctx_lsp.analysis.environments.layers import Chain
from ctx_lsp.analysis.environments.platforms import FALLBACK
from ctx_lsp.analysis.environments.reading.entries import unquoted
from ctx_lsp.analysis.keys.fields import fields_in
from ctx_lsp.analysis.settings.constants import evaluate, is_code, value_site
from ctx_lsp.model.environments import Source
from ctx_lsp.model.facts import Claim, Form, Trait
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
        if (
            is_own
            and not _is_the_read(claim)
            and (spelled := next((each for each in names if key(each) == wanted), None))
        ):
            found.append(Read(file.format, _fallback(snapshot, placed, spelled)))
    known = {each.source[2:4] for each in found}
    bound = (Read(each.file.format, _fallback(snapshot, each, name)) for each in _bound_fields(snapshot, name))
    return found + [each for each in bound if each.source[2:4] not in known]


def _is_the_read(claim: Claim) -> bool:
    """A variable that starts with the key's own value has no other to fall back on."""
    return claim.form == Form.INITIAL and any(f'"{key}"' in (claim.value or "")[1:] for key in claim.aliases)


def _bound_fields(snapshot: Snapshot, name: str) -> Iterator[PlacedClaim]:
    """Those that take a key by their own name: in pydantic's settings, and below a section of .NET's."""
    section, _, last = name.replace("__", ":").rpartition(":")
    words = name.split("_") if name.isupper() else []
    for ending in dict.fromkeys([last] * bool(section) + ["_".join(words[start:]) for start in range(len(words))][:3]):
        core = setting_name(ending).core
        for placed in (
            each for shelf in (Shelf.READ, Shelf.CODE) for each in claims_named(snapshot, shelf, core, None)
        ):
            file, claim = placed
            if claim.name.lower() != ending.lower() or claim.form not in (Form.READ, Form.INITIAL):
                continue
            if file.format == "python":
                if any(
                    name in each.keys and each.claim.name_span == claim.name_span for each in fields_in(snapshot, file)
                ):
                    yield placed
            elif file.format == "csharp" and section and _is_below(snapshot, placed, section):
                yield placed


def _is_below(snapshot: Snapshot, placed: PlacedClaim, section: str) -> bool:
    file, claim = placed
    gets = rf'Get(?:Required)?Section\("(?i:{re.escape(section)})"\)'
    if claim.form == Form.READ:
        return bool(re.search(gets, snapshot.lines(file.path)[claim.name_span.line - 1]))
    owner = re.escape(claim.qualifiers[-1]) if claim.qualifiers else "[?]"
    is_named = re.search(
        rf'class {owner}\b[^}}]*const string (?:Section\w*|Position) = "{re.escape(section)}"', snapshot.text(file.path)
    )
    starts = (
        snapshot.text(folder + each) for folder in folders_above(file.path) for each in ("Program.cs", "Startup.cs")
    )
    return bool(is_named) or any(re.search(rf"<{owner}>[^;]*{gets}|{gets}[^;]*<{owner}>", text) for text in starts)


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
    after = snapshot.lines(placed.file.path)[here[1] - 1][placed.claim.name_span.end_column - 1 :]
    if placed.claim.form == Form.READ and any(f".{other} " in after for other in placed.claim.aliases):
        return source.doubted("its fallback is another variable")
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
