"""`undefined-symbol`: no Kconfig defines a `CONFIG_` symbol, and it is nearly one of the project's own."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.declared import declared_by
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX, Family, entries_in
from ctx_lsp.analysis.keys.kconfig import kconfig_files, symbols_used_in
from ctx_lsp.analysis.keys.known import is_option_of_an_sdk
from ctx_lsp.analysis.keys.moves import renaming
from ctx_lsp.analysis.keys.nearness import NEAREST_FIRST, SURE_GAPS, Gap, gap_between, keys_near
from ctx_lsp.analysis.keys.readers import mentions
from ctx_lsp.analysis.keys.reports import Fault, KeyRule, Remark, where
from ctx_lsp.analysis.keys.uses import Binding, uses_like, uses_named
from ctx_lsp.model.facts import Claim, Form, Span
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.model.settings import Rule, Severity
from ctx_lsp.store.key_names import (
    LIVE_PURPOSES,
    keys_read,
    live_code_matching,
    names_set,
    options_declared,
    unsaved_files,
)
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.tokens import words

_MANUAL = """
```c
#ifdef CONFIG_RADIO_AUTO_RECONNECT     // Kconfig has `config AUTO_RECONNECT`
```

Code or a `.conf` file uses a symbol that no Kconfig, header or build flag of the workspace defines. An SDK's symbols
are unknown too, so more than a slip counts only if nothing uses the project's own symbol.
"""
_BUILD_FORMATS = ("cmake", "make")
_TESTED = re.compile(r"(?:\b(?:if|ifdef|ifndef|NOT|AND|OR)[ (]+|_ifn?def\(|\$[({])(CONFIG_\w+)")


def _faults(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Fault]:
    places = _places_in(snapshot, file) if file else _doubtful_places(snapshot) if options_declared(snapshot) else ()
    for placed in places:
        prefix = "" if placed.file.format == "kconfig" else OPTION_PREFIX
        if found := _meant(snapshot, OPTION_PREFIX + placed.claim.name.removeprefix(prefix), placed.file):
            gap, own = found
            name = prefix + own.claim.name
            remark = Remark(placed, f"nothing defines {placed.claim.name}, but {where(own)} defines {name}")
            # A Kconfig that writes the prefix itself is the one to mend.
            fix = renaming(snapshot, placed, name) if not own.claim.name.startswith(OPTION_PREFIX) else None
            yield Fault(name, [remark], f"the two differ {gap}", [fix], gap is not Gap.OTHER_WORD)


def _places_in(snapshot: Snapshot, file: FileInfo) -> list[PlacedClaim]:
    if file.purpose not in LIVE_PURPOSES:
        return []
    if file.format == "kconfig":
        return [PlacedClaim(file, claim) for claim in symbols_used_in(snapshot, file)]
    if file.format in _BUILD_FORMATS:
        lines = enumerate(snapshot.lines(file.path), 1)
        tested = ((number, each) for number, line in lines for each in _TESTED.finditer(line.partition("#")[0]))
        return [
            PlacedClaim(file, Claim(each[1], Form.READ, Span(number, each.start(1) + 1, number, each.end() + 1)))
            for number, each in tested
        ]
    claims = snapshot.claims(file.path) if file.format in ("c", "cpp") else ()
    reads = [
        PlacedClaim(file, each) for each in claims if each.form == Form.READ and each.name.startswith(OPTION_PREFIX)
    ]
    return reads + [entry.placed for entry in entries_in(snapshot, file) if entry.family is Family.OPTION]


def _doubtful_places(snapshot: Snapshot) -> Iterator[PlacedClaim]:
    names = {
        name for part in (*keys_read(snapshot), *names_set(snapshot)) for name in part if name.startswith(OPTION_PREFIX)
    }
    doubtful = (" ".join(words(name)) for name in names if _near_symbols(snapshot, name))
    paths = {path for phrase in doubtful for path in files_matching(snapshot, f'"{phrase}"')}
    builds = live_code_matching(snapshot, "config", _BUILD_FORMATS) + unsaved_files(snapshot)
    paths.update(file.path for file in kconfig_files(snapshot) + builds)
    return (placed for file in filter(None, map(snapshot.file, sorted(paths))) for placed in _places_in(snapshot, file))


@remembered
def _near_symbols(snapshot: Snapshot, name: str) -> list[tuple[Gap, str]]:
    symbol, declared = name.removeprefix(OPTION_PREFIX), options_declared(snapshot)
    near = (
        set()
        if any(symbol in part for part in declared)
        else keys_near(declared, symbol, by_words=True) | keys_near(declared, name)
    )
    gaps = [(gap, own) for own in near if (gap := Gap.SPELLING if own == name else gap_between(symbol, own))]
    return sorted(gaps, key=lambda each: (NEAREST_FIRST.index(each[0]), each[1]))


@remembered
def _meant(snapshot: Snapshot, name: str, file: FileInfo) -> tuple[Gap, PlacedClaim] | None:
    symbol = name.removeprefix(OPTION_PREFIX)
    for gap, own in _near_symbols(snapshot, name):
        if gap not in SURE_GAPS and (
            file.format == "kconfig" or is_option_of_an_sdk(symbol) or _is_used(snapshot, own, file, name)
        ):
            continue
        # An entry without a type only gives an SDK's symbol another default.
        declared = [
            use
            for use in uses_like(snapshot, OPTION_PREFIX + own, file)
            if use.binding is Binding.OPTION and use.claim.name == own and declared_by(snapshot, use)
        ]
        if declared:
            return None if _is_defined(snapshot, name, file) else (gap, declared[0].placed)
    return None


def _is_used(snapshot: Snapshot, own: str, file: FileInfo, instead: str) -> bool:
    """A symbol that a config file sets under a wrong name is still read by code under its right one."""
    name = OPTION_PREFIX + own
    if file.format in ("c", "cpp", *_BUILD_FORMATS):
        return any(each.written == name for each in mentions(snapshot, name, file))
    is_read = any(use.key == instead for use in uses_named(snapshot, setting_name(instead).core, file))
    return is_read or any(entry.key == name for entry in entries_in(snapshot, file))


def _is_defined(snapshot: Snapshot, name: str, file: FileInfo) -> bool:
    """By a header, a build flag or any Kconfig; or listed in an `sdkconfig` that the SDK's tools wrote."""
    option, symbol = re.escape(name), re.escape(name.removeprefix(OPTION_PREFIX))
    defines = re.compile(rf"(?:#\s*define\s+|-D\s?|(?:set|definitions|option)\([^()]*?){option}\b|config\s+{symbol}\b")
    for path in sorted(files_matching(snapshot, f'"{" ".join(words(name))}"')):
        text = snapshot.text(path)
        is_listed = (
            re.search(r"(?i)generated file|automatically generated", text[:300]) or ".rename" in path
        ) and re.search(rf"\b{option}\b", text)
        if is_listed or defines.search(text):
            return True
    return False


UNDEFINED_SYMBOL = KeyRule(
    name=Rule.UNDEFINED_SYMBOL,
    severity=Severity.WARNING,
    summary="Nothing defines a `CONFIG_` symbol that is nearly one of the project's own",
    manual=_MANUAL,
    faults=_faults,
)
