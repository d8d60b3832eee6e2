"""A context's tags: its name, the settings that it states, and their values with units (`timeout_ms:500`)."""

import json
import re
import string
from functools import lru_cache

from ctx_lsp.model.facts import Kind, Region
from ctx_lsp.model.files import FileRecord
from ctx_lsp.text.regions import RegionIndex
from ctx_lsp.text.values.units import unit_named
from ctx_lsp.text.words import split_identifier

MAX_VALUE_TAGS = 16
_VALUE = re.compile(
    r"""["']?(?:(-?\d+(?:\.\d+)?) ?([A-Za-z]{2,7}|[smhd]|[\u4e00-\u9fff]{1,3})?|([\w.+-]{1,20}))["']?"""
)
_UNNAMED = frozenset({Kind.FILE, Kind.CHUNK, Kind.COMMIT, Kind.FAILURE, Kind.SECTION, Kind.DESCRIBED})
# As SQLite's lower() does, so that the view `context_tags` gives the same tags.
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def context_tags(region: Region, stored: str | None) -> tuple[str, ...]:
    """`stored` is the region's entry in `value_tags`."""
    tags = [] if region.kind in _UNNAMED else [region.name.translate(_ASCII_LOWER)]
    for tag in json.loads(stored) if stored else ():
        tags += [tag.partition(":")[0], tag]
    return tuple(dict.fromkeys([*tags, *region.tags]))


def value_tags(record: FileRecord) -> dict[int, str]:
    """A JSON list for each region that has claims, by the region's place in the file."""
    if not record.facts.claims:
        return {}
    regions = record.facts.regions
    index = RegionIndex(regions)
    found: dict[int, dict[str, None]] = {}
    for claim in record.facts.claims:
        ordinal = index.ordinal_at(claim.name_span.line)
        tag = _tag(claim.name, claim.unit, claim.value)
        if tag and (tag != regions[ordinal].name or regions[ordinal].kind in _UNNAMED):
            found.setdefault(ordinal, {})[tag] = None
    # A tag holds no character that JSON escapes.
    return {ordinal: '["' + '","'.join(list(tags)[:MAX_VALUE_TAGS]) + '"]' for ordinal, tags in found.items()}


@lru_cache(maxsize=8192)
def _tag(name: str, unit: str, value: str | None) -> str:
    words = split_identifier(name)
    match = _VALUE.fullmatch(value) if value and words else None
    if not match:
        return "_".join(words)
    return "_".join(words + _unit_words(match[2] or unit, words[-1])) + ":" + (match[1] or match[3]).lower()


def _unit_words(written: str, last_word: str) -> tuple[str, ...]:
    """One spelling for each unit, and nothing where the name already ends in it."""
    if unit := unit_named(written):
        return () if unit_named(last_word) == unit else (unit.symbol.lower().replace("µ", "u"),)
    words = split_identifier(written)
    return words if written.isascii() and words != (last_word,) else ()
