"""Workspace symbols: the exact name, then prefixes, members of a named parent, initials and word parts."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.search.query import require_within_limit
from ctx_lsp.model.contexts import Context
from ctx_lsp.store import symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.symbols import Symbol

_LONGEST_NAME = 200
_MAX_WORDS = 6
_MIN_PART_LENGTH = 3
"""Shorter parts start too many words to be looked up quickly. Like several cut words, they are a last resort."""
_MEMBERS_SCANNED = 600
_KCONFIG_PREFIX = "CONFIG_"
"""Code writes it before an option, and its declaration does not."""
_QUALIFIED = re.compile(r"(.*\w)\s*(?:[\s./#]|::|->)\s*(\w+)\W*")


def find_symbols(snapshot: Snapshot, query: str, limit: int = 100) -> list[Context]:
    """Best first. Case style and accents do not matter."""
    require_within_limit(query)
    found: dict[int, None] = {}
    for tier in _tiers(snapshot, query.strip()[:_LONGEST_NAME], limit):
        found |= dict.fromkeys(symbol.id for symbol in tier)
        if len(found) >= limit:
            break
    return snapshot.contexts_by_rowids(list(found)[:limit])


def _tiers(snapshot: Snapshot, query: str, limit: int) -> Iterator[list[Symbol]]:
    name = symbols.name_of(query)
    if query and not name.key:
        return
    yield (exact := symbols.named(snapshot, name, limit))
    if query.upper().startswith(_KCONFIG_PREFIX):
        declared = symbols.name_of(query[len(_KCONFIG_PREFIX) :])
        found = symbols.named(snapshot, declared, limit) if declared.key else []
        yield [each for each in found if snapshot.file_by_id(each.id >> ORDINAL_BITS).format == "kconfig"]
    yield (longer := _likeliest_first(symbols.starting_with(snapshot, name.key, 2 * limit)))
    if qualified := _QUALIFIED.fullmatch(query):
        outer, key = symbols.name_words(qualified[1]), symbols.name_of(qualified[2]).key
        if outer and key:
            yield _likeliest_first(symbols.inside(snapshot, outer, key, _MEMBERS_SCANNED))
    words = symbols.name_words(query)[:_MAX_WORDS]
    if len(name.key) > 1 and name.key.isascii() and (len(words) == 1 or len(words) == len(name.key)):
        yield _likeliest_first(symbols.with_initials(snapshot, name.key, limit))
    is_telling = [len(word) >= _MIN_PART_LENGTH or not word.isascii() for word in words]
    whole = symbols.with_words(snapshot, words[:-1], words[-1:], limit) if words and is_telling[-1] else []
    yield _likeliest_first(whole)
    if len(words) > 1 and any(is_telling) and not (exact or longer or whole):
        yield _likeliest_first(symbols.with_words(snapshot, [], words, limit))


def _likeliest_first(found: list[Symbol]) -> list[Symbol]:
    return sorted(found, key=lambda symbol: (symbol.priority, len(symbol.key), symbol))
