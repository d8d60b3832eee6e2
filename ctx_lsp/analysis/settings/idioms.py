"""The reads that the user's `[[idioms]]` describe. They are found on demand, so a new row needs no new index."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ctx_lsp.analysis.name_places import files_naming
from ctx_lsp.analysis.settings.constants import constant_named, is_code
from ctx_lsp.config import KEY_ASSIGNED, KEY_IN_CHAIN, Idiom
from ctx_lsp.extract.code.claims.vocabulary import is_key
from ctx_lsp.extract.code.rows import Cell, arguments_at, is_commented_out
from ctx_lsp.model.facts import Claim, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.claim_terms import ASIDE_PURPOSES, SILENT_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

_DEFINES = re.compile(r"\b(?:def|define|fn|func|function|fun)\s+$")
_KEY_BEFORE = {
    KEY_IN_CHAIN: re.compile(r"""\(\s*+(["'`][\w.:/-]++["'`])\s*+\)(?:\s*+\??\.\w++\([^()]*+\))*?\s*+\??(?:\.|->)$"""),
    KEY_ASSIGNED: re.compile(r"""(["']?\b\w++["']?)(?:: [^=\n]++)?\s*+(?:=>?|:=?)\s*+(?:new )?[\w.]*+$"""),
}
_REACH = 200


@remembered
def taught_in(snapshot: Snapshot, file: FileInfo) -> dict[tuple[int, int], Claim]:
    """By where the key starts. Each replaces whatever was guessed there."""
    if not is_code(file) or file.purpose in SILENT_PURPOSES:
        return {}
    taught = {}
    for claim in _reads(snapshot.text(file.path), snapshot.config.reading_idioms):
        # A bare key is a constant that holds one, or else the key itself, as in a macro's row.
        holder = claim.traits and constant_named(snapshot, file, claim.name.replace("::", "."))
        if not claim.traits or holder or claim.value is not None:
            taught[claim.name_span[:2]] = claim._replace(traits=claim.traits if holder else 0)
    return taught


@remembered
def taught_files(snapshot: Snapshot) -> list[FileInfo]:
    names = [re.split(r"\W+", callee)[-1] for idiom in snapshot.config.reading_idioms for callee in idiom.callees]
    paths = {path for name in names for path in files_naming(snapshot, name)}
    return [file for file in map(snapshot.file, sorted(paths)) if file and file.purpose not in ASIDE_PURPOSES]


@remembered
def taught_users(snapshot: Snapshot) -> dict[str, list[PlacedClaim]]:
    """By the name of the constant that gives their key or their default."""
    users = defaultdict(list)
    for file in taught_files(snapshot):
        for claim in taught_in(snapshot, file).values():
            for written in (claim.name if claim.traits else "", claim.value or ""):
                users[re.split(r"\W", written)[-1]].append(PlacedClaim(file, claim))
    return users


@lru_cache(maxsize=64)
def _reads(text: str, idioms: tuple[Idiom, ...]) -> list[Claim]:
    called = [idiom for idiom in idioms if any(callee in text for callee in idiom.callees)]
    lines = LineIndex(text if called else "")
    return [claim for idiom in called for claim in _reads_by(idiom, text, lines)]


def _reads_by(idiom: Idiom, text: str, lines: LineIndex) -> Iterator[Claim]:
    callees = "|".join(map(re.escape, idiom.callees))
    for call in re.finditer(rf"(?<!\w)(?:{callees})!?(?:(?:::)?<[^<>()]*>)?\s*[({{]", text):
        cells = {cell.label: cell for cell in arguments_at(text, call.end())}
        key, default = cells.get(str(idiom.key)), cells.get(str(idiom.default))
        before = _KEY_BEFORE.get(idiom.key)
        if before and (named := before.search(text, max(call.start() - _REACH, 0), call.start())):
            key = Cell("", *named.span(1))
        if (
            key is None
            or is_commented_out(text, call.start())
            or _DEFINES.search(text[max(call.start() - 12, 0) : call.start()])
        ):
            continue
        is_quoted = text[key.start] in "\"'`"
        start, end = key.start + is_quoted, key.end - is_quoted
        start += len(text[start:end]) - len(text[start:end].lstrip("-"))
        if is_key(text[start:end].replace("::", ".")):
            read = Claim(text[start:end], Form.READ, lines.span(start, end), traits=0 if is_quoted else Trait.INDIRECT)
            yield (
                read._replace(value=text[slice(*default[1:])], value_span=lines.span(*default[1:])) if default else read
            )
