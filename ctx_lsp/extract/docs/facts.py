"""From an outline to the facts of a doc."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ctx_lsp.extract.docs.descriptions import find_claims
from ctx_lsp.extract.docs.outline import Block, Outline, Part
from ctx_lsp.extract.prose.markup import MAX_TITLE_LENGTH, as_one_line
from ctx_lsp.extract.prose.mentions import mentions
from ctx_lsp.model.facts import Facts, Kind, Reference, Region

_NAMED = (Part.HEADING, Part.TERM, Part.SYMBOL)
_SLUG_GAP = re.compile(r"[^\w.-]++")


def facts_of(outline: Outline, problems: tuple[str, ...] = ()) -> Facts:
    regions = _sections(outline)
    claims = tuple(find_claims(outline))
    return Facts(tuple(regions), claims, tuple(_references(outline, regions)), (*outline.problems, *problems))


def _sections(outline: Outline) -> list[Region]:
    """A heading reaches to the next one of its level, a term to the end of its body."""
    lines, blocks = outline.source.lines, outline.blocks
    regions: list[Region] = []
    unfinished: list[tuple[int, Block]] = []

    def finish(next_line: int) -> None:
        number, _ = unfinished.pop()
        region, last = regions[number], next_line - 1
        while last > region.name_line and not lines[last - 1].strip():
            last -= 1
        regions[number] = region._replace(end_line=max(last, region.name_line))

    heading = Part.HEADING
    for index, block in enumerate(blocks):
        is_named = block.part in _NAMED
        if not is_named and not (
            unfinished and unfinished[-1][1].part is not heading and _ends(unfinished[-1][1], block)
        ):
            continue
        previous = blocks[index - 1] if index else None
        if previous and block.part is Part.TERM is previous.part and block.depth == previous.depth and unfinished:
            number = unfinished[-1][0]
            name = as_one_line(f"{regions[number].name}, {outline.title(block.start, block.end)}", MAX_TITLE_LENGTH)
            regions[number] = regions[number]._replace(name=name)
            continue
        name_line, name_column, _, _ = outline.span(block.start, block.end)
        line = name_line - block.overlined
        if previous and previous.part is Part.ANCHOR and block.part is Part.HEADING:
            line = outline.span(previous.start, previous.end).line
        while unfinished and _ends(unfinished[-1][1], block):
            finish(line)
        if is_named:
            name = outline.title(block.start, block.end) or "untitled"
            slug = _SLUG_GAP.sub("-", name.lower()).strip("-.") or "section"
            unfinished.append((len(regions), block))
            regions.append(Region(Kind.SECTION, name, slug, line, line, name_line, name_column))
    while unfinished:
        finish(len(lines) + 1)
    return regions


def _ends(section: Block, block: Block) -> bool:
    if section.part is Part.HEADING:
        return block.part is Part.HEADING and block.depth <= section.depth
    return block.part is Part.HEADING or block.depth <= section.depth


def _references(outline: Outline, regions: list[Region]) -> Iterator[Reference]:
    lines = outline.text.split("\n")
    cuts = sorted({1, len(lines) + 1, *[region.line for region in regions]})
    for first, following in pairwise(cuts):
        yield from mentions("\n".join(lines[first - 1 : following - 1]), first)
