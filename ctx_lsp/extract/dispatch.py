"""The one entry to extraction."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from ctx_lsp.extract.config.templates import without_template_comments
from ctx_lsp.extract.formats import CODE_READER, FORMATS
from ctx_lsp.extract.garbled import without_garbled_values
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import ContextType, Facts, Kind, Region

MAX_FACTS_OF_A_KIND = 65_535


def extract(format: str, text: str) -> Facts:
    """The facts of `text`, which has `\\n` line ends and no secrets. Never raises.

    The first region is the file itself. The others follow in the order of the text, an outer one before
    those inside it, and no two share a qualified name.
    """
    try:
        facts = _reader(format)(_as_rendered(format, text))
    except Exception as error:  # A fault in one reader must cost no more than one file's structure.
        problem = f"the {format} reader failed ({type(error).__name__}); the file was read as plain text"
        facts = read_plain(text)._replace(problems=(problem,))
    if max(len(facts.regions), len(facts.claims), len(facts.references)) >= MAX_FACTS_OF_A_KIND:
        problem = f"more than {MAX_FACTS_OF_A_KIND:,} definitions or keys; the file was read as plain text"
        facts = read_plain(text)._replace(problems=(problem,))
    if "\ufffd" in text:
        facts = without_garbled_values(facts, text)
    whole = Region(Kind.FILE, "", "", 1, max(1, text.count("\n") + (not text.endswith("\n"))), 1, 1)
    ordered = sorted(facts.regions, key=lambda region: (region.line, -region.end_line))
    return facts._replace(regions=tuple(_with_unique_names([whole, *ordered])))


def _as_rendered(format: str, text: str) -> str:
    """The same offsets, with plain spaces for what shows as blank."""
    if FORMATS[format].type is ContextType.CONFIG:
        return without_template_comments(text)
    return text.replace("\xa0", " ") if FORMATS[format].reader.startswith("docs.") else text


@cache
def _reader(format: str) -> Callable[[str], Facts]:
    target = FORMATS[format].reader
    module, function = target.split(":")
    reader: Callable[..., Facts] = getattr(importlib.import_module(f"ctx_lsp.extract.{module}"), function)
    return partial(reader, format) if target == CODE_READER else reader


def _with_unique_names(regions: Iterable[Region]) -> Iterator[Region]:
    """Overloads and repeated headings become `name~2`, `name~3`."""
    counts: dict[str, int] = {}
    for region in regions:
        name = written = region.qualified_name
        while name in counts:
            counts[written] += 1
            name = f"{written}~{counts[written]}"
        counts[name] = 1
        yield region if name is written else region._replace(qualified_name=name)
