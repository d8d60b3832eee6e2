"""Workspace symbols: the exact name, then prefixes, members of a named parent, initials, word parts and comments."""

import re
from collections.abc import Iterator
from itertools import islice

from ctx_lsp.analysis.search.forms import form_of
from ctx_lsp.analysis.search.query import require_within_limit
from ctx_lsp.model.contexts import Context
from ctx_lsp.store import symbols
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.symbols import Symbol
from ctx_lsp.text.tokens import fold
from ctx_lsp.text.words import compact

_LONGEST_NAME = 200
_MAX_WORDS = 6
_MIN_PART_LENGTH = 3
"""Shorter parts start too many words to be looked up quickly. Like several cut words, they are a last resort."""
_MEMBERS_SCANNED = 600
_MOST_OWNERS = 10
_KCONFIG_PREFIX = "CONFIG_"
"""Code writes it before an option, and its declaration does not."""
_QUALIFIED = re.compile(r"(.*\w)\s*(?:[\s./#]|::|->)\s*(\w+)\W*")


def find_symbols(snapshot: Snapshot, query: str, limit: int = 100) -> list[Context]:
    """Best first. Case style and accents do not matter."""
    require_within_limit(query)
    query = query.strip()[:_LONGEST_NAME]
    if query.endswith(".") and (members := list(islice(_members(snapshot, query.rstrip(".")), limit))):
        return members
    found: dict[int, None] = {}
    for tier in _tiers(snapshot, query, limit):
        found |= dict.fromkeys(symbol.id for symbol in tier)
        if len(found) >= limit:
            break
    named = snapshot.contexts_by_rowids(list(found)[:limit])
    # Names are rarely written in other scripts, so there the comment serves as the name.
    if query.isascii() or len(named) >= limit or not (form := form_of(query)).words:
        return named
    others = snapshot.contexts_by_rowids(
        [id for id in symbols.holding(snapshot, form.expression, limit) if id not in found]
    )
    return [*named, *(each for each in others if line_holding(snapshot, each, query))][:limit]


def line_holding(snapshot: Snapshot, context: Context, query: str) -> str:
    """The line with these words in the comment above a name or beside it, or nothing."""
    lines = snapshot.lines(context.path or "")[context.line - 1 : context.name_span.line]
    wanted = fold(query).strip().casefold()
    return next((line.strip() for line in lines if wanted in fold(line).casefold()), "")


def _members(snapshot: Snapshot, owner_name: str) -> Iterator[Context]:
    wanted = compact(owner_name)
    for owner in find_symbols(snapshot, owner_name, _MOST_OWNERS) if wanted else ():
        if owner.path and compact(owner.qualified_name).endswith(wanted):
            inner = (
                each
                for each in snapshot.regions(owner.path)
                if each.qualified_name.startswith(f"{owner.qualified_name}.")
            )
            yield from (snapshot.context(owner.path, region) for region in inner)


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
